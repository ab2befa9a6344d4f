"""The inspector, as a site's developer uses it."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from support.axe import violations
from support.desk import (
    JAVASCRIPT_TOOLS,
    PYTHON_TOOLS,
    blocked_by_csp,
    publish_desk,
    until_python_has_run,
)
from support.script import DONE, calling
from support.stage import staged
from support.visitor import Visitor

MARKUP = '<img src="/x" onerror="alert(1)"><b>bold</b>'
# Runs in every frame, and notes what arrives on its ports.
WIRETAP = """
window.heard = [];
const { set } = Object.getOwnPropertyDescriptor(MessagePort.prototype, "onmessage");
Object.defineProperty(MessagePort.prototype, "onmessage", {
  set(handler) {
    this.addEventListener("message", ({ data }) => heard.push(data));
    set.call(this, handler);
  },
});
"""


class Developer(Visitor):
    def __init__(self, page, stage):
        super().__init__(page, stage)
        self.inspector = page.locator("pagehand-inspector")
        self.names = self.inspector.locator(".tools summary b")
        self.calls = self.inspector.locator(".calls li")
        self.latest = self.calls.first

    def tool(self, name):
        row = self.inspector.locator(f".tools details:has(summary b:text-is('{name}'))")
        if row.get_attribute("open") is None:
            row.locator("summary").click()
        return row

    def submit(self, name, **typed):
        tool, before = self.tool(name), self.calls.count()
        for field, text in typed.items():
            tool.get_by_role("textbox", name=re.compile(rf"^{field}\b")).fill(text)
        tool.get_by_role("button").click()
        expect(self.calls).to_have_count(before + 1)

    def shown(self, label):
        return self.latest.get_by_role("group", name=label)

    def result(self):
        return json.loads(self.shown("Result").text_content())


@pytest.fixture(scope="module")
def opened(browser, stage):
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        context.add_init_script(WIRETAP)
        developer = Developer(context.new_page(), stage)
        # In <main>, where the assistant reads the page.
        body = '<main><div id="here">Soon</div></main>'
        developer.page.goto(publish_desk(stage, 'data-debug="here"', body=body))
        developer.launcher.click()
        until_python_has_run(developer)
        yield developer


@pytest.fixture
def developer(opened):
    opened.page.evaluate("trace.length = 0")
    yield opened
    assert opened.thrown == blocked_by_csp(opened) == []


def test_it_lists_both_languages_and_the_built_ins_with_their_schemas(developer):
    expect(developer.names).to_have_text([*PYTHON_TOOLS, *JAVASCRIPT_TOOLS])
    expect(developer.tool("navigate")).to_contain_text("built-in · write · asks first")
    expect(developer.tool("js_echo")).to_contain_text("JavaScript · read")
    schema = developer.tool("repeat").get_by_role("group", name="Schema").text_content()
    assert json.loads(schema)["properties"]["times"] == {"type": "integer", "default": 1}
    expect(developer.page.locator("#here")).not_to_contain_text("Soon")


def test_the_list_follows_changes_and_keeps_what_was_typed(developer):
    field = developer.tool("repeat").get_by_role("textbox", name="text")
    field.fill("half a thought")
    developer.page.evaluate("addLater()")
    expect(developer.names).to_contain_text(["later"])
    developer.page.evaluate("Pagehand.unregisterTool('later')")
    expect(developer.names).to_have_text([*PYTHON_TOOLS, *JAVASCRIPT_TOOLS])
    expect(field).to_have_value("half a thought")
    expect(field).to_be_focused()


def test_a_call_by_hand_shows_its_arguments_result_and_time(developer, stage):
    asked = len(stage.model.requests)
    developer.tool("repeat").get_by_role("combobox", name="loud").select_option("true")
    developer.submit("repeat", text="1e3", times="2")
    assert developer.result() == ["1E3", "1E3"]
    expect(developer.shown("Arguments")).to_have_text('{"text":"1e3","times":2,"loud":true}')
    expect(developer.latest).to_contain_text(re.compile(r"by hand · \d+ ms"))
    expect(developer.latest).not_to_contain_text("Truncated")
    assert len(stage.model.requests) == asked


@pytest.mark.parametrize(("name", "field"), [("repeat", "times"), ("js_order", "quantity")])
def test_bad_arguments_meet_the_real_validation(developer, name, field):
    developer.submit(name, **{field: "two"})
    assert re.search(rf"{field}: .*integer.*did not run", developer.result()["error"])
    assert developer.page.evaluate("trace") == []


def test_a_double_click_is_one_write(developer):
    tool = developer.tool("js_order")
    tool.get_by_role("textbox", name="quantity").fill("1")
    before = developer.calls.count()
    tool.get_by_role("button").dblclick(delay=100)
    expect(developer.latest).to_contain_text("succeeded")
    assert developer.calls.count() == before + 1


def test_a_long_number_typed_by_hand_is_not_rounded(developer):
    developer.submit("js_order", quantity="1234567890123456789")
    expect(developer.shown("Arguments")).to_have_text('{"quantity":1234567890123456789}')
    assert "cannot hold" in developer.result()["error"]


def test_arguments_as_json(developer):
    tool = developer.tool("js_echo")
    tool.get_by_label("Edit as JSON").check()
    tool.get_by_label("Arguments as JSON").fill("{value: 1}")
    tool.get_by_role("button").click()
    expect(tool.get_by_role("status")).to_contain_text("Not called")
    tool.get_by_label("Arguments as JSON").fill('{"value": ""}')
    developer.submit("js_echo")
    assert developer.result() == ""
    tool.get_by_label("Edit as JSON").uncheck()


def test_the_deadline_holds_and_shows_where_the_handler_was(developer):
    developer.submit("spin")
    assert "timed out after 0.2 s" in developer.result()["error"]
    first_frame = developer.shown("Traceback").text_content().splitlines()[1]
    assert re.fullmatch(r'  File "/tools.py", line \d+, in spin', first_frame)


@pytest.mark.parametrize(
    ("name", "typed", "full"),
    [
        ("repeat", {"text": "🫖", "times": "5000"}, "20,001"),
        ("js_echo", {"value": "🫖" * 5000}, "5,002"),
    ],
    ids=["python", "javascript"],
)
def test_truncation_is_shown(developer, name, typed, full):
    developer.submit(name, **typed)
    kept = len(developer.shown("Result").text_content())
    assert 3900 < kept <= 4000
    expect(developer.latest).to_contain_text(f"Truncated from {full} to {kept:,} characters")


def test_a_write_says_so_first_and_leaves_nothing_for_the_server(developer):
    expect(developer.tool("repeat")).not_to_contain_text("This is a write")
    expect(developer.tool("cancel_order").get_by_text("This is a write")).to_be_visible()
    developer.submit("cancel_order", order_id="7")
    developer.page.get_by_role("alertdialog").get_by_role("button", name="Allow").click()
    expect(developer.latest).to_contain_text("succeeded")
    assert developer.page.evaluate("trace") == ["cancel 7"]
    assert developer.result() not in developer.page.evaluate("JSON.stringify(sessionStorage)")


@pytest.mark.parametrize(
    ("name", "secret"), [("broken", "private_ledger"), ("js_broken", "privateVault")]
)
def test_a_traceback_shows_and_never_leaves_the_page(developer, stage, name, secret):
    sent = []
    developer.page.on("request", lambda request: sent.append(request.post_data or ""))
    error = developer.call(name)["error"]
    expect(developer.latest).to_contain_text("from the chat")
    expect(developer.shown("Traceback")).to_contain_text(secret)
    # This turn describes the page, with the traceback on show.
    developer.ask("And now?")

    heard = developer.page.frames[1].evaluate("heard")
    for destination in (heard, sent, stage.model.requests):
        assert error in str(destination)
        assert secret not in str(destination)


def test_the_chats_progress_stop_and_declined_calls(developer):
    developer.page.evaluate("hold()")
    developer.send(calling(("save", {"tag": "a"})))
    expect(developer.log).to_contain_text("Saving")
    expect(developer.latest.locator(".state")).to_have_text("running")
    developer.button("Stop").click()
    expect(developer.latest.locator(".state")).to_have_text("unknown")
    developer.wait(lambda: developer.page.evaluate("trace") == ["start a", "stopped a"])
    developer.until_idle()

    developer.button("New conversation").click()
    developer.send(calling(("js_delete", {"note": "n"})))
    developer.button("Decline").click()
    expect(developer.log).to_contain_text(DONE)
    expect(developer.latest.locator(".state")).to_have_text("declined")
    expect(developer.shown("Arguments")).to_have_text('{"note":"n"}')


def test_everything_shown_stays_text(developer):
    developer.submit("js_echo", value=MARKUP)
    assert developer.result() == MARKUP
    expect(developer.tool("js_echo")).to_contain_text("Return the <b>value</b>.")
    expect(developer.inspector.locator("img")).to_have_count(0)


def test_axe_finds_nothing_in_a_docked_inspector(developer):
    developer.submit("broken")
    expect(developer.shown("Traceback")).to_be_visible()
    assert violations(developer.page) == []


@pytest.mark.parametrize(("width", "scheme"), [(1280, "dark"), (320, "light")])
def test_it_floats_at_once_clear_of_the_launcher(page, stage, width, scheme):
    developer = Developer(page, stage)
    page.set_viewport_size({"width": width, "height": 640})
    page.emulate_media(color_scheme=scheme)
    page.goto(publish_desk(stage, "data-debug", python=False))
    expect(developer.names).to_have_text(JAVASCRIPT_TOOLS)
    if width < 900:
        page.get_by_text("Pagehand inspector").click()
    developer.submit("js_broken")
    developer.submit("js_order", quantity="1")
    assert developer.result() == {"quantity": 1}
    assert violations(page) == blocked_by_csp(developer) == []
    box = page.get_by_role("complementary").bounding_box()
    assert box["y"] >= 0
    assert box["x"] + box["width"] <= width
    developer.launcher.click()
    expect(developer.input).to_be_visible()


def test_a_docked_chat_keeps_its_own_room_beside_it(page, stage):
    developer = Developer(page, stage)
    page.set_viewport_size({"width": 1600, "height": 640})
    page.goto(publish_desk(stage, "data-debug data-dock", python=False))
    expect(developer.names).to_have_text(JAVASCRIPT_TOOLS)
    developer.launcher.click()
    expect(developer.input).to_be_visible()
    expect(page.locator("html")).to_have_css("margin-right", "400px")


def test_a_call_by_hand_has_the_sites_own_limits(page, tmp_path):
    with staged(tmp_path, site={"timeout": 0.1, "max_result_chars": 500}) as stage:
        developer = Developer(page, stage).open(publish_desk(stage, "data-debug", python=False))
        developer.submit("js_echo", value="x" * 1000)
        expect(developer.latest).to_contain_text("Truncated from 1,002 to 500 characters")
        page.evaluate(
            "Pagehand.registerTool({name: 'hang', description: 'Hang.', confirm: false,"
            " handler: () => new Promise(() => {})})"
        )
        developer.submit("hang")
        assert "timed out after 0.1 s" in developer.result()["error"]


@pytest.mark.parametrize("attribute", ["", 'data-debug="False"'])
def test_it_is_not_fetched_unless_switched_on(visitor, stage, attribute):
    visitor.open(publish_desk(stage, attribute, python=False))
    assert not [url for url in visitor.requests if "inspector" in url]


def test_a_docked_one_waits_for_intent_and_the_chat_works_without_it(visitor, stage):
    visitor.page.route("**/inspector.js", lambda route: route.abort())
    url = publish_desk(stage, 'data-debug="here"', python=False, body='<div id="here"></div>')
    visitor.page.goto(url, wait_until="networkidle")
    ours = [url for url in visitor.requests if url.startswith(stage.assistant)]
    assert ours == [f"{stage.assistant}/pagehand.js"]
    visitor.launcher.click()
    assert visitor.call("js_echo", value=1) == 1
    assert visitor.logged("inspector", "could not load")


def test_a_write_by_hand_shows_its_preview(page, stage):
    tools = (Path(__file__).parents[1] / "pages" / "previews.js").read_text()
    head = stage.loader('data-key="shop" data-debug')
    developer = Developer(page, stage).open(stage.publish(javascript=tools, head=head, path="/p"))
    developer.submit("retire", id="09")
    prompt = page.get_by_role("alertdialog")
    expect(prompt.get_by_role("cell", name="secret-9")).to_be_visible()
    prompt.get_by_role("button", name="Allow").click()
    developer.wait(lambda: page.evaluate("ran") == [9])


def test_a_read_by_hand_never_reaches_the_server_even_after_a_reload(page, stage):
    developer = Developer(page, stage).open(publish_desk(stage, "data-debug", python=False))
    developer.ask("Hello")
    developer.submit("js_echo", value="for my eyes")
    assert developer.result() == "for my eyes"
    page.reload()
    developer.ask("Again")
    assert not [url for url in developer.requests if url.endswith("/result")]
    assert "for my eyes" not in page.evaluate("JSON.stringify(sessionStorage)")
