"""How long `run_python` takes: its start, a later call, and a question over 100,000 rows."""

import json
from collections import defaultdict

from starlette.responses import JSONResponse

from bench.tables import show, spread
from support.script import calling

ROWS = [
    {"day": f"2025-{n % 12 + 1:02}-01", "item": "tea", "cents": n % 997} for n in range(100_000)
]
JAVASCRIPT = """
Pagehand.init({builtInTools: {analysis: true}});
const handler = () => fetch("/rows").then((response) => response.json());
Pagehand.registerTool({name: "rows", description: "List rows.", readOnly: true, handler});
"""
PYTHON = '''
import pagehand

@pagehand.init(built_in_tools={"analysis": True}).tool(read_only=True)
async def rows():
    """List rows."""
    return await pagehand.request("GET", "/rows")
'''
TOTAL = "print(sum(row['cents'] for row in await tools.rows()))"
# From Send until the answer is whole, with the longest gap between the page's timers meanwhile.
TURN = """(text) => new Promise((resolve) => {
  const sent = performance.now();
  let [last, freeze] = [sent, 0];
  Pagehand.sendMessage(text);
  const watch = setInterval(() => {
    const now = performance.now();
    [last, freeze] = [now, Math.max(freeze, now - last)];
    if (Pagehand.status !== "idle") return;
    clearInterval(watch);
    resolve({time: now - sent, freeze});
  }, 4);
})"""


def analysis(rig, rounds):
    stage, seen = rig.stage, defaultdict(list)
    stage.site.files["/rows"] = JSONResponse(ROWS)

    def turn(page, title, code, output):
        rig.link.sent.clear()
        figures = page.evaluate(TURN, calling(("run_python", {"code": code})))
        assert stage.results == [{"output": f"{output}\n"}], stage.results
        seen[title].append(figures | {"bytes": sum(rig.link.sent.values())})

    def opened(context, url):
        page = context.new_page()
        page.goto(url)
        # A first turn, so that the page's own Python has started.
        page.evaluate(TURN, "Hello")
        return page

    total = sum(row["cents"] for row in ROWS)
    scripts = stage.publish(javascript=JAVASCRIPT, path="/javascript.html")
    python = stage.publish(python=PYTHON, path="/python.html")
    for _ in range(rounds):
        with rig.browser() as context:
            with opened(context, scripts) as page:
                turn(page, "First call, cold: nothing in the cache", "print(1)", 1)
            with opened(context, scripts) as page:
                turn(page, "First call, warm: a later page load", "print(1)", 1)
                turn(page, "A later call", "print(1)", 1)
                turn(page, "100,000 rows from a JavaScript tool", TOTAL, total)
        with rig.browser() as context, opened(context, python) as page:
            turn(page, "First call, first visit to a page with Python tools", "print(1)", 1)
            turn(page, "100,000 rows from a Python tool", TOTAL, total)

    def row(title):
        times, freezes, sizes = (
            [one[k] for one in seen[title]] for k in ("time", "freeze", "bytes")
        )
        return [title, spread(times, "ms"), spread(freezes, "ms"), f"{max(sizes):,}"]

    heads = ["Turn", "From Send to the answer", "Longest freeze", "Bytes of files fetched"]
    show(
        f"Analysis (the rows are {len(json.dumps(ROWS, separators=',:')) / 1e6:.1f} MB)",
        heads,
        map(row, seen),
    )
