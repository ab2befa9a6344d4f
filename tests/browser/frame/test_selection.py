"""What the visitor has selected goes with their message, as does the context of a function."""

import json

from playwright.sync_api import expect

from support.axe import violations
from support.manual import block
from support.script import calling
from support.stage import staged
from support.visitor import Visitor

ROWS = "".join(
    f'<tr><td><input type="checkbox" name="id" value="{n}"><td>Device {n}'
    f'<td data-pagehand-ignore>unseen<td><input type="checkbox" name="on{n}" checked>'
    for n in range(1, 301)
)
BODY = f"""<p id="text">Our <b>blue mug</b> <span hidden>unseen</span>holds
<span data-pagehand-ignore>unseen</span><textarea>unseen</textarea> 350 ml.</p>
<ul><li><label><input type="checkbox" checked> In stock</label></ul>
<table><thead><tr><th><input type="checkbox" checked><th>Name</thead><tbody>{ROWS}
<tr hidden><td><input type="checkbox" value="unseen" checked>
<tr data-pagehand-ignore><td><input type="checkbox" value="unseen" checked></table>
<p id="long">{"word " * 1000}</p>"""
SELECT = """() => {
  const text = document.querySelector("#text");
  getSelection().setBaseAndExtent(text.querySelector("b").firstChild, 5, text.lastChild, 4);
}"""
TICK_ALL = "document.querySelectorAll('[name=id]').forEach((box) => (box.checked = true))"
CLEAR = """Pagehand.registerTool({name: "reload", description: "Reload.", readOnly: true,
  execute: () => location.reload()})"""


def told(stage):
    aside = stage.model.requests[-1].aside
    assert "unseen" not in aside
    return json.loads(next(line for line in aside.splitlines() if line.startswith('{"url"')))


def test_the_selection_is_shown_sent_and_taken_off(visitor, stage):
    page, chips = visitor.page, visitor.frame.locator("#selection li")
    page.goto(stage.publish(javascript=CLEAR, body=BODY))
    page.evaluate(SELECT)
    visitor.launcher.click()
    expect(chips).to_have_text(["Text selected: mug holds 350"])
    visitor.input.click()
    visitor.ask("What is this?")
    assert told(stage)["selectedText"] == "mug holds 350"
    assert "tickedRows" not in told(stage)
    visitor.button("Remove Text selected").click()

    for number in (2, 150, 300):
        page.locator(f'[name=id][value="{number}"]').check()
    expect(chips).to_have_text(["3 rows selected"])
    assert violations(page.frames[1]) == []
    visitor.button("Remove 3 rows selected").click()
    expect(chips).to_have_count(0)
    visitor.ask("Hello")
    assert told(stage).keys() == {"url", "title", "excerpt"}

    page.locator('[name=id][value="150"]').uncheck()
    expect(chips).to_have_text(["2 rows selected"])
    visitor.send(calling(("reload", {})))
    visitor.wait(lambda: stage.results)
    visitor.until_idle()
    assert told(stage)["tickedRows"] == [
        {"value": "2", "text": "Device 2"},
        {"value": "300", "text": "Device 300"},
    ]

    page.evaluate(TICK_ALL + "; getSelection().selectAllChildren(document.querySelector('#long'))")
    expect(chips.first).to_have_text("300 rows selected")
    visitor.ask("And these?")
    cut = told(stage)
    assert (len(cut["tickedRows"]), cut["tickedRowsLeftOut"]) == (100, 200)
    assert (len(cut["selectedText"]), cut["selectedCharactersLeftOut"]) == (3000, 1999)
    assert visitor.thrown == []


def test_without_page_context_nothing_selected_is_shown_or_sent(page, tmp_path):
    with staged(tmp_path, {"page_context": False}) as stage:
        visitor, sent = Visitor(page, stage).open(stage.publish(body=BODY)), []
        page.on("request", lambda request: sent.append(request.post_data or ""))
        page.locator('[name=id][value="2"]').check()
        visitor.ask("Hello")
        expect(visitor.frame.locator("#selection")).to_have_count(0)
        assert "Hello" in "".join(sent) and "Device" not in "".join(sent)


def test_a_function_gives_the_context_of_each_message(visitor, stage):
    url = stage.publish(block("page-context.md", "python", "def current_filter"))
    visitor.open(f"{url}?status=open")
    visitor.ask("Hello")
    assert stage.model.requests[-1].aside.endswith('{"filter":"?status=open"}')
    visitor.page.evaluate("history.pushState(null, '', '?status=shut')")
    visitor.ask("Hello")
    assert stage.model.requests[-1].aside.endswith('{"filter":"?status=shut"}')

    visitor.page.evaluate("let asked = 0; Pagehand.setContext(async () => ({ asked: ++asked }))")
    visitor.call("no_such_tool")
    assert stage.model.requests[-1].aside.endswith('{"asked":1}')
    visitor.page.evaluate("Pagehand.setContext(() => { throw new Error('broken') })")
    visitor.ask("Hello")
    assert "Context from" not in stage.model.requests[-1].aside
    visitor.logged("the context's function failed", "broken")
