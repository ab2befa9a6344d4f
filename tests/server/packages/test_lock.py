"""The lock, the cache and what is served, with pip itself and an index on loopback."""

import hashlib
import json
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient

from pagehand_server.core.errors import SetupError
from pagehand_server.packages import package_files, package_routes
from pagehand_server.packages.target import page_target
from support.wheels import COMPILED, ELSEWHERE, wheel

LOCK = Path("pagehand.lock")


def test_workers_resolve_once_and_a_later_start_needs_no_network(shelves, start):
    path = shelves.on_index("app", "1.0", tag=COMPILED, python=">=3.14")
    shelves.on_index("app", "1.1", tag=ELSEWHERE)
    with ThreadPoolExecutor(4) as workers:
        assert list(workers.map(start, ["app"] * 4)) == [{"app": "1.0"}] * 4
    assert shelves.requests.count(path) == 1
    written = LOCK.read_text()
    assert hashlib.sha256(shelves.files[path]).hexdigest() in written
    assert "127.0.0.1" not in written

    shelves.on_index("app", "1.2")
    shelves.requests.clear()
    assert start("app") == {"app": "1.0"}
    assert shelves.requests == []

    # Another machine, or a damaged cache, gets what the lock says and nothing else.
    (cached,) = Path("cache/packages").glob("?" * 64)
    cached.write_bytes(b"damaged")
    assert start("app") == {"app": "1.0"}
    assert cached.read_bytes() == shelves.files[path]
    shutil.rmtree("cache")
    _, shelves.files[path] = wheel("app", "1.0", tag=COMPILED, files={"app.py": "other = 1"})
    with pytest.raises(SetupError, match=r"app was refused.*SHA-256"):
        start("app")
    shelves.projects.clear()
    with pytest.raises(SetupError, match=r"(?s)app 1.0.*not in the cache.*pip said.*app==1.0"):
        start("app")
    assert LOCK.read_text() == written


def test_pip_tells_an_ancient_wheel_from_a_current_one(shelves, start):
    shelves.on_index("frames", "0.9")
    shelves.source_on_index("frames", "3.1")
    shelves.on_mirror("frames", "3.0", "base")
    shelves.on_mirror("base", "1.0")
    assert start("frames") == {"frames": "3.0", "base": "1.0"}


@pytest.fixture
def locked(shelves, monkeypatch, start):
    """Two packages that only the mirror has."""
    monkeypatch.setattr("pagehand_server.packages.index.Index.wheel", lambda *_: None)
    monkeypatch.setattr("pagehand_server.packages.index.Index.releases", lambda *_: [])
    shelves.on_mirror("app", "1.0", "base", files={"App/x.py": "", "one.py": "", "a.libs/b.so": ""})
    shelves.on_mirror("base", "1.0")
    start("app")
    shelves.requests.clear()
    return LOCK.read_text()


def test_a_lock_as_git_or_an_editor_leaves_it_is_not_rewritten(locked, shelves, start):
    saved = ("\ufeff" + locked.replace("\n", "\r\n")).encode()
    LOCK.write_bytes(saved)
    start("app")
    assert (LOCK.read_bytes(), shelves.requests) == (saved, [])


@pytest.mark.parametrize("is_first_release", [False, True])
def test_after_an_upgrade_the_lock_follows_pyodides_rebuilt_wheels(
    locked, shelves, start, monkeypatch, caplog, is_first_release
):
    if is_first_release:
        locked = re.sub(r',\s*"pyodide": ".*"', "", locked)
        LOCK.write_text(locked)
        monkeypatch.setitem(page_target().pyodide, "version", "314.0.8")
    shutil.rmtree("cache")
    start("app")
    shelves.on_mirror("app", "1.0", "base", files={"rebuilt.py": ""})
    shelves.requests.clear()
    with monkeypatch.context() as upgrade:
        upgrade.setitem(page_target().pyodide, "version", "314.9.9")
        start("app")
    assert (LOCK.read_text(), shelves.requests) == (locked, [])

    # Without an upgrade, nothing explains the other file.
    shutil.rmtree("cache")
    with pytest.raises(SetupError, match="app was refused"):
        start("app")

    def read_only(*_):
        raise OSError(30, "Read-only file system")

    monkeypatch.setitem(page_target().pyodide, "version", "314.9.9")
    with monkeypatch.context() as container:
        container.setattr("pagehand_server.packages.sites.write_lock", read_only)
        start("app")
        assert "pagehand.lock is out of date" in caplog.text
        with pytest.raises(SetupError, match="Read-only"):
            start("base")
    start("app")
    assert shelves.listing["packages"]["app"]["sha256"] in LOCK.read_text()


def test_pip_takes_the_login_of_an_index_from_a_keyring(shelves, start, monkeypatch, tmp_path):
    shelves.on_index("app", "1.0")
    shelves.login = "ada:secret"
    with pytest.raises(SetupError, match="The index asks for a login"):
        start("app")
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/keyring.py").write_text("def get_password(url, user): return 'secret'")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "lib"))
    monkeypatch.setenv("PIP_INDEX_URL", os.environ["PIP_INDEX_URL"].replace("//", "//ada@"))
    assert start("app") == {"app": "1.0"}


def test_a_lock_that_lacks_a_package_or_is_for_another_python_heals(locked, start):
    lock = json.loads(locked)
    del lock["sites"]["shop"]["packages"]["base"]
    for text in (json.dumps(lock), locked.replace("cp314", "cp313")):
        LOCK.write_text(text)
        start("app")
        assert LOCK.read_text() == locked


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("{", "<<<<<<< HEAD\n{"),
        ('"file": "', '"file": "../'),
        ('"1.0"', '"new"'),
        ("sha256", "md5"),
    ],
)
def test_a_damaged_lock_is_named_and_left_alone(locked, start, old, new):
    LOCK.write_text(locked.replace(old, new, 1))
    with pytest.raises(SetupError, match=r"pagehand.lock is damaged.*delete it"):
        start("app")
    assert LOCK.read_text() == locked.replace(old, new, 1)


def test_files_are_served_to_any_origin_for_good_and_exported_alike(locked, configure, shelves):
    config = configure(shop=["app"], blog=[])
    client = TestClient(Starlette(routes=package_routes(config)))
    manifest = client.get("/packages/sites/shop.json")
    app = manifest.json()["app"]
    assert (app["needs"], app["imports"]) == (["base"], ["App", "one"])
    assert manifest.headers["Cache-Control"] == "no-cache"
    file = client.get(f"/packages/{app['file']['path']}")
    assert file.content == shelves.files[f"/pyodide/app-1.0-{COMPILED}.whl"]
    assert "immutable" in file.headers["Cache-Control"]
    assert file.headers["Access-Control-Allow-Origin"] == "*"
    assert client.get("/packages/sites/blog.json").json() == {}
    assert client.get("/packages/any-site.json").json() == manifest.json()
    assert client.get("/packages/sites/other.json").status_code == 404
    exported = package_files(config)
    assert len(exported) == 5
    assert exported == {path: client.get(f"/{path}").content for path in exported}


def test_a_config_without_packages_leaves_nothing_behind(configure, tmp_path):
    package_routes(configure(shop=[]))
    assert list(tmp_path.iterdir()) == []
