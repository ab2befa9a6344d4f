"""Who is asked. `tests/web/protocol/approval.test.mjs` puts the same cases to the page."""

import json
from pathlib import Path

import pytest

from pagehand._contract.declaration import declare
from support.client import Refused, tool
from support.script import calling

CASES = json.loads((Path(__file__).parents[2] / "support/approval.json").read_text())
#: What the Python of 59a1eff sent for a tool with no options.
FORMAT_1 = {"label": None, "readOnly": False, "confirm": False, "timeout": None, "examples": []}


def waits(server, offered):
    client = server.client(tools=[offered])
    client.ask(calling(("act", {})))
    [call] = client.calls()
    assert client.claim(call["id"]) == (call["state"] == "pending")
    return call["state"] == "awaiting_approval"


@pytest.mark.parametrize(("options", "asks"), CASES, ids=str)
def test_the_rule_for_a_clients_options_and_for_pythons(server, options, asks):
    assert waits(server, tool("act", **options)) == asks
    fields = {"read_only": options.get("readOnly"), "confirm": options.get("confirm")}
    declared = declare({"name": "act", "description": "Act.", **fields})
    assert declared.needs_approval == asks
    assert waits(server, tool("act", **declared.options())) == asks


def test_a_tab_from_before_the_upgrade_skips_no_card(server):
    assert waits(server, tool("act", **FORMAT_1))
    assert not waits(server, tool("act", **FORMAT_1 | {"readOnly": True}))


def test_a_plain_ag_ui_tool_takes_no_result_without_approval(server):
    client = server.client(tools=[{"name": "act", "description": "Act."}])
    [id] = client.ask(calling(("act", {}))).pending
    with pytest.raises(Refused, match="not_claimed"):
        client.run({"id": "result", "role": "tool", "toolCallId": id, "content": "1"})
    assert client.states() == ["awaiting_approval"]


def test_the_model_is_told_which_tools_ask(server):
    offered = [tool("asks"), tool("reads", readOnly=True), tool("acts", confirm=False)]
    server.client(tools=offered).ask("Hello")
    told = json.dumps(server.seen.tools)
    assert told.count("shows the visitor a card") == 1
    assert "shows the visitor a card" in json.dumps(server.seen.tools["asks"])


def test_a_label_and_a_question_follow_the_arguments_that_were_allowed(server):
    reply = {"type": "object", "properties": {"ticket": {"type": "integer"}}}
    schema = {"type": "object", "properties": {"reply": reply}}
    words = {"label": "Posting on {reply.ticket}", "confirm": "Post on {reply.ticket}?"}
    client = server.client(tools=[tool("post", schema, **words)])
    [id] = client.ask(calling(("post", {"reply": {"ticket": 7}}))).pending
    [call] = client.calls()
    assert (call["label"], call["approval"]["question"]) == ("Posting on 7", "Post on 7?")
    assert "allowed" not in call
    edit = json.dumps({"reply": {"ticket": 8}})
    body = {"claimant": "frame", "approved": True, "arguments": edit}
    assert client.request("POST", f"calls/{id}/claim", body)["accepted"]
    [call] = client.calls()
    assert (call["label"], call["approval"]["question"]) == ("Posting on 8", "Post on 8?")
    assert call["allowed"]
