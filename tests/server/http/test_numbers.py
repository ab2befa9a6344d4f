"""A number arrives with every digit, or its call is refused."""

import json
from decimal import Decimal
from random import Random

import pytest

from pagehand_server.core.text import parse_json
from support.client import tool
from support.script import DONE

ID = 1234567890123456789
LONG = "0.1234567890123456789012345"
SCHEMA = {"type": "object", "properties": {"n": {"type": "number"}}}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *((text, ID) for text in (f"{ID}", f"{ID}.0", "1.234567890123456789e18", f"{ID}0E-1")),
        ("1234567890123456800.0", 1234567890123456800),
        ("-9007199254740993.0", -(2**53) - 1),
        *(("0.1", 0.1), ("19.90", 19.9), ("2.0", 2.0), ("1E3", 1000.0), ("6.022e23", 6.022e23)),
        ("0.30000000000000004", 0.1 + 0.2),
    ],
)
def test_a_number_keeps_its_value(text, value):
    assert repr(parse_json(text)) == repr(value)


@pytest.mark.parametrize("text", [LONG, f"{ID}.5", "1e-400", "1e-" + "9" * 30])
def test_one_that_would_be_rounded_is_refused(text):
    with pytest.raises(ValueError, match="cannot be held exactly"):
        parse_json(text)


def test_whatever_is_taken_is_written_back_the_same():
    random, taken = Random(1), 0
    for _ in range(3000):
        whole, part = (random.randrange(10 ** random.randint(0, 22)) for _ in range(2))
        text = f"{whole}.{part}{random.choice(['', '', 'e5', 'E-7', 'e+30'])}"
        value = parse_json(text, inexact=str)
        taken += not isinstance(value, str)
        assert Decimal(str(value)) == Decimal(text)
    assert 500 < taken < 2500


def asked(start, number):
    """The model calls `pay` with this text as its number."""
    server = start(lambda request: DONE if request.results else [("pay", f'{{"n": {number}}}')])
    client = server.client(tools=[tool("pay", SCHEMA, confirm="Pay {n}?")])
    return server, client, client.ask("Pay")


@pytest.mark.parametrize("route", ["result", "run"])
def test_from_the_model_to_the_card_and_from_the_result_to_the_model(start, route):
    server, client, run = asked(start, f"{ID}.0")
    [call] = client.calls()
    assert (call["arguments"], call["approval"]["question"]) == ({"n": ID}, f"Pay {ID}?")
    assert run.of("TOOL_CALL_ARGS")[0]["delta"] == f'{{"n":{ID}}}'
    client.claim(id := call["id"], approved=True)
    result = f"[{ID},{ID}.0,{LONG}]"
    if route == "result":
        client.request("POST", f"calls/{id}/result", {"state": "succeeded", "result": result})
        client.run()
    else:
        client.run({"id": "r", "role": "tool", "toolCallId": id, "content": result})
    assert server.seen.messages[1].calls[0].arguments == {"n": ID}
    assert server.seen.results == [f'[{ID},{ID},"{LONG}"]']


def test_the_model_is_told_why_its_call_did_not_run(start):
    server, client, _ = asked(start, LONG)
    assert client.states() == ["failed"]
    error = json.loads(server.seen.results[0])["error"]
    assert f"{LONG} cannot be held exactly" in error and "did not run" in error
