"""A call's states, as the routes move and store them."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from pagehand_server.core.calls import GRACE, WAIT
from support.client import Refused, tool
from support.script import DONE, calling

SERVER = {"sites": {"strict": {"max_tools": 2, "timeout": 5, "max_result_chars": 200}}}
READ, PAY, CANCEL = ("get_cart", {}), ("pay", {}), ("cancel_order", {"id": "7"})


def told(server, client):
    assert client.run().text == DONE
    return [json.loads(result) for result in server.seen.results]


def test_each_state_is_stored(server, client):
    [id] = client.ask(calling(CANCEL)).pending
    assert client.calls()[0]["approval"]["question"] == "Cancel order 7?"
    assert not client.claim(id)
    assert server.stored(id)["state"] == "awaiting_approval"
    assert client.claim(id, approved=True)
    assert server.stored(id)["state"] == "claimed"
    assert client.report(id, {"ok": True})
    assert (server.stored(id)["state"], server.stored(id)["result"]) == ("succeeded", '{"ok":true}')


def test_a_declined_call_can_never_be_claimed(server, client):
    [id] = client.ask(calling(CANCEL)).pending
    assert client.decline(id) and not client.claim(id, approved=True)
    assert "did not run: the visitor declined" in told(server, client)[0]["error"]
    assert client.states() == ["declined"]


def test_a_page_can_refuse_a_call_in_place_of_asking_but_never_pass_it(server, client):
    refusal = {"state": "succeeded", "result": '{"error": "No such page"}'}
    [id] = client.ask(calling(CANCEL)).pending
    assert client._act(id, "refuse", **refusal) and not client.claim(id, approved=True)
    assert told(server, client) == [{"error": "No such page"}]
    assert client.states() == ["failed"]

    [id] = client.ask(calling(PAY)).pending
    assert client.claim(id) and not client._act(id, "refuse", **refusal)


def test_one_of_many_frames_gets_a_write(client):
    [id] = client.ask(calling(PAY)).pending
    with ThreadPoolExecutor(8) as pool:
        claims = list(pool.map(lambda number: client.claim(id, f"frame-{number}"), range(8)))
    assert claims.count(True) == 1
    # The winner may ask again, since the answer to its claim can be lost.
    assert client.claim(id, f"frame-{claims.index(True)}")


def test_writes_go_in_order_and_reads_need_not(client):
    first, second, read = client.ask(calling(PAY, PAY, READ)).pending
    assert client.claim(read, "one") and client.claim(read, "two")
    assert not client.claim(second) and client.claim(first) and not client.claim(second)
    assert client.report(first, 1) and client.claim(second)


@pytest.mark.parametrize(("how", "card"), [("stop", "cancelled"), ("ask", "declined")])
def test_moving_on_closes_every_open_call(server, client, how, card):
    read, started, *_ = client.ask(calling(READ, PAY, PAY, CANCEL)).pending
    assert client.claim(read) and client.claim(started)
    if how == "stop":
        client.stop()
    assert client.ask("say Fine").text == "Fine"
    assert client.states() == ["cancelled", "unknown", "cancelled", card]
    results = [json.loads(m.content) for m in server.seen.messages if m.role == "tool"]
    assert [result.get("outcome") for result in results] == [None, "unknown", None, None]


def test_after_an_unknown_outcome_the_tool_needs_approval_until_it_succeeds(server, client):
    [id] = client.ask(calling(PAY)).pending
    assert client.claim(id) and client.abandon(id)
    assert "may have happened" in told(server, client)[0]["error"]
    [id] = client.ask(calling(PAY)).pending
    assert client.calls()[-1]["approval"] == {"repeat": True} and not client.claim(id)
    assert client.claim(id, approved=True) and client.report(id, "paid")
    client.ask(calling(PAY))
    assert client.states() == ["unknown", "succeeded", "pending"]


def test_a_late_result_is_recorded_and_rewrites_nothing(server, client):
    [id] = client.ask(calling(PAY)).pending
    assert client.claim(id) and client.abandon(id)
    heard = told(server, client)
    before, row = client.snapshot(), server.stored(id)
    assert not client.report(id, "paid") and not client.report(id, "paid twice")
    assert server.stored(id) == row | {"late_result": '"paid"'}
    assert client.snapshot() == before
    client.ask("And now?")
    assert [json.loads(m.content) for m in server.seen.messages if m.role == "tool"] == heard


def test_a_repeated_result_is_harmless(server, client):
    [id] = client.ask(calling(PAY)).pending
    assert client.complete(id, "paid")
    row = server.stored(id)
    assert not client.report(id, "paid") and not client.claim(id) and not client.abandon(id)
    assert server.stored(id) == row


def test_a_call_that_nobody_takes_expires(server, client, later):
    ids = client.ask(calling(PAY, CANCEL)).pending
    later(WAIT + 1)
    assert not any(client.claim(id, approved=True) for id in ids)
    assert client.states() == ["expired", "expired"]
    assert all("did not run" in result["error"] for result in told(server, client))


def test_the_sites_timeout_holds_unless_a_tool_has_its_own(server, later):
    client = server.client(
        "strict", [tool("pay", confirm=False), tool("get_cart", readOnly=True, timeout=100)]
    )
    assert all(map(client.claim, client.ask(calling(PAY, READ)).pending))
    assert [call["timeout"] for call in client.calls()] == [5, 100]
    later(5 + GRACE + 1)
    assert client.states() == ["unknown", "claimed"]
    later(100)
    write, read = told(server, client)
    assert "timed out after 5 s" in write["error"] and write["outcome"] == "unknown"
    assert "timed out after 100 s" in read["error"] and "outcome" not in read


def test_the_sites_result_limit_holds_whatever_the_page_sends(server):
    client = server.client("strict", [tool("pay", confirm=False)])
    [id] = client.ask(calling(PAY)).pending
    assert client.complete(id, list(range(1000)))
    [[*kept, note]] = told(server, client)
    assert 190 < len(server.seen.results[0]) <= 200 and kept == list(range(len(kept)))
    assert note == {"truncated": f"{1000 - len(kept)} of 1000 items left out"}


def test_the_sites_tool_limit_holds(server):
    client = server.client("strict", [tool("a"), tool("b"), tool("c")])
    with pytest.raises(Refused, match=r"400 too_many_tools.*3 tools.*max_tools is 2"):
        client.ask("Hello")
    assert client.snapshot()["messages"] == []
    client.tools.pop()
    assert client.ask("Hello").text == "Noted."


@pytest.mark.parametrize(
    ("state", "sent", "stored"),
    [
        ("failed", {"reason": "raised", "notice": "Sign in."}, ["raised", "Sign in."]),
        ("failed", {}, [None, None]),
        ("failed", {"reason": "r" * 999, "notice": "n\0" * 999}, ["r" * 40, "n" * 500]),
        ("succeeded", {"reason": "raised", "notice": "Sign in."}, [None, None]),
    ],
)
def test_a_reason_and_a_notice_are_bounded_and_stored(server, client, state, sent, stored):
    client.ask(calling(("pay", {})))
    [call] = client.calls()
    assert client.claim(call["id"])
    body = {"state": state, "result": "1", **sent}
    headers = {"Authorization": f"Bearer {client.token}"}
    server.http.post(f"/api/calls/{call['id']}/result", json=body, headers=headers)
    [call] = client.calls()
    assert [call["state"], call["reason"], call["notice"]] == [state, *stored]
