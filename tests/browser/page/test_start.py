"""The tuned runtime: what it fetches and keeps, and that it is still all of Pyodide."""

import json
import zipfile

import pytest
from playwright.sync_api import expect

from bench.rig import CALL, rigged
from bench.start import visit
from support import budgets
from support.visitor import Visitor
from tooling.node import PYODIDE

PROBE = """
import json, sys
from pyodide.ffi import create_proxy

def python(source):
    exec(source, names := {"sys": sys})
    return json.dumps(names["result"])

js.python = create_proxy(python)
"""
PARTS = ("/jsonschema.zip", "/rest.zip")
SHIFTS = """() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(() => {
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type: "layout-shift", buffered: true });
  resolve(observer.takeRecords().length);
})))"""


@pytest.fixture(scope="module")
def rig():
    with rigged(stock=False) as rig:
        yield rig


@pytest.fixture(scope="module")
def visits(rig):
    """Two pages in one browser, each up to its first call, with the files that were sent to it."""
    url = rig.publish("pagehand", eager=True, script=f"Pagehand.sendMessage({json.dumps(CALL)})")
    rig.stage.site.files["/pagehand.py"] += PROBE
    with rig.browser() as context:
        pages = [context.new_page(), context.new_page()]
        yield [(page, visit(rig, page, url)["sent"]) for page in pages]


def python(page, source):
    return json.loads(page.evaluate("source => python(source)", source))


def test_the_first_visit_keeps_to_its_budget(visits):
    _, sent = visits[0]
    assert any(path.endswith(".wasm") and size for path, size in sent.items())
    assert sum(sent.values()) <= budgets.UNTIL_FIRST_CALL


def test_a_second_visit_only_revalidates_small_files(visits):
    _, sent = visits[1]
    # The first page may be fetching its parts meanwhile.
    sent = {path: size for path, size in sent.items() if not path.endswith(PARTS)}
    assert [path for path in sent if "/runtime/" in path] == ["/runtime/interpreter.js"]
    assert [path for path, size in sent.items() if size] == ["/frame.html"]


def test_the_start_compiles_no_library_and_needs_no_jsonschema(visits):
    """If this fails after a new import, add the module to PRECOMPILED in tooling/runtime.py."""
    page, _ = visits[0]
    listing = "specs = [getattr(m, '__spec__', None) for m in list(sys.modules.values())]\n"
    listing += "result = [spec.origin for spec in specs if spec]"
    files = python(page, listing)
    assert "/lib/pagehand.zip/first/pyscript/__init__.pyc" in files
    assert [file for file in files if "jsonschema" in str(file)] == []
    files = python(page, f"import pagehand._contract.schema\n{listing}")
    assert [file for file in files if str(file).endswith(".py")] == []


def test_the_precompiled_pyscript_is_the_one_that_pyscript_writes(visits):
    compare = """
import pathlib, zipfile
from importlib.util import source_hash
archive = zipfile.ZipFile("/lib/pagehand.zip")
result = [
    archive.read(f"first/{path}c")[8:16] == source_hash(path.read_bytes())
    for path in pathlib.Path("pyscript").rglob("*.py")
]"""
    assert set(python(visits[1][0], compare)) == {True}


def test_chance_differs_between_loads(visits):
    source = "import random; result = [random.random(), hash('text')]"
    first, second = (python(page, source) for page, _ in visits)
    assert first[0] != second[0]
    assert first[1] != second[1]


def test_every_standard_module_is_found_and_comes_by_itself_in_a_lull(rig, visits):
    page, _ = visits[1]
    fetched = "performance.getEntriesByType('resource').some((e) => e.name.endsWith('/rest.zip'))"
    page.wait_for_function(fetched, polling=50)
    with zipfile.ZipFile(PYODIDE / "python_stdlib.zip") as archive:
        paths = [name[:-3] for name in archive.namelist() if name.endswith(".py")]
    names = [path.removesuffix("/__init__").replace("/", ".") for path in paths]
    # Finding a module in a zip compiles it, and the suite has no time for that.
    finding = f"""
import importlib.util, zipimport
compiling, zipimport._compile_source = zipimport._compile_source, lambda *_: (lambda: 0).__code__
def found(name):
    parent = name.rpartition(".")[0]
    path = found(parent).submodule_search_locations if parent else None
    return next(filter(None, (f.find_spec(name, path) for f in sys.meta_path)), None)
result = [name for name in {names} if not found(name)]
zipimport._compile_source = compiling
zipimport._get_module_code.cache_clear()"""
    assert len(names) > 500
    assert python(page, finding) == []


LATE = '''
import os
os.mkdir("xml")
open("wave.py", "w").write("OWN = True")

@chat.tool(read_only=True)
def late() -> list:
    """Import what the start has left out, from synchronous code."""
    from importlib import metadata
    from xml.dom import minidom
    import wave
    name = minidom.parseString("<a/>").firstChild.tagName
    return [name, "日".encode("shift_jis").hex(), wave.OWN, bool(metadata.version("jsonschema"))]
'''


def test_an_import_fetches_what_has_not_come_yet_and_can_try_again(rig, visits):
    url = rig.publish("pagehand", eager=False, edit=lambda tools: tools + LATE)
    with visits[0][0].context.new_page() as page:
        page.route("**/rest.zip", lambda route: route.fulfill(status=503))
        visitor = Visitor(page, rig.stage).open(url)
        assert "could not be downloaded" in visitor.call("late")["error"]
        page.unroute("**/rest.zip")
        # Only the import's own request gets through.
        page.route(
            "**/rest.zip",
            lambda route: (
                route.abort() if route.request.resource_type != "xhr" else route.continue_()
            ),
        )
        assert visitor.call("late") == ["a", "93fa", True, True]
        assert "order_id" in visitor.call("get_order", order_id=[])["error"]


def test_a_scripts_own_imports_come_before_it_without_holding_up_the_page(rig, visits):
    url = rig.publish("pagehand", eager=True, edit=lambda tools: f"import tomllib, attrs\n{tools}")
    with visits[0][0].context.new_page() as page:
        page.goto(url)
        page.evaluate("registered")
        entries = page.evaluate("performance.getEntriesByType('resource').map((e) => e.toJSON())")
    assert [e["initiatorType"] for e in entries if e["name"].endswith(PARTS)] == ["fetch"] * 2


def test_the_launcher_moves_nothing(rig, visits):
    with visits[0][0].context.new_page() as page:
        page.goto(rig.publish("pagehand", eager=False))
        expect(page.get_by_role("button", name="Open chat")).to_be_visible()
        assert page.evaluate(SHIFTS) == 0
