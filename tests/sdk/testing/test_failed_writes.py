"""Whether a write that breaks off is failed or unknown: "When a write fails" in guarantees.md."""

import asyncio
import json
from pathlib import Path

import pytest

from pagehand.testing import Response, load

# The answers to a POST to /api/orders. The host's tests use the same ones.
ANSWERS = json.loads((Path(__file__).parents[2] / "support" / "refusals.json").read_text())
TOOLS = """
import asyncio
import pagehand
from pyscript import fetch

chat = pagehand.get_instance()
post = lambda: pagehand.request("POST", "/api/orders", returns="text")
read = lambda: pagehand.request("GET", "/api/receipt")

async def by_request():
    await post()
    await read()

async def by_fetch():
    await fetch("/api/orders", method="POST")
    await read()

async def own_error():
    await post()
    raise pagehand.ToolError("Sold out")

async def error_result():
    await post()
    return {"error": "Sold out"}

async def bug():
    await post()
    raise KeyError("secret")

async def in_a_group():
    async with asyncio.TaskGroup() as group:
        group.create_task(post())
        group.create_task(read())

async def leaves_a_task():
    global task
    task = asyncio.create_task(post())
    raise ValueError("Too soon")

for handler in (by_request, by_fetch, own_error, error_result, bug, in_a_group, leaves_a_task):
    chat.register_tool(name=handler.__name__, description="Do.", handler=handler)
chat.register_tool(name="only_reads", description="Do.", handler=read)
chat.register_tool(name="search", description="Do.", handler=by_request, read_only=True)
"""


@pytest.fixture
def page(tmp_path):
    (tmp_path / "tools.py").write_text(TOOLS)
    api = {"POST /api/orders": {}, "GET /api/receipt": Response(404, json={"detail": "No receipt"})}
    with load(tmp_path / "tools.py", api=api) as page:
        yield page


@pytest.mark.parametrize("tool", ["by_request", "by_fetch"])
@pytest.mark.parametrize("answer", ANSWERS, ids=str)
def test_only_a_plain_refusal_lets_a_write_be_failed(page, tool, answer):
    text = "{}" if answer.get("json") else "<html>"
    response = Response(answer["status"], text=text, redirect=answer.get("redirect"))
    page.api["POST /api/orders"] = response
    assert page.call(tool).state == ("failed" if answer["refused"] else "unknown")


def test_a_lost_fetch_is_unknown(page):
    page.api["POST /api/orders"] = ConnectionError
    assert page.call("by_fetch").state == "unknown"


def test_the_model_is_told_the_cause(page):
    assert "404: No receipt. The action may have happened" in page.call("by_request").value["error"]
    page.api["POST /api/orders"] = Response(503, json={"detail": "Warehouse offline"})
    assert "POST /api/orders answered 503: Warehouse offline" in page.call("by_request").text


def test_a_masked_error_stays_masked(page):
    page.run(lambda: page.module.pagehand.init(mask_errors=True))
    result = page.call("bug")
    assert result.state == "unknown" and "secret" not in result.text


@pytest.mark.parametrize("tool", ["own_error", "error_result", "search", "only_reads"])
def test_the_handlers_own_word_a_read_and_a_write_that_sent_nothing_are_failed(page, tool):
    assert page.call("bug").state == "unknown"
    assert page.call(tool).state == "failed"


def test_a_post_that_a_task_group_cancels_is_unknown_with_the_groups_cause(page):
    page.api["POST /api/orders"] = lambda request: asyncio.sleep(60)
    result = page.call("in_a_group")
    assert result.state == "unknown" and "No receipt" in result.text


def test_a_task_does_not_write_after_its_call_was_called_failed(page):
    assert page.call("leaves_a_task").state == "failed"
    with pytest.raises(RuntimeError, match="POST /api/orders was not sent"):
        page.run(lambda: page.module.task)
    assert page.requests == []
