"""Each of [limits]. The step limit is with the turns."""

import pytest

from support.client import Refused, tool
from support.script import DONE, calling

LIMITS = {"message_chars": 100, "schema_chars": 500, "schema_depth": 4, "history_chars": 1000}
SERVER = {"limits": {"body_bytes": 5000, **LIMITS}}


def test_a_large_body_is_refused(client):
    with pytest.raises(Refused, match=r"413 too_large.*limits\.body_bytes, 5000"):
        client.ask("Hello", state="x" * 5000)
    assert client.snapshot()["messages"] == []


def test_a_long_message_is_refused_and_closes_no_call(client):
    client.ask(calling(("pay", {})))
    with pytest.raises(Refused, match=r"413 message_too_long.*101.*limits\.message_chars is 100"):
        client.ask("é" * 101)
    assert client.states() == ["pending"]
    assert client.ask("é" * 100).text == "Noted."


@pytest.mark.parametrize("text", ["", " \n", "\0"])
def test_an_empty_message_is_refused(client, text):
    with pytest.raises(Refused, match=r"400 bad_request.*not empty"):
        client.ask(text)


def test_a_large_or_deep_tool_is_left_out_with_the_reason(server, client):
    def holding(schema):
        return {"type": "object", "properties": {"a": schema}}

    client.tools = [
        tool("large", description="x" * 500),
        tool("deep", holding({"items": {"items": {}}})),
        tool("fine", holding({"items": {}})),
    ]
    large, deep = client.ask("Hello").warnings
    assert "'large'" in large and "limits.schema_chars is 500" in large
    assert "'deep'" in deep and "limits.schema_depth, 4" in deep
    assert list(server.seen.tools) == ["fine"]


def test_history_is_trimmed_by_whole_turns_and_stays_stored(server, client):
    for number in range(5):
        for id in client.ask(calling(("get_cart", {}), ("pay", {}))).pending:
            client.complete(id, str(number) * 150)
        assert client.run().text == DONE
    roles = [message.role for message in server.seen.messages]
    assert roles == (["user", "assistant", "tool", "tool", "assistant"] * 2)[:-1]
    assert [m.content[1] for m in server.seen.messages if m.role == "tool"] == list("3344")
    assert len(client.snapshot()["messages"]) == 15


def test_a_long_turn_keeps_its_question_and_its_last_step(start):
    server = start(lambda request: [("get_cart", {})], limits=LIMITS)
    client = server.client()
    run = client.ask("Count")
    for number in range(3):
        client.complete(run.pending[0], str(number) * 2000)
        run = client.run()
    assert [m.content[:5] for m in server.seen.messages] == ["Count", "", '"2222']


def test_a_pages_tools_share_one_allowance_of_subschemas(start):
    def wide(name, count):
        return tool(name, {"type": "object", "default": [{}] * count})

    server = start()
    run = server.client(tools=[wide("first", 2500), wide("second", 2500), wide("third", 1)]).ask(
        "Hi"
    )
    assert list(server.seen.tools) == ["first", "third"]
    assert "'second' takes the page over 4000 subschemas" in run.warnings[0]
