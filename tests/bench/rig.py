"""The real assistant behind a link that counts and can be slow, with its baselines beside it."""

import asyncio
import json
import os
import shutil
import tempfile
import time
from contextlib import chdir, contextmanager, redirect_stdout
from pathlib import Path
from unittest import mock

from playwright.sync_api import sync_playwright
from starlette.responses import Response

from pagehand_server import create_app
from pagehand_server.cli.check import run_check
from pagehand_server.http.assets import _Files
from support import stage as staging
from support.script import calling
from support.wheels import NO_MIRROR
from tooling.compress import compressed_copies
from tooling.files import mirror
from tooling.node import PYODIDE, find_node
from tooling.runtime import PYODIDE_FILES, PYSCRIPT

PAGES = Path(__file__).with_name("pages")
# Named as the server's own folders are, so that it is cached as well as they are.
STOCK = f"runtime/{'0' * 16}"
BARE = f"runtime/{'1' * 16}"
CALL = calling(("get_order", {"order_id": "A1"}))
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
        app = self.app
        if scope["type"] != "http":
            return await app(scope, receive, send)
        path = scope["path"]

        async def metered(message):
            size = len(message.get("body", b""))
            if scope["method"] != "POST":
                self.sent[path] = self.sent.get(path, 0) + size
            # All responses share the link.
            self.free_at = max(self.free_at, time.monotonic()) + size * 8 / self.bits_a_second
            await asyncio.sleep(self.free_at - time.monotonic())
            await send(message)

        if path.startswith((f"/{STOCK}/", f"/{BARE}/")):
            app = self.stock
        if path in self.scripts:
            app = Response(self.scripts[path], media_type="text/javascript")
        await asyncio.sleep(self.round_trip)
        return await app(scope, receive, metered)


def _stock_files():
    """Pyodide and PyScript as npm has them: compressed as ours are, and not at all."""
    files = {name: (PYODIDE / name).read_bytes() for name in (*PYODIDE_FILES, "pyodide-lock.json")}
    files |= {path.name: path.read_bytes() for path in (PYSCRIPT / "dist").glob("*.js")}
    packed = compressed_copies(find_node(), files)
    files["python_stdlib.zip"] = (PYODIDE / "python_stdlib.zip").read_bytes()
    folders = {STOCK: files | packed, BARE: files}
    return {f"{at}/{name}": file for at in folders for name, file in folders[at].items()}


class Rig:
    def __init__(self, stage, link, playwright, folder):
        self.stage, self.link, self.playwright = stage, link, playwright
        self._folder = folder

    def publish(self, runtime, *, eager, idle=False, script="", edit=lambda tools: tools):
        """A page with `pages/tools.py`, on one of these.

        pagehand     Today's runtime
        declared     The same, with `data-declarations`
        jsonschema   The same, on a page whose schemas need that library
        stock        npm's PyScript, with the SDK and jsonschema as source
        bare         npm's PyScript, uncompressed, with no chat and a script that imports nothing
        javascript   No Python: `pages/tools.js`
        """
        stage, tools = self.stage, edit((PAGES / "tools.py").read_text())
        if runtime in ("jsonschema", "stock"):
            tools = f"import jsonschema\n{tools}"
        if runtime == "jsonschema":
            uncommon = {"type": "object", "properties": {"code": {"pattern": "^[A-Z]+$"}}}
            tool = {"name": "coded", "description": "Take a code.", "parameters": uncommon}
            tools = tools.replace("\njs.", f"\nchat.register_tool({tool}, handler=len)\njs.")
        if runtime == "bare":
            tools = "import js\njs.performance.mark('registered')"
        stage.site.files[f"/{runtime}.py"] = tools
        attributes = 'data-key="shop"' + ' data-load="eager"' * eager + ' data-load="idle"' * idle
        if runtime == "declared":
            stage.site.files["/tools.json"] = self._declarations(tools)
            attributes += ' data-declarations="tools.json"'
        assistant = stage.assistant
        head = f'<script src="{assistant}/pagehand.js" {attributes}></script>'
        if runtime == "bare":
            head = script = ""
        head += f"<script>{(PAGES / 'watch.js').read_text()}{script}</script>"
        config = {"files": {f"{assistant}/pagehand.zip": "./*"}} if runtime == "stock" else {}
        if folder := {"stock": STOCK, "bare": BARE}.get(runtime):
            config["interpreter"] = f"{assistant}/{folder}/pyodide.mjs"
            head += f'<script type="module" src="{assistant}/{folder}/core.js"></script>'
        if runtime == "javascript":
            javascript = (PAGES / "tools.js").read_text()
            return stage.publish(javascript=javascript, head=head, path=f"/{runtime}.html")
        head += f"<script type='py' src='/{runtime}.py' config='{json.dumps(config)}'></script>"
        return stage.publish(head=head, path=f"/{runtime}.html")

    def _declarations(self, tools):
        source, file = self._folder / "tools.py", self._folder / "tools.json"
        source.write_text(tools)
        with redirect_stdout(None):
            assert run_check(source, file) == 0
        return file.read_text()

    @contextmanager
    def slow_link(self):
        self.link.bits_a_second, self.link.round_trip = 10e6, 0.04
        yield
        self.link.bits_a_second, self.link.round_trip = float("inf"), 0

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
        site = {"packages": list(packages), "suggestions": ["Hello", CALL]}
        with (
            mock.patch.object(staging, "create_app", link.before),
            chdir(folder),
            staging.staged(folder, site, packages_url=NO_MIRROR) as stage,
            sync_playwright() as playwright,
        ):
            yield Rig(stage, link, playwright, folder)
