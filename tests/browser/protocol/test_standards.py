"""Both wires, against the official clients of their standards."""

import json
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from support.desk import PYTHON_TOOLS, publish_desk, until_python_has_run
from support.script import DONE, calling
from support.visitor import Visitor

PAGES = Path(__file__).parents[1] / "pages"
ESBUILD = Path(__file__).parents[3] / "node_modules" / ".bin" / "esbuild"
GET_ORDER = {
    "name": "get_order",
    "metadata": {"pagehand": {"confirm": False}},
    "description": "Return an order.",
    "parameters": {"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"]},
}
SHIPPED = {"status": "shipped"}


@pytest.fixture(scope="module")
def connected(browser, stage):
    bundle = [ESBUILD, PAGES / "mcp-client.js", "--bundle", "--log-level=error"]
    stage.site.files["/client.js"] = subprocess.check_output(bundle)
    with browser.new_context() as context:
        visitor = Visitor(context.new_page(), stage)
        body = '<script src="/client.js"></script>'
        visitor.page.goto(publish_desk(stage, 'data-load="eager"', body=body))
        until_python_has_run(visitor)
        visitor.until_idle()
        visitor.page.evaluate("connect()")
        yield visitor


@pytest.fixture
def mcp(connected):
    """Evaluates an expression in the page, where `client` is the MCP client."""
    yield connected.page.evaluate
    assert connected.page.evaluate("faults") == connected.thrown == []


def call(mcp, name, **arguments):
    result = mcp("call => client.callTool(call)", {"name": name, "arguments": arguments})
    [item] = result["content"]
    return result["isError"], json.loads(item["text"])


def test_mcp_lists_the_python_tools(mcp):
    assert mcp("client.getServerVersion().name") == "pagehand-python"
    assert mcp("client.ping()") == {}
    tools = {tool["name"]: tool for tool in mcp("client.listTools()")["tools"]}
    assert list(tools) == PYTHON_TOOLS
    assert tools["repeat"]["inputSchema"]["required"] == ["text"]
    assert tools["repeat"]["annotations"] == {"readOnlyHint": True}
    assert tools["cancel_order"]["_meta"]["pagehand"]["confirm"] == "Cancel order {order_id}?"


def test_mcp_calls_them(mcp):
    assert call(mcp, "repeat", text="é", times=2) == (False, ["é", "é"])
    assert call(mcp, "broken") == (True, {"error": "Error executing tool: No such account"})
    assert call(mcp, "missing") == (True, {"error": 'Tool "missing" not found'})
    failed, value = call(mcp, "repeat", text=1)
    assert failed
    assert "text" in value["error"]


def test_mcp_hears_progress_and_cancels(mcp, connected):
    progress = mcp("""() => new Promise((onprogress) => {
      hold();
      const { signal } = (window.controller = new AbortController());
      const call = { name: "save", arguments: { tag: "a" } };
      client.callTool(call, undefined, { signal, onprogress }).catch(() => {});
    })""")
    assert progress == {"progress": 1, "message": "Saving"}
    mcp("controller.abort()")
    connected.wait(lambda: mcp("trace") == ["start a", "stopped a"])


def test_mcp_hears_of_a_new_tool_and_the_chat_goes_on(mcp, connected):
    mcp("addLater(), listChanged")
    assert call(mcp, "later") == (False, "late")
    connected.launcher.click()
    assert connected.call("later") == "late"
    expect(connected.log).to_contain_text(DONE)


def ag_ui(stage, *questions, tool=GET_ORDER, approve=False):
    plan = {"tools": [tool], "questions": questions, "result": json.dumps(SHIPPED)}
    given = json.dumps(plan | {"approve": approve})
    server = stage.assistant.replace("localhost", "127.0.0.1")
    command = ["node", PAGES / "ag-ui-client.mjs", server, given]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=False)


def seen(process):
    # The client warns of any event or field that it does not know.
    assert (process.returncode, process.stderr) == (0, "")
    return json.loads(process.stdout)


def test_ag_ui_completes_a_paused_turn_and_the_next(stage):
    question = calling(("get_order", {"id": "7"}), ("get_order", {"id": 8}))
    client = seen(ag_ui(stage, question, "say Goodbye"))

    paused, resumed, _ = client["runs"]
    [asking] = [message for message in client["messages"] if message.get("toolCalls")]
    good, _bad = asking["toolCalls"]
    assert good["function"] == {"name": "get_order", "arguments": '{"id":"7"}'}
    assert paused[-1]["outcome"]["pendingToolCallIds"] == [good["id"]]
    assert resumed[-1]["outcome"] == {"type": "success"}
    result, refusal = map(json.loads, stage.model.requests[-2].results)
    assert result == SHIPPED
    assert "did not run" in refusal["error"]
    said = [m.get("content") for m in client["messages"] if m["role"] == "assistant"]
    assert said[1:] == [DONE, "Goodbye"]
    assert client["state"]["turn"] == "closed"
    assert stage.model.refusals == []


@pytest.mark.parametrize("metadata", [{}, {"pagehand": {"confirm": True}}])
def test_ag_ui_needs_the_claim_route_for_a_tool_that_asks_first(stage, metadata):
    tool = GET_ORDER | {"metadata": metadata}
    question = calling(("get_order", {"id": "7"}))
    assert "not_claimed" in ag_ui(stage, question, tool=tool).stderr
    client = seen(ag_ui(stage, question, tool=tool, approve=True))
    assert client["messages"][-1]["content"] == DONE
    assert stage.results == [SHIPPED]
