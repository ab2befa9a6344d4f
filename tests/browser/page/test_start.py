"""The tuned runtime: what it fetches and keeps, and that it is still all of Pyodide."""

import json
import zipfile

import pytest
from playwright.sync_api import expect

from bench.rig import rigged
from bench.start import CALL, visit
from support import budgets
from tooling.node import PYODIDE

PROBE = """
import json, sys
from pyodide.ffi import create_proxy

def python(source):
    exec(source, names := {"sys": sys})
    return json.dumps(names["result"])

js.python = create_proxy(python)
"""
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


def test_the_standard_library_is_whole(visits):
    page, _ = visits[1]
    with zipfile.ZipFile(PYODIDE / "python_stdlib.zip") as archive:
        stock = {entry.filename: entry.CRC for entry in archive.infolist()}
    listing = "{e.filename: e.CRC for e in zipfile.ZipFile('/lib/python314.zip').infolist()}"
    ours = python(page, f"import zipfile; result = {listing}")
    compiled = [name for name in stock if f"{name}c" in ours]
    assert [name for name in stock if ours.get(name) != stock[name]] == compiled
    names = [name[:-3].replace("/", ".").removesuffix(".__init__") for name in compiled]
    names += ["csv", "sqlite3", "encodings.shift_jis"]
    importing = f"import importlib; result = [importlib.import_module(n) and 1 for n in {names}]"
    assert len(python(page, importing)) > 150


def test_the_launcher_moves_nothing(rig, visits):
    with visits[0][0].context.new_page() as page:
        page.goto(rig.publish("pagehand", eager=False))
        expect(page.get_by_role("button", name="Open chat")).to_be_visible()
        assert page.evaluate(SHIFTS) == 0
