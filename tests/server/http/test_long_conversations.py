"""What a later turn costs: the bytes to the frame, and the part of the prompt that is new."""

import json
from itertools import pairwise
from statistics import median

import pytest

from support.client import tool
from support.prefixes import reusable
from support.provider_mocks import WIRES
from support.script import calling

TOOLS = [tool(f"tool{n}", description=f"Does thing {n}. " * 10, readOnly=True) for n in range(6)]


def on_page(name):
    page = {"url": f"https://shop.example/{name}", "excerpt": f"All about {name}. " * 100}
    return [{"description": "page", "value": json.dumps(page)}]


@pytest.mark.parametrize("wire", WIRES)
def test_a_turn_on_another_page_starts_as_the_last_one_did(start, wire):
    server = start(wire=wire)
    client = server.client(tools=TOOLS)
    client.ask("say " + "A long first answer. " * 100, context=on_page("tea"))
    client.ask("Hello", context=on_page("mugs"))
    earlier = server.seen
    client.tools.reverse()
    client.ask("And now?", context=on_page("pots"))
    assert reusable(earlier, server.seen) > 0.98
    sent = json.dumps(server.seen.raw)
    assert "pots" in server.seen.aside and "mugs" not in sent
    assert "mugs" not in json.dumps(client.snapshot())


@pytest.mark.parametrize("wire", WIRES)
def test_a_step_adds_to_the_step_before(start, wire):
    server = start(wire=wire)
    client = server.client(tools=TOOLS)
    [id] = client.ask(calling(("tool1", {})), context=on_page("tea")).pending
    earlier = server.seen
    client.request("POST", f"calls/{id}/claim", {"claimant": "frame"})
    report = {"state": "succeeded", "result": '"done"', "displays": ["table", "chart"]}
    client.request("POST", f"calls/{id}/result", report)
    client.run(context=on_page("tea"))
    assert reusable(earlier, server.seen) == 1
    assert server.seen.messages[-1].role == "tool"
    [message] = server.seen.results
    message = message if wire == "gemini" else json.loads(message)
    assert (message["displays"], message["result"]) == (["table", "chart"], "done")


def test_anthropic_is_told_where_the_next_turn_will_differ(start):
    server = start(wire="anthropic")
    client = server.client(tools=TOOLS)
    for text in ("One", "Two", "Three"):
        client.ask(text, context=on_page("tea"))
    body = server.seen.raw
    assert "cache_control" in body["system"][-1]
    marked = ["cache_control" in message["content"][-1] for message in body["messages"]]
    assert marked == [False, False, False, True, True]


def test_old_turns_go_in_blocks(start):
    server = start(limits={"history_chars": 2000})
    client = server.client()
    for number in range(60):
        client.ask(f"{number:<50}.")
    requests = server.mock.requests
    assert all(sum(len(m.content) for m in request.messages) <= 2000 for request in requests)
    firsts = [request.messages[0].content for request in requests]
    assert 1 <= sum(a != b for a, b in pairwise(firsts)) <= 3
    assert len(requests[-1].messages) > 40


def test_old_results_are_shortened_and_the_first_question_stays(start):
    server = start(lambda request: "Found." if request.results else [("tool1", {})])
    client = server.client(tools=TOOLS)
    for number in range(20):
        [id] = client.ask(f"Question {number}", context=on_page("tea")).pending
        client.complete(id, "x" * 3800)
        client.run(context=on_page("tea"))
    assert median(len(json.dumps(request.raw)) for request in server.mock.requests[24:]) <= 30_000
    first, _, result, *_ = server.seen.messages
    assert first.content == "Question 0" and "Call the tool again" in result.content
    assert server.seen.results == [json.dumps("x" * 3800)]


def test_a_client_gets_only_what_follows_the_message_that_it_names(server, client):
    client.ask("One")
    client.ask("Two")
    before = client.snapshot()["messages"]
    since = before[2]["id"]
    run = client.ask(calling(("pay", {})), forwardedProps={"since": since})
    assert run.snapshot["since"] == since
    assert before[:3] + run.snapshot["messages"] == client.snapshot()["messages"]

    since = run.snapshot["messages"][1]["id"]
    body = {"claimant": "frame", "since": since}
    news = client.request("POST", f"calls/{run.pending[0]}/claim", body)["snapshot"]
    assert [message["calls"][0]["state"] for message in news["messages"]] == ["claimed"]


def test_any_other_client_gets_all_of_it(server, client):
    answer = client.ask("One").snapshot["messages"][1]["id"]
    for count, since in enumerate([None, "unknown", answer, {"not": "text"}], 2):
        whole = client.ask("More", forwardedProps={"since": since}).snapshot
        assert len(whole["messages"]) == 2 * count and "since" not in whole
