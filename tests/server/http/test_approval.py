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
