"""Requests a minute, and tokens a day."""

import re
import time
from uuid import uuid4

import pytest

from pagehand_server import sign_identity
from pagehand_server.core.config import parse_config
from pagehand_server.core.errors import Refusal
from pagehand_server.service.quotas import Payer, Quotas
from pagehand_server.store import Counters, Database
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


def spending(tmp_path, daily_tokens=1_000_000, **limits):
    """Returns how many steps of 10,000 tokens some visitors at one address get in turn."""
    site = {"origins": ["https://shop.example"], "daily_tokens": daily_tokens}
    config = parse_config({"sites": {"shop": site}, "limits": limits})
    quotas = Quotas(config, Counters(database := Database(f"sqlite:///{tmp_path}/db")))

    def steps(address, visitor=None, signed_in=False):
        for step in range(1000):
            payer = Payer("shop", address, visitor or uuid4().hex, signed_in)
            try:
                quotas.count_tokens(payer, 10_000, check=True)
            except Refusal as refusal:
                database.close()
                return step, re.search(r"\w*tokens\w*", str(refusal))[0]
        return None

    return steps


def test_a_visitor_has_a_tenth_of_the_day_and_a_refusal_costs_nothing(tmp_path):
    steps = spending(tmp_path)
    assert steps("127.0.0.1", "greedy") == (11, "tokens_per_visitor")
    assert steps("203.0.113.1", "greedy") == (0, "tokens_per_visitor")
    assert steps("127.0.0.1") == (89, "daily_tokens")


def test_a_user_has_two_fifths_of_the_day(tmp_path):
    assert spending(tmp_path)("203.0.113.1", "ann", signed_in=True) == (41, "tokens_per_visitor")


def test_the_anonymous_visitors_of_an_address_have_half_of_the_day(tmp_path):
    steps = spending(tmp_path)
    steps("203.0.113.1", "first")
    assert steps("2001:db8::/64") == (51, "tokens_per_address")
    assert steps("203.0.113.1") == (38, "daily_tokens")


def test_the_users_of_an_address_have_most_of_the_day_and_a_proxy_all(tmp_path):
    steps = spending(tmp_path)
    assert steps("203.0.113.1", signed_in=True) == (91, "tokens_per_address")
    assert steps("203.0.113.2") == (9, "daily_tokens")
    (other := tmp_path / "other").mkdir()
    assert spending(other)("127.0.0.1") == (100, "daily_tokens")


def test_the_shares_are_settings(tmp_path):
    steps = spending(tmp_path, tokens_per_visitor=15_000, tokens_per_address=45_000)
    assert steps("203.0.113.1", "one") == (2, "tokens_per_visitor")
    assert steps("203.0.113.1") == (3, "tokens_per_address")


def test_a_run_is_charged_to_its_visitor_and_its_address(start):
    server = start(limits={"tokens_per_visitor": 10, "tokens_per_address": 20}, sockets=True)
    server.http.headers["X-Forwarded-For"] = "203.0.113.1"
    client = server.client()
    assert client.ask("One").error is None
    assert "tokens_per_visitor" in client.ask("Two").error["message"]
    assert server.client().ask("One").error is None
    assert "tokens_per_address" in server.client().ask("One").error["message"]
    server.http.headers["X-Forwarded-For"] = "203.0.113.2"
    assert server.client().ask("One").error is None
