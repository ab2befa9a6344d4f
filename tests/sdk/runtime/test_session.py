"""The SDK's end of the port."""

import asyncio
import json
import math
import os
from random import Random

import pytest

import pagehand
from support.fuzz import damaged, damaged_bytes
from support.pages import Frame, MemoryPage, call


@pytest.fixture
def page():
    page = MemoryPage()
    page.log = []

    @page.chat.tool
    def echo(text: str, call: pagehand.Call):
        """Echo."""
        call.progress("Echoing")
        return text

    @page.chat.tool(read_only=True)
    async def wait():
        """Wait."""
        page.log.append("started")
        try:
            await asyncio.Event().wait()
        finally:
            page.log.append("ended")

    return page


async def let_tasks_run():
    for _ in range(3):
        await asyncio.sleep(0)


@pytest.mark.parametrize(
    ("text", "id", "code"),
    [
        ("{", None, -32700),
        (None, None, -32700),
        ("[" * 100_000, None, -32700),
        ("[]", None, -32600),
        ('{"id": {}, "method": "ping"}', None, -32600),
        ('{"id": 1, "method": "prompts/list"}', 1, -32601),
        ('{"id": "a", "method": "tools/call"}', "a", -32602),
    ],
    ids=range(7),
)
def test_a_bad_message_gets_json_rpcs_error(page, text, id, code):
    frame = Frame(page)
    frame.send(text)
    assert [(message["id"], message["error"]["code"]) for message in frame.heard] == [(id, code)]


def test_an_error_is_never_answered_with_another(page):
    frame = Frame(page)
    frame.post(id=None, error={"code": -32700, "message": "Expected a string of JSON"})
    frame.post(id=4, result={})
    assert frame.heard == []


def test_the_frame_hears_of_each_change_of_tools(page):
    frame = Frame(page)
    frame.post(id=1, method="initialize")
    assert frame.heard.pop()["result"]["capabilities"] == {"tools": {"listChanged": True}}
    page.chat.unregister_tool("echo")
    page.chat.unregister_tool("echo")
    assert frame.heard == [{"jsonrpc": "2.0", "method": "notifications/tools/list_changed"}]


def test_progress_comes_before_the_result(page):
    async def run():
        frame = Frame(page)
        params = {"name": "echo", "arguments": {"text": "é"}, "_meta": {"progressToken": "p"}}
        frame.post(id=1, method="tools/call", params=params)
        await frame.answer(1)
        return frame.heard

    progress, answer = asyncio.run(run())
    assert progress["params"] == {"progressToken": "p", "progress": 1, "message": "Echoing"}
    assert answer["result"]["content"] == [{"type": "text", "text": '"é"'}]
    assert answer["result"]["isError"] is False


def test_a_progress_token_that_json_cannot_carry_is_ignored(page):
    async def run():
        frame = Frame(page)
        params = {"name": "echo", "arguments": {"text": "a"}, "_meta": {"progressToken": math.inf}}
        frame.post(id=1, method="tools/call", params=params)
        assert (await frame.answer(1))["result"]["isError"] is False

    asyncio.run(run())


def test_a_result_is_within_the_frames_limit(page):
    _, value = call(page, "echo", {"text": "x" * 500}, callId="c1", maxResultChars=200)
    assert len(value) == 198


def test_a_failure_names_its_reason(page):
    frame = Frame(page)
    frame.post(id=1, method="tools/call", params={"name": "missing"})
    assert frame.heard[0]["result"]["_meta"]["pagehand"]["reason"] == "notFound"


def test_a_call_runs_once_under_its_id_and_ends_unanswered_when_cancelled(page):
    async def run():
        frame = Frame(page)
        for _ in range(2):
            frame.post(id=1, method="tools/call", params={"name": "wait"})
        await let_tasks_run()
        frame.post(method="notifications/cancelled", params={"requestId": 1})
        await let_tasks_run()
        assert page.log == ["started", "ended"]
        assert [(m["id"], m["error"]["code"]) for m in frame.heard] == [(None, -32600)]

    asyncio.run(run())


def test_damaged_messages_never_raise_and_each_request_gets_one_answer(page):
    random = Random(int(os.environ.get("PAGEHAND_FUZZ_SEED", "1")))
    meta = {"progressToken": 1, "pagehand": {"callId": "c", "timeout": 5, "maxResultChars": 200}}
    params = {"name": "echo", "arguments": {"text": "a"}, "_meta": meta}
    samples = [{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}] * 3
    samples.append({"method": "notifications/cancelled", "params": {"requestId": 1}})

    async def run():
        faults, answered = [], 0
        asyncio.get_running_loop().set_exception_handler(lambda loop, fault: faults.append(fault))
        frame = Frame(page)
        for _ in range(1000):
            frame.send(damaged_bytes(samples[0], random).decode(errors="replace"))
            await let_tasks_run()
            frame.heard.clear()
            message = damaged(random.choice(samples), random)
            frame.send(json.dumps(message))
            await let_tasks_run()
            answers = [heard for heard in frame.heard if "id" in heard]
            if isinstance(message, dict) and message.keys() >= {"id", "method"}:
                assert len(answers) == 1, message
                answered += "result" in answers[0]
            assert len(answers) <= 1, message
        assert faults == [] and answered > 200

    asyncio.run(run())
