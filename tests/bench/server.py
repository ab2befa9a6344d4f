"""The server's figures, each beside its baseline: `python tests/bench/server.py`."""

import asyncio
import json
import os
import random
import resource
import statistics
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import httpx2
import numpy as np
from starlette.applications import Starlette
from starlette.responses import StreamingResponse
from starlette.routing import Route

sys.path.insert(0, str(Path(__file__).parents[1]))

from pagehand_server.articles.ingest.folder import Vectors
from pagehand_server.articles.search.embedder import Embedder
from pagehand_server.articles.search.library import Article, Library
from pagehand_server.dashboard import sign_in_link
from pagehand_server.store import Database
from support import history
from support.client import Client, question, tool
from support.provider_mocks import mock_provider
from support.script import DONE, calling, obey
from support.servers import running, serving

ORDER = {"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"]}
TOOLS = [tool("get_order", ORDER, readOnly=True)]
ASK = calling(("get_order", {"id": "1042"}))
SECRET = "a secret for the benchmark"
STREAMS = 500
LIMITS = {"requests_per_address": 100_000, "requests_per_visitor": 100_000}


@contextmanager
def server(kind, base_url, database, **site):
    config = {
        "model": "mock",
        "base_url": base_url,
        "database": f"sqlite:///{database}",
        "sites": {"shop": {"origins": ["https://shop.example"], **site}},
        "limits": LIMITS,
    }
    command = [sys.executable, Path(__file__).with_name("server_process.py"), kind]
    environment = {"PAGEHAND_ADMIN_SECRET": SECRET}
    with running([*command, json.dumps(config)], env=environment) as process:
        origin = process.stdout.readline().strip()
        with httpx2.Client(base_url=origin, trust_env=False, timeout=300) as http:
            yield http


def turn(http):
    client = Client(http, tools=TOOLS)
    [call] = client.ask(ASK).pending
    client.complete(call, {"status": "shipped"})
    assert client.run().text == DONE


def bare_turn(http, history=(), result='{"status": "shipped"}', answer=DONE):
    """Returns the history with this turn: the client holds it."""

    def run(messages):
        body = {"threadId": "t", "runId": "r", "state": {}, "context": [], "forwardedProps": {}}
        body |= {"messages": [*history, *messages], "tools": TOOLS}
        text = http.post("/runs", json=body).text
        assert "RUN_FINISHED" in text, text
        return [json.loads(line[5:]) for line in text.split("\n") if line.startswith("data:")]

    asked = question(ASK)
    id = next(e["toolCallId"] for e in run([asked]) if e["type"] == "TOOL_CALL_START")
    function = {"name": "get_order", "arguments": '{"id": "1042"}'}
    calls = [{"id": id, "type": "function", "function": function}]
    called = {"id": f"a{id}", "role": "assistant", "toolCalls": calls}
    turn = [asked, called, {"id": f"r{id}", "role": "tool", "toolCallId": id, "content": result}]
    assert "".join(event.get("delta", "") for event in run(turn)) == answer
    return [*history, *turn, {"id": f"t{id}", "role": "assistant", "content": answer}]


def interleaved(rounds, *measures):
    """Each measure's samples. A first round warms them up, and is dropped."""
    return list(zip(*([measure() for measure in measures] for _ in range(rounds + 1)), strict=True))


def row(name, samples, unit, target):
    ours, baseline = (sorted(each[1:]) for each in samples)

    def cell(values):
        low, middle, high = statistics.quantiles(values)
        return f"{middle:.1f} {unit} ({low:.1f}–{high:.1f})"

    ratio = statistics.median(ours) / statistics.median(baseline)
    print(f"| {name} | {cell(ours)} | {cell(baseline)} | {ratio:.2f}× | {target} |", flush=True)


def timed(action, *arguments):
    def measure():
        started = time.perf_counter()
        action(*arguments)
        return (time.perf_counter() - started) * 1000

    return measure


def cpu_of(http, action, times=1):
    """Measures the processor time that `action` costs the server behind `http`."""

    def measure():
        before = http.get("/usage").json()["cpu_ms"]
        for _ in range(times):
            action()
        return (http.get("/usage").json()["cpu_ms"] - before) / times

    return measure


def cpu(folder, base_url):
    database = folder / "cpu.db"
    with server("pagehand", base_url, database) as ours, server("bare", base_url, database) as bare:
        turns = cpu_of(ours, lambda: turn(ours), 10), cpu_of(bare, lambda: bare_turn(bare), 10)
        samples = interleaved(11, *turns)
    row("CPU for a turn, against the bare adapter", samples, "ms", "1.6×")


def scale(folder, base_url):
    for count in (100_000, 10_000):
        database = Database(f"sqlite:///{folder}/{count}.db")
        for start in range(0, count, 5000):
            made = (
                history.conversation(f"Where is order {n}?", [history.call("get_order")], ago=n)
                for n in range(start, start + 5000)
            )
            history.write(database, *made)
        database.close()
    with (
        server("pagehand", base_url, folder / "100000.db") as large,
        server("pagehand", base_url, folder / "10000.db") as small,
    ):
        for http in (large, small):
            http.get(f"/dashboard/{sign_in_link(SECRET)}")
        for name, action in (
            ("A turn", turn),
            ("The dashboard's first page", lambda http: http.get("/dashboard/").raise_for_status()),
        ):
            samples = interleaved(41, timed(action, large), timed(action, small))
            row(f"{name} at 100,000 conversations, against 10,000", samples, "ms", "1.3×")


def search():
    """Made-up articles of eight passages, with random vectors. Each question is really embedded."""
    chance, embedder = random.Random(1), Embedder.load()
    common = "how do i change the delivery address of my order and get a refund for it"
    words = common.split() + [
        "".join(chance.choices("abcdeiklmnoprstu", k=7)) for _ in range(20_000)
    ]
    frequencies = np.cumsum(1 / np.arange(1, len(words) + 1)).tolist()

    def text(length):
        return " ".join(chance.choices(words, cum_weights=frequencies, k=length))

    def searching(count):
        passages = [[text(6), *(text(90) for _ in range(7))] for _ in range(count)]
        articles = [Article(str(n), p[0], None, "\n\n".join(p)) for n, p in enumerate(passages)]
        matrix = np.random.default_rng(1).standard_normal((count * 8, 384), np.float32) / 384**0.5
        library = Library(articles, passages, Vectors(matrix, embedder))
        return timed(lambda: library.search(text(10)))

    samples = interleaved(101, searching(5000), searching(500))
    row("Search in 5,000 articles, against 500", samples, "ms", "50 ms")


def streams(folder):
    """The model holds every answer open until all of them are."""
    everyone = asyncio.Barrier(STREAMS)

    async def chunks():
        def chunk(delta, finish=None):
            choices = [{"index": 0, "delta": delta, "finish_reason": finish}]
            head = {"id": "c", "object": "chat.completion.chunk", "created": 1, "model": "mock"}
            return f"data: {json.dumps(head | {'choices': choices})}\n\n"

        yield chunk({"role": "assistant", "content": "word "})
        await asyncio.wait_for(everyone.wait(), 240)
        for _ in range(19):
            yield chunk({"content": "word "})
        yield chunk({}, "stop") + "data: [DONE]\n\n"

    async def complete(request):
        await request.body()
        return StreamingResponse(chunks(), media_type="text/event-stream")

    async def converse(origin):
        limits = httpx2.Limits(max_connections=None, max_keepalive_connections=0)
        options = {"base_url": origin, "trust_env": False, "timeout": 300, "limits": limits}
        async with httpx2.AsyncClient(**options) as http:

            async def one():
                token = (await http.post("/api/conversations", json={"site": "shop"})).json()[
                    "token"
                ]
                body = {"threadId": "t", "runId": "r", "messages": [question("Hi")], "tools": TOOLS}
                headers = {"Authorization": f"Bearer {token}"}
                text = (await http.post("/api/runs", json=body, headers=headers)).text
                return "RUN_FINISHED" in text and "word " * 20 in text

            return await asyncio.gather(*(one() for _ in range(STREAMS)))

    model = Starlette(routes=[Route("/v1/chat/completions", complete, methods=["POST"])])
    articles = str(Path(__file__).parents[2] / "demo" / "help")
    with (
        serving(model) as origin,
        server("pagehand", f"{origin}/v1", folder / "streams.db", articles=articles) as http,
    ):
        finished = sum(asyncio.run(converse(http.base_url)))
        peak = http.get("/usage").json()["peak_mb"]
    print(f"| {STREAMS} streams at once | {finished} finished, {peak:.0f} MB | | | All, 500 MB |")


def main():
    # Each stream takes two sockets in this process, and two in the server, which inherits this.
    resource.setrlimit(
        resource.RLIMIT_NOFILE, (4096, resource.getrlimit(resource.RLIMIT_NOFILE)[1])
    )
    print(f"Server: medians with quartiles. Load average {os.getloadavg()[0]:.1f}.\n")
    print("| Measure | Pagehand | Baseline | Ratio | Target |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name, mock_provider("chat", obey, key=None) as mock:
        folder = Path(name)
        cpu(folder, mock.base_url)
        streams(folder)
        scale(folder, mock.base_url)
        search()


if __name__ == "__main__":
    main()
