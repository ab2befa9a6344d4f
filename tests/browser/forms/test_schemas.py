"""Which forms and fields are offered to the model, and how they are described."""

import json
from pathlib import Path

import pytest

from support.chromium import QUIET, chromium
from support.manual import block
from support.visitor import Visitor

ORDINARY = (Path(__file__).parents[1] / "pages/ordinary-form.html").read_text()
PUBLISHED = """async () => Object.fromEntries(
  (await document.modelContext.getTools()).map((tool) => [tool.name, tool.inputSchema]))"""
PRIVATE = """<main><form>
<label>Name <input name="name" value="Ada"><span data-pagehand-ignore>unseen</span></label>
<label>Must change password <input name="must_change_password" type="checkbox"></label>
<select name="size"><option>S<option data-pagehand-ignore>unseen</select>
<input name="a" type="password" value="unseen"><input name="b" type="hidden" value="unseen">
<input name="c" autocomplete="billing cc-number" value="unseen"><input name="d" type="file">
<input name="e" autocomplete="one-time-code" value="unseen">
<select name="f" autocomplete="cc-exp-month"><option>unseen</select>
<p data-pagehand-ignore><input name="g" value="unseen"></p>
<input name="h" hidden value="unseen"><input name="i" style="opacity: 0" value="unseen">
<p style="position: absolute; left: -9999px"><label>Site <input name="j" value="unseen"></label></p>
<label>Card number <input name="k" value="unseen"></label>
<input name="user[newPassword2]" value="unseen"><input name="otp_token" value="unseen">
<input name="l" style="-webkit-text-security: disc" value="unseen">
<fieldset disabled><input name="m" value="unseen"></fieldset>
<details><summary>More</summary><input name="n" hidden value="unseen"></details>
<input name="reference" value="4242 4242 4242 4242">
</form></main>"""


def test_ordinary_controls_are_described_as_chromium_describes_them(browser, stage):
    switches = [*QUIET, "--enable-features=WebMCP"]
    with browser.browser_type.launch(executable_path=chromium(), args=switches) as agentic:
        head = stage.loader('data-key="shop" data-webmcp defer')
        body = f"<main>{ORDINARY}<form><input name=other></form></main>"
        visitor = Visitor(agentic.new_page(), stage).open(stage.publish(head=head, body=body))
        if not visitor.page.evaluate("'modelContext' in document"):
            pytest.skip("This Chromium has no document.modelContext")
        offered = visitor.offered()
        published = visitor.page.evaluate(PUBLISHED)
    assert set(offered) == {"book", "fill_form", "read_form"}
    assert list(published) == ["book"]
    theirs = published["book"]
    theirs = (json.loads(theirs) if isinstance(theirs, str) else theirs)["properties"]
    ours = offered["book"]["parameters"]["properties"]
    assert list(ours) == list(theirs)
    assert "required" not in offered["book"]["parameters"]
    for name, expected in theirs.items():
        for keyword in ("type", "minimum", "maximum", "multipleOf", "pattern", "uniqueItems"):
            assert ours[name].get(keyword) == expected.get(keyword), (name, keyword)
        choices = expected.get("items", expected)
        assert ours[name].get("items", ours[name]).get("enum") == choices.get("enum")
        label = expected.get("description", "").partition(" (")[0]
        assert ours[name]["description"].startswith(label)
        for choice in choices.get("anyOf", []):
            assert choice["title"] in json.dumps(ours[name])
    assert ours["name"]["maxLength"] == 20
    assert "window seat" not in json.dumps(stage.model.requests[-1].raw)


def test_secrets_are_never_listed_read_or_written(visitor, stage):
    visitor.open(stage.publish(body=PRIVATE))
    listed = visitor.offered()["fill_form"]["parameters"]["properties"]
    assert list(listed) == ["name", "must_change_password", "size", "reference"]
    visitor.page.evaluate("document.forms[0].a.type = 'text'")
    values = "[...document.forms[0].elements].map((control) => control.value)"
    before = visitor.page.evaluate(values)
    names = [*"abcdefghijklmn", "user[newPassword2]", "otp_token", "reference"]
    result = visitor.call("fill_form", **dict.fromkeys(names, "written"))
    assert list(result["not_filled"]) == names
    assert visitor.page.evaluate(values) == before
    assert visitor.call("read_form") == {
        "fill_form": {"name": "Ada", "must_change_password": False, "size": "S"}
    }
    sent = json.dumps(stage.model.requests[-1].raw)
    assert "unseen" not in sent and "4242 4242" not in sent


def test_tools_follow_the_page_and_large_forms_stay_small(visitor, stage):
    def show(html):
        visitor.page.evaluate("html => document.querySelector('main').innerHTML = html", html)

    def options(count):
        return "".join(f'<option value="{n}">Town {n} on the river' for n in range(count))

    visitor.open(stage.publish(body="<form><input name=outside></form><main></main>"))
    assert visitor.offered() == {}

    show(f'<form hidden><input name=x></form><form><select name="town">{options(5000)}</select>')
    assert len(json.dumps(visitor.offered())) < 1500
    assert '"4321" = Town 4321' in visitor.call("fill_form", town="4321 town")["not_filled"]["town"]
    assert visitor.call("fill_form", town="town 4321 on the river")["filled"] == ["town"]
    assert visitor.page.locator("select").input_value() == "4321"

    fields = [f"<select name=town{n}>{options(45)}</select><input name=note{n}>" for n in range(50)]
    show(f"<form>{''.join(fields)}</form>" + "<form><input name=row></form>" * 100)
    offered = visitor.offered()
    assert set(offered) == {"fill_form", *(f"fill_form_{n}" for n in range(2, 9)), "read_form"}
    given = {f"town{n}": "7" for n in range(50)} | {f"note{n}": "A note. " * 5 for n in range(50)}
    assert offered["fill_form"]["parameters"]["properties"].keys() == given.keys()
    assert len(visitor.call("fill_form", **given)["filled"]) == 100
    first = visitor.call("read_form")
    rest = visitor.call("read_form", skip=len(first["fill_form"]))
    assert f"skip={len(first['fill_form'])}" in first["more"] and "more" not in rest
    assert (first["fill_form"] | rest["fill_form"]).keys() == given.keys()


def test_the_manuals_form_is_described_as_the_manual_says(visitor, stage):
    visitor.open(stage.publish(body=block("forms.md", "html", "<main>")))
    described = visitor.offered()["report_fault"]["parameters"]["properties"]
    assert described == json.loads(block("forms.md", "json", "summary"))


def test_a_page_without_forms_fetches_nothing_for_them(visitor, stage):
    head = stage.loader('data-key="shop" data-forms="" defer')
    visitor.open(stage.publish(head=head, body=f"<main>{ORDINARY}</main>"))
    assert visitor.offered() == {}
    assert not [url for url in visitor.requests if "forms.js" in url]
