"""The real assistant behind a link that counts and can be slow, with a stock runtime beside it."""

import asyncio
import json
import os
import shutil
import tempfile
import time
from contextlib import chdir, contextmanager
from pathlib import Path
from unittest import mock

from playwright.sync_api import sync_playwright
from starlette.responses import Response

from pagehand_server import create_app
from pagehand_server.http.assets import _Files
from support import stage as staging
from support.wheels import NO_MIRROR
from tooling.compress import compressed_copies
from tooling.files import mirror
from tooling.node import PYODIDE, find_node
from tooling.runtime import PYODIDE_FILES, PYSCRIPT

PAGES = Path(__file__).with_name("pages")
# Named as the server's own folders are, so that it is cached as well as they are.
STOCK = f"runtime/{'0' * 16}"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


class Link:
    def __init__(self, stock):
        self.stock = _Files(directory=stock)
        self.app = None
        #: Scripts sent in place of the assistant's, by path.
        self.scripts = {}
        #: The bytes of each file sent, by path.
        self.sent = {}
        self.bits_a_second, self.round_trip = float("inf"), 0
        self.free_at = 0

    def before(self, config):
        self.app = create_app(config)
        return self

    async def __call__(self, scope, receive, send):
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        path = scope["path"]

        async def metered(message):
            size = len(message.get("body", b""))
            if scope["method"] != "POST":
                self.sent[path] = self.sent.get(path, 0) + size
            # All responses share the link.
            self.free_at = max(self.free_at, time.monotonic()) + size * 8 / self.bits_a_second
            await asyncio.sleep(self.free_at - time.monotonic())
            await send(message)

        app = self.stock if path.startswith(f"/{STOCK}/") else self.app
        if path in self.scripts:
            app = Response(self.scripts[path], media_type="text/javascript")
        await asyncio.sleep(self.round_trip)
        return await app(scope, receive, metered)


def _stock_files():
    """Pyodide and PyScript as npm has them, compressed as ours are."""
    files = {name: (PYODIDE / name).read_bytes() for name in (*PYODIDE_FILES, "pyodide-lock.json")}
    files |= {path.name: path.read_bytes() for path in (PYSCRIPT / "dist").glob("*.js")}
    files |= compressed_copies(find_node(), files)
    files["python_stdlib.zip"] = (PYODIDE / "python_stdlib.zip").read_bytes()
    return {f"{STOCK}/{name}": content for name, content in files.items()}


class Rig:
    def __init__(self, stage, link, playwright):
        self.stage, self.link, self.playwright = stage, link, playwright

    def publish(self, runtime, *, eager, script="", edit=lambda tools: tools):
        """A page with `pages/tools.py`, on the runtime "pagehand", "jsonschema" or "stock".

        "jsonschema" is Pagehand's runtime on a page whose schemas need that library.
        """
        stage, tools = self.stage, edit((PAGES / "tools.py").read_text())
        if runtime != "pagehand":
            tools = f"import jsonschema\n{tools}"
        if runtime == "jsonschema":
            uncommon = {"type": "object", "properties": {"code": {"pattern": "^[A-Z]+$"}}}
            tool = {"name": "coded", "description": "Take a code.", "parameters": uncommon}
            tools = tools.replace("\njs.", f"\nchat.register_tool({tool}, handler=len)\njs.")
        stage.site.files[f"/{runtime}.py"] = tools
        head = stage.loader('data-key="shop"' + ' data-load="eager"' * eager)
        head += f"<script>{(PAGES / 'watch.js').read_text()}{script}</script>"
        config = {}
        if runtime == "stock":
            config["interpreter"] = f"{stage.assistant}/{STOCK}/pyodide.mjs"
            config["files"] = {f"{stage.assistant}/pagehand.zip": "./*"}
            head += f'<script type="module" src="{stage.assistant}/{STOCK}/core.js"></script>'
        head += f"<script type='py' src='/{runtime}.py' config='{json.dumps(config)}'></script>"
        return stage.publish(head=head, path=f"/{runtime}.html")

    @contextmanager
    def browser(self):
        """A new profile, on disk: a private window's cache is too small for WebAssembly."""
        path = os.environ.get("PAGEHAND_CHROMIUM") or shutil.which("chromium")
        launch = self.playwright.chromium.launch_persistent_context
        with (
            tempfile.TemporaryDirectory() as profile,
            launch(profile, executable_path=path, args=QUIET) as context,
        ):
            context.set_default_timeout(120_000)
            context.pages[0].goto(self.stage.publish(head=""), wait_until="networkidle")
            yield context


@contextmanager
def rigged(*, stock=True, packages=()):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        mirror(folder, _stock_files() if stock else {})
        link = Link(folder)
        with (
            mock.patch.object(staging, "create_app", link.before),
            chdir(folder),
            staging.staged(folder, {"packages": list(packages)}, packages_url=NO_MIRROR) as stage,
            sync_playwright() as playwright,
        ):
            yield Rig(stage, link, playwright)
