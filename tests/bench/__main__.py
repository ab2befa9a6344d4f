"""`python build.py bench`: every benchmark, as the tables of docs/performance.md."""

import argparse
import os
import platform
import subprocess
import sys
from pathlib import Path
from statistics import median

from bench import calls, choice, first, start
from bench.analysis import analysis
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


def server():
    print(flush=True)
    subprocess.run([sys.executable, Path(__file__).with_name("server.py")], check=True)


def dashboard():
    print(flush=True)
    subprocess.run([sys.executable, Path(__file__).with_name("dashboard.py")], check=True)


def choosing():
    times = choice.measure()
    row = ["Among 64 tools", spread(times, "ms"), f"50 ms, {verdict(median(times), 50)}"]
    show("The basic model", ["Choosing a tool", "Time", "Target"], [row])


IN_BROWSER = {
    "start": start.start,
    "first": first.first_answer,
    "load": first.page_load,
    "wait": start.wait,
    "call": calls.round_trip,
    "memory": calls.memory,
    "analysis": analysis,
}
PARTS = ["sizes", *IN_BROWSER, "packages", "server", "dashboard", "choice"]


def main():
    parser = argparse.ArgumentParser(prog="python build.py bench")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; or all")
    parser.add_argument("--rounds", type=int, default=3, help="of each browser figure (default: 3)")
    options = parser.parse_args()
    if unknown := [part for part in options.parts if part not in PARTS]:
        parser.error(f"{unknown[0]!r} is not a part; use {', '.join(PARTS)}")
    if options.rounds < 1:
        parser.error(f"--rounds must be at least 1; got {options.rounds}")
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores.")
    print("A time is a median, with the least and the most in brackets.")
    for part in options.parts or PARTS:
        if part in IN_BROWSER:
            with rigged() as rig:
                IN_BROWSER[part](rig, options.rounds)
        elif part == "packages":
            packages(options.rounds)
        else:
            {"sizes": sizes, "server": server, "dashboard": dashboard, "choice": choosing}[part]()
        if hasattr(os, "getloadavg"):
            print(f"\nLoad average: {os.getloadavg()[0]:.1f}")


main()
