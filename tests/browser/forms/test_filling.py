"""Filling, reading back and Undo, in a plain form and in React's."""

import subprocess
import threading
from pathlib import Path

from playwright.sync_api import expect

from support.axe import violations
from support.script import calling, obey
from support.shared import ROOT

PAGES = Path(__file__).parents[1] / "pages"
ORDINARY = (PAGES / "ordinary-form.html").read_text()
VALUES = "[...new FormData(document.forms[0])].filter(([, v]) => v && !v.type && v.length)"
SUBMITTING = """<main><form method="post" action="/saved">
<input name="a" onchange="this.form.submit()"><input name="b" oninput="this.form.requestSubmit()">
<input name="c" onchange="setTimeout(() => this.form.save.click(), 300)">
<input name="action"><input name="elements"><p><button name="save">Save</button></form></main>"""


def marked(page):
    return page.locator("[data-pagehand-filled]").evaluate_all("all => all.map((e) => e.name)")


def late_call(visitor, stage, meanwhile, **arguments):
    """Runs `meanwhile` after the model was shown the form, and before it calls `fill_form`."""
    asked, changed = threading.Event(), threading.Event()

    def slowly(request):
        asked.set()
        changed.wait(30)
        return obey(request)

    stage.script = slowly
    visitor.send(calling(("fill_form", arguments)))
    visitor.wait(asked.is_set)
    meanwhile()
    changed.set()
    visitor.wait(lambda: stage.results)
    visitor.until_idle()
    return stage.results[0]


def test_a_plain_form_is_filled_read_back_and_restored(visitor, stage):
    page = visitor.page
    visitor.open(stage.publish(body=f'<main style="padding-top: 3000px">{ORDINARY}</main>'))
    before = page.evaluate(VALUES)
    good = {"name": "Ada", "tip": 2.5, "day": "2027-01-31", "outside": True, "room": "2"}
    good |= {
        "courses": ["Fish"],
        "seating": "c",
        "extras": ["cake", "wine"],
        "notes": "By\nthe door",
    }
    bad = {"email": "ada", "code": "abc", "guests": 40, "hour": "noon", "spice": 9, "table": "1"}
    result = visitor.call("book", **good, **bad, weight=None)

    assert sorted(result["filled"]) == sorted(good)
    assert result["not_filled"].keys() == bad.keys()
    assert "Please include an '@'" in result["not_filled"]["email"]
    assert result["not_filled"]["guests"] == "Value must be less than or equal to 12."
    assert "HH:MM" in result["not_filled"]["hour"]
    values = visitor.call("read_form")["book"]
    assert values["room"] == {"value": "2", "text": "Garden"}
    assert [values[name] for name in ("name", "tip", "email", "guests")] == ["Ada", "2.5", "", ""]
    assert set(marked(page)) == good.keys()
    expect(page.get_by_label("Name")).to_be_in_viewport()
    expect(visitor.input).to_be_focused()
    assert not [url for url in visitor.requests if "pyodide" in url]

    page.get_by_label("Name").press_sequentially("!")
    visitor.wait(lambda: "name" not in marked(page))
    page.get_by_label("Name").fill("Ada")
    visitor.button("Undo").click()
    expect(visitor.log).to_contain_text("Fill in the form · undone, except")
    assert page.evaluate(VALUES) == [["name", "Ada"], *before]
    assert marked(page) == []
    assert "at most 20" in visitor.call("book", name="x" * 21)["not_filled"]["name"]
    assert visitor.call("book") == {"error": "No field was filled."}
    expect(visitor.button("Undo")).to_have_count(0)
    assert visitor.thrown == []


def test_only_the_visitor_submits(visitor, stage):
    stage.site.files["/saved"] = "<h1>Saved</h1>"
    visitor.open(stage.publish(body=SUBMITTING))
    names = ["a", "b", "c", "action", "elements"]
    assert visitor.call("fill_form", **dict.fromkeys(names, "x"))["filled"] == names
    visitor.page.wait_for_timeout(400)
    visitor.button("Undo").click()
    expect(visitor.log).to_contain_text("undone")
    assert not [url for url in visitor.requests if "saved" in url]
    visitor.page.get_by_role("button", name="Save").click()
    expect(visitor.page.get_by_role("heading", name="Saved")).to_be_visible()


def test_a_late_call_fills_only_the_form_that_the_model_saw(visitor, stage):
    page, form = visitor.page, "<form><input name=name></form>"
    other = stage.publish(body=f"<main>{form}</main>", path="/other")
    visitor.open(stage.publish(body=f"<main>{form}</main>"))

    def run(script):
        return lambda: page.evaluate(f"() => {{ {script} }}")

    for script in (
        f"document.querySelector('main').innerHTML = '{form}'",
        "document.forms[0].innerHTML = '<input name=name>'",
        "history.pushState(null, '', '/other?record=2')",
    ):
        assert "has gone" in late_call(visitor, stage, run(script), name="Ada")["error"]
        expect(page.locator("input")).to_have_value("")

    moved = run(f"document.querySelector('main').insertAdjacentHTML('afterbegin', '{form}')")
    assert late_call(visitor, stage, moved, name="Ada")["filled"] == ["name"]
    assert [field.input_value() for field in page.locator("input").all()] == ["", "Ada"]

    # A call that waits behind a card is claimed by whichever page the visitor is on by then.
    wait = "Pagehand.registerTool({name: 'wait', description: 'Wait.', execute() {}})"
    first = stage.publish(javascript=wait, body=f"<main>{form}</main>")
    for arrive, value in ((page.reload, "Ada"), (lambda: page.goto(other), "")):
        page.goto(first)
        visitor.send(calling(("wait", {}), ("fill_form", {"name": "Ada"})))
        expect(visitor.button("Decline")).to_be_visible()
        arrive()
        visitor.button("Decline").click()
        visitor.wait(lambda: len(stage.results) == 2)
        visitor.until_idle()
        expect(page.locator("input")).to_have_value(value)
        visitor.ask("Thanks")


def test_react_gets_each_change(visitor, stage):
    command = [ROOT / "node_modules/.bin/esbuild", PAGES / "react-form.js", "--bundle"]
    app = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    page = visitor.open(stage.publish(javascript=app, body="<main></main>")).page
    before = page.evaluate("record")
    given = {"name": "Eve", "code": "ab", "country": "fr", "city": "Lyon"}
    given |= {"news": True, "plan": "pro"}
    result = visitor.call("fill_form", **given, fixed="other")
    assert page.evaluate("record") == before | given | {"code": "AB"}
    assert result["now_holds"] == {"code": "AB"}
    assert result["not_filled"] == {"fixed": "The page did not keep this value."}
    assert violations(page.frames[1]) == []

    visitor.button("Undo").click()
    expect(visitor.log).to_contain_text("undone")
    assert page.evaluate("record") == before

    another = late_call(visitor, stage, lambda: page.evaluate("showRecord(1)"), code="x")
    assert "has gone" in another["error"]
    assert page.evaluate("record.code") == ""
