"""A call's round trip beside Penpal's, and what many calls and registrations leave behind."""

import json
from contextlib import contextmanager

from bench.rig import PAGES
from bench.tables import compared, show, verdict
from tooling.commands import output
from tooling.node import MODULES, find_node

BATCH = 500
BUNDLE = """
import { buildSync } from "esbuild";
const options = { entryPoints: [process.argv[1]], bundle: true, format: "esm", write: false };
console.log(buildSync(options).outputFiles[0].text);"""
SERVE_PENPAL = """async () => {
  const { connect, WindowMessenger } = await import("/penpal.mjs");
  const frame = document.querySelector("pagehand-chat").shadowRoot.querySelector("iframe");
  const allowedOrigins = [new URL(frame.src).origin];
  const messenger = new WindowMessenger({ remoteWindow: frame.contentWindow, allowedOrigins });
  const getOrder = async ({ order_id, lines }) => ({ id: order_id, status: "shipped", lines });
  await connect({ messenger, methods: { getOrder } }).promise;
}"""
PROBES = '''
import gc, json, pyodide_js
from pyodide.ffi import create_proxy

def count():
    gc.collect()
    module = pyodide_js._module
    return json.dumps({
        "Proxies of Python objects": module.pyproxy_alloc_map.size,
        "Proxies of JavaScript objects": module._hiwire_num_refs(),
        "Python objects": len(gc.get_objects()),
        "WebAssembly memory, KB": module.HEAP8.length // 1000,
    })

def churn(rounds):
    for number in range(rounds):
        def passing(query: str, limit: int = 5):
            """Come and go."""
        chat.tool(passing, name=f"passing_{number}")
        assert chat.unregister_tool(f"passing_{number}")

js.count, js.churn = create_proxy(count), create_proxy(churn)
js.trace = pyodide_js._module.enable_pyproxy_allocation_tracing
js.hold = create_proxy(lambda: create_proxy(chat))
'''


@contextmanager
def _opened(rig):
    script = output(find_node(), "--input-type=module", "--eval", BUNDLE, PAGES / "frame.js")
    rig.link.scripts["/frame.js"] = script
    url = rig.publish("pagehand", eager=True)
    rig.stage.site.files["/pagehand.py"] += PROBES
    rig.stage.site.files["/penpal.mjs"] = (MODULES / "penpal/dist/penpal.mjs").read_bytes()
    with rig.browser() as context:
        page = context.new_page()
        page.goto(url)
        page.wait_for_function("'churn' in window")
        page.evaluate(SERVE_PENPAL)
        frame = page.frames[1]
        yield page, lambda way, count: frame.evaluate(f"time({way!r}, {count})")
    rig.link.scripts.clear()


def round_trip(rig, rounds):
    times = {"pagehand": [], "penpal": []}
    with _opened(rig) as (_, time):
        for way in times:
            time(way, 4 * BATCH)  # Until both are compiled.
        for _ in range(3 * rounds):
            for way in times:
                times[way].append(time(way, BATCH))
    row = compared("Frame to handler and back", *times.values(), 2.5, digits=2)
    show("A validated call", ["Call", "Pagehand", "Penpal", "Ratio", "Target"], [row])


def memory(rig, rounds):
    with _opened(rig) as (page, time):
        devtools = page.context.new_cdp_session(page)

        def count():
            # Twice, since what one language lets go of may hold something in the other.
            for _ in range(2):
                devtools.send("HeapProfiler.collectGarbage")
                counts = json.loads(page.evaluate("count()"))
            heap = devtools.send("Runtime.getHeapUsage")["usedSize"]
            return counts | {"JavaScript heap, KB": round(heap / 1000)}

        # One proxy is leaked on purpose, to show that the count sees it.
        page.evaluate("trace(); void hold()")
        counts = []
        for calls in (2000, 9000, 9000):
            time("pagehand", calls)
            counts.append(count())
        for registrations in (1000, 1000):
            page.evaluate(f"churn({registrations})")
            counts.append(count())
    heads = ["After", "2,000 calls", "11,000", "20,000", "1,000 registrations", "2,000"]
    rows = []
    for name in counts[0]:
        values = [each[name] for each in counts]
        target = f"No growth, {verdict(values[-1], values[0])}"
        rows.append([name, *(f"{value:,}" for value in values), target])
    show("Memory", [*heads, "Target"], rows)
