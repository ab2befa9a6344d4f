"""What the default limits allow in a day. With `-s` it prints the figures."""

import json
import sqlite3
import time
from contextlib import closing

import pytest

from pagehand_server import sign_identity
from pagehand_server.core.config import parse_config
from pagehand_server.service.quotas import Payer, Quotas
from pagehand_server.store import Counters, Database
from support.client import tool
from support.provider_mocks import WIRES

OFFICE = "203.0.113.1"
DAY = 5_000_000
FIELD = {"type": "string", "description": "What to look for, in the visitor's own words."}
SCHEMA = {"type": "object", "properties": dict.fromkeys(("query", "status", "since"), FIELD)}
ABOUT = "Finds the visitor's records of one kind, the newest first. " * 3
TOOLS = [tool(f"find_{n}", SCHEMA, ABOUT, readOnly=True) for n in range(10)]
PAGE = {"url": "https://shop.example/orders", "title": "Orders", "excerpt": "Some text. " * 272}
CONTEXT = [{"description": "page", "value": json.dumps(PAGE)}]


def spent(folder):
    with closing(sqlite3.connect(folder / "pagehand.db")) as database:
        return database.execute("SELECT sum(tokens) FROM spending").fetchone()[0]


@pytest.mark.parametrize("wire", WIRES)
def test_cached_input_is_charged_at_a_tenth(start, tmp_path, wire):
    server = start(wire=wire)
    server.mock.wire.input_tokens, server.mock.wire.cached_tokens = 10_000, 9_000
    server.client().ask("Hello")
    # The mock of Anthropic writes to its cache all that it did not read from there.
    assert spent(tmp_path) == 900 + (1250 if wire == "anthropic" else 1000) + 5


def test_users_in_an_office_get_150_questions_each(start, tmp_path, monkeypatch):
    """The provider counts four characters of a request as a token, and 90% of those as cached."""
    counted, clock = [], [time.time() // 86_400 * 86_400]

    def answer(request):
        counted.append(tokens := len(json.dumps(request.raw)) // 4)
        server.mock.wire.input_tokens, server.mock.wire.cached_tokens = tokens, tokens * 9 // 10
        return "Here is what I found." if request.results else [("find_0", {"query": "orders"})]

    monkeypatch.setattr(time, "time", lambda: clock[0])
    monkeypatch.setenv("PAGEHAND_IDENTITY_SECRET", "s" * 32)
    # A day's requests come without a pause here, which `heavy_share` would only slow.
    server = start(answer, limits={"heavy_share": 1}, sockets=True)
    server.http.headers["X-Forwarded-For"] = OFFICE
    server.http.headers["Pagehand-Identity"] = sign_identity("ann", expires_in=2 * 86_400)
    client = server.client(tools=TOOLS)
    for _ in range(150):
        [call] = client.ask("Which of my orders are still open?", context=CONTEXT).pending
        assert client.complete(call, "An order. " * 399)
        assert client.run(context=CONTEXT).text == "Here is what I found."
        clock[0] += 5
    charged = spent(tmp_path)
    print(f"\n150 questions: {sum(counted):,} tokens of input, {charged:,} charged")
    assert 0.19 < charged / sum(counted) < 0.2

    # Her colleagues' steps cost what hers did, and are counted in the same database.
    config = parse_config({"sites": {"shop": {"origins": ["https://shop.example"]}}})
    with closing(Database(f"sqlite:///{tmp_path / 'pagehand.db'}")) as database:
        quotas = Quotas(config, Counters(database))
        for user in ("bob", "cy", "di", "ed"):
            for _ in range(150):
                quotas.count_tokens(Payer("shop", OFFICE, user, True), charged // 150, check=True)


def test_new_conversations_do_not_give_an_anonymous_visitor_the_day(start, tmp_path, monkeypatch):
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now)
    monkeypatch.setenv("PAGEHAND_IDENTITY_SECRET", "s" * 32)
    server = start(sockets=True)
    server.mock.wire.input_tokens = 200_000
    server.http.headers["X-Forwarded-For"] = OFFICE
    errors = [server.client().ask("Hello").error for _ in range(14)]
    assert errors[:-1] == [None] * 13 and "tokens_per_address" in errors[-1]["message"]
    assert DAY / 2 < spent(tmp_path) < DAY / 2 + 200_005
    server.http.headers["Pagehand-Identity"] = sign_identity("ann")
    assert server.client().ask("Hello").error is None
