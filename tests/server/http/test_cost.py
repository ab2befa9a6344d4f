"""Tokens and money, from a provider's counts to the operator's pages."""

import json

import pytest
from bs4 import BeautifulSoup

from pagehand_server.models.agent.fields import usage_of
from support.provider_mocks import Cut

SECRET = "a secret of these tests"


@pytest.fixture(autouse=True)
def with_dashboard(monkeypatch):
    monkeypatch.setenv("PAGEHAND_ADMIN_SECRET", SECRET)


def get(server, path):
    server.http.post("/dashboard/sign-in", data={"secret": SECRET}, follow_redirects=False)
    return server.http.get(f"/dashboard/{path}").raise_for_status().text


def tiles(server):
    found = BeautifulSoup(get(server, "overview"), "html.parser").select(".totals > div")
    return {tile.dt.text: [part.text for part in tile.select("dd")] for tile in found}


def counting(server, model):
    server.mock.model = server.mock.wire.model = server._config["model"] = model
    server.mock.wire.input_tokens, server.mock.wire.cached_tokens = 1000, 400
    server.restart()
    return server.client()


def test_a_known_model_has_its_price(start):
    answers = [Cut("Hel"), "Hello.", "Hello."]
    server = start(lambda request: answers.pop(), wire="responses")
    client = counting(server, "openai:gpt-4o")
    client.ask("One")
    client.ask("Two")
    # A million tokens of this model cost $2.50 as input, $1.25 from the cache and $10 as output.
    record = json.loads(get(server, "export.jsonl"))
    names = ("input_tokens", "cached_tokens", "output_tokens", "dollars")
    assert [record[name] for name in names] == [1200, 800, 10, pytest.approx(0.0041)]
    assert tiles(server)["Cached tokens"] == ["800", "800 · 39.8% of all"]
    assert tiles(server)["Cost"] == ["$0.0041", "$0.0041 a conversation"]
    assert "$0.0041" in get(server, f"conversations/{client.id}")

    assert client.ask("Three").error
    assert tiles(server)["Cost"][0] == "≥ $0.0041"


def test_a_model_on_an_endpoint_has_counts_and_no_price(start):
    server = start()
    counting(server, "gpt-4o").ask("Hello")
    assert tiles(server)["Input tokens"][0] == "600"
    assert tiles(server)["Cost"] == ["–", "The model’s price is not known"]


def test_a_deleted_conversation_leaves_the_others_mean_alone(start):
    server = start()
    clients = [server.client() for _ in range(3)]
    for client in clients:
        client.ask("Hello")
    before = tiles(server)["Tokens charged"]
    token = BeautifulSoup(get(server, ""), "html.parser").select_one("[name=form_token]")["value"]
    server.http.post(f"/dashboard/conversations/{clients[0].id}/delete", data={"form_token": token})
    assert tiles(server)["Conversations"][0] == "2"
    assert tiles(server)["Tokens charged"] == before


def test_an_agent_is_priced_if_it_names_each_of_its_models():
    counts = {"inputTokens": 1000, "cachedInputTokens": 400, "outputTokens": 5}
    named = counts | {"provider": "openai", "model": "gpt-4o"}
    assert usage_of([named, named]).dollars == pytest.approx(0.0041)
    for other in (counts, counts | {"model": ["?"], "provider": 7}, named | {"inputTokens": None}):
        assert usage_of([named, other]).dollars is None
