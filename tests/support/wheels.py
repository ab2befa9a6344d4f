"""Small wheels of a test's own, on a package index and a mirror of Pyodide's, both on loopback."""

import base64
import hashlib
import io
import json
import os
from contextlib import contextmanager
from importlib import resources
from zipfile import ZipFile

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from support.servers import serving

PURE = "py3-none-any"
COMPILED = "cp314-cp314-pyemscripten_2026_0_wasm32"
ELSEWHERE = "cp314-cp314-win_amd64"
#: From the machine's own package index.
REAL = ["pydantic>=2", "numpy>=2.6.0rc1"]
#: Where nothing answers, so that a wheel which that index lacks is not fetched from elsewhere.
NO_MIRROR = "http://127.0.0.1:0/"


def zipped(files):
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def wheel(name, version, requires=(), tag=PURE, files=None, python=">=3.8"):
    """Its file name and its bytes."""
    stem = name.replace("-", "_")
    lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    lines += [f"Requires-Python: {python}", *(f"Requires-Dist: {text}" for text in requires)]
    info = f"{stem}-{version}.dist-info"
    records = {
        f"{info}/METADATA": "\n".join(lines),
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}",
        f"{info}/RECORD": "",
    }
    code = files or {f"{stem}/__init__.py": f"VERSION = {version!r}"}
    return f"{stem}-{version}-{tag}.whl", zipped(code | records)


class Shelves:
    def __init__(self):
        self.files, self.projects, self.requests = {}, {}, []
        self.listing = {"info": {"abi_version": "2026_0"}, "packages": {}}
        #: With "user:password" here, the index asks for that login.
        self.login = None

    def on_index(self, name, version, *requires, **options):
        file, content = wheel(name, version, requires, **options)
        self.files[f"/files/{file}"] = content
        self.projects.setdefault(name, []).append(file)
        return f"/files/{file}"

    def time_zones_on_index(self):
        """A tzdata that has only Asia/Tokyo."""
        tokyo = resources.files("tzdata.zoneinfo.Asia").joinpath("Tokyo").read_bytes()
        folders = ("tzdata", "tzdata/zoneinfo", "tzdata/zoneinfo/Asia")
        files = {f"{folder}/__init__.py": "" for folder in folders}
        self.on_index("tzdata", "2026.1", files=files | {"tzdata/zoneinfo/Asia/Tokyo": tokyo})

    def source_on_index(self, name, version):
        self.projects.setdefault(name, []).append(f"{name}-{version}.tar.gz")

    def on_mirror(self, name, version, *depends, library=None, **options):
        if library:
            file, content = f"{name}-{version}.zip", zipped(library)
        else:
            file, content = wheel(name, version, tag=COMPILED, **options)
        self.files[f"/pyodide/{file}"] = content
        self.listing["packages"][name] = {
            "name": name,
            "version": version,
            "file_name": file,
            "sha256": hashlib.sha256(content).hexdigest(),
            "depends": depends,
            "install_dir": "dynlib" if library else "site",
        }
        return f"/pyodide/{file}"

    async def app(self, scope, receive, send):
        if scope["type"] == "http":
            request = Request(scope)
            login = request.headers.get("Authorization", "").removeprefix("Basic ")
            is_known = self.login in (None, base64.b64decode(login).decode())
            is_open = is_known or request.url.path.startswith("/pyodide/")
            answer = self._answer(request.url.path) if is_open else Response(status_code=401)
            await answer(scope, receive, send)

    def _answer(self, path):
        self.requests.append(path)
        if path == "/pyodide/pyodide-lock.json":
            return Response(json.dumps(self.listing))
        if files := self.projects.get(path.removeprefix("/simple/").strip("/")):
            return HTMLResponse("".join(f'<a href="/files/{file}">{file}</a>' for file in files))
        return Response(self.files[path]) if path in self.files else Response(status_code=404)


@contextmanager
def shelves(monkeypatch, folder):
    """pip knows no other index meanwhile, and the cache and the lock are in `folder`."""
    stock = Shelves()

    async def app(scope, receive, send):
        await stock.app(scope, receive, send)

    with serving(app) as origin:
        stock.mirror = f"{origin}/pyodide"
        for name in [name for name in os.environ if name.startswith("PIP_")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
        monkeypatch.setenv("PIP_INDEX_URL", f"{origin}/simple")
        monkeypatch.setenv("PIP_NO_CACHE_DIR", "1")
        monkeypatch.setattr(
            "pagehand_server.packages.cache.user_cache_path", lambda *_, **__: folder / "cache"
        )
        monkeypatch.chdir(folder)
        yield stock
