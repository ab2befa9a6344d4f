"""After any steps, stops, failures and declines, each strict mock accepts the next request."""

import asyncio
import os
from contextlib import ExitStack

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pagehand._contract.outcome import returned
from pagehand_server.core import turns
from pagehand_server.core.config import Limits, Site
from pagehand_server.core.conversation import Conversation, Message
from pagehand_server.core.model import Prompt
from pagehand_server.core.run import Run
from pagehand_server.models import build_model
from support.client import tool
from support.provider_mocks import WIRES, Cut, Failure, Step, mock_provider

TOOLS = [
    tool("look", {"type": "object", "properties": {"filter[status]": {}}}, readOnly=True),
    tool("pay", confirm=True),
]
texts = st.sampled_from(["Hello.", "", " \n", "a\ud83d", "hm</think>", "<think>hm</think>Hi\0"])
names = st.sampled_from(["look", "pay", "pay", "no such.tool", "9é\ud83d", "x" * 300])
arguments = st.sampled_from([{}, {"a": "\ud83d"}, "", '{"a', "[1]"])
steps = st.builds(
    Step,
    st.builds(
        lambda text, calls: [text, *calls], texts, st.lists(st.tuples(names, arguments), max_size=2)
    ),
    st.sampled_from([None] * 6 + ["cut", "refused", "filtered", "silent"]),
    st.sampled_from(["", "Hm.", "Hm\ud83d"]),
    st.sampled_from([None, None, "call_0", 7, "functions.look:0"]),
)
replies = st.one_of(steps, steps, steps, st.sampled_from([Failure(400, "No"), Cut("Half")]))
acts = st.sampled_from(["ask", "ask", "finish", "decline", "stop", "retry", "another provider"])


class Backend:
    """One conversation in memory, and a model on each wire."""

    limits = Limits(steps=4, history_chars=1500)

    def __init__(self):
        self.mocks, self.models, self.articles, self.replies = {}, {}, {}, []

    def reply(self, wire):
        reply = self.replies.pop(0) if self.replies else "Fine."
        if not isinstance(reply, Step):
            return reply
        # Gemini's arguments are always an object, and only endpoints make up odd ids.
        parts = [
            (p[0], {}) if wire == "gemini" and isinstance(p, tuple) and isinstance(p[1], str) else p
            for p in reply.reply
        ]
        return Step(parts, reply.ending, reply.reasoning, reply.call_id if wire == "chat" else None)

    def site(self, key):
        return Site(origins=["https://shop.example"])

    def operations(self, site):
        return None

    async def change(self, token, change):
        return self.conversation, change(self.conversation)

    async def work(self, task):
        return task()

    async def charge(self, site, tokens, *, check, usage=None):
        pass

    async def run(self):
        given = {"threadId": "t", "runId": "r", "tools": TOOLS}
        turns.go_on(self.conversation, "tab")
        run = Run(self, "", "tab", self.conversation, given)
        return [event async for event in run.events()]


@pytest.fixture(scope="module")
def world():
    backend = Backend()
    with ExitStack() as stack, asyncio.Runner() as runner, pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("OPENAI_", "ANTHROPIC_", "GOOGLE_", "GEMINI_")):
                patch.delenv(name)
        for wire in WIRES:
            mock = stack.enter_context(mock_provider(wire, lambda _, w=wire: backend.reply(w)))
            for name, value in mock.env.items():
                patch.setenv(name, value)
            backend.mocks[wire], backend.models[wire] = mock, build_model(mock.model, mock.base_url)
        yield backend, runner.run
        for model in backend.models.values():
            runner.run(model.close())


def do(act, backend):
    conversation = backend.conversation
    if act == "ask":
        conversation.ask("q", "Well?", 0)
    elif act == "another provider":
        models = list(backend.models.values())
        backend.model = models[models.index(backend.model) - 1]
    elif act in ("stop", "retry"):
        getattr(conversation, act)()
    for call in conversation.open_calls() if act in ("finish", "decline") else ():
        if not (act == "decline" and conversation.decline(call.id)):
            conversation.claim(call.id, "frame", True, 0)
            conversation.report(call.id, returned("Done"), 200, None)


@pytest.mark.parametrize("wire", WIRES)
@settings(
    max_examples=int(os.environ.get("PAGEHAND_EXAMPLES", 15)),
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
@given(story=st.lists(st.tuples(replies, acts), min_size=2, max_size=6))
def test_the_next_request_is_accepted_whatever_happened(world, wire, story):
    backend, run = world
    backend.conversation, backend.model = Conversation("c", "shop", 0, 0), backend.models[wire]
    backend.replies = [reply for reply, _ in story]
    for mock in backend.mocks.values():
        mock.refusals.clear()
    do("ask", backend)
    for _, act in story:
        run(backend.run())
        do(act, backend)
    backend.replies = []
    do("ask", backend)
    run(backend.run())
    assert [refusal for mock in backend.mocks.values() for refusal in mock.refusals] == []
    assert backend.conversation.messages[-1].text == "Fine."


@pytest.mark.parametrize(
    "step",
    [Step([("look", {})], call_id=7), Step([("a\ud83d", {})]), Step("Hi", reasoning="\ud83d")],
    ids=["a numeric id", "in a name", "in reasoning"],
)
def test_an_odd_step_is_itself_no_failure(world, step):
    backend, run = world
    backend.conversation, backend.model = Conversation("c", "shop", 0, 0), backend.models["chat"]
    backend.replies = [step]
    for act in ("ask", "finish", "ask"):
        do(act, backend)
        assert run(backend.run())[-1]["type"] == "RUN_FINISHED"


def test_what_an_earlier_release_stored_is_repaired(world):
    backend, run = world
    backend.conversation, backend.model = Conversation("c", "shop", 0, 0), backend.models["chat"]
    backend.replies = [[("no such tool", {})]]
    do("ask", backend)
    run(backend.run())
    parts = backend.conversation.messages[1].memo["response"]["parts"]
    parts[-1] |= {"tool_call_id": 7, "tool_name": "a\ud83d"}
    history = [*backend.conversation.messages, Message("q", "user", "Well?", 0)]

    async def step():
        return [event async for event in backend.model.step(Prompt("", history, []))]

    assert run(step())[-1].ending is None
    assert backend.mocks["chat"].requests[-1].messages[1].calls[0].name == "a_"
