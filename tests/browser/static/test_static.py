"""An export in a browser: loading, storage, origins, and its answers against the server's."""

import json
import subprocess
from math import dist

import httpx2
import pytest
from playwright.sync_api import expect
from starlette.applications import Starlette
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import Response, StreamingResponse
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from tokenizers import Truncation

from pagehand_server import create_app, sign_identity
from pagehand_server.articles.search.embedder import MAX_TOKENS, Embedder
from pagehand_server.static.export import run_export
from support.axe import violations
from support.servers import serving
from support.shared import ROOT, shared_data
from support.site import Site
from support.visitor import Visitor

CONFIG = """
retention_days = 2
[sites.shop]
origins = ["{origin}"]
[sites.other]
origins = ["https://other.example"]
"""
TOOLS = """
Pagehand.getInstance().registerTool({
  name: "water_plants", description: "Water the plants.", examples: ["Water the plants"],
  confirm: () => ({ question: "Water the fern?", show: Pagehand.Table([{ Plant: "Fern" }]) }),
  execute: () => { localStorage.runs = Number(localStorage.runs ?? 0) + 1; return "Watered"; },
});"""
# As the frame does, to a worker of the test's own that shares the frame's storage.
POST = """async ([path, token, body]) => {
  const answer = (worker, message, key) => new Promise((resolve) => {
    worker.onmessage = ({ data }) => key in data && resolve(data[key]);
    worker.postMessage(message);
  });
  if (!window.worker) {
    const settings = JSON.parse(document.querySelector("#static").textContent);
    window.worker = new Worker("static/worker.js", { type: "module" });
    await answer(worker, { key: "shop", settings }, "ready");
  }
  const request = { path, token, tab: "test", body: JSON.stringify(body) };
  return (await answer(worker, { id: 0, request }, "answer")).body;
}"""
RECORDS = """async () => {
  const done = (asked) => new Promise((end) => (asked.onsuccess = () => end(asked.result)));
  const [stored] = await indexedDB.databases();
  if (!stored) return "";
  const database = await done(indexedDB.open(stored.name));
  const records = done(database.transaction("conversations").objectStore("conversations").getAll());
  database.close();
  return JSON.stringify(await records);
}"""


class Host:
    """A static host that allows other origins, as GitHub Pages does, and whose files can fail."""

    def __init__(self, folder):
        self.folder, self.faults, self.asked = folder, {}, []
        files = Starlette(routes=[Mount("/", StaticFiles(directory=folder))])
        self._files = CORSMiddleware(files, ["*"])

    async def __call__(self, scope, receive, send):
        if scope["type"] == "http":
            self.asked.append(name := scope["path"].rpartition("/")[2])
            fault = self.faults.get(name) if scope["method"] == "GET" else None
            await (fault or self._files)(scope, receive, send)


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    """Two origins of one site: this browser gives a frame from another site no storage."""
    folder, site = tmp_path_factory.mktemp("host"), Site()
    host = Host(folder)
    with serving(site.app) as host.site, serving(host) as origin:
        host.config = folder / "pagehand.toml"
        host.config.write_text(CONFIG.format(origin=host.site))
        run_export(str(host.config), folder / "a" / "b")
        host.url = origin + "/a/b/"
        for key in ("shop", "other", "unknown"):
            site.files[f"/{key}"] = (
                f'<!doctype html><html lang="en"><script src="{host.url}pagehand.js" '
                f'data-key="{key}"></script><script>{TOOLS}</script>'
            )
        yield host


@pytest.fixture
def visitor(page, host):
    host.faults.clear()
    host.asked.clear()
    visitor = Visitor(page)
    yield visitor
    assert visitor.thrown == []


def frame_of(visitor):
    return visitor.page.frames[1]


def half_then_cut(host, path):
    content = next(host.folder.rglob(path)).read_bytes()
    headers = {"Content-Length": str(len(content)), "Content-Type": "application/wasm"}
    return lambda *call: StreamingResponse(iter([content[: len(content) // 2]]), headers=headers)(
        *call
    )


def test_the_download_waits_for_intent_shows_progress_and_survives_failures(visitor, host):
    page, bar = visitor.page, visitor.frame.get_by_role("progressbar")
    page.goto(f"{host.site}/shop")
    expect(visitor.launcher).to_be_visible()
    assert host.asked == ["pagehand.js"]
    visitor.launcher.hover()
    visitor.wait(lambda: page.evaluate("Pagehand.status") == "idle")
    assert page.workers == []
    assert not {"worker.js", "model.onnx", "interpreter.js"} & set(host.asked)

    held = []
    page.context.route("**/model.onnx", lambda route: held.append(route), times=1)
    visitor.launcher.click()
    visitor.wait(lambda: held and 0.4 < float(bar.get_attribute("value") or 0) < 0.7)
    assert violations(frame_of(visitor)) == []
    held[0].abort()
    expect(visitor.frame.get_by_role("alert")).to_contain_text("Check your connection")
    visitor.logged("could not be loaded", "model.onnx")

    # Left to itself, Pyodide would wait for ever.
    host.faults["pyodide.asm.wasm"] = half_then_cut(host, "pyodide.asm.wasm")
    visitor.button("Retry").click()
    visitor.logged("could not be loaded", "pyodide.asm.wasm")

    host.faults = {"worker.zip": Response(status_code=404)}
    visitor.send("water the plants")
    visitor.logged("could not be loaded", "worker.zip")
    expect(visitor.frame.locator("#notice")).to_contain_text("Check your connection")
    host.faults.clear()
    visitor.button("Retry").click()
    visitor.button("Allow").click()
    expect(visitor.log).to_contain_text("Watered")
    expect(bar).to_be_hidden()

    # The conversation comes back even before the worker does.
    page.context.route("**/worker.zip", lambda route: held.append(route))
    visitor.until_idle()
    page.reload()
    expect(visitor.log).to_contain_text("Watered")
    visitor.wait(lambda: len(held) == 2)
    held[1].abort()


def test_a_write_runs_once_across_a_duplicated_tab(visitor, host):
    page = visitor.open(f"{host.site}/shop").page
    visitor.send("water the plants")
    expect(visitor.log.get_by_role("cell", name="Fern")).to_be_visible()
    # A window that a page opens starts with a copy of its sessionStorage, as a duplicate does.
    with page.expect_popup() as opened:
        page.evaluate("void open(location.href)")
    twin = Visitor(opened.value)
    expect(twin.button("Allow")).to_be_enabled()
    # Both at once, since a card goes away when another tab has answered it.
    for each in (visitor, twin):
        each.button("Allow").evaluate(
            "allow => { (window.go = new BroadcastChannel('go')).onmessage = () => allow.click() }"
        )
    frame_of(visitor).evaluate("new BroadcastChannel('go').postMessage(0)")
    for each in (visitor, twin):
        expect(each.log).to_contain_text("Watered")
    assert page.evaluate("localStorage.runs") == "1"

    # The claim alone must pick one of two workers.
    def post(*request):
        return frame_of(visitor).evaluate(POST, request)

    tools = [{"name": "water_plants", "description": "Water the plants."}]
    assert "no_conversation" in frame_of(twin).evaluate(POST, ["conversation", "none", {}])
    for round in range(5):
        token, answer = ask(post, "water the plants", tools)
        claim = f"calls/{answer['calls'][0]['id']}/claim"
        for name, each in (("one", visitor), ("two", twin)):
            frame_of(each).evaluate(
                f"""([round, request]) => {{
                  const channel = new BroadcastChannel(round);
                  const signal = new Promise(go => channel.onmessage = go);
                  window.claim = signal.then(() => ({POST})(request));
                }}""",
                [round, [claim, token, {"claimant": name, "approved": True}]],
            )
        frame_of(visitor).evaluate("round => new BroadcastChannel(round).postMessage(0)", round)
        claims = [json.loads(frame_of(each).evaluate("claim")) for each in (visitor, twin)]
        assert sorted(claim["accepted"] for claim in claims) == [False, True]

    # retention_days is 2. The worker's clock decides.
    for days, kept in ((1, True), (3, False)):
        page.workers[-1].evaluate("ms => { Date.now = () => +new Date() + ms }", days * 86_400_000)
        assert ("no_conversation" not in post("conversation", token, {})) == kept
    assert "no_conversation" in frame_of(twin).evaluate(POST, ["conversation", token, {}])


@pytest.mark.parametrize("where", ["another origin", "the site's origin, with the chat closed"])
def test_a_sign_out_deletes_the_conversations(visitor, host, where):
    page = visitor.page
    (host.folder / "own.html").write_text(
        f'<script src="{host.url}pagehand.js" data-key="shop"></script>', encoding="utf-8"
    )
    url = f"{host.site}/shop" if where == "another origin" else host.url + "../../own.html"
    visitor.open(url).send("Something private")
    expect(visitor.log.locator(".assistant")).to_be_visible()
    with page.context.new_page() as storage:
        storage.goto(f"{host.url}frame.css")
        assert "Something private" in storage.evaluate(RECORDS)
        if where != "another origin":
            visitor.button("Close").click()
            page.reload()
        page.evaluate("Pagehand.reset()")
        visitor.wait(lambda: "Something private" not in storage.evaluate(RECORDS))


def test_it_works_where_storage_is_blocked_and_says_that_identity_is_unchecked(visitor, host):
    block = b"indexedDB.open = () => { throw new DOMException('Denied', 'SecurityError') };"
    for name in ("worker.js", "main.js"):
        script = block + (host.folder / "a/b/static" / name).read_bytes()
        host.faults[name] = Response(script, media_type="text/javascript")
    page = visitor.open(f"{host.site}/shop").page
    page.evaluate("token => Pagehand.identify(token)", sign_identity("a", secret="s" * 32))
    visitor.send("water the plants")
    visitor.button("Allow").click()
    expect(visitor.log).to_contain_text("Watered")
    assert frame_of(visitor).evaluate("indexedDB.databases()") == []
    visitor.logged("cannot verify identity tokens")


@pytest.mark.parametrize(
    ("key", "cause"), [("other", "is not among the origins"), ("unknown", "no site with the key")]
)
def test_a_page_that_the_config_does_not_name_gets_no_chat(visitor, host, key, cause):
    visitor.page.goto(f"{host.site}/{key}")
    visitor.launcher.click()
    visitor.logged(cause)
    assert not visitor.page.evaluate("__pagehand.state.ready")
    assert "worker.js" not in host.asked


def ask(post, question, tools):
    """A new conversation's token, and the first answer to a question in it."""
    token = json.loads(post("conversations", "", {"site": "shop"}))["token"]
    message = {"id": "q", "role": "user", "content": question}
    run = {"threadId": "t", "runId": "r", "messages": [message], "tools": tools, "context": []}
    events = [json.loads(line[5:]) for line in post("runs", token, run).split("\n") if line]
    assert events[-1]["type"] == "RUN_FINISHED"
    return token, events[-2]["snapshot"]["messages"][1]


def test_the_shop_cases_get_the_servers_answers(page, host):
    lines = (shared_data("shop") / "cases.jsonl").read_text(encoding="utf-8").splitlines()
    page.goto(f"{host.url}frame.html?key=shop")
    differing, called = [], 0
    with serving(create_app(host.config)) as origin, httpx2.Client(base_url=origin) as client:

        def served(path, token, body):
            headers = {"Authorization": f"Bearer {token}"} if token else {}
            return client.post(f"/api/{path}", json=body, headers=headers).text

        for case in map(json.loads, lines):
            tools = [
                {**tool, "metadata": {"pagehand": {"examples": tool.pop("examples")}}}
                for tool in case["tools"]
            ]
            answers = [
                (answer["text"], [(c["name"], c["arguments"], c["state"]) for c in answer["calls"]])
                for post in (served, lambda *request: page.evaluate(POST, request))
                for _, answer in [ask(post, case["question"], tools)]
            ]
            called += bool(answers[1][1])
            if answers[0] != answers[1]:
                differing.append((case["id"], *answers))
    print(f"{len(differing)} of {len(lines)} cases differ: {differing}")
    assert len(differing) <= 1
    assert called > len(lines) / 2


def test_the_browser_makes_the_servers_tokens_and_vectors(page, host):
    esbuild = [ROOT / "node_modules/.bin/esbuild", "--bundle", "--format=esm"]
    source = ROOT / "widget/web/static/embedder.js"
    subprocess.run([*esbuild, source, f"--outdir={host.folder}"], check=True)
    texts = [
        "",
        "Where is order #A-1042?",
        "Crème BRÛLÉE, €4.50\r\n\tnow",
        "注文はどこですか",
        "ΟΔΟΣ",
    ]
    texts += [
        "أين طلبي؟",
        "주문 😀 a\u200bb\xa0c",
        "[SEP] " + "x" * 150,
        "teapots and mugs, " * 100,
    ]
    texts += [path.read_text(encoding="utf-8")[:200] for path in sorted(ROOT.glob("demo/help/*"))]
    page.goto(f"{host.url}licenses/pagehand.txt")
    ids, vectors = page.evaluate(
        """async ([texts, maxTokens]) => {
          const { loadEmbedder, tokenizer } = await import("/embedder.js");
          const get = (name) => fetch(`../static/${name}`);
          const embed = await loadEmbedder(get, maxTokens);
          const vectors = [];
          for (const text of texts) vectors.push(await embed(text));
          const vocabulary = await (await get("tokenizer.json")).json();
          return [texts.map(tokenizer(vocabulary, maxTokens)), vectors];
        }""",
        [texts, MAX_TOKENS],
    )
    embedder, cut = Embedder.load(), {"padding": None, "truncation": Truncation(MAX_TOKENS)}
    assert ids == [list(embedder._tokenizer.encode(text, **cut).ids) for text in texts]
    assert max(map(len, ids)) == MAX_TOKENS
    cosines = sorted(1 - dist(v, embedder(t)) ** 2 / 2 for t, v in zip(texts, vectors, strict=True))
    print("Cosines:", *(f"{cosine:.6f}" for cosine in cosines))
    # The model rounds to 8 bits between its layers, so a last digit can tip a value either way.
    assert cosines[0] > 0.99
    assert cosines[-5] > 1 - 1e-9
