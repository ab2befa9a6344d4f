"""Python's start, beside stock PyScript's, and the wait that a visitor feels."""

import json
from collections import defaultdict
from statistics import median

from bench.rig import CALL
from bench.tables import show, spread, verdict
from support.budgets import UNTIL_FIRST_CALL
from support.visitor import Visitor

RUNTIMES = {
    "pagehand": "Pagehand",
    "jsonschema": "The same, if a schema needs jsonschema",
    "stock": "Stock PyScript, with the same tools",
    "bare": "Stock PyScript, uncompressed, importing nothing",
    "javascript": "JavaScript tools",
}
MEASURES = {
    "registered": ("Tools registered", {"cold": 0.45, "warm": 0.3}),
    "returned": ("First call returned", {"cold": 0.5, "warm": 0.4}),
    "freeze": ("Longest freeze", {"cold": 0.1, "warm": 0.25}),
}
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
    for runtime in in_turn(list(RUNTIMES), rounds):
        url = rig.publish(runtime, eager=True, script=f"Pagehand.sendMessage({json.dumps(CALL)})")
        with rig.browser() as context:
            for cache in ("cold", "warm"):
                with context.new_page() as page:
                    figures = visit(rig, page, url)
                files = figures.pop("sent")
                figures |= {"bytes": sum(files.values()), "files": len(files)}
                for name, value in figures.items():
                    seen[runtime, name, cache].append(value)

    def ratios(runtime, name, cache, most):
        ours, stock, bare = (median(seen[r, name, cache]) for r in (runtime, "stock", "bare"))
        target = f" ({most}×, {verdict(ours / stock, most)})" if runtime == "pagehand" else ""
        return f"{ours / stock:.2f}×{target}, {ours / bare:.2f}×"

    for name, (title, targets) in MEASURES.items():
        rows = [
            [
                label,
                *(spread(seen[runtime, name, cache], "ms") for cache in targets),
                *(ratios(runtime, name, cache, most) for cache, most in targets.items()),
            ]
            for runtime, label in RUNTIMES.items()
            if (runtime, name) != ("bare", "returned")
        ]
        against = [f"{cache.title()}, against stock (target) and bare" for cache in targets]
        show(title, ["From navigation", "Cold", "Warm", *against], rows)

    def sent(runtime, cache):
        size, files = (median(seen[runtime, name, cache]) for name in ("bytes", "files"))
        return f"{size:,.0f} bytes in {files:.0f} files"

    rows = [[label, sent(r, "cold"), sent(r, "warm"), ""] for r, label in RUNTIMES.items()]
    met = verdict(max(seen["pagehand", "bytes", "cold"]), UNTIL_FIRST_CALL)
    rows[0][-1] = f"{UNTIL_FIRST_CALL:,}, {met}"
    show("Transferred until the first call", ["Page", "First visit", "Second", "Target"], rows)


def wait(rig, rounds):
    """Stock PyScript starts with the page, so its visitor opens the chat at once, too."""
    waits = defaultdict(list)
    for runtime in in_turn(["pagehand", "stock"], rounds):
        url = rig.publish(runtime, eager=False)
        with rig.browser() as context, rig.slow_link():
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
    row = ["From Send until the tool has run", *(spread(waits[r], "ms") for r in sorted(waits))]
    show("A first visit at 10 Mbit/s, typing for 5 s", ["Wait", "Pagehand", "Stock"], [row])
