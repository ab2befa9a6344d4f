import asyncio
import json
import tomllib
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from bench.visitors import declared
from pagehand._builtins.navigate import DECLARATION
from pagehand_server.articles.search.embedder import Embedder
from pagehand_server.articles.search.tools import DECLARATIONS, ArticleTools
from pagehand_server.cli.evaluation.cases import read_cases
from pagehand_server.cli.evaluation.scoring import ask
from pagehand_server.models import build_model
from pagehand_server.models.basic import Message, Tool, ToolUse, respond
from support.shared import shared_data


def data(name):
    return tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))


SITES = data("wordings.toml") | data("sites.toml")
ARTICLE_TOOLS = [Tool(d.name, d.description, d.parameters, read_only=True) for d in DECLARATIONS]
TABLES = (("says", ()), ("misses", pytest.mark.xfail(reason="a known miss of the basic model")))


def tools_of(site):
    return declared(SITES[site]["tools"])


def pytest_generate_tests(metafunc):
    if "wording" in metafunc.fixturenames:
        wordings = [
            pytest.param((tools_of(site), text, call), id=f"{site}: {text}", marks=marks)
            for site, tables in SITES.items()
            for table, marks in TABLES
            for text, call in tables.get(table, {}).items()
        ]
        metafunc.parametrize("wording", wordings)
    if "question" in metafunc.fixturenames:
        questions = [
            pytest.param(text, source, id=text, marks=marks)
            for table, marks in TABLES
            for text, source in data("questions.toml").get(table, {}).items()
        ]
        metafunc.parametrize(("question", "source"), questions)


@pytest.fixture(scope="session")
def embed():
    return Embedder.load()


@pytest.fixture(scope="session")
def site():
    return tools_of


@pytest.fixture(scope="session")
def navigate():
    fields = {key: DECLARATION[key] for key in ("description", "parameters", "examples")}
    return Tool("navigate", **fields)


@pytest.fixture(scope="session")
def score(embed):
    """What `pagehand eval` makes of one of the shared files, worked out once."""

    async def answers(name):
        model = build_model("basic", None, embed)
        return [await ask(model, case) for case in read_cases(shared_data(name) / "cases.jsonl")]

    return cache(lambda name: asyncio.run(answers(name)))


class Conversation:
    """Plays the server's part: it keeps the history and gives calls their results."""

    def __init__(self, tools, embed, library=None, **where):
        self.tools, self.embed, self.history = tools, embed, []
        self.library, self.where = library, where

    def say(self, text):
        if self.history and any(call.state == "pending" for call in self.history[-1].calls):
            calls = [replace(call, state="declined") for call in self.history[-1].calls]
            self.history[-1] = replace(self.history[-1], calls=calls)
        self.history.append(Message("user", text))
        return self._respond()

    def give(self, result, state="succeeded", *why):
        last = self.history.pop()
        calls = [ToolUse(call.name, call.arguments, state, result, *why) for call in last.calls]
        assert calls, f"expected a call, got {last.text!r}"
        self.history.append(Message("assistant", calls=calls, memo=last.memo))
        return self._respond()

    def _respond(self):
        tools = self.tools + (ARTICLE_TOOLS if self.library else [])
        reply = respond(self.history, tools, self.embed, **self.where)
        self.history.append(reply)
        if reply.calls and reply.calls[0].name == "search_entries":
            outcome, _ = ArticleTools(self.library).answer(
                "search_entries", reply.calls[0].arguments, 4000
            )
            return self.give(json.loads(outcome.text(4000)), outcome.state)
        return reply

    def choice(self, text):
        """The tool and its arguments, even if a form or a choice comes first."""
        reply = self.say(text)
        if "tool" in (reply.memo or {}):
            return [reply.memo["tool"], reply.memo["arguments"]]
        return [reply.calls[0].name, reply.calls[0].arguments] if reply.calls else []


@pytest.fixture(scope="session")
def converse(embed):
    return lambda tools, library=None, **where: Conversation(tools, embed, library, **where)
