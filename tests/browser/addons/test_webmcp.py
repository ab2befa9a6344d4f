"""The page's tools over WebMCP, in Chromium's own implementation."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from support.axe import violations
from support.chromium import QUIET, chromium
from support.desk import (
    JAVASCRIPT_TOOLS,
    PYTHON_TOOLS,
    blocked_by_csp,
    publish_desk,
    until_python_has_run,
)
from support.script import DONE, calling
from support.visitor import Visitor

START = """async ([name, args]) => {
  const tool = (await document.modelContext.getTools()).find((tool) => tool.name === name);
  const controller = new AbortController();
  const { signal } = controller;
  const result = document.modelContext.executeTool(tool, JSON.parse(args), { signal });
  return (window.started ??= []).push({ controller, result: result.catch(String) }) - 1;
}"""
LIST = "async () => (await document.modelContext.getTools()).map((t) => ({ ...t, window: 0 }))"


class Agent(Visitor):
    """The browser's agent, and the visitor whom it serves."""

    def __init__(self, page, stage):
        super().__init__(page, stage)
        self.prompt = page.get_by_role("alertdialog")

    def tools(self):
        return {tool["name"]: tool for tool in self.page.evaluate(LIST)}

    def start(self, name, /, **arguments):
        return self.page.evaluate(START, [name, json.dumps(arguments)])

    def result(self, started):
        return json.loads(self.page.evaluate("n => started[n].result", started))

    def execute(self, name, /, **arguments):
        return self.result(self.start(name, **arguments))

    def answer(self, name):
        self.prompt.get_by_role("button", name=name).click()

    def trace(self):
        return self.page.evaluate("trace")


@pytest.fixture(scope="module")
def agentic(browser):
    switches = [*QUIET, "--enable-features=WebMCP"]
    agentic = browser.browser_type.launch(executable_path=chromium(), args=switches)
    yield agentic
    agentic.close()


@pytest.fixture(scope="module")
def opened(agentic, stage):
    agent = Agent(agentic.new_page(), stage)
    agent.page.goto(publish_desk(stage, "data-webmcp"))
    if not agent.page.evaluate("'modelContext' in document"):
        pytest.skip("This Chromium has no document.modelContext")
    until_python_has_run(agent)
    agent.wait(lambda: len(agent.tools()) == len(PYTHON_TOOLS + JAVASCRIPT_TOOLS))
    return agent


@pytest.fixture
def agent(opened):
    opened.page.evaluate("trace.length = 0")
    yield opened
    assert opened.thrown == blocked_by_csp(opened) == []
    expect(opened.prompt).to_have_count(0)


def test_the_tools_are_published_before_the_chat_is_touched(agent):
    tools = agent.tools()
    assert set(tools) == {*PYTHON_TOOLS, *JAVASCRIPT_TOOLS}
    assert tools["repeat"]["description"] == "Repeat a text."
    assert tools["repeat"]["inputSchema"]["required"] == ["text"]
    assert tools["repeat"]["annotations"]["readOnlyHint"]
    assert not tools["save"]["annotations"]["readOnlyHint"]
    assert agent.execute("repeat", text="é", times=2) == ["é", "é"]
    assert agent.execute("js_echo", value=None) is None
    assert not [url for url in agent.requests if "/api/" in url or "inspector" in url]


def test_later_changes_are_followed(agent):
    agent.page.evaluate("addLater()")
    agent.wait(lambda: "later" in agent.tools())
    assert agent.execute("later") == "late"
    agent.page.evaluate(
        "Pagehand.registerTool({name: 'later', description: 'Replaced.', confirm: false,"
        " handler: () => 'new'})"
    )
    agent.wait(lambda: agent.tools().get("later", {}).get("description") == "Replaced.")
    assert agent.execute("later") == "new"
    agent.page.evaluate("Pagehand.unregisterTool('later')")
    agent.wait(lambda: "later" not in agent.tools())
    for on in (False, True):
        agent.page.evaluate("navigate => void Pagehand.init({builtInTools: {navigate}})", on)
        agent.wait(lambda on=on: ("navigate" in agent.tools()) == on)


@pytest.mark.parametrize(
    ("name", "arguments", "named"),
    [
        ("repeat", {"text": 1}, "text"),
        ("cancel_order", {}, "order_id"),
        ("js_delete", {"note": 1}, "note"),
        ("js_order", {}, "quantity"),
        ("js_order", {"quantity": 0}, "quantity"),
        ("js_order", {"quantity": "2"}, "quantity"),
        ("js_order", {"quantity": 1, "size": "huge"}, "size"),
        ("js_order", {"quantity": 1, "code": "abc"}, "code"),
        ("js_order", {"quantity": 1, "lines": [{}]}, "lines.0"),
        ("js_order", {"quantity": 1, "extra": 1}, "extra"),
    ],
)
def test_bad_arguments_name_the_field_and_neither_ask_nor_run(agent, name, arguments, named):
    error = agent.execute(name, **arguments)["error"]
    assert named in error
    assert "did not run" in error
    assert agent.trace() == []


def test_a_format_restricts_nothing_as_in_the_chat(agent):
    assert agent.execute("js_order", quantity=1, email="?") == {"quantity": 1, "email": "?"}


def test_an_error_has_no_traceback_and_a_long_result_is_truncated(agent):
    assert agent.execute("broken") == {"error": "Error executing tool: No such account"}
    assert "left out" in agent.execute("repeat", text="x", times=5000)[-1]["truncated"]


def test_confirm_asks_with_the_arguments_and_runs_only_if_allowed(agent):
    order = "<b>7</b> $&"
    started = agent.start("cancel_order", order_id=order)
    expect(agent.prompt).to_have_accessible_name(f"Cancel order {order}?")
    expect(agent.prompt.get_by_role("definition")).to_have_count(0)
    expect(agent.prompt.get_by_role("button", name="Decline")).to_be_focused()
    assert violations(agent.page) == []
    assert agent.trace() == []
    agent.answer("Allow")
    first = agent.result(started)
    assert agent.trace() == [f"cancel {order}"]

    started = agent.start("cancel_order", order_id="8")
    agent.answer("Allow")
    assert agent.result(started) != first, "call.id is an idempotency key"


def test_a_write_with_no_confirm_asks(agent):
    agent.page.evaluate(
        "Pagehand.registerTool({name: 'bare', description: 'Write.', handler: () => trace.push(1)})"
    )
    agent.wait(lambda: "bare" in agent.tools())
    started = agent.start("bare")
    agent.answer("Decline")
    assert "declined" in agent.result(started)["error"]
    assert agent.trace() == []
    agent.page.evaluate("Pagehand.unregisterTool('bare')")
    agent.wait(lambda: "bare" not in agent.tools())


@pytest.mark.parametrize("key", ["Escape", "Enter"])
def test_escape_or_a_stray_key_declines(agent, key):
    started = agent.start("js_delete", note="n")
    expect(agent.prompt).to_contain_text("Go ahead with “Deleting”?")
    agent.page.keyboard.press(key)
    assert "declined" in agent.result(started)["error"]
    assert agent.trace() == []


def test_navigate_asks_in_the_pages_language(agent):
    agent.page.evaluate("void Pagehand.init({onNavigate: (path) => trace.push(path)})")
    agent.page.evaluate("document.documentElement.lang = 'de-AT'")
    started = agent.start("navigate", path="/cart")
    expect(agent.prompt).to_contain_text("Go to /cart?")
    agent.page.evaluate("document.documentElement.lang = 'en'")
    assert agent.trace() == []
    expect(agent.prompt).to_have_attribute("lang", "de")
    agent.prompt.get_by_role("button").last.click()
    assert agent.result(started) == {"opened": "/cart"}
    assert agent.trace() == ["/cart"]


def test_a_cancelled_call_takes_its_prompt_away(agent):
    started = agent.start("js_delete")
    expect(agent.prompt).to_be_visible()
    agent.page.evaluate("n => started[n].controller.abort()", started)
    expect(agent.prompt).to_have_count(0)
    agent.execute("js_order", quantity=1)
    assert agent.trace() == ["order"]


def test_a_tool_that_is_removed_during_its_prompt_does_not_run(agent):
    agent.page.evaluate(
        "Pagehand.registerTool({name: 'brief', description: 'Soon gone.', confirm: true,"
        " handler: () => trace.push('ran')})"
    )
    agent.wait(lambda: "brief" in agent.tools())
    started = agent.start("brief")
    expect(agent.prompt).to_be_visible()
    agent.page.evaluate("Pagehand.unregisterTool('brief')")
    agent.answer("Allow")
    assert "did not run" in agent.result(started)["error"]
    assert agent.trace() == []


def test_a_write_with_an_unknown_outcome_asks_before_it_is_repeated(agent):
    agent.page.evaluate("hold()")
    assert agent.execute("js_slow")["outcome"] == "unknown"
    agent.page.evaluate("release(1)")
    started = agent.start("js_slow")
    expect(agent.prompt).to_contain_text("may already have happened")
    agent.answer("Allow")
    assert agent.result(started) == agent.execute("js_slow") == 1


def test_writes_keep_one_order_with_the_chats_and_reads_pass_them(agent):
    agent.launcher.click()
    agent.page.evaluate("hold()")
    agent.send(calling(("save", {"tag": "chat"})))
    agent.wait(agent.trace)
    agent.start("js_order", quantity=1)
    last = agent.start("save", tag="agent")
    assert agent.execute("js_echo", value="read") == "read"
    assert agent.trace() == ["start chat"]
    agent.page.evaluate("release()")
    agent.result(last)
    assert agent.trace() == ["start chat", "end chat", "order", "start agent", "end agent"]
    expect(agent.log).to_contain_text(DONE)


def test_the_chats_write_waits_for_an_agents(agent):
    agent.page.evaluate("Pagehand.open(), hold()")
    agent.start("save", tag="agent")
    agent.wait(agent.trace)
    agent.send(calling(("js_order", {"quantity": 1}), ("js_echo", {"value": 1})))
    expect(agent.log.locator("[data-state=running]")).to_have_text(["js_order"])
    expect(agent.log.locator("[data-state=succeeded]").last).to_have_text("js_echo")
    assert agent.trace() == ["start agent"]
    agent.page.evaluate("release()")
    agent.until_idle()
    assert agent.trace() == ["start agent", "end agent", "order"]


def test_nothing_is_published_without_the_attribute(agentic, opened, stage):
    agent = Agent(agentic.new_page(), stage).open(publish_desk(stage, python=False))
    assert agent.tools() == {}
    assert not [url for url in agent.requests if "webmcp" in url]


def test_a_browser_without_webmcp_fetches_only_the_loader(visitor, stage):
    visitor.page.add_init_script("delete Document.prototype.modelContext")
    visitor.page.goto(publish_desk(stage, "data-webmcp"), wait_until="networkidle")
    ours = [url for url in visitor.requests if url.startswith(stage.assistant)]
    assert ours == [f"{stage.assistant}/pagehand.js"]


def test_a_preview_is_on_the_prompt_and_only_its_own_error_reaches_the_agent(agentic, stage):
    tools = (Path(__file__).parents[1] / "pages" / "previews.js").read_text()
    head = stage.loader('data-key="shop" data-webmcp')
    stage.site.headers.clear()
    with agentic.new_context() as context:
        agent = Agent(context.new_page(), stage)
        agent.page.goto(stage.publish(javascript=tools, head=head, path="/previews"))
        agent.wait(lambda: "retire" in agent.tools())
        assert agent.tools()["retire"]["title"] == "Retiring device …"
        started = agent.start("retire", id=9)
        expect(agent.prompt).to_contain_text("Retire secret-9?Check this carefully.")
        expect(agent.prompt.get_by_role("cell", name="secret-9")).to_be_visible()
        agent.answer("Allow")
        assert agent.result(started) == "Retired"

        assert "No such device." in agent.execute("retire", id=404)["error"]
        started = agent.start("retire", id=500)
        expect(agent.prompt).to_contain_text("could not be made")
        expect(agent.prompt.get_by_role("definition")).to_have_text("500")
        agent.answer("Decline")
        assert "secret" not in agent.result(started)["error"]
        assert agent.page.evaluate("ran") == [9]
