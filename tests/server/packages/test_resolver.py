"""Which releases are chosen. The index is a stand-in here; test_lock.py runs pip itself."""

import json

import pytest
from packaging.utils import parse_wheel_filename
from packaging.version import Version

from pagehand_server.core.errors import SetupError
from pagehand_server.packages.index import Index
from pagehand_server.packages.lock import Pin
from support.wheels import COMPILED


@pytest.fixture(autouse=True)
def without_pip(monkeypatch, shelves):
    """Each run of pip costs a second."""

    def version(file):
        return Version(file.removesuffix(".tar.gz").split("-")[1])

    def wheel(index, name, specifier):
        files = {version(f): f for f in shelves.projects.get(name, []) if f.endswith(".whl")}
        if not (allowed := list(specifier.filter(files))):
            index.complaints[name] = "No matching distribution"
            return None
        file = files[max(allowed)]
        sha256 = index._cache.add(shelves.files[f"/files/{file}"])
        best = str(parse_wheel_filename(file)[1])
        return Pin(version=best, source="index", file=file, sha256=sha256)

    monkeypatch.setattr(Index, "wheel", wheel)
    monkeypatch.setattr(
        Index, "releases", lambda _, name: [version(f) for f in shelves.projects.get(name, [])]
    )


def test_markers_and_extras_are_the_pages(shelves, start):
    shelves.on_index(
        "app",
        "1.0",
        "browser; sys_platform == 'emscripten' and platform_machine == 'wasm32'",
        "desktop; sys_platform != 'emscripten'",
        "backport; python_version < '3.14'",
        "Colour_Maps>=2; extra == 'plots'",
        "pytest; extra == 'tests'",
    )
    for name in ("browser", "desktop", "backport", "colour-maps"):
        shelves.on_index(name, "2.0")
    chosen = start("App[Plots]", "desktop; os_name == 'nt' or platform_system == 'Linux'")
    assert chosen == {"app": "1.0", "browser": "2.0", "colour-maps": "2.0"}


def test_a_conflict_leads_to_an_older_release(shelves, start):
    shelves.on_index("app", "2.0", "base>=2")
    shelves.on_index("app", "1.0", "base")
    shelves.on_index("base", "2.0")
    shelves.on_index("base", "1.0")
    assert start("app", "base<2") == {"app": "1.0", "base": "1.0"}
    with pytest.raises(SetupError, match=r"base cannot be had.*app 2.0 asks for base>=2.*Loosen"):
        start("app>=2", "base<2")


@pytest.mark.parametrize("built", [[], ["1.0"]])
def test_a_dependency_without_a_wheel_never_leads_to_an_ancient_release(shelves, start, built):
    shelves.on_index("models", "2.1", "core==2.1")
    shelves.on_index("models", "1.10")
    shelves.source_on_index("core", "2.1")
    for version in built:
        shelves.on_index("core", version, tag=COMPILED)
    with pytest.raises(SetupError, match=r"core cannot be had: models 2.1 asks for core==2.1"):
        start("models")
    assert start("models<2") == {"models": "1.10"}
    shelves.on_index("models", "2.0", "core==2.0")
    shelves.on_index("core", "2.0", tag=COMPILED)
    assert start("models") == {"models": "2.0", "core": "2.0"}


def test_an_ancient_wheel_gives_way_to_pyodides_or_must_be_asked_for(shelves, start):
    shelves.on_index("frames", "0.9")
    shelves.source_on_index("frames", "3.1")
    with pytest.raises(SetupError, match=r'add "frames==0.9" to `packages`'):
        start("frames")
    shelves.on_mirror("frames", "3.0")
    assert start("frames") == {"frames": "3.0"}


def test_pyodides_package_comes_with_what_it_was_built_with(shelves, start):
    shelves.on_index("plots", "1.0", "frames")
    shelves.on_mirror("frames", "3.0", "Fast_Arrays", "libblas", requires=["left-out"])
    shelves.on_mirror("fast-arrays", "2.4")
    shelves.on_mirror("libblas", "0.3", library={"libblas.so": b""})
    shelves.on_index("fast-arrays", "2.6", tag=COMPILED)
    shelves.on_index("libblas", "99")
    built = {"plots": "1.0", "frames": "3.0", "fast-arrays": "2.4", "libblas": "0.3"}
    assert start("plots") == built
    assert start("plots", "fast-arrays>=2.6") == built | {"fast-arrays": "2.6"}


def test_a_listed_package_is_the_one_that_another_was_built_with(shelves, start, tmp_path):
    shelves.on_index("arrays", "2.6rc1", tag=COMPILED)
    shelves.on_mirror("arrays", "2.4")
    shelves.on_mirror("frames", "3.0", "arrays", requires=["arrays>=1"])
    assert start("arrays") == {"arrays": "2.6rc1"}
    assert start("arrays", "frames") == {"arrays": "2.4", "frames": "3.0"}
    (tmp_path / "pagehand.lock").unlink()
    assert start("arrays", "frames") == {"arrays": "2.4", "frames": "3.0"}


def test_a_package_that_pyodide_has_ported_comes_from_there(shelves, start, caplog):
    shelves.on_index("client", "1.0", "httpx")
    shelves.on_index("httpx", "0.29")
    shelves.on_mirror("httpx", "0.28")
    assert start("client") == {"client": "1.0", "httpx": "0.28"}
    assert "cannot make a request" not in caplog.text
    assert start("httpx>=0.29") == {"httpx": "0.29"}
    assert "httpx 0.29 from the package index cannot make a request" in caplog.text


def test_what_pyodides_list_omits_for_a_browser_is_added(shelves, start, tmp_path):
    shelves.on_mirror("frames", "3.0", requires=["zones; sys_platform == 'emscripten'"])
    shelves.on_mirror("zones", "2025")
    assert start("frames") == start("frames") == {"frames": "3.0", "zones": "2025"}
    # The first release's lock lacks it, and still starts without a network.
    lock = json.loads((tmp_path / "pagehand.lock").read_bytes())
    del lock["sites"]["shop"]["packages"]["zones"]
    (tmp_path / "pagehand.lock").write_text(json.dumps(lock))
    shelves.requests.clear()
    assert (start("frames"), shelves.requests) == ({"frames": "3.0"}, [])


def test_the_mirror_is_not_asked_while_the_index_has_everything(shelves, start):
    shelves.on_index("arrays", "2.6rc1", tag=COMPILED)
    shelves.on_mirror("arrays", "2.4")
    assert start("arrays") == {"arrays": "2.6rc1"}
    assert shelves.requests == []


def test_what_the_sdk_brings_is_not_brought_twice(shelves, start):
    shelves.on_index("app", "1.0", "attrs>=20", "jsonschema")
    shelves.on_index("attrs", "19.0")
    assert start("app", "attrs") == {"app": "1.0"}
    with pytest.raises(SetupError, match="Pagehand brings attrs"):
        start("attrs<20")


def test_a_changed_list_moves_only_what_it_must(shelves, start):
    for name in "abc":
        shelves.on_index(name, "1.0")
    start("a", "b")
    for name in "abc":
        shelves.on_index(name, "1.1")
    assert start("a", "b>=1", "c") == {"a": "1.0", "b": "1.1", "c": "1.1"}
    assert start("a") == {"a": "1.0"}


@pytest.mark.parametrize(
    ("requirement", "message"),
    [
        ("nowhere", "sites.shop.packages: The package nowhere cannot be had.*Check the name"),
        ("numpy pandas", "one requirement in each string.*'numpy pandas'"),
        ("--index-url=x", "one requirement in each string"),
        ("app @ https://a.example/app.whl", "app is given by its address"),
    ],
)
def test_a_bad_requirement_stops_the_start(start, tmp_path, requirement, message):
    with pytest.raises(SetupError, match=message):
        start(requirement)
    assert not (tmp_path / "pagehand.lock").exists()


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda stock, path: stock.files.update({path: b"other"}), "frames was refused.*SHA-256"),
        (lambda stock, path: stock.files.pop(path), "frames has no usable.*404.*packages_url"),
        (lambda stock, _: stock.listing["info"].update(abi_version="2025_0"), "ABI 2025_0"),
        (lambda stock, _: stock.listing.clear(), "not in Pyodide's format"),
        (lambda stock, _: setattr(stock, "mirror", "mirror/"), "packages_url: expected"),
    ],
)
def test_a_bad_mirror_stops_the_start(shelves, start, harm, message):
    harm(shelves, shelves.on_mirror("frames", "3.0"))
    with pytest.raises(SetupError, match=message):
        start("frames")
