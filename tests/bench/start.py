"""Python's start, beside stock PyScript's, and the wait that a visitor feels."""

import json
from collections import defaultdict
from statistics import median

from bench.tables import compared, show, spread, verdict
from support.budgets import UNTIL_FIRST_CALL
from support.script import calling
from support.visitor import Visitor

CALL = calling(("get_order", {"order_id": "A1"}))
TYPING_MS = 5000


def in_turn(runtimes, rounds):
    """No runtime always comes first."""
    for number in range(rounds):
        yield from runtimes[:: 1 if number % 2 else -1]


def visit(rig, page, url):
    """What `pages/watch.js` saw, and the bytes of each file that the page asked the server for."""
    rig.link.sent.clear()
    page.goto(url, wait_until="commit")
    page.wait_for_selector("body", state="attached")
    return page.evaluate("watched") | {"sent": dict(rig.link.sent)}


def start(rig, rounds):
    seen = defaultdict(list)
    for runtime in in_turn(["pagehand", "jsonschema", "stock"], rounds):
        url = rig.publish(runtime, eager=True, script=f"Pagehand.sendMessage({json.dumps(CALL)})")
        with rig.browser() as context:
            for cache in ("cold", "warm"):
                with context.new_page() as page:
                    figures = visit(rig, page, url)
                files = figures.pop("sent")
                figures |= {"bytes": sum(files.values()), "files": len(files)}
                for name, value in figures.items():
                    seen[runtime, name, cache].append(value)

    def row(title, name, cache, most, runtime="pagehand"):
        ours, stock = seen[runtime, name, cache], seen["stock", name, cache]
        return compared(f"{title}, {cache}", ours, stock, most)

    uncommon = "Tools registered, if a schema needs jsonschema"
    rows = [
        row("Tools registered", "registered", "cold", 0.45),
        row("Tools registered", "registered", "warm", 0.35),
        row("First call returned", "returned", "cold", 0.5),
        row("First call returned", "returned", "warm", 0.4),
        row("Longest freeze", "freeze", "cold", 0.25),
        row("Longest freeze", "freeze", "warm", 0.25),
        row(uncommon, "registered", "cold", None, "jsonschema"),
        row(uncommon, "registered", "warm", None, "jsonschema"),
    ]
    show("Starting Python", ["From navigation", "Pagehand", "Stock", "Ratio", "Target"], rows)

    def sent(cache):
        return [
            f"{median(seen[runtime, 'bytes', cache]):,.0f} bytes, "
            f"{median(seen[runtime, 'files', cache]):.0f} files asked for"
            for runtime in ("pagehand", "stock")
        ]

    met = verdict(max(seen["pagehand", "bytes", "cold"]), UNTIL_FIRST_CALL)
    rows = [["First", *sent("cold"), f"{UNTIL_FIRST_CALL:,}, {met}"], ["Second", *sent("warm"), ""]]
    show("Transferred until the first call", ["Visit", "Pagehand", "Stock", "Target"], rows)


def wait(rig, rounds):
    """Stock PyScript starts with the page, so its visitor opens the chat at once, too."""
    waits = defaultdict(list)
    for runtime in in_turn(["pagehand", "stock"], rounds):
        url = rig.publish(runtime, eager=False)
        with rig.browser() as context:
            rig.link.bits_a_second, rig.link.round_trip = 10e6, 0.04
            visitor = Visitor(context.new_page())
            visitor.page.goto(url, wait_until="commit")
            visitor.launcher.click()
            visitor.input.fill(CALL)
            visitor.page.wait_for_timeout(TYPING_MS)
            # The frame's clock: a frozen page would give the time only once it had thawed.
            sent = visitor.input.evaluate("() => performance.timeOrigin + performance.now()")
            visitor.input.press("Enter")
            # A call is reported as running before it reaches Python, so this waits for its end.
            ran = visitor.page.evaluate("watched.then(w => performance.timeOrigin + w.returned)")
            waits[runtime].append(ran - sent)
            rig.link.bits_a_second, rig.link.round_trip = float("inf"), 0
    row = ["From Send until the tool has run", *(spread(waits[r], "ms") for r in sorted(waits))]
    show("A first visit at 10 Mbit/s, typing for 5 s", ["Wait", "Pagehand", "Stock"], [row])
