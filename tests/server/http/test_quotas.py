"""Requests a minute, and tokens a day."""

import time

import pytest

from pagehand_server import sign_identity
from support.client import Refused
from support.provider_mocks import Cut


@pytest.fixture(autouse=True)
def early_in_a_day(later):
    """So that no window ends in the midst of a test."""
    later(86_400 - time.time() % 86_400)


def test_a_visitor_is_limited_and_others_are_not(start, later):
    server = start(limits={"requests_per_visitor": 2})
    client = server.client()
    client.ask("One"), client.ask("Two")
    with pytest.raises(Refused, match=r"429 rate_limited.*requests_per_visitor"):
        client.ask("Three")
    assert len(server.mock.requests) == 2
    assert server.client().ask("say Fine").text == "Fine"
    later(60)
    assert client.ask("say Again").text == "Again"


def test_a_user_is_limited_across_conversations(start, monkeypatch):
    monkeypatch.setenv("PAGEHAND_IDENTITY_SECRET", "s" * 32)
    server = start(limits={"requests_per_visitor": 1})
    server.http.headers["Pagehand-Identity"] = sign_identity(7)
    server.client().ask("One")
    with pytest.raises(Refused, match="requests_per_visitor"):
        server.client().ask("Two")


def admitted(server, forwarded_for):
    headers = {"X-Forwarded-For": forwarded_for}
    return server.http.post("/api/conversations", json={"site": "shop"}, headers=headers).is_success


def test_addresses_behind_a_trusted_proxy(start):
    server = start(limits={"requests_per_address": 1}, sockets=True)
    assert admitted(server, "203.0.113.1")
    assert admitted(server, "203.0.113.2")
    assert not admitted(server, "198.51.100.9, 203.0.113.1")
    assert not admitted(server, "::ffff:203.0.113.2")
    assert admitted(server, "2001:db8::1")
    assert not admitted(server, "2001:db8::2")
    client = server.client()
    client.ask("One")
    with pytest.raises(Refused, match="requests_per_address"):
        client.ask("Two")


def test_any_other_peer_cannot_name_its_address(start):
    server = start(limits={"requests_per_address": 1})
    assert admitted(server, "203.0.113.1")
    assert not admitted(server, "203.0.113.2")


def test_a_sites_tokens_for_the_day(start, later):
    """The mock counts 15 tokens a step."""
    server = start(sites={"shop": {"daily_tokens": 30}, "other": {}})
    client = server.client()
    errors = [client.ask("Hello").error for _ in range(3)]
    assert [error and error["code"] for error in errors] == [None, None, "out_of_tokens"]
    assert len(server.mock.requests) == 2
    assert server.client("other").ask("Hello").error is None
    later(86_400)
    assert client.retry().text == "Noted."


def test_a_step_that_never_finishes_still_costs_its_prompt(start):
    client = start(lambda request: Cut("Half"), sites={"shop": {"daily_tokens": 100}}).client()
    assert [client.ask("Hello").error["code"] for _ in range(2)] == ["model", "out_of_tokens"]
