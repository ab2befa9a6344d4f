"""The longest freeze of the page, and of the chat, while a table of 100,000 rows is shown."""

from playwright.sync_api import expect

from bench.tables import show, spread
from support.displays import download
from support.script import calling
from support.visitor import Visitor

ROWS = 100_000
# The rows are made beforehand: the site would pay for that with or without a display.
PYTHON = f'''
import js, pagehand

rows = [
    {{"id": n, "name": f"Customer {{n * 7919 % {ROWS}}}", "day": f"2026-05-{{n % 28 + 1:02}}",
     "total": n * 37 % 10000 / 100, "paid": n % 3 > 0}}
    for n in range({ROWS})
]

@pagehand.get_instance().tool(read_only=True)
def report(call: pagehand.Call) -> None:
    """Show the report."""
    call.show(pagehand.Table(rows))

js.made = True
'''
JAVASCRIPT = f"""
const rows = Array.from({{ length: {ROWS} }}, (_, n) => ({{
  id: n, name: `Customer ${{(n * 7919) % {ROWS}}}`,
  day: `2026-05-${{`${{(n % 28) + 1}}`.padStart(2, "0")}}`,
  total: ((n * 37) % 10000) / 100, paid: n % 3 > 0,
}}));
const handler = (_, call) => call.show(Pagehand.Table(rows));
Pagehand.registerTool({{ name: "report", description: "Show it.", readOnly: true, handler }});
window.made = true;
"""
# A freeze is a gap between a timer's ticks. `freeze()` gives the longest since it was last asked.
WATCH = """{
  let [last, longest] = [performance.now(), 0];
  const tick = () => {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
  };
  setInterval(tick, 4);
  window.freeze = () => (tick(), [longest, (longest = 0)][0]);
}"""


def _steps(visitor):
    def shown():
        expect(visitor.log.locator(".range")).to_contain_text(f"{ROWS:,}")

    visitor.send(calling(("report", {})))
    shown()
    yield "Showing"
    visitor.button("name").click()
    expect(visitor.log.locator("[aria-sort]")).to_be_visible()
    yield "Sorting by text"
    download(visitor, visitor.button("Download CSV"))
    yield "Writing the CSV"


def freeze(rig, rounds):
    expect.set_options(timeout=60_000)
    gaps = {}
    for language, source in (("Python", PYTHON), ("JavaScript", JAVASCRIPT)):
        with rig.browser() as context:
            context.add_init_script(WATCH)
            visitor = Visitor(context.new_page(), rig.stage)
            visitor.open(rig.stage.publish(**{language.lower(): source}))
            visitor.page.wait_for_function("window.made")
            visitor.ask("Hello")
            for _ in range(rounds):
                visitor.button("New conversation").click()
                for frame in visitor.page.frames:
                    frame.evaluate("freeze()")
                for step in _steps(visitor):
                    both = [frame.evaluate("freeze()") for frame in visitor.page.frames]
                    gaps.setdefault((step, language), []).append(both)
    rows = [
        [*key, *(spread(each, "ms") for each in zip(*found, strict=True))]
        for key, found in gaps.items()
    ]
    heads = ["Longest freeze", "Tool", "Page", "Chat frame"]
    show(f"A table of {ROWS:,} rows and five columns", heads, rows)
