import asyncio
import json
import tomllib
from functools import cache
from pathlib import Path

import pytest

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
    tools = []
    for name, declared in SITES[site]["tools"].items():
        fields = declared.get("fields", {})
        parameters = {
            "type": "object",
            "properties": {
                key.rstrip("?"): {"type": schema} if isinstance(schema, str) else schema
                for key, schema in fields.items()
            },
            "required": [key for key in fields if not key.endswith("?")],
        }
        options = {key: value for key, value in declared.items() if key != "fields"}
        tools.append(Tool(name, parameters=parameters, **options))
    return tools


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
            for text, source in data("questions.toml")[table].items()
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
        """The tool and its arguments, even if the model would ask for a value first."""
        reply = self.say(text)
        if reply.memo:
            return [reply.memo["tool"], reply.memo["arguments"]]
        return [reply.calls[0].name, reply.calls[0].arguments] if reply.calls else []


@pytest.fixture(scope="session")
def converse(embed):
    return lambda tools, library=None, **where: Conversation(tools, embed, library, **where)
