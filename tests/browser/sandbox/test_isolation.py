"""The sandbox's walls in Chromium, Firefox and WebKit. Attempts aim at the test's listener."""

import json
from contextlib import chdir, contextmanager

import pytest

from support import engines
from support.analysis import PAGES, listener, publish_analysis
from support.script import calling
from support.servers import eventually
from support.stage import staged
from support.wheels import NO_MIRROR, REAL

# Starts a worker in the sandbox's document, in place of Pagehand's own: only the policy holds it.
IN_THE_DOCUMENT = """([url, gate]) => new Promise((resolve) => {
  const [frame, { port1, port2 }] = [document.createElement("iframe"), new MessageChannel()];
  frame.src = url;
  frame.onload = () => frame.contentWindow.postMessage({ gate }, "*", [port2]);
  port1.onmessage = ({ data }) => resolve(data);
  document.body.append(frame);
})"""
IN_THE_PAGE = """(source) => new Promise((resolve) => {
  const { port1, port2 } = new MessageChannel();
  new Worker(URL.createObjectURL(new Blob([source]))).postMessage(0, [port2]);
  port1.onmessage = ({ data }) => resolve(data);
})"""
# The notebook's own checks are the code's to remove, so these go round them.
FORGE = """
import gc, json
[book] = [one for one in gc.get_objects() if type(one).__name__ == "Notebook"]
"""
EXTRA = """
table = {"kind": "table", "title": None, "columns": ["a"], "rows": [[1]], "url": "/x"}
book._post(type="call", id="0", name="js_write", json="{}")
book._post(type="show", json=json.dumps(table))
print(await tools.js_rows(count=1))
"""
CARDS = """
cards = {"kind": "cards", "items": [{"title": "t", "url": "http://ADDRESS/", "image": "http://ADDRESS/"}]}
book._post(type="show", json=json.dumps(cards))
"""
FLOOD = "while True: book._post(type='call', id='0', name='js_write', json='{}')"


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    """With numpy, since a compiled package must still load once the worker has been stripped."""
    folder = tmp_path_factory.mktemp("stage")
    with chdir(folder), staged(folder, {"packages": REAL}, packages_url=NO_MIRROR) as stage:
        yield stage


@contextmanager
def driven(engine, request):
    """Yields how to load a page, and how to call a function in it."""
    if engine == "chromium":
        page = request.getfixturevalue("page")
        yield page.goto, page.evaluate
        return
    with getattr(engines, engine)() as session:
        session.set_script_timeout(90)
        yield (
            session.get,
            lambda function, given=None: session.execute_script(
                f"return ({function})(arguments[0])", given
            ),
        )


@pytest.mark.filterwarnings("ignore:setting remote_server_addr:DeprecationWarning")
@pytest.mark.parametrize("engine", ["chromium", "firefox", "webkit"])
def test_nothing_gets_out(engine, stage, request):
    with driven(engine, request) as (load, evaluate), listener() as (address, heard):

        def run(code):
            eventually(lambda: evaluate("() => Pagehand.status") == "idle", seconds=90)
            asked = len(stage.model.requests)
            evaluate(
                "(text) => Pagehand.sendMessage(text)", calling(("run_python", {"code": code}))
            )
            eventually(lambda: len(stage.model.requests) == asked + 2, seconds=120)
            return stage.results[0]

        load(url := publish_analysis(stage, python=False, attributes='data-load="eager"'))
        assert run(f"ADDRESS = {address!r}\n{(PAGES / 'reach.py.txt').read_text()}") == {
            "output": "[]\n"
        }
        result = run("import numpy\nprint(numpy.arange(4).sum())\nnumpy.ones(600 * 2**20, 'u1')")
        assert result["output"] == "6\n" and "MemoryError" in result["error"]
        assert run(FORGE + EXTRA) == {"output": "[{'id': 0}]\n"}
        assert "showed what it may not" in run(CARDS.replace("ADDRESS", address))["error"]
        # That ended the sandbox. Another start is slow, and the count is the same code everywhere.
        if engine == "chromium":
            assert "over 1000 messages" in run(FORGE + FLOOD)["error"]
        assert evaluate("() => [ran, location.href]") == [["js_rows"], url]

        worker = f"const ADDRESS = {json.dumps(address)};\n{(PAGES / 'reach.js').read_text()}"
        document = f"{stage.assistant}/sandbox.html?key=shop"
        for _ in range(2):
            assert evaluate(IN_THE_DOCUMENT, [document, worker]) == []
        assert heard == []

        # The same attempts do get through from an ordinary page.
        stage.site.headers.clear()
        load(stage.publish(head="", path="/plain.html"))
        eventually(lambda: {"fetch", "database", "caches"} <= set(evaluate(IN_THE_PAGE, worker)))
        for way in ("fetch", "xhr", "socket", "events"):
            eventually(lambda path=f"/{way} ": any(path in line for line in heard))
