"""An ordinary turn while heavy input arrives in a loop: `python tests/bench/server_heavy.py`.

Each kind has a client of its own, which sends its next request as soon as the last is answered. All
of them share the ordinary visitor's address.
"""

import argparse
import itertools
import json
import multiprocessing
import os
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from statistics import median, quantiles

import httpx2

sys.path.insert(0, str(Path(__file__).parents[1]))

from bench.server import ASK, TOOLS, server, timed, turn
from bench.tables import show, verdict
from support.client import Client, Refused, question, tool
from support.provider_mocks import Failure, mock_provider
from support.script import obey

EMPTY_TOOLS = b'{"threadId":"t","runId":"r","messages":[],"tools":[{}%s]}' % (b",{}" * 330_000)
numbers = itertools.count()


def script(request):
    if "large0" in request.tools:
        return Failure(400, "The request is too large.")
    if request.messages[-1].content == "calls":
        return [("get_order", {"id": "1"})] * 200
    return "word " * 8000 if request.messages[-1].content == "endless" else obey(request)


def no_token(http):
    assert http.post("/api/runs", content=EMPTY_TOOLS).is_client_error


def with_token(http):
    assert http.post("/api/runs", content=EMPTY_TOOLS, headers=Client(http).headers).is_client_error


def result(text):
    def send(http):
        client = Client(http, tools=TOOLS)
        [id] = client.ask(ASK).pending
        client.claim(id)
        client.request("POST", f"calls/{id}/result", {"state": "succeeded", "result": text})

    return send


def large_offer(http):
    tools = [tool(f"large{n}", description=f"{next(numbers)}" + "x" * 31_000) for n in range(31)]
    Client(http, tools=tools).ask("Hello")


def large_context(http):
    Client(http).run(question("Hello"), context=[{"description": "site", "value": "[" * 990_000}])


KINDS = {
    "330,000 tools, no token": no_token,
    "330,000 tools, with a token": with_token,
    "A result 190 deep": result("[" * 190 + json.dumps("x" * 900_000) + "]" * 190),
    "A result of 990,000 [": result("[" * 990_000),
    "A context of 990,000 [": large_context,
    "31 tools of 31,000 characters": large_offer,
    "200 calls in a step": lambda http: Client(http, tools=TOOLS).ask("calls"),
    "An answer of 40,000 characters": lambda http: Client(http).ask("endless"),
}


def flood(origin, kinds, seconds, answered):
    """In a process of its own, so that it does not hold up the one that keeps the time."""
    end = time.monotonic() + seconds

    def loop(kind):
        with httpx2.Client(base_url=origin, trust_env=False, timeout=30) as http:
            count = 0
            while count < 10_000 and time.monotonic() < end:
                count += 1
                with suppress(Refused):
                    KINDS[kind](http)
        return count

    with ThreadPoolExecutor(len(kinds)) as pool:
        answered.put(dict(zip(kinds, pool.map(loop, kinds), strict=True)))


def provider(addresses, seconds):
    with mock_provider("chat", lambda r: (mock.requests.clear(), script(r))[1], key=None) as mock:
        addresses.put(mock.base_url)
        time.sleep(seconds)


def turns(http, seconds):
    end, times = time.monotonic() + seconds, []
    while time.monotonic() < end:
        times.append(timed(turn, http)())
    return times


def measure(http, kinds, seconds):
    def peak():
        return http.get("/usage").json()["peak_mb"]

    turns(http, 1)
    quiet, memory, answered = turns(http, seconds / 6), [peak()], multiprocessing.Queue()
    load = multiprocessing.Process(target=flood, args=[http.base_url, kinds, seconds, answered])
    load.start()
    loud = []
    for _ in range(3):
        loud += turns(http, seconds / 3)
        memory.append(peak())
    counts = answered.get(timeout=60)
    load.join()
    return quiet + turns(http, seconds / 6), loud, memory, counts


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--seconds", type=int, default=24, choices=range(3, 301), metavar="N")
    parser.add_argument("--only", nargs="+", default=[""], help="parts of the kinds' names")
    options = parser.parse_args()
    kinds = [kind for kind in KINDS if any(part in kind for part in options.only)]
    addresses = multiprocessing.Queue()
    model = multiprocessing.Process(target=provider, args=[addresses, 600], daemon=True)
    model.start()
    with (
        tempfile.TemporaryDirectory() as folder,
        server("pagehand", addresses.get(timeout=30), Path(folder) / "heavy.db") as http,
    ):
        quiet, loud, memory, counts = measure(http, kinds, options.seconds)

    def row(name, pick, most=None):
        ratio = pick(loud) / pick(quiet)
        target = f"{most}×, {verdict(ratio, most)}" if most else "none"
        return [name, f"{pick(loud):.0f} ms", f"{pick(quiet):.0f} ms", f"{ratio:.2f}×", target]

    rows = [row("Median", median, 2), row("90th percentile", lambda t: quantiles(t, n=10)[-1])]
    show("A turn under heavy input", ["", "Under it", "Quiet", "Ratio", "Target"], rows)
    heads = ["Quiet", "After a third", "Two thirds", "All", "Target"]
    flat = f"5% after the first third, {verdict(memory[-1] / memory[1], 1.05)}"
    show("The server's peak memory, MB", heads, [[*(f"{mb:.0f}" for mb in memory), flat]])
    show("What arrived", ["Kind", "Times"], counts.items())
    print(
        f"\n{len(loud)} turns under it, {len(quiet)} quiet. Load average {os.getloadavg()[0]:.1f}."
    )


if __name__ == "__main__":
    main()
