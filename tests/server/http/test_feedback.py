"""Ratings, mishaps and tokens, from a visitor's requests to the operator's pages."""

import csv
import io
import json
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from starlette.testclient import TestClient

from pagehand_server import create_app
from pagehand_server.store import sweeper
from support.client import Client, Refused, tool
from support.provider_mocks import Failure
from support.script import calling, obey
from support.servers import eventually

SECRET = "a secret of these tests"
SITES = {"shop": {"feedback": True, "daily_tokens": 100_000}, "blog": {}}


@pytest.fixture(autouse=True)
def with_dashboard(monkeypatch):
    monkeypatch.setenv("PAGEHAND_ADMIN_SECRET", SECRET)


def get(http, path):
    http.post("/dashboard/sign-in", data={"secret": SECRET}, follow_redirects=False)
    return http.get(f"/dashboard/{path}").raise_for_status().text


def page(http, path):
    return BeautifulSoup(get(http, path), "html.parser")


def exported(http, query=""):
    return [json.loads(line) for line in get(http, f"export.jsonl?{query}").splitlines()]


def rate(client, message, rating, **more):
    client.request("POST", "feedback", {"messageId": message["id"], "rating": rating, **more})


def test_a_rating_is_stored_changed_and_taken_back(start):
    server, comment = start(sites=SITES), "=1+1 <script>alert(1)</script>"
    client = server.client()
    answer = client.ask("Hello").snapshot["messages"][-1]
    rate(client, answer, "helpful")
    assert [len(exported(server.http, f"{name}=1")) for name in ("helpful", "unhelpful")] == [1, 0]
    rate(client, answer, "unhelpful", comment=f" {comment}\0")
    assert client.snapshot()["messages"][-1]["rating"] == "unhelpful"
    [record] = exported(server.http, "unhelpful=1&q=alert")
    assert record["messages"][-1]["feedback"] == {"rating": "unhelpful", "comment": comment}
    *_, row = csv.DictReader(io.StringIO(get(server.http, "export.csv")))
    assert (row["role"], row["outcome"], row["text"]) == ("feedback", "unhelpful", f"'{comment}")
    for path in ("questions", f"conversations/{client.id}"):
        assert page(server.http, path).select_one("q").text == comment
    client.ask("And?")
    assert "alert" not in str(server.seen.messages)

    rate(client, answer, None, comment="Left over")
    assert exported(server.http, "unhelpful=1") == exported(server.http, "q=alert") == []
    assert "Left over" not in get(server.http, f"conversations/{client.id}")


def test_the_same_rating_keeps_its_comment_and_another_drops_it(start):
    server = start(sites=SITES)
    client = server.client()
    answer = client.ask("Hello").snapshot["messages"][-1]
    for rating, more, comment in [
        ("unhelpful", {"comment": "Wrong"}, "Wrong"),
        ("unhelpful", {}, "Wrong"),
        ("unhelpful", {"comment": " "}, "Wrong"),
        ("unhelpful", {"comment": "Too short"}, "Too short"),
        ("helpful", {}, None),
    ]:
        rate(client, answer, rating, **more)
        [record] = exported(server.http)
        assert record["messages"][-1]["feedback"] == {"rating": rating, "comment": comment}


def test_only_a_finished_answer_of_ones_own_can_be_rated(start):
    server = start(sites=SITES)
    client, other, elsewhere = server.client(), server.client(), server.client("blog")
    client.ask("Hello")
    question, answer, _, step = client.ask(calling(("pay", {}))).snapshot["messages"]
    for who, message, rating, more, refusal in [
        (client, question, "helpful", {}, "404 no_answer"),
        (client, step, "helpful", {}, "404 no_answer"),
        (other, answer, "helpful", {}, "404 no_answer"),
        (client, answer, "great", {}, "400 .* rating"),
        (client, answer, "helpful", {"comment": "x" * 1001}, "400 .* at most 1000"),
        (elsewhere, elsewhere.ask("Hi").snapshot["messages"][-1], "helpful", {}, "403 no_feedback"),
    ]:
        with pytest.raises(Refused, match=refusal):
            rate(who, message, rating, **more)
    assert exported(server.http, "helpful=1") == []


def test_a_rating_does_not_cancel_the_step_under_way(start):
    def script(request):
        if request.messages[-1].content == "say Second":
            rate(client, first, "helpful")
        return obey(request)

    server = start(script, sites=SITES, sockets=True)
    client = server.client()
    first = client.ask("say First").snapshot["messages"][-1]
    messages = client.ask("say Second").snapshot["messages"]
    assert (messages[1]["rating"], messages[3]["text"]) == ("helpful", "Second")
    assert len(server.mock.requests) == 2


def test_a_failed_or_stopped_turn_leaves_a_trace(start):
    failing = []
    server = start(lambda request: failing.pop() if failing else obey(request))
    asks_again, retries, stops, fine = (server.client() for _ in range(4))
    for client in (asks_again, retries):
        failing.append(Failure(400, "No."))
        assert client.ask("One").error
    retries.retry()
    stops.ask(calling(("pay", {})))
    stops.stop()
    for client in (asks_again, retries, stops, fine):
        client.ask("Two")
    first = {r["id"]: r["messages"][0] for r in exported(server.http, "failed=1")}
    assert {id: (m["outcome"], m["mishap"]) for id, m in first.items()} == {
        asks_again.id: ("failed", "failed"),
        retries.id: ("answered", "failed"),
        stops.id: (None, "stopped"),
    }
    assert "could not answer" in get(server.http, f"conversations/{asks_again.id}")
    assert "stopped the answer" in get(server.http, f"conversations/{stops.id}")


def test_tokens_are_those_charged_against_the_cap(start, tmp_path, later):
    later(86_400 - time.time() % 86_400)
    server = start(sites=SITES)
    short, long = server.client(), server.client()
    for client in (short, long, long):
        client.ask("say I do not know. [source:none]")
    assert "[source:none]" in server.seen.messages[0].content
    assert short.snapshot()["messages"][-1]["text"] == "I do not know."
    tokens = {record["id"]: record["tokens"] for record in exported(server.http, "unanswered=1")}
    assert 0 < tokens[short.id] < tokens[long.id]
    with closing(sqlite3.connect(tmp_path / "pagehand.db")) as database:
        assert (sum(tokens.values()),) in database.execute("SELECT count FROM counters")
    assert f"{sum(tokens.values())} of 100,000" in page(server.http, "overview").text


def test_the_server_ends_an_overdue_write_by_itself(start, later, monkeypatch):
    monkeypatch.setattr(sweeper, "_PAUSE_SECONDS", 0.02)
    server = start()
    client = server.client()
    [id] = client.ask(calling(("pay", {}))).pending
    client.claim(id)
    later(200)
    eventually(lambda: server.stored(id)["state"] == "unknown")


def test_basic_says_what_it_could_not_answer_and_like_meanings_are_grouped(tmp_path):
    articles = str(Path(__file__).parents[3] / "demo" / "help")
    site = {"origins": ["https://shop.example"], "articles": articles}
    order = {"type": "object", "properties": {"order_id": {"type": "string"}}}
    tools = [tool("get_order", order | {"required": ["order_id"]}, "Find an order's status.")]
    unanswered = [
        ["Are you hiring?", "Do you have any job openings?"],
        ["Who won the world cup?"],
    ]
    answered = ["Hello", "How long does shipping take?", "What is your returns policy?"]
    config = {"database": f"sqlite:///{tmp_path / 'pagehand.db'}", "sites": {"shop": site}}
    with TestClient(create_app(config)) as http:
        for text in (*answered, *unanswered[0], *unanswered[1]):
            Client(http, tools=tools).ask(text)
        groups = page(http, "questions").select(".groups > li")
        assert [sorted(link.text for link in group.select("a")) for group in groups] == unanswered
        assert "50%" in page(http, "overview").select_one(".totals").text
