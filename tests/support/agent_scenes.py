"""Conversations that are recorded with real agent frameworks, and replayed by the tests.

Each scene takes a client, and `refunds`, which returns how often the agent's own tool has run. The
visitor's message names the responses that the recording's scripted model gives.
"""

from contextlib import closing

from support.agents import gate
from support.client import question
from support.servers import eventually

REFUND, ORDER = ("refund", {"amount": 5}), ("get_order", {"id": "7"})
FAIL = "(the provider fails)"
#: By the visitor's message, the model's responses to it, in order. After those it says "Done."
RESPONSES = {
    "Do both.": [[REFUND, ORDER]],
    "Fail first.": [FAIL],
    "Fail after a call.": [[ORDER], FAIL],
    "Pay slowly.": [[REFUND]],
    "Close it.": [[("close_account", {"name": "ada"})]],
}


def ask(client, text):
    # An agent's snapshots repeat a message's id, so it must be the same in a replay.
    return client.run(question(text, id=text))


def states(client):
    return {call["name"]: call["state"] for call in client.calls()}


def both_kinds_of_call(client, refunds):
    [call] = ask(client, "Do both.").pending
    assert client.complete(call, {"status": "sent"})
    assert client.run().text == "Done."
    assert ask(client, "Thanks.").text == "Done."
    assert set(client.states()) == {"succeeded"} and refunds() == 1


def a_message_in_place_of_a_result(client, refunds):
    assert ask(client, "Do both.").pending
    assert ask(client, "Thanks.").text == "Done."
    assert states(client).get("refund", "succeeded") == "succeeded" and refunds() <= 1


def retry(client, refunds):
    assert ask(client, "Fail first.").error
    assert client.retry().text == "Done."
    assert ask(client, "Thanks.").text == "Done."


def retry_after_a_call(client, refunds):
    [call] = ask(client, "Fail after a call.").pending
    assert client.complete(call, {"status": "sent"})
    assert client.run().error
    assert client.retry().text == "Done."
    assert ask(client, "Thanks.").text == "Done."


def a_reload_during_a_tool(client, refunds):
    with closing(client.events(question("Pay slowly.", id="slow"))) as events:
        next(events)
        assert gate.reached.wait(60)
    eventually(lambda: client.snapshot()["turn"] != "open")
    assert client.run().snapshot["messages"][-1]["ending"] == "interrupted"
    assert refunds() == 1


def an_approval(client, refunds):
    [call] = ask(client, "Close it.").pending
    assert client.calls()[0]["arguments"] == {"name": "ada"}
    assert client.claim(call, approved=True)
    assert client.run().text == "Done."
    assert ask(client, "Thanks.").text == "Done."
    assert (client.states(), refunds()) == (["succeeded"], 1)


def a_message_in_place_of_an_approval(client, refunds):
    assert ask(client, "Close it.").pending
    assert ask(client, "Thanks.").text == "Done."
    assert (client.states(), refunds()) == (["cancelled"], 0)


_COMMON = [both_kinds_of_call, a_message_in_place_of_a_result, retry, retry_after_a_call]
SCENES = {
    "microsoft": [*_COMMON, an_approval, a_message_in_place_of_an_approval],
    "adk": _COMMON,
    "agno": _COMMON,
    "mastra": [*_COMMON, a_reload_during_a_tool],
}


def outline(given):
    """What a replay must send as the recording did, for the recorded answer to be the right one."""
    roles = " ".join(message["role"] for message in given["messages"])
    return {"roles": roles, "resume": given.get("resume")}
