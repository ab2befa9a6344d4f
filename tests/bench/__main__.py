"""`python build.py bench`: the figures of docs/performance.md, each beside its target."""

import argparse
import os
import platform
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from statistics import median

from bench import calls, choice, first, start
from bench.analysis import analysis
from bench.conversation import conversation, cost
from bench.displays import freeze
from bench.packages import packages
from bench.rig import rigged
from bench.tables import show, spread, verdict
from support import budgets


def sizes():
    rows = [
        ("Before intent: pagehand.js", budgets.gzipped("pagehand.js"), 17_000, budgets.LOADER),
        ("The frame, in its largest language", budgets.frame_size(), 170_000, budgets.FRAME),
    ]
    cells = [
        [name, f"{size:,}", f"{theirs:,}", f"{most:,}, {verdict(size, most)}"]
        for name, size, theirs, most in rows
    ]
    show("Bytes, gzipped", ["Files", "Pagehand", "Persona (quoted)", "Target"], cells)


def script(name, _rounds):
    print(flush=True)
    subprocess.run([sys.executable, Path(__file__).with_name(name)], check=True)


def choosing():
    times = choice.measure()
    row = ["Among 64 tools", spread(times, "ms"), f"50 ms, {verdict(median(times), 50)}"]
    show("The basic model", ["Choosing a tool", "Time", "Target"], [row])


def in_browser(measure, rounds):
    with rigged() as rig:
        measure(rig, rounds)


USUAL = {
    "sizes": lambda _: sizes(),
    "start": partial(in_browser, start.start),
    "first": partial(in_browser, first.first_answer),
    "load": partial(in_browser, first.page_load),
    "call": partial(in_browser, calls.round_trip),
    "packages": packages,
    "table": partial(in_browser, freeze),
    "conversation": conversation,
    "cost": lambda _: cost(),
    "choice": lambda _: choosing(),
}
#: The others would double the time, so they run only by name.
PARTS = USUAL | {
    "idle": partial(in_browser, first.after_reading),
    "wait": partial(in_browser, start.wait),
    "memory": partial(in_browser, calls.memory),
    "analysis": partial(in_browser, analysis),
    "server": partial(script, "server.py"),
    "heavy": partial(script, "server_heavy.py"),
    "api": partial(script, "site_api.py"),
    "dashboard": partial(script, "dashboard.py"),
}


def main():
    parser = argparse.ArgumentParser(prog="python build.py bench")
    about = f"of {', '.join(PARTS)}; or all (default: the first {len(USUAL)})"
    parser.add_argument("parts", nargs="*", metavar="PART", help=about)
    parser.add_argument("--rounds", type=int, default=2, help="of each browser figure (default: 2)")
    options = parser.parse_args()
    parts = PARTS if options.parts == ["all"] else options.parts or USUAL
    if unknown := [part for part in parts if part not in PARTS]:
        parser.error(f"{unknown[0]!r} is not a part; use {', '.join(PARTS)}")
    if options.rounds < 1:
        parser.error(f"--rounds must be at least 1; got {options.rounds}")
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores.")
    print("A time is a median, with the least and the most in brackets.")
    for part in parts:
        began = time.monotonic()
        PARTS[part](options.rounds)
        load = f" Load average: {os.getloadavg()[0]:.1f}" if hasattr(os, "getloadavg") else ""
        print(f"\n`{part}` took {time.monotonic() - began:.0f} s.{load}")


main()
