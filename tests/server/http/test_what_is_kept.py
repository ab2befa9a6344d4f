"""What a provider is asked to keep, and a replica whose database has moved on."""

import sqlite3
from contextlib import closing

import pytest

from pagehand_server.models.llm.providers import build_model
from pagehand_server.models.llm.settings import checked_settings
from support.client import Refused
from support.script import DONE, calling


def test_openai_stores_nothing_and_gets_its_reasoning_back(start):
    server = start(wire="responses")
    client = server.client()
    [call] = client.ask(calling(("get_cart", {}))).pending
    client.complete(call, [])
    assert client.run().text == DONE and client.ask("say More").text == "More"
    for request in server.mock.requests:
        assert request.raw["store"] is False
        assert "reasoning.encrypted_content" in request.raw["include"]
    reasoning = [item for item in server.seen.raw["input"] if item.get("type") == "reasoning"]
    assert [item["encrypted_content"] for item in reasoning] == ["sealed-1", "sealed-2"]


@pytest.mark.parametrize(
    ("name", "base_url", "default"),
    [
        ("openai:gpt-mock", None, False),
        ("openai-chat:gpt-mock", None, False),
        ("azure-responses:gpt-mock", None, False),
        ("gpt-mock", "https://api.openai.com/v1", False),
        ("llama", "http://localhost:11434/v1", None),
    ],
)
def test_who_is_told_not_to_store_unless_the_site_says_so(monkeypatch, name, base_url, default):
    """The models are only built. None is asked."""
    monkeypatch.setenv("OPENAI_API_KEY", "key")
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", "key")
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", "https://shop.example/openai/v1")
    model = build_model(name, base_url)
    assert checked_settings({}, model).get("openai_store") is default
    assert checked_settings({"openai_store": True}, model)["openai_store"] is True


def test_an_outdated_replica_says_so_and_takes_no_claim(start, tmp_path):
    server = start()
    client = server.client()
    [call] = client.ask(calling(("cancel_order", {"id": "1"}))).pending
    with closing(sqlite3.connect(tmp_path / "pagehand.db")) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
    health = server.http.get("/health")
    assert (health.status_code, health.json()) == (503, {"status": "outdated"})
    with pytest.raises(Refused, match=r"503 unavailable.*Upgrade this replica"):
        client.claim(call, approved=True)
    assert server.stored(call)["state"] == "awaiting_approval"
