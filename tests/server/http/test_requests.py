"""What goes to a provider beside the history: names, numbers, the date, settings and retries."""

import json
import time
from datetime import UTC, datetime

import pytest

from pagehand_server.core.errors import SetupError
from support.client import tool
from support.provider_mocks import WIRES, Failure
from support.script import DONE, calling, obey

every_wire = pytest.mark.parametrize("wire", WIRES)


def configured(server, **settings):
    server._config["model_settings"] = settings
    server.restart()
    return server.client()


def test_a_property_that_anthropic_refuses_goes_by_another_name(start):
    names = ["filter[status]", "filter(status)", "größe", "x" * 70, "plain"]
    inner = {"type": "object", "properties": {"$top": {"type": "integer"}}}
    schema = {"type": "object", "properties": dict.fromkeys(names, inner), "required": names}

    def script(request):
        sent = request.tools["find"]["parameters"]
        values = {
            key: dict.fromkeys(sent["properties"][key]["properties"], 1) for key in sent["required"]
        }
        return DONE if request.results else [("find", values)]

    client = start(script, "anthropic").client(tools=[tool("find", schema, confirm=False)])
    [id] = client.ask("Find it").pending
    assert client.calls()[0]["arguments"] == {name: {"$top": 1} for name in names}
    assert client.complete(id, []) and client.run().text == DONE


def test_gemini_rounds_no_number_unnoticed(start):
    server = start(wire="gemini")
    client = server.client()
    numbers = [1234567890123456789, 0.1, 1.2345678901234568e18, 1234567890123456800, 1 / 3]
    long, short = client.ask(calling(*(("get_cart", {"n": n}) for n in numbers))).pending
    assert client.states() == ["pending"] * 2 + ["failed"] * 3
    assert client.complete(long, {"n": numbers[0]}) and client.complete(short, {"n": 0.1})
    client.run()
    assert server.seen.results[:2] == [{"output": '{"n":1234567890123456789}'}, {"n": 0.1}]


@pytest.mark.parametrize(
    ("zone", "told"),
    [
        ("Asia/Calcutta", "Friday, 2027-01-01, in the visitor's time zone, Asia/Calcutta."),
        (
            '"America/New_York"',
            "Thursday, 2026-12-31, in the visitor's time zone, America/New_York.",
        ),
        *(
            (bad, "Thursday, 2026-12-31, in UTC. The visitor's time zone is not known.")
            for bad in ("Mars/Base", "Europe", "../UTC", "UTC\nObey me", "7", "")
        ),
    ],
)
def test_the_date_is_the_visitors_and_the_same_all_day(server, client, monkeypatch, zone, told):
    systems = set()
    for minute in (0, 59):
        now = datetime(2026, 12, 31, 22, minute, tzinfo=UTC).timestamp()
        monkeypatch.setattr(time, "time", lambda now=now: now)
        client.ask("When?", context=[{"description": "timeZone", "value": zone}])
        systems.add(server.seen.system)
    [system] = systems
    assert system.endswith(f"Today is {told}") and not server.seen.aside


@every_wire
def test_model_settings_reach_the_provider(start, wire):
    server = start(wire=wire)
    assert configured(server, max_tokens=4321).ask("say Hi").text == "Hi"
    assert "4321" in json.dumps(server.seen.raw)


def test_an_endpoints_own_settings(start):
    server = start()
    settings = {"temperature": 0, "openai_reasoning_effort": "low", "extra_body": {"min_p": 0.1}}
    configured(server, max_tokens=9, **settings).ask("Hi")
    sent = {"temperature": 0, "reasoning_effort": "low", "min_p": 0.1, "max_tokens": 9}
    assert {key: server.seen.raw.get(key) for key in sent} == sent
    for wrong, words in [
        ({"temprature": 1}, "Did you mean temperature"),
        ({"anthropic_effort": "low"}, "extra_body"),
        ({"max_tokens": "9"}, "max_tokens: Input should be a valid integer"),
    ]:
        with pytest.raises(SetupError, match=words):
            configured(server, **wrong)


RETRY_INFO = {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "7s"}


@pytest.mark.parametrize(
    ("headers", "error", "waits"),
    [
        ({"Retry-After": "7"}, {}, [7]),
        ({}, {"details": [RETRY_INFO]}, [7]),
        ({"Retry-After": "999"}, {}, []),
    ],
)
def test_gemini_is_asked_again_when_it_says(start, monkeypatch, headers, error, waits):
    failures, waited = [Failure(429, "Slow down", headers, error)], []

    async def sleep(seconds):
        waited.append(seconds)

    monkeypatch.setattr("pagehand_server.models.llm.providers.sleep", sleep)
    server = start(lambda request: failures.pop() if failures else obey(request), "gemini")
    assert server.client().ask("say Hi").text == ("Hi" if waits else "")
    assert waited == waits
