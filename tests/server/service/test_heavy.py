"""Heavy input is refused or cut before the costly work, and outside the write lock."""

import asyncio
import json
from functools import partial
from itertools import count
from random import Random

import pytest

from pagehand_server.core import context, intake
from pagehand_server.core.errors import Refusal
from pagehand_server.core.model import TextDelta
from pagehand_server.core.text import has_more_items
from pagehand_server.http import api
from pagehand_server.service import pace
from pagehand_server.store import Counters, Store
from support.client import Refused, question, tool
from support.script import calling

SERVER = {"limits": {"heavy_share": 1}}


@pytest.mark.parametrize("path", ["runs", "calls/1/claim", "calls/1/result"])
@pytest.mark.parametrize(("token", "code"), [("", "no_token"), ("guess", "no_conversation")])
def test_a_strangers_body_is_not_read_and_takes_no_lock(server, monkeypatch, path, token, code):
    monkeypatch.setattr(api, "receive", pytest.fail)
    monkeypatch.setattr(Counters, "adding", pytest.fail)
    monkeypatch.setattr(Store, "change", pytest.fail)
    headers = {"Authorization": f"Bearer {token}"}
    assert server.http.post(f"/api/{path}", content="{", headers=headers).json()["code"] == code


def test_past_the_rate_a_body_is_not_read_and_takes_no_lock(start, monkeypatch):
    monkeypatch.setattr("time.time", lambda: 1e9)
    client = start(limits={"requests_per_address": 1}).client()
    client.ask("Hello")
    monkeypatch.setattr(api, "receive", pytest.fail)
    monkeypatch.setattr(Counters, "adding", pytest.fail)
    monkeypatch.setattr(Store, "change", pytest.fail)
    with pytest.raises(Refused, match="429 rate_limited"):
        client.ask("Again")


@pytest.mark.parametrize("path", ["conversations", "runs", "calls/1/claim", "calls/1/result"])
def test_too_many_items_are_refused_unparsed(client, monkeypatch, path):
    monkeypatch.setattr(intake, "parse_json", pytest.fail)
    with pytest.raises(Refused, match=r"limits\.body_items, 50000"):
        client.request("POST", path, {"tools": [{}] * 200_000})


def test_items_are_counted_outside_strings_only():
    random = Random(1)
    for _ in range(300):
        texts = ["".join(random.choices('\\"[{,é', k=9)) for _ in range(random.randint(1, 9))]
        data = json.dumps(dict.fromkeys(texts, texts[0]), ensure_ascii=False).encode()
        assert not has_more_items(data, len(set(texts)))
        assert has_more_items(data, len(set(texts)) - 1)


def test_thousands_of_faults_are_only_counted(client):
    with pytest.raises(Refused, match=r"400 bad_request: \d+ of the body's fields are wrong"):
        client.run(tools=[{}] * 2000)


def test_the_whole_offer_is_capped(server):
    tools = [tool(f"t{n}", description="x" * 31_000) for n in range(31)]
    run = server.client(tools=[*tools, tool("small")]).ask("Hello")
    assert list(server.seen.tools) == ["t0", "t1", "t2", "small"]
    assert len(run.warnings) == 28
    assert "'t3' takes the page's tools over limits.offer_chars, 100000" in run.warnings[0]


def test_the_allowance_of_subschemas_is_a_setting(start):
    wide = tool("wide", {"type": "object", "default": [{}] * 10})
    run = start(limits={"subschemas": 10}).client(tools=[wide]).ask("Hello")
    assert "limits.subschemas" in run.warnings[0]


def nested(levels):
    return "[" * levels + json.dumps("x" * 200_000) + "]" * levels


@pytest.mark.parametrize("route", ["result", "run"])
@pytest.mark.parametrize(
    ("text", "kind"),
    [(nested(16), list), (nested(17), str), ("[" * 990_000, str), (f"[{'0,' * 60_000}0]", str)],
    ids=["deep", "too deep", "brackets", "too many items"],
)
def test_a_heavy_result_is_cut_before_the_lock(server, client, monkeypatch, route, text, kind):
    [id] = client.ask(calling(("pay", {}))).pending
    sizes, report = [], intake.Conversation.report

    def under_the_lock(conversation, id, outcome, *rest):
        sizes.append(len(intake.dumps(outcome.value)))
        return report(conversation, id, outcome, *rest)

    monkeypatch.setattr(intake.Conversation, "report", under_the_lock)
    if route == "result":
        client.claim(id)
        client.request("POST", f"calls/{id}/result", {"state": "succeeded", "result": text})
        client.run()
    else:
        client.run({"id": "r", "role": "tool", "toolCallId": id, "content": text})
    assert client.states() == ["succeeded"]
    assert 3000 < sizes[0] <= 4000
    assert isinstance(json.loads(server.seen.results[0]), kind)
    assert "left out" in server.seen.results[0]


def test_a_heavy_context_is_cut_before_it_is_searched(server, client, monkeypatch):
    sizes = []
    monkeypatch.setattr(context, "without_markers", lambda text: sizes.append(len(text)) or text)
    client.ask("Hello", context=[{"description": "site", "value": "[" * 990_000}])
    assert 3000 < sizes[0] <= 4000
    assert "characters left out" in server.seen.aside


def test_an_error_that_is_cut_away_still_fails_the_call(client):
    [id] = client.ask(calling(("pay", {}))).pending
    client.complete(id, {f"field{n}": n for n in range(2000)} | {"error": "No."})
    assert client.states() == ["failed"]


def test_a_full_conversation_finishes_its_turn_and_takes_no_other(start):
    client = start(limits={"conversation_messages": 2}).client()
    client.complete(*client.ask(calling(("pay", {}))).pending, "paid")
    assert client.run().error is None
    with pytest.raises(Refused, match=r"413 too_large.*limits\.conversation_messages, 2"):
        client.run(question("More"))
    assert len(client.snapshot()["messages"]) == 3


@pytest.fixture
def waits(monkeypatch):
    """What the pace would sleep, on a clock that stands still."""
    waits = []

    async def sleep(seconds):
        waits.append(seconds)

    monkeypatch.setattr(pace, "sleep", sleep)
    monkeypatch.setattr(pace, "monotonic", lambda: 100.0)
    return waits


def test_only_an_addresss_further_heavy_requests_wait(waits):
    async def requests():
        paced = pace.Pace(0.1)
        await paced.after("heavy", 0.5)
        await paced.before("heavy", 5000)
        await paced.after("heavy", 0.01)
        await paced.before("other", 1_000_000)
        assert waits == []
        await paced.before("heavy", 1_000_000)
        assert waits == [4]
        await paced.after("heavy", 2)
        with pytest.raises(Refusal, match=r"limits\.heavy_share"):
            await paced.before("heavy", 1_000_000)

    asyncio.run(requests())


def test_large_requests_are_paced_even_when_refused(start, waits):
    server = start(limits={"heavy_share": 0.001})
    for content in (b" " * 900_000, b" " * 900_000, iter([b" "])):
        assert server.http.post("/api/runs", content=content).status_code == 401
    assert len(waits) == 2


async def pieces(many, each=lambda: None):
    for _ in range(many):
        each()
        yield TextDelta("word ")


async def read(events):
    return len([event async for event in events])


def test_a_fast_step_gives_way_only_while_others_ask(waits, monkeypatch):
    async def steps():
        paced = pace.Pace(0.1)
        assert await read(paced.step("fast", pieces(1000))) == 1000
        assert waits and not any(waits)
        step = paced.step("fast", pieces(1000))
        await anext(step)
        monkeypatch.setattr(pace, "monotonic", lambda: 100.001)
        await paced.before("other", 100)
        await read(step)
        assert sum(waits) == pytest.approx(2.5, rel=0.1)

    asyncio.run(steps())


def test_a_step_at_a_models_usual_speed_never_waits(waits, monkeypatch):
    clock = [100.0]
    monkeypatch.setattr(pace, "monotonic", lambda: clock[0])

    def tick():
        clock[0] += 1 / 300

    assert asyncio.run(read(pace.Pace(0.1).step("usual", pieces(5000, tick)))) == 5000
    assert waits == []


def test_an_addresss_fast_steps_divide_its_share(monkeypatch):
    waits = []

    async def steps(*addresses):
        paced = pace.Pace(0.1)

        async def sleep(seconds):
            waits.append(seconds)
            await paced.before("other", 100)
            await asyncio.sleep(0)

        monkeypatch.setattr(pace, "sleep", sleep)
        monkeypatch.setattr(pace, "monotonic", partial(next, count(100, 1e-6)))
        await asyncio.gather(*(read(paced.step(address, pieces(200))) for address in addresses))
        return max(waits)

    apart = asyncio.run(steps("a", "b", "c"))
    assert asyncio.run(steps("a", "a", "a")) == pytest.approx(3 * apart)


def test_a_models_steps_are_paced(start, waits):
    server = start(limits={"heavy_share": 0.001})
    assert server.client().ask(calling(*[("pay", {})] * 60)).error is None
    assert waits
