"""Which tab carries the turn, and what the others can and cannot do to it."""

import json

import pytest

from support.client import Refused, question
from support.script import DONE, calling

READ, PAY, CANCEL = ("get_cart", {}), ("pay", {}), ("cancel_order", {"id": "7"})


@pytest.fixture
def one(client):
    return client.in_tab("one")


@pytest.fixture
def two(client):
    return client.in_tab("two")


def owner(client):
    return client.snapshot()["owner"]


def refusal(action, *arguments):
    with pytest.raises(Refused) as raised:
        action(*arguments)
    return raised.value.status, raised.value.code


def refuse(client, id):
    body = {"state": "failed", "result": json.dumps({"error": "No."})}
    return client.request("POST", f"calls/{id}/refuse", body)["accepted"]


def test_a_client_that_names_no_tab_is_one_tab(client):
    assert owner(client) is None
    assert client.ask("Hello").snapshot["owner"] == ""


@pytest.mark.parametrize("name", ["", "a b", "a.b", "x" * 101, b"\xe9"])
def test_a_bad_name_is_refused(client, name):
    assert refusal(client.in_tab(name).snapshot) == (400, "bad_request")


@pytest.mark.parametrize(
    "act",
    [
        lambda tab, card: tab.ask("Never mind"),
        lambda tab, card: tab.retry(),
        lambda tab, card: tab.claim(card, approved=True),
        lambda tab, card: tab.decline(card),
    ],
    ids=["message", "retry", "allow", "decline"],
)
def test_a_tab_takes_the_turn_by_what_its_visitor_does(one, two, act):
    [card] = one.ask(calling(CANCEL)).pending
    before = one.snapshot()
    assert act(two, card)
    after = one.snapshot()
    assert (before["owner"], after["owner"]) == ("one", "two")
    assert after["version"] > before["version"]


def test_no_tab_takes_the_turn_from_a_running_write_until_its_time_is_over(one, two, later):
    write, card = one.ask(calling(PAY, CANCEL)).pending
    assert one.claim(write)
    before = one.snapshot()
    assert refusal(two.ask, "Meanwhile") == refusal(two.retry) == (409, "busy")
    assert not two.claim(card, approved=True)
    assert not two.decline(card)
    assert one.snapshot() == before
    later(120)
    assert two.claim(card, approved=True)
    assert (owner(one), one.states()) == ("two", ["unknown", "claimed"])


def test_another_tab_changes_nothing_but_may_bring_a_result(one, two):
    message = question(calling(READ, READ, CANCEL))
    claimed, pending, card = one.run(message).pending
    assert one.claim(claimed)
    before = one.snapshot()
    for id in (claimed, pending):
        assert not two.claim(id)
        assert not two.claim(id, approved=True)
        assert not two.decline(id)
    assert not two.claim(card)
    assert not refuse(two, card)
    assert not two.abandon(claimed)
    assert refusal(two.abandon, "call_0") == (404, "no_call")
    unclaimed = {"id": "r", "role": "tool", "toolCallId": pending, "content": "1"}
    assert refusal(two.run, unclaimed) == (409, "not_claimed")
    assert two.stop() == two.run(message).snapshot == before
    assert two.report(claimed, [])
    assert owner(one) == "one"


def test_only_the_owners_run_takes_a_step(server, one, two):
    assert one.complete(*one.ask(calling(READ)).pending, [])
    asked = len(server.mock.requests)
    kinds = [event["type"] for event in two.run().events]
    assert kinds == ["RUN_STARTED", "STATE_SNAPSHOT", "RUN_FINISHED"]
    assert len(server.mock.requests) == asked
    assert two.retry().text == DONE


def test_a_tab_inherits_from_one_that_is_gone(one, two):
    write, read = one.ask(calling(PAY, READ)).pending
    assert one.claim(write) and one.claim(read)
    assert not two.take("three") and not two.take(None)
    assert two.take("one")
    assert (owner(two), two.states()) == ("two", ["unknown", "claimed"])
    assert two.complete(read, [])
    assert two.run().text == DONE

    [again] = two.ask(calling(PAY)).pending
    assert two.claim(again, approved=True)
    before = two.snapshot()
    assert not two.take("one") and not one.in_tab("three").take("one")
    assert two.snapshot() == before
    assert refusal(two.request, "POST", "conversation/take", {}) == (400, "bad_request")


def test_every_snapshot_honours_since(one):
    one.ask("Hello")
    read, card = one.run(question(calling(READ, CANCEL), "second")).pending
    since, report = {"since": "second"}, {"state": "failed", "result": "{}"}
    answers = [
        one.request("GET", "conversation?since=second"),
        one.request("POST", f"calls/{read}/claim", since | {"claimant": "one"})["snapshot"],
        one.request("POST", f"calls/{read}/abandon", since)["snapshot"],
        one.request("POST", f"calls/{read}/result", since | report)["snapshot"],
        one.request("POST", f"calls/{card}/decline", since)["snapshot"],
        one.request("POST", f"calls/{card}/refuse", since | report)["snapshot"],
        one.request("POST", "conversation/take", since | {"from": "one"})["snapshot"],
        one.request("POST", "conversation/stop", since),
    ]
    assert {(answer["since"], len(answer["messages"])) for answer in answers} == {("second", 1)}


def test_a_body_with_nothing_to_say_may_be_absent(one):
    [card] = one.ask(calling(CANCEL)).pending
    assert not one.request("POST", f"calls/{card}/abandon")["accepted"]
    assert one.request("POST", f"calls/{card}/decline")["accepted"]
    assert one.request("POST", "conversation/stop")["turn"] == "stopped"
