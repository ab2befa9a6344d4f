"""The OpenAPI files of real apps, and small ones on each part of the standard."""

import asyncio
import json
import os
from functools import cache

import pytest

from pagehand_server.articles.search.embedder import Embedder
from pagehand_server.core.contract import declare
from pagehand_server.core.conversation import Message
from pagehand_server.core.model import Prompt
from pagehand_server.models import build_model
from pagehand_server.openapi.briefs import brief, size_of
from pagehand_server.openapi.catalog import SEARCH_CHARS
from pagehand_server.openapi.search import Search, meaning_of
from support.openapi import catalog, read
from support.provider_mocks import WIRES, mock_provider
from support.shared import shared_data

DATA = shared_data("openapi")
REAL = {"netbox.yaml": 1124, "airflow.yaml": 110, "babybuddy.yaml": 92, "spotify.json": 40}
FEATURES = [f"features/{path.name}" for path in sorted(DATA.glob("features/3*"))]


@cache
def tools_of(name):
    listed = catalog((DATA / name).read_bytes())
    return listed.offered([], with_code=False)


def test_every_operation_of_the_real_files_is_a_tool():
    assert {name: len(tools_of(name)) for name in REAL} == REAL


def test_the_small_files_give_valid_declarations():
    for name in FEATURES:
        assert not [
            found.fault for found in read((DATA / name).read_bytes()).values() if found.fault
        ]
        for tool in tools_of(name):
            assert declare(vars(tool)) == tool


@pytest.mark.parametrize("wire", WIRES)
def test_every_provider_accepts_them(wire, monkeypatch):
    async def offer(model):
        for name in [*REAL, *FEATURES]:
            # NetBox's operations repeat one pattern, so one in eleven stands for them all.
            tools = tools_of(name)[:: 11 if name == "netbox.yaml" else 1]
            async for _ in model.step(Prompt("", [Message("1", "user", "Hello", 0)], tools)):
                pass
            assert len(mock.requests[-1].tools) == len(tools)
        await model.close()

    with mock_provider(wire, lambda request: "Hello") as mock:
        for name in [name for name in os.environ if name.startswith(("OPENAI", "GOOGLE"))]:
            monkeypatch.delenv(name)
        for name, value in mock.env.items():
            monkeypatch.setenv(name, value)
        asyncio.run(offer(build_model(mock.model, mock.base_url)))


def test_a_search_by_name_shows_every_argument_of_the_largest_tools():
    for tool in sorted(tools_of("netbox.yaml"), key=size_of)[-20:]:
        short = brief(tool, tool.name, SEARCH_CHARS)
        assert size_of(short) <= SEARCH_CHARS
        named = {*short.parameters["properties"], *short.description.replace(".", ",").split()}
        assert not [n for n in tool.parameters["properties"] if not {n, f"{n},"} & named]


def test_the_search_finds_most_of_what_spotifys_questions_need():
    operations, embedder = (
        list(read((DATA / "spotify.json").read_bytes()).values()),
        Embedder.load(),
    )
    search = Search(operations, embedder.matrix(list(map(meaning_of, operations))), embedder)
    found = sum(
        needed in [f"{o.method} {o.path}" for o in search.find(question["query"])]
        for question in json.loads((DATA / "spotify-questions.json").read_bytes())
        for needed in question["solution"]
    )
    assert found >= 105
