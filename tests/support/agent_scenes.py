"""Conversations that are recorded with real agent frameworks, and replayed by the tests.

Each scene takes a client, and `refunds`, which returns how often the agent's own tool has run. The
visitor's message names the responses that the recording's scripted model gives.
"""

import json
from contextlib import closing

from support.agents import gate
from support.client import question
from support.servers import eventually

REFUND, ORDER = ("refund", {"amount": 5}), ("get_order", {"id": "7"})
FAIL = "(the provider fails)"
#: The recording's model refuses a request that has this in its system role.
PAGE_TITLE = "Ticket 4711"
#: By the visitor's message, the model's responses to it, in order. After those it says "Done.",
#: or "Welcome." to thanks.
RESPONSES = {
    "Do both.": [[REFUND, ORDER]],
    "Fail first.": [FAIL],
    "Fail after a call.": [[ORDER], FAIL],
    "Pay slowly.": [[REFUND]],
    "Close it.": [[("close_account", {"name": "ada"})]],
}


def ask(client, text):
    page = {"description": "page", "value": json.dumps({"title": PAGE_TITLE})}
    # An agent's snapshots repeat a message's id, so it must be the same in a replay.
    return client.run(question(text, id=text), context=[page])


def states(client):
    return {call["name"]: call["state"] for call in client.calls()}


def both_kinds_of_call(client, refunds):
    [call] = ask(client, "Do both.").pending
    assert client.complete(call, {"status": "sent"})
    assert client.run().text == "Done."
    assert ask(client, "Thanks.").text == "Welcome."
    assert set(client.states()) == {"succeeded"} and refunds() == 1


def a_message_in_place_of_a_result(client, refunds):
    assert ask(client, "Do both.").pending
    assert ask(client, "Thanks.").text == "Welcome."
    assert states(client).get("refund", "succeeded") == "succeeded" and refunds() <= 1


def retry(client, refunds):
    assert ask(client, "Fail first.").error
    assert client.retry().text == "Done."
    assert ask(client, "Thanks.").text == "Welcome."


def retry_after_a_call(client, refunds):
    [call] = ask(client, "Fail after a call.").pending
    assert client.complete(call, {"status": "sent"})
    assert client.run().error
    assert client.retry().text == "Done."
    assert ask(client, "Thanks.").text == "Welcome."


def a_reload_during_a_tool(client, refunds):
    with closing(client.events(question("Pay slowly.", id="slow"))) as events:
        next(events)
        assert gate.reached.wait(60)
    eventually(lambda: client.snapshot()["turn"] != "open")
    assert client.run().snapshot["messages"][-1]["ending"] == "interrupted"
    assert refunds() == 1


def an_approval(client, refunds):
    [call] = ask(client, "Close it.").pending
    [card] = client.calls()
    assert (card["name"], card["arguments"]) == ("close_account", {"name": "ada"})
    assert card["approval"]["question"] in (None, "Approve running close_account?")
    assert client.claim(call, approved=True)
    assert client.run().text == "Done."
    assert ask(client, "Thanks.").text == "Welcome."
    assert (client.states(), refunds()) == (["succeeded"], 1)


def a_decline(client, refunds):
    assert client.decline(*ask(client, "Close it.").pending)
    assert not client.run().error
    assert ask(client, "Thanks.").text == "Welcome."
    assert (client.states(), refunds()) == (["declined"], 0)


def a_message_in_place_of_an_approval(client, refunds):
    assert ask(client, "Close it.").pending
    assert ask(client, "Thanks.").text == "Welcome."
    assert (client.states(), refunds()) == (["cancelled"], 0)


def an_approval_that_is_no_interrupt_runs_nothing(client, refunds):
    assert ask(client, "Close it.").text.endswith("Done.")
    assert (client.states(), refunds()) == (["failed"], 0)


_APPROVALS = [an_approval, a_decline, a_message_in_place_of_an_approval]
_COMMON = [both_kinds_of_call, a_message_in_place_of_a_result, retry, retry_after_a_call]
SCENES = {
    "microsoft": [*_COMMON, *_APPROVALS],
    "adk": [*_COMMON, *_APPROVALS],
    "agno": [*_COMMON, an_approval_that_is_no_interrupt_runs_nothing],
    "mastra": [*_COMMON, *_APPROVALS, a_reload_during_a_tool],
}


def outline(given):
    """What a replay must send as the recording did, for the recorded answer to be the right one."""
    roles = " ".join(message["role"] for message in given["messages"])
    return {"roles": roles, "resume": given.get("resume")}
