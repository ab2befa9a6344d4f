"""When a site's packages load, and what the visitor sees meanwhile. Real ones: test_engines.py."""

import json

import pytest
from playwright.sync_api import expect

from support import wheels
from support.script import calling
from support.stage import staged

LISTED = ["frames", "helper", "named", "Late.Tool", "unused", "attrs", "extra", "tzdata"]
# The smallest shared library that Emscripten loads: a module with only a `dylink.0` section.
LIBRARY = b"\0asm\1\0\0\0" + b"\0\x0f\x08dylink.0\1\4\0\0\0\0"
TOOLS = '''
import importlib.util
from typing import TYPE_CHECKING

import attrs
import pagehand
from Frames import VERSION

if TYPE_CHECKING:
    import unused

chat = pagehand.get_instance()

@chat.tool(read_only=True)
def installed() -> dict:
    """List what is here."""
    import local
    names = ["base", "helper", "named", "late_tool", "unused"]
    return {"version": VERSION, "here": [n for n in names if importlib.util.find_spec(n)]}

@chat.tool(packages=["late-tool"], timeout=0.5, confirm=False)
def late() -> str:
    """Use a package."""
    import late_tool
    return late_tool.VERSION

@chat.tool(read_only=True, packages=["scipy"])
def unlisted() -> None:
    """Name a package that the site does not list."""

@chat.tool(read_only=True)
def forgetful() -> None:
    """Import one."""
    import scipy
'''
FRAMES = """
import base, importlib.metadata, importlib.util, os
assert os.path.exists('/usr/lib/libblas.so')
VERSION = base.VERSION

def optional():
    if importlib.util.find_spec("extra"):
        return importlib.import_module("extra").VERSION, importlib.metadata.version("extra")
"""
INDIRECT = '''
import pagehand

chat = pagehand.get_instance()

@chat.tool(read_only=True)
def offset() -> str:
    """Use a package that only the standard library imports."""
    import datetime, zoneinfo
    return datetime.datetime(2026, 1, 1, tzinfo=zoneinfo.ZoneInfo("Asia/Tokyo")).strftime("%z")

@chat.tool(read_only=True, packages=["frames"])
def optional() -> list:
    """Use a package that only another package imports."""
    import Frames
    return Frames.optional()
'''


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stage")
    with pytest.MonkeyPatch.context() as patch, wheels.shelves(patch, folder) as shelves:
        shelves.on_mirror("frames", "3.0", "base", "libblas", files={"Frames.py": FRAMES})
        shelves.on_mirror("base", "2.4")
        shelves.on_mirror("libblas", "0.3", library={"libblas.so": LIBRARY})
        for name in ("helper", "named", "unused"):
            shelves.on_index(name, "1.0")
        shelves.on_index("extra", "1.0", "helper", files={"extra.py": "from helper import VERSION"})
        shelves.time_zones_on_index()
        slow = "import time\nend = time.time() + 0.7\nwhile time.time() < end: pass\nVERSION = '1'"
        shelves.on_index("late-tool", "1.0", files={"late_tool.py": slow})
        with staged(folder, {"packages": LISTED}, packages_url=shelves.mirror) as stage:
            yield stage


def fetched(visitor):
    files = (url.rpartition("/")[2] for url in visitor.requests if "/packages/" in url)
    return {file.partition("-")[0] for file in files if not file.endswith(".json")}


def test_each_package_loads_when_it_is_needed_and_not_before(visitor, stage):
    stage.site.files |= {"/tools.py": TOOLS, "/lib/local.py": "import helper"}
    config = {
        "packages": ["Named>=1", "pandas"],
        "files": {"{LIB}": "/lib", "{LIB}/local.py": "./local.py"},
    }
    tag = f"<script type=py src=/tools.py config='{json.dumps(config)}'></script>"
    visitor.open(stage.publish(head=stage.loader() + tag))
    assert visitor.call("installed") == {"version": "2.4", "here": ["base", "helper", "named"]}
    assert fetched(visitor) == {"frames", "base", "libblas", "helper", "named"}
    assert all(url.startswith((stage.origin, stage.assistant, "blob:")) for url in visitor.requests)
    visitor.logged("pagehand.toml does not list pandas")
    assert "pagehand.toml does not list scipy" in visitor.call("unlisted")["error"]
    visitor.call("forgetful")
    visitor.logged("No module named 'scipy'", "`packages` of this site in pagehand.toml")

    # A write whose download fails has certainly not happened.
    visitor.page.route("**/late_tool-*", lambda route: route.abort(), times=1)
    failed = visitor.call("late")
    assert "did not run: its packages (late-tool) could not be loaded" in failed["error"]
    assert "outcome" not in failed

    # Its time runs from the claim, which waits for the download and the import.
    held = []
    visitor.page.route("**/late_tool-*", lambda route: held.append(route))
    visitor.requests.clear()
    visitor.send(calling(("late", {})))
    expect(visitor.log).to_contain_text("late-tool 0%")
    visitor.wait(lambda: held)
    assert not any(url.endswith("/claim") for url in visitor.requests)
    held[0].continue_()
    visitor.until_idle()
    assert stage.results == ["1"]
    assert visitor.thrown == []


def test_a_package_that_only_other_code_imports_loads_then(visitor, stage):
    visitor.open(stage.publish(INDIRECT))
    assert visitor.call("offset") == "+0900"
    assert fetched(visitor) == {"tzdata"}
    visitor.page.route("**/extra-*", lambda route: route.fulfill(status=503), times=1)
    visitor.call("optional")
    visitor.logged("extra could not be loaded")
    assert visitor.call("optional") == ["1.0", "1.0"]
    assert "unused" not in fetched(visitor)


def test_a_script_waits_for_its_download_which_can_be_retried(visitor, stage):
    held = []
    visitor.page.route("**/frames-*", lambda route: held.append(route))
    # Without a key on the tag, the site is not known until the script has run.
    python = TOOLS.replace("import local", "") + "pagehand.init(key='shop')"
    visitor.page.goto(stage.publish(python, head=stage.loader("defer")))
    visitor.launcher.click()
    visitor.wait(lambda: held).pop().continue_()
    assert visitor.call("installed")["here"] == ["base"]

    visitor.page.goto(stage.publish(TOOLS.replace("import local", "")))
    visitor.input.click()
    visitor.wait(lambda: held).pop().fulfill(status=503)
    visitor.logged("frames-3.0", "503")
    visitor.button("Retry").click()
    visitor.send(calling(("installed", {})))
    expect(visitor.frame.locator("#waiting")).to_contain_text("frames")
    visitor.wait(lambda: held).pop().continue_()
    visitor.until_idle()
    expect(visitor.button("Retry")).to_be_hidden()
    assert visitor.call("installed")["version"] == "2.4"


def test_a_page_that_needs_no_package_asks_for_none(visitor, stage):
    visitor.open(stage.publish(TOOLS.replace("from Frames import VERSION", "")))
    assert "scipy" in visitor.call("forgetful")["error"]
    assert [url for url in visitor.requests if "packages" in url or "wheels" in url] == []
