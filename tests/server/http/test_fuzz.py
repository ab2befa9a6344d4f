"""Whatever a client sends, the answer is a result or a refusal, never a 500."""

import json
import os
from collections import Counter
from random import Random

import pytest

from support.client import question, tool
from support.fuzz import damaged, damaged_bytes
from support.script import calling

SEED = int(os.environ.get("PAGEHAND_FUZZ_SEED", "1"))
SCHEMA = {
    "type": "object",
    "properties": {"a": {"$ref": "#/$defs/a"}, "b": {"enum": [1, "x"], "default": 1}},
    "$defs": {"a": {"type": "array", "items": {"type": "string"}}},
}
TOOL = tool("pay", SCHEMA, label="Paying", confirm="Pay {b}?", timeout=5, examples=["Pay"])


def send(client, path, content):
    response = client.http.post(f"/api/{path}", content=content, headers=client.headers)
    assert response.status_code < 500, content
    if response.is_error:
        assert response.json().keys() >= {"code", "error"}, content
    else:
        assert '"RUN_ERROR"' not in response.text, content
    return response.status_code


def bodies(body, count):
    random = Random(SEED)
    for number in range(count):
        yield json.dumps(damaged(body, random)) if number % 5 else damaged_bytes(body, random)


def test_damaged_runs(client):
    [id] = client.ask(calling(("pay", {}))).pending
    result = {"id": "r", "role": "tool", "toolCallId": id, "content": "1"}
    body = client.input(
        result,
        question("Hello", "q"),
        tools=[tool("pay", confirm=False)],
        context=[{"description": "Page", "value": "Cart"}],
        forwardedProps={"retry": False},
    )
    statuses = Counter(send(client, "runs", content) for content in bodies(body, 200))
    assert statuses[200] > 10 and statuses[400] > 10
    assert client.ask("say Still here").text == "Still here"


def test_damaged_tools(server):
    random, states = Random(SEED), Counter()
    for _ in range(8):
        tools = [damaged(TOOL, random) for _ in range(40)]
        # Only what AG-UI's own shapes let through reaches the checks of a declaration.
        tools = [
            {**TOOL, "name": f"t{number}"} | {k: given[k] for k in ("parameters", "metadata")}
            for number, given in enumerate(tools)
            if isinstance(given, dict)
            and all(isinstance(given.get(k), dict) for k in ("parameters", "metadata"))
            and not any(word in json.dumps(given) for word in ("NaN", "Infinity"))
        ]
        client = server.client(tools=tools)
        run = client.ask(calling(*((given["name"], {"a": ["x"]}) for given in tools)))
        assert run.error is None
        states.update(client.states())
    assert states["awaiting_approval"] > 10 and states["failed"] > 10


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("conversations", {"site": "shop"}),
        ("calls/{}/claim", {"claimant": "frame", "approved": True}),
        ("calls/{}/result", {"state": "failed", "result": '{"error":1}', "durationMs": 1.5}),
    ],
)
def test_damaged_requests(client, path, body):
    [id] = client.ask(calling(("pay", {}))).pending
    client.claim(id)
    assert 400 in {send(client, path.format(id), content) for content in bodies(body, 50)}
    assert client.ask("say Still here").text == "Still here"


@pytest.mark.parametrize(
    "content",
    [b"", b"\xff\xfe", b"[" * 100_000, b"[" * 300 + b"]" * 300, b"1" * 5000, b'{"site": NaN}'],
    ids=["empty", "not text", "endless", "deep", "long number", "NaN"],
)
def test_a_body_that_is_not_json_is_refused(client, content):
    assert send(client, "runs", content) == 400


def test_any_text_can_be_a_result(server, client):
    texts = ["", "NaN", "1e999", "1" * 5000, '"\\u0000\\ud800"', "[" * 5000, "[" * 199 + "]" * 199]
    texts.append('{"a":' * 199 + json.dumps("x" * 5000) + "}" * 199)
    ids = client.ask(calling(*[("get_cart", {})] * len(texts))).pending
    for id, text in zip(ids, texts, strict=True):
        client.claim(id)
        body = json.dumps({"state": "failed", "result": text})
        assert send(client, f"calls/{id}/result", body) == 200
    assert client.run().error is None
    for result in server.seen.results:
        assert len(result) <= 4000
        json.loads(result, parse_constant=pytest.fail)
