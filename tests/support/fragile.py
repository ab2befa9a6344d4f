"""A stage on which a turn can be held at any step, and whose server is a process of its own."""

import json
import sqlite3
from contextlib import ExitStack, closing, contextmanager

from anyio import to_thread
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse
from starlette.routing import Route

from pagehand_server import sign_identity
from support.outages import Gate, ServerProcess, relayed
from support.provider_mocks import mock_provider
from support.script import obey
from support.servers import serving
from support.site import Site
from support.stage import Stage

SECRET = "s" * 32
OPENING = "Let me see to that for you."
LINKS = '<a href="/">Home</a> <a href="/other">Other</a>'

JAVASCRIPT = """
const post = (path) => async ({ n }, { id }) => {
  await fetch(path, { method: "POST", body: JSON.stringify({ n, id, page: location.pathname }) });
  return n;
};
const write = post("/api/write");
const leave = async ({ n, to }, call) => {
  await write({ n }, call);
  location.assign(to);
  return n;
};
const tools = {
  write: { execute: write },
  confirmed: { execute: write, confirm: "Write {n}?" },
  hurried: { execute: write, confirm: true, timeout: 2 },
  careful: { execute: (...given) => write(...given).catch(({ message }) => ({ error: message })) },
  leave: { execute: leave },
  read: { execute: post("/api/read"), readOnly: true },
  show: { execute: ({ n, to }) => (location.assign(to), n), readOnly: true },
  nap: { execute: ({ n }) => new Promise((wake) => setTimeout(wake, n, n)), readOnly: true },
};
const properties = { n: { type: "integer" }, to: { type: "string" } };
const parameters = { type: "object", properties };
for (const [name, tool] of Object.entries(tools)) {
  Pagehand.registerTool({ name, description: name, parameters, confirm: false, ...tool });
}
"""

PYTHON = '''
import json

import js
import pagehand
import pyscript

chat = pagehand.get_instance()
print("tools.py ran")


@chat.tool(confirm=False)
async def write(n: int, call: pagehand.Call) -> int:
    """Write."""
    await pagehand.request("POST", "/api/write", json={"n": n, "id": call.id})
    return n


chat.tool(name="confirmed", confirm="Write {n}?")(write)


@chat.tool(confirm=False)
async def plain(n: int) -> int:
    """Write with a plain fetch."""
    await pyscript.fetch("/api/write", method="POST", body=json.dumps({"n": n}))
    return n


@chat.tool(confirm=False)
async def leave(n: int, to: str, call: pagehand.Call) -> int:
    """Write, and go to another page."""
    await write(n, call)
    js.location.assign(to)
    return n


@chat.tool(read_only=True)
async def read(n: int) -> int:
    """Read."""
    await pagehand.request("POST", "/api/read", json={"n": n})
    return n
'''


class GatedSite(Site):
    def __init__(self):
        super().__init__()
        #: Holds the answer to a write that has been made, or to a read.
        self.answer = Gate()
        #: Holds /slow, which is /other, and /slow-login, which leads to a page with no chat.
        self.page = Gate()
        self.app.router.routes[:0] = [
            Route("/api/read", self.read, methods=["POST"]),
            Route("/become", self.become),
            Route("/slow", self.slow),
            Route("/slow-login", self.slow_login),
        ]

    async def write(self, request):
        self.writes.append(await request.json() | {"user": request.cookies.get("user") or None})
        return await self.read(request)

    async def read(self, request):
        await to_thread.run_sync(self.answer.cross)
        return JSONResponse({})

    async def become(self, request):
        response = RedirectResponse("/")
        response.set_cookie("user", request.query_params["user"])
        return response

    async def file(self, request):
        response = await super().file(request)
        if response.media_type != "text/html":
            return response
        user = request.cookies.get("user")
        identity = sign_identity(user, secret=SECRET) if user else ""
        named = f'data-key="shop" data-identity="{identity}"'
        return HTMLResponse(response.body.decode().replace('data-key="shop"', named))

    async def slow(self, request):
        await to_thread.run_sync(self.page.cross)
        return HTMLResponse(self.files["/other"])

    async def slow_login(self, request):
        await to_thread.run_sync(self.page.cross)
        return RedirectResponse("/login")


def report(request):
    """Speaks before it calls, and afterwards repeats the results."""
    if request.results:
        return f"Results: `{' '.join(request.results)}`"
    reply = obey(request)
    return reply if isinstance(reply, str) else [OPENING, *reply]


class FragileStage(Stage):
    def __init__(self, folder):
        self.site, self.script, self.stream = GatedSite(), report, Gate()
        self.database = folder / "pagehand.db"

    def shop(self, language="javascript", body=LINKS, **options):
        """Publishes two pages with the same tools, and returns the URL of the first."""
        tools = {language: {"python": PYTHON, "javascript": JAVASCRIPT}[language]}
        self.publish(**tools, body=body, path="/other", **options)
        return self.publish(**tools, body=body, **options)

    def written(self, n):
        return sum(write["n"] == n for write in self.site.writes)

    def call(self, n):
        """The server's row for the one call with this argument."""
        with closing(sqlite3.connect(self.database)) as database:
            database.row_factory = sqlite3.Row
            rows = database.execute("select * from calls").fetchall()
        [row] = [row for row in rows if json.loads(row["arguments"]).get("n") == n]
        return dict(row)

    def pass_deadline(self, n):
        with closing(sqlite3.connect(self.database)) as database, database:
            moved = database.execute(
                "update calls set deadline = 0 where id = ?", [self.call(n)["id"]]
            )
        assert moved.rowcount == 1

    def open_gates(self):
        site, line = self.site, self.line
        for gate in (self.stream, site.answer, site.page, line.claim, line.result):
            gate.open()

    def mend(self):
        self.script, self.line.down = report, False
        self.site.headers.clear()
        self.open_gates()
        self.server.start()


@contextmanager
def fragile(folder):
    stage = FragileStage(folder)
    with ExitStack() as stack:
        stage.origin = stack.enter_context(serving(stage.site.app))
        stage.model = stack.enter_context(
            mock_provider("chat", lambda request: stage.script(request), key=None)
        )
        whole = stage.model.wire.stream

        def haltingly(text, calls):
            events = list(whole(text, calls))
            yield from events[:3]
            stage.stream.cross()
            yield from events[3:]

        stage.model.wire.stream = haltingly
        config = folder / "pagehand.toml"
        config.write_text(
            f'model = "{stage.model.model}"\nbase_url = "{stage.model.base_url}"\n'
            f'database = "sqlite:///{stage.database}"\n'
            "[limits]\nrequests_per_visitor = 10000\nrequests_per_address = 10000\n"
            f'[sites.shop]\norigins = ["{stage.origin}"]\nhistory = true\n'
        )
        stage.server = ServerProcess(config, {"PAGEHAND_IDENTITY_SECRET": SECRET})
        stack.callback(stage.server.kill)
        stage.server.start()
        stage.line = stack.enter_context(relayed(stage.server.port))
        stack.callback(stage.open_gates)
        stage.assistant = f"http://localhost:{stage.line.server_address[1]}"
        yield stage
