"""An agent's own approvals, with real agents: pydantic-ai's `requires_approval`, and LangGraph's
`interrupt`."""

import json
import time
from contextlib import closing

import pytest

from support.agents import FINISHED, calls, done, gate, plan, requests, says
from support.client import Refused
from support.servers import eventually

CLOSE = ("close_account", {"name": "ada"})
CLOSE_TOO = ("close_account", {"name": "bob"})


@pytest.fixture(params=["in-process", "pydantic-ai", "langgraph"])
def kind(request):
    return request.param


def asked(server, *responses):
    client = server.client("shop")
    run = client.ask(plan(*responses))
    assert (run.error, done) == (None, [])
    return client, run.pending


def roles():
    return [role for role, _ in requests[-1]]


@pytest.mark.parametrize("kind", ["in-process", "pydantic-ai", "langgraph", "langgraph-whole"])
def test_allow_runs_the_call_once_on_any_replica(server, start, peers, kind):
    client, [call] = asked(server, ["Closing.", CLOSE])
    [card] = client.calls()
    assert (card["name"], card["arguments"], card["state"]) == (*CLOSE, "awaiting_approval")
    assert card["approval"] == {"question": None}
    assert client.run().pending == [call] and not client.claim(call) and done == []

    client.http = start({"shop": {"agent": peers[kind]}}).http
    assert client.claim(call, approved=True)
    assert not client.claim(call, approved=True) and not client.decline(call)
    with pytest.raises(Refused, match="no_call"):
        client.report(call, "forged")
    assert client.run().text == 'Results: ["private: closed ada"]'
    assert client.states() == ["succeeded"] and "private" not in json.dumps(client.calls())
    assert client.ask(plan(["Bye."])).text == "Bye."
    assert roles() == ["user", "assistant", "assistant", "tool", "assistant", "user"]
    assert done == ["ada"]


def test_decline(server):
    client, [call] = asked(server, [CLOSE], ["Nothing was done."])
    assert client.decline(call)
    assert client.run().text == "Nothing was done."
    assert client.ask(plan(["Bye."])).text == "Bye."
    assert roles() == ["user", "assistant", "tool", "assistant", "user"]
    assert (client.states(), done) == (["declined"], [])


@pytest.mark.parametrize("before", ["nothing", "stop", "allow"])
def test_a_new_message_cancels_the_call_and_is_answered(server, before):
    client, [call] = asked(server, [CLOSE], ["An old answer."])
    if before == "allow":
        client.claim(call, approved=True)
    if before == "stop":
        client.stop()
    assert client.ask(plan(["Hello."])).text == "Hello."
    assert roles()[:3] == ["user", "assistant", "tool"] and roles().count("tool") == 1
    assert client.ask(plan(["Bye."])).text == "Bye."
    assert (client.states(), done) == (["cancelled"], [])


def test_a_card_expires(server, monkeypatch):
    client, [call] = asked(server, [CLOSE], ["Too late."])
    clock = time.time
    monkeypatch.setattr("time.time", lambda: clock() + 3601)
    assert not client.claim(call, approved=True)
    assert (client.run().text, client.states(), done) == ("Too late.", ["expired"], [])


def test_two_approvals_beside_a_call_of_the_pages(server):
    client, _ = asked(server, [CLOSE, CLOSE_TOO, ("get_order", {"id": "7"})], ["Done."])
    # An agent may ask about both at once, or about one in each run.
    for _ in range(2):
        for call in client.calls():
            if call["name"] == "get_order" and call["state"] == "pending":
                assert client.complete(call["id"], {"status": "sent"})
            elif call["state"] == "awaiting_approval" and call["arguments"] == CLOSE[1]:
                assert client.claim(call["id"], approved=True)
            elif call["state"] == "awaiting_approval":
                assert client.decline(call["id"])
        assert not client.run().error
    assert client.snapshot()["messages"][-1]["text"] == "Done."
    assert (client.states(), done) == (["succeeded", "declined", "succeeded"], ["ada"])
    assert roles().count("tool") == 3


def test_a_message_in_place_of_two_approvals(server):
    client, _ = asked(server, [CLOSE, CLOSE_TOO], ["An old answer."])
    assert client.ask(plan(["Hello."])).text == "Hello."
    assert (roles().count("tool"), done) == (2, [])


def test_an_allowed_call_that_is_cut_never_runs_again_by_itself(server):
    client, [call] = asked(server, [("close_account", {"name": "ada", "slow": True})], ["Hm."])
    client.claim(call, approved=True)
    with closing(client.events()) as events:
        next(events)
        assert gate.reached.wait(15)
    eventually(lambda: client.states() == ["unknown"])
    assert client.run().snapshot["turn"] == "failed"
    gate.opened.set()
    assert not client.retry().error
    again = [call for call in client.calls() if call["state"] == "awaiting_approval"]
    assert all(call["approval"]["repeat"] for call in again)
    assert client.ask(plan(["Bye."])).text == "Bye."
    assert done == ["ada"]


def paused(*interrupts):
    return FINISHED | {"outcome": {"type": "interrupt", "interrupts": list(interrupts)}}


@pytest.mark.parametrize(
    ("schema", "answer", "resume"),
    [
        (None, "allow", {"status": "resolved", "payload": {"approved": True}}),
        ({"type": "boolean"}, "decline", {"status": "resolved", "payload": False}),
        (None, "stop", {"status": "cancelled"}),
    ],
)
def test_a_question_with_no_call(start, endpoint, schema, answer, resume):
    interrupt = {"id": "i", "reason": "confirmation", "message": "Go on?", "responseSchema": schema}
    endpoint.answers = [[says("Wait."), paused(interrupt)], *[[says("Done."), FINISHED]] * 2]
    client = start({"shop": {"agent": endpoint.address}}).client("shop")
    [call] = client.ask("Do it.").pending
    [card] = client.calls()
    assert (card["approval"], card["label"]) == ({"question": "Go on?"}, "")
    if answer == "stop":
        client.stop()
    else:
        assert client.claim(call, approved=True) if answer == "allow" else client.decline(call)
    assert client.retry().text == client.ask("Thanks.").text == "Done."
    assert [given.get("resume") for given in endpoint.inputs] == [
        None,
        [{"interruptId": "i", **resume}],
        None,
    ]
    assert "toolCalls" not in json.dumps(endpoint.inputs)


def test_an_interrupt_that_wants_more_than_a_yes_is_cancelled(start, endpoint, caplog):
    schema = {"properties": {"city": {"type": "string"}}, "required": ["city"]}
    interrupt = {"id": "i", "reason": "input_required", "toolCallId": "c", "responseSchema": schema}
    endpoint.answers = [[*calls("ship"), paused(interrupt)], [says("Which city?"), FINISHED]]
    client = start({"shop": {"agent": endpoint.address}}).client("shop")
    assert (client.ask("Ship it.").text, client.states()) == ("Which city?", ["cancelled"])
    assert endpoint.inputs[1]["resume"] == [{"interruptId": "i", "status": "cancelled"}]
    assert "more than a yes or a no" in caplog.text


@pytest.mark.parametrize("kind", ["langgraph-parallel"])
def test_interrupts_inside_tools_that_run_side_by_side(server):
    client, cards = asked(server, [CLOSE, CLOSE_TOO], ["Done."])
    questions = [call["approval"]["question"] for call in client.calls() if call["id"] in cards]
    assert sorted(questions) == ["Close ada?", "Close bob?"]
    assert client.decline(cards[questions.index("Close ada?")])
    assert client.claim(cards[questions.index("Close bob?")], approved=True)
    assert (client.run().text, done) == ("Done.", ["bob"])
    # The tool tests its answer with a plain `if`, which a cancellation must not pass.
    assert client.ask(plan([CLOSE], ["An old answer."])).pending
    assert client.calls()[-1]["arguments"] == CLOSE[1]
    assert (client.ask(plan(["Bye."])).text, done) == ("Bye.", ["bob"])


@pytest.mark.parametrize("kind", ["langgraph-batched", "langgraph-per_call"])
def test_langchains_middleware_gets_a_card_for_each_call(server):
    client, [ada, bob] = asked(server, [CLOSE, CLOSE_TOO], ["Done."])
    cards = [(call["arguments"], call["approval"]["question"]) for call in client.calls()]
    assert cards == [(CLOSE[1], None), (CLOSE_TOO[1], None)]
    assert client.decline(ada) and client.claim(bob, approved=True)
    assert (client.run().text, client.states()) == ("Done.", ["declined", "succeeded"])
    assert client.ask(plan([CLOSE], ["An old answer."])).pending
    assert (client.ask(plan(["Bye."])).text, done) == ("Bye.", ["bob"])


@pytest.mark.parametrize("kind", ["langgraph-typed"])
def test_the_answer_fits_the_type_that_an_interrupt_asks_for(server):
    client, [call] = asked(server, [CLOSE], ["Done."])
    assert client.calls()[0]["arguments"] == {"name": "ada", "plan": "Gold"}
    assert client.claim(call, approved=True)
    assert (client.run().text, done) == ("Done.", ["ada"])


def test_an_interrupt_is_answered_though_its_turn_does_not_fit_the_history(start, endpoint):
    interrupt = paused({"id": "i", "reason": "confirmation", "message": "Go on?"})
    endpoint.answers = [[says("word " * 1000), interrupt], [says("Hello."), FINISHED]]
    server = start({"shop": {"agent": endpoint.address}}, limits={"history_chars": 4000})
    client = server.client("shop")
    assert client.ask("Do it.").pending and client.ask("Hi.").text == "Hello."
    assert endpoint.inputs[1]["resume"] == [{"interruptId": "i", "status": "cancelled"}]


def test_an_allowed_call_of_which_the_agent_says_nothing_is_unknown(start, endpoint):
    interrupt = paused({"id": "i", "reason": "tool_call", "toolCallId": "c"})
    endpoint.answers = [[*calls("ship"), interrupt], [FINISHED]]
    client = start({"shop": {"agent": endpoint.address}}).client("shop")
    assert client.claim(*client.ask("Ship it.").pending, approved=True)
    assert client.run().error and client.states() == ["unknown"]
