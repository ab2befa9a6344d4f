"""What turn 200 costs against turn 20, and how much of a prompt a provider's cache can reuse."""

import json
import os
import tempfile
import uuid
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from unittest import mock

import httpx2
from playwright.sync_api import sync_playwright
from starlette.testclient import TestClient

from bench.rig import Rig
from bench.server import ASK, LIMITS, ORDER, TOOLS, bare_turn, cpu_of, interleaved, server
from bench.tables import show, verdict
from pagehand_server import create_app
from pagehand_server.cli.demo import shop_site
from support.client import Client, question, tool
from support.prefixes import reusable
from support.provider_mocks import WIRES, mock_provider
from support.script import calling, obey
from support.stage import staged
from support.visitor import Visitor
from tooling.commands import ROOT

EARLY, LATE = 20, 200
LEAST_REUSED = 0.9
MOST_CHARS = 30_000
#: About 3,800 characters as JSON.
LONG_RESULT = [{"id": 1000 + n, "status": "shipped", "note": "By post. " * 6} for n in range(40)]
ANSWER = "Your order **1042** left our warehouse on Tuesday, and should reach you by Friday. " * 2
RESULT = {"id": "1042", "status": "shipped", "carrier": "post", "items": ["mug", "sencha"]}
DEMO_RESULT = {
    "order": "1042",
    "status": "Shipped",
    "carrier": "Heron Post",
    "expected": "December 31, 2026",
    "placed": "December 26, 2026",
    "items": "1 × Clay Teapot, 1 × Roasted Oolong",
    "total": "$64.00",
}
SCRIPT = f"""Pagehand.registerTool({{name: "get_order", description: "A tool.", readOnly: true,
  parameters: {json.dumps(ORDER)}, handler: () => ({json.dumps(RESULT)})}});"""


def script(request):
    return ANSWER if request.results else obey(request)


class Talk(Client):
    """Takes turns as the frame does, or with `whole` as a client that takes whole snapshots."""

    def __init__(self, http, turns, whole=False):
        super().__init__(http, tools=TOOLS)
        self.since, self.whole = None, whole
        for _ in range(turns):
            self.turn()

    def turn(self):
        """Returns the bytes of the bodies that went either way."""
        asked, size = question(ASK), 0

        def post(path, body):
            nonlocal size
            answer = self.http.post(f"/api/{path}", json=body, headers=self.headers)
            size += len(answer.request.content) + len(answer.raise_for_status().content)
            return answer.text

        events = post("runs", self.input(asked, forwardedProps={"since": self.since}))
        [id] = json.loads(events.strip().rpartition("data:")[2])["outcome"]["pendingToolCallIds"]
        self.since = None if self.whole else asked["id"]
        known = {"since": self.since}
        post(f"calls/{id}/claim", {"claimant": uuid.uuid4().hex, **known})
        post(f"calls/{id}/result", {"state": "succeeded", "result": json.dumps(RESULT), **known})
        assert "RUN_FINISHED" in post("runs", self.input(forwardedProps=known))
        return size


def on_the_server(rounds):
    with (
        tempfile.TemporaryDirectory() as folder,
        mock_provider("chat", script, key=None) as model,
        server("pagehand", model.base_url, Path(folder) / "long.db") as http,
        server("bare", model.base_url, None) as bare,
    ):
        talks = [Talk(http, turns - 1) for turns in (LATE, EARLY)]
        take_bare = partial(bare_turn, bare, result=json.dumps(RESULT), answer=ANSWER)
        history = [message for _ in range(LATE) for message in take_bare()]
        per_turn = len(history) // LATE
        sizes = [[talk.turn()] for talk in talks]
        measures = [cpu_of(http, talk.turn) for talk in talks] + [
            cpu_of(bare, partial(take_bare, history[: per_turn * turns])) for turns in (LATE, EARLY)
        ]
        times = [each[1:] for each in interleaved(rounds, *measures)]
        for talk in talks:
            talk.since, talk.whole = None, True
        return sizes, [[talk.turn()] for talk in talks], times


def in_the_frame(rounds):
    """The processor time of the frame's own process: scripts, style and layout."""
    with (
        tempfile.TemporaryDirectory() as folder,
        staged(Path(folder), limits=LIMITS) as stage,
        sync_playwright() as playwright,
        Rig(stage, None, playwright, None).browser() as context,
    ):
        stage.script, url = script, stage.publish(javascript=SCRIPT)

        def time_of(turns):
            with httpx2.Client(base_url=stage.assistant, trust_env=False, timeout=60) as http:
                saved = json.dumps({"token": Talk(http, turns - 2).token, "open": True})
            visitor = Visitor(page := context.new_page(), stage)
            page.goto(url)
            page.evaluate("(saved) => sessionStorage['pagehand:shop'] = saved", saved)
            page.reload()
            visitor.wait(lambda: visitor.log.locator(".user").count() == turns - 2)
            session = context.new_cdp_session(page.frames[1])
            session.send("Performance.enable", {"timeDomain": "threadTicks"})

            def spent():
                metrics = session.send("Performance.getMetrics")["metrics"]
                return 1000 * next(m["value"] for m in metrics if m["name"] == "TaskDuration")

            def measure():
                page.bring_to_front()
                before, asked = spent(), len(stage.model.requests)
                page.evaluate("(text) => Pagehand.sendMessage(text)", ASK)
                visitor.wait(lambda: len(stage.model.requests) > asked + 1)
                visitor.until_idle()
                page.wait_for_timeout(100)
                return spent() - before

            return measure

        return [each[1:] for each in interleaved(rounds, time_of(LATE), time_of(EARLY))]


def first_turns():
    """By name: the site's settings, its tools, a first message, and the result of its call."""
    few = TOOLS + [tool(f"tool{n}", ORDER, "Does one thing for the customer.") for n in range(7)]
    declared = json.loads((ROOT / "demo/tools.json").read_bytes())["tools"]
    demo = [tool(t["name"], t["parameters"], t["description"], **t["options"]) for t in declared]
    ask = calling(("get_order_status", {"order_id": "1042"}))
    return {
        "No call": ({}, few, "Hi", None),
        "A call": ({}, few, ASK, RESULT),
        "A call, in the demo": (shop_site([]), demo, ask, DEMO_RESULT),
    }


def on(name):
    page = json.dumps({"url": f"/{name}", "excerpt": f"All about {name}. " * 150})
    return [{"description": "page", "value": page}, {"description": "readAfter", "value": "[]"}]


@contextmanager
def serving_shop(wire, answer, site):
    with (
        tempfile.TemporaryDirectory() as folder,
        mock_provider(wire, answer) as model,
        mock.patch.dict(os.environ, model.env),
    ):
        config = {"model": model.model, "base_url": model.base_url, "limits": LIMITS}
        config |= {"database": f"sqlite:///{folder}/cache.db"}
        config |= {"sites": {"shop": site | {"origins": ["https://a.example"]}}}
        with TestClient(create_app(config)) as http:
            yield model, http


def cache_share(wire, site, tools, first, result):
    """Of the first turn's last request, in a second turn on another page."""
    with serving_shop(wire, script, site) as (model, http):
        client = Client(http, tools=tools)
        for id in client.ask(first, context=on("tea")).pending:
            client.complete(id, result)
            client.run(context=on("tea"))
        client.ask("And the mugs?", context=on("mugs"))
    return reusable(*model.requests[-2:])


def cache_row(name, turn):
    shares = [cache_share(wire, *turn) for wire in WIRES]
    target = f"{LEAST_REUSED:.0%} or more, {verdict(LEAST_REUSED, min(shares))}"
    return [name, *(f"{share:.0%}" for share in shares), target]


def request_sizes(wire, site, tools):
    """Plays 20 turns with a long result each, and then two plain ones.

    Returns the median characters of a request in turns 13 to 20, whether the first question is
    still sent in turn 20, and the share of the first plain turn that a cache can reuse.
    """

    def answer(request):
        is_plain = request.messages[-1].content == "Thanks"
        return ANSWER if request.results or is_plain else [("find", {})]

    with serving_shop(wire, answer, site) as (model, http):
        client = Client(http, tools=[*tools, tool("find", readOnly=True)])
        for number in range(1, 21):
            [id] = client.ask(f"Question {number}: what is open?", context=on("tea")).pending
            client.complete(id, LONG_RESULT)
            client.run(context=on("tea"))
        late = model.requests[24:]
        for page in ("mugs", "pots"):
            client.ask("Thanks", context=on(page))
    sizes = [len(json.dumps(r.raw, ensure_ascii=False, separators=(",", ":"))) for r in late]
    has_first = late[-1].messages[0].content.startswith("Question 1:")
    return median(sizes), has_first, reusable(*model.requests[-2:])


def cost():
    """The figures that count characters, which no load on the machine changes."""
    turns = first_turns()
    reused = [cache_row(name, turn) for name, turn in turns.items()]
    show("What a cache can reuse", ["The first turn had", *WIRES, "Target"], reused)
    rows = []
    for name, turn in (("Nine small tools", "A call"), ("The demo's", "A call, in the demo")):
        measured = (request_sizes(wire, *turns[turn][:2]) for wire in WIRES)
        sizes, firsts, shares = zip(*measured, strict=True)
        most = f"{MOST_CHARS:,}, {verdict(max(sizes), MOST_CHARS)}"
        least = f"{LEAST_REUSED:.0%} or more, {verdict(LEAST_REUSED, min(shares))}"
        rows += [
            [f"{name}: characters", *(f"{size:,.0f}" for size in sizes), most],
            ["The first question is there", *map(str, firsts), "True"],
            ["Reused after a plain turn", *(f"{share:.0%}" for share in shares), least],
        ]
    show("Requests in turns 13 to 20, with long results", ["", *WIRES, "Target"], rows)


def conversation(rounds):
    sizes, wholes, times = on_the_server(rounds)

    def row(name, samples, most=1.2):
        late, early = map(median, samples)
        target = f"{most}×, {verdict(late / early, most)}" if most else "none"
        return [name, f"{late:,.0f}", f"{early:,.0f}", f"{late / early:.2f}×", target]

    rows = [
        row("Bytes between frame and server", sizes),
        row("The same, for a client that takes whole snapshots", wholes, None),
        row("The server's processor time, ms", times[:2]),
        row("The same, for pydantic-ai's bare adapter", times[2:], None),
        row("The frame's processor time, ms", in_the_frame(rounds)),
    ]
    show("A turn with one call", ["", f"Turn {LATE}", f"Turn {EARLY}", "Ratio", "Target"], rows)
