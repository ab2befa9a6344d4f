"""An earlier Pagehand as a baseline: built from the repository's past, in a process of its own."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from contextlib import contextmanager

import httpx2
from starlette.requests import Request
from starlette.responses import StreamingResponse

from support.servers import running
from tooling.commands import ROOT
from tooling.node import CACHE

COMMIT = "2ca55df"
SERVE = """
import json, sys
from pagehand_server import create_app
from pagehand_server.listen import address, listen, serve

app = create_app(json.loads(sys.argv[1]))
with listen("127.0.0.1", 0) as listener:
    print(address(listener), flush=True)
    serve(app, listener)"""


@contextmanager
def released(folder, config):
    """Yields an ASGI app that passes requests on to it."""
    archive, tree = folder / "release.zip", folder / "release"
    if subprocess.run(["git", "archive", "-o", archive, COMMIT], cwd=ROOT, check=False).returncode:
        sys.exit(f"This part needs the commit {COMMIT}. In a shallow clone: git fetch --unshallow")
    with zipfile.ZipFile(archive) as files:
        files.extractall(tree)
    install = [shutil.which("npm"), "ci", "--omit=dev", "--ignore-scripts", "--prefer-offline"]
    subprocess.run([*install, "--silent"], cwd=tree, check=True)
    env = {"PYTHONPATH": os.pathsep.join(str(tree / part) for part in ("sdk", "widget"))}
    env["PAGEHAND_BUILD_CACHE"] = str(CACHE)
    build = [sys.executable, "-m", "tooling.assets"]
    subprocess.run(build, cwd=tree, env=os.environ | env, check=True, stdout=subprocess.DEVNULL)
    site = {key: config["sites"]["shop"][key] for key in ("origins", "suggestions")}
    config = {key: config[key] for key in ("model", "base_url")} | {"sites": {"shop": site}}
    config["database"] = f"sqlite:///{folder / 'release.db'}"
    with running([sys.executable, "-c", SERVE, json.dumps(config)], tree, env) as process:
        origin = process.stdout.readline().strip()
        assert origin, f"{COMMIT} did not start; see its output above."
        yield _passing_to(origin)


def _passing_to(origin):
    limits = httpx2.Limits(max_keepalive_connections=0)
    client = httpx2.AsyncClient(timeout=None, trust_env=False, limits=limits)

    async def app(scope, receive, send):
        if scope["type"] != "http":
            return
        asked = Request(scope, receive)
        url = f"{origin}{asked.url.path}?{asked.url.query}"
        body = await asked.body()
        async with client.stream(asked.method, url, headers=asked.headers.raw, content=body) as got:
            headers = {k: v for k, v in got.headers.items() if k not in ("date", "server")}
            await StreamingResponse(got.aiter_raw(), got.status_code, headers)(scope, receive, send)

    return app
