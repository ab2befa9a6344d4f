"""Arguments that the visitor changes on a card."""

import json

import pytest

from support.client import Refused, tool
from support.provider_mocks import WIRES
from support.script import calling

SCHEMA = {
    "type": "object",
    "properties": {"to": {"type": "string"}, "amount": {"type": "integer", "minimum": 1}},
    "required": ["to", "amount"],
    "additionalProperties": False,
}
TOOLS = [tool("send", SCHEMA, confirm="Send {amount} to {to}?"), tool("pay", SCHEMA, confirm=False)]
GUESS = {"to": "rent", "amount": 1}
EDIT = {"to": "savings", "amount": 1234567890123456789}


def waiting(server, name="send"):
    client = server.client(tools=TOOLS)
    [id] = client.ask(calling((name, GUESS))).pending
    return client, id


def claim(client, id, arguments, claimant="frame", approved=True):
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    body = {"claimant": claimant, "approved": approved, "arguments": text}
    return client.request("POST", f"calls/{id}/claim", body)["accepted"]


@pytest.mark.parametrize("wire", WIRES)
def test_the_edit_runs_and_the_model_sees_its_own_call_and_the_change(start, wire):
    server = start(wire=wire)
    client, id = waiting(server)
    assert client.calls()[0]["approval"]["form"]["parameters"] == SCHEMA
    assert claim(client, id, EDIT | {"amount": 20})
    [call] = client.calls()
    assert call["arguments"] == {"to": "savings", "amount": 20}
    assert call["approval"] == {"question": "Send 20 to savings?"}
    client.report(id, "sent")
    client.run()
    assert server.seen.messages[1].calls[0].arguments == GUESS
    [told] = server.seen.results
    told = told if isinstance(told, dict) else json.loads(told)
    assert (told["arguments"], told["result"]) == (call["arguments"], "sent")
    assert "visitor changed" in told["edited"]


@pytest.mark.parametrize(
    "bad",
    [
        GUESS | {"amount": 0},
        GUESS | {"amount": True},
        GUESS | {"admin": True},
        {"to": "rent"},
        pytest.param(GUESS | {"to": "x" * 900_000}, id="long"),
        "[1]",
        "{",
        '{"to": "rent", "amount": 1.00000000000000000000001}',
    ],
)
def test_invalid_arguments_leave_the_card_as_it_was(server, bad):
    client, id = waiting(server)
    before = client.snapshot()
    with pytest.raises(Refused, match="400 bad_arguments"):
        claim(client, id, bad)
    assert client.snapshot() == before
    assert claim(client, id, EDIT)


def test_an_edit_may_add_as_much_as_a_message_to_what_the_model_wrote(server):
    client = server.client(tools=TOOLS)
    [id] = client.ask(calling(("send", GUESS | {"to": "x" * 1000}))).pending
    with pytest.raises(Refused, match=r"adds 4001 characters.*limits\.message_chars"):
        claim(client, id, GUESS | {"to": "y" * 5001})
    assert claim(client, id, GUESS | {"to": "y" * 5000})


def test_a_claim_can_be_repeated_but_not_changed(server):
    client, id = waiting(server)
    assert not claim(client, id, EDIT, approved=False)
    assert client.calls()[0]["arguments"] == GUESS
    assert claim(client, id, EDIT) and claim(client, id, EDIT)
    assert not claim(client, id, GUESS)
    assert not claim(client, id, EDIT, claimant="another")
    assert client.calls()[0]["arguments"] == EDIT


def test_a_call_without_a_card_takes_no_other_arguments(server):
    client, id = waiting(server, "pay")
    assert not claim(client, id, EDIT)
    assert (client.states(), client.calls()[0]["arguments"]) == (["pending"], GUESS)


def test_a_form_that_is_sent_unchanged_is_no_edit(server):
    client, id = waiting(server)
    assert claim(client, id, dict(reversed(GUESS.items())))
    client.report(id, "sent")
    client.run()
    assert server.seen.results == ['"sent"']
