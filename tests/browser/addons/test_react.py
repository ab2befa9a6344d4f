"""react.js, with real React in StrictMode."""

import json
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from pagehand_server.http.assets import BUILT

ROOT = Path(__file__).parents[3]
APP = Path(__file__).parents[1] / "pages" / "react-app.js"
# An import map needs React as a module, and npm has it only as CommonJS.
REACT = """
import React from "react";
export const { createElement, StrictMode, Suspense, useEffect, useLayoutEffect, useState } = React;
export { createRoot } from "react-dom/client";
"""


def bundle(source, *options):
    command = [ROOT / "node_modules/.bin/esbuild", "--bundle", "--format=esm", *options]
    done = subprocess.run(command, input=source, cwd=ROOT, stdout=subprocess.PIPE, check=True)
    return done.stdout


@pytest.fixture(scope="module")
def mapped(stage):
    """The import map that gives the app, and react.js, the site's React."""
    stage.site.files["/react.js"] = bundle(REACT.encode())
    imports = dict.fromkeys(["react", "react-dom/client"], "/react.js")
    imports["pagehand/react"] = f"{stage.assistant}/react.js"
    return f'<script type="importmap">{json.dumps({"imports": imports})}</script>'


@pytest.fixture
def opened(visitor, stage, mapped):
    return visitor.open(stage.publish(head=mapped, javascript=APP.read_text()))


def render(visitor, **props):
    visitor.page.evaluate("props => render(props)", props)


def has_tools(visitor, *names):
    listed = "Pagehand.getRegisteredTools().map((tool) => tool.name).sort()"
    visitor.wait(lambda: visitor.page.evaluate(listed) == sorted(names))


def click(visitor, count):
    visitor.page.get_by_role("button", name=f"Count {count}").click()


def test_one_widget_that_follows_its_props(opened, stage):
    page = opened.page
    assert opened.call("count") == 0
    click(opened, 0)
    assert opened.call("count") == 1
    assert page.evaluate("Pagehand.getOptions().onNavigate('/cart')") == "/cart at 1"

    render(opened, names=["added"], builtInTools={"catalog": False})
    has_tools(opened, "added")
    assert not any(page.evaluate("Object.values(Pagehand.getOptions().builtInTools)"))
    render(opened, names=["added"], route="next")
    opened.wait(lambda: page.evaluate("Pagehand.getOptions().builtInTools.catalog"))
    assert opened.call("added") == 1
    assert opened.call("count") == {"error": 'Tool "count" not found'}
    render(opened, names=["added"], route="next", loading=True)
    expect(page.get_by_text("Loading")).to_be_visible()
    assert opened.call("added") == 1

    expect(opened.launcher).to_have_count(1)
    assert len([url for url in opened.requests if "frame.html" in url]) == 1
    assert opened.thrown == []


def test_unmount_and_remount(opened):
    page = opened.page
    opened.ask("say Before")
    render(opened, shown=False)
    expect(page.locator("pagehand-chat")).to_have_count(0)
    has_tools(opened)
    opened.wait(lambda: len(page.frames) == 1)
    assert page.evaluate("Pagehand.getOptions().onNavigate") is None

    click(opened, 0)
    render(opened)
    expect(opened.log.get_by_text("Before", exact=True)).to_be_visible()
    assert opened.call("count") == 1
    expect(opened.launcher).to_have_count(1)
    assert opened.thrown == []
    assert [line for line in opened.console if "Pagehand" in line or "Warning" in line] == []


def test_another_key_does_not_inherit_the_conversation(opened):
    opened.ask("say Before")
    render(opened, apiKey="other")
    opened.wait(lambda: any("key=other" in url for url in opened.requests))
    assert "token" not in opened.page.evaluate("sessionStorage['pagehand:other'] ?? ''")
    render(opened)
    expect(opened.log.get_by_text("Before", exact=True)).to_be_visible()


def test_the_tags_key_wins_over_an_old_one(visitor, stage, mapped):
    head = mapped + stage.loader('data-key="shop"', "compat.js")
    visitor.open(stage.publish(head=head, javascript=APP.read_text()))
    render(visitor, apiKey="the old key")
    assert visitor.call("count") == 0
    assert visitor.thrown == []


@pytest.mark.parametrize(("hosted", "confirm"), [(False, None), (True, False)])
def test_only_the_hosted_name_takes_no_confirm_as_false(opened, hosted, confirm):
    opened.page.evaluate(
        """(hosted) => render({hosted, tools: [
          {name: "plain"}, {name: "asks", confirm: true}, {name: "misspelt", confrim: true},
        ].map((tool) => ({...tool, description: "A write.", handler() {}}))})""",
        hosted,
    )
    has_tools(opened, "plain", "asks")
    tools = opened.page.evaluate("Pagehand.getRegisteredTools()")
    assert [tool.get("confirm") for tool in tools] == [confirm, True]


def test_a_bad_tool_spares_the_app_and_a_render_takes_no_name_back(opened):
    render(opened, names=["1st", "count"])
    opened.wait(lambda: any('Tool "1st": name must match' in error for error in opened.thrown))
    opened.page.evaluate(
        'Pagehand.registerTool({ name: "count", description: "Later.", confirm: false,'
        ' handler: () => "later" })'
    )
    click(opened, 0)
    assert opened.call("count") == "later"
    render(opened, shown=False)
    expect(opened.launcher).to_have_count(0)
    has_tools(opened, "count")


@pytest.mark.parametrize("key", ["", 'data-key="shop"'])
def test_bundled_beside_the_script_tag(visitor, stage, key):
    head = stage.loader(f"{key} defer")
    visitor.open(stage.publish(head=head, javascript=saved_copy()))
    assert visitor.call("count") == 0
    expect(visitor.launcher).to_have_count(1)
    render(visitor, shown=False)
    has_tools(visitor)
    # A chat that the tag set up is the page's, and stays.
    expect(visitor.launcher).to_have_count(1 if key else 0)
    assert visitor.thrown == []


def saved_copy():
    return bundle(APP.read_bytes(), f"--alias:pagehand/react={BUILT / 'web' / 'react.js'}")


def test_a_saved_copy_asks_for_the_tag_and_takes_one_that_comes_late(visitor, stage):
    visitor.page.goto(stage.publish(head="", javascript=saved_copy()))
    visitor.logged("react.js found no chat")
    assert not any("pagehand.js" in url for url in visitor.requests)
    visitor.page.add_script_tag(url=f"{stage.assistant}/pagehand.js")
    visitor.launcher.click()
    assert visitor.call("count") == 0
    assert visitor.thrown == []


def test_it_waits_for_the_pages_tag_and_adds_no_other(visitor, stage, mapped):
    page, held = visitor.page, []
    page.route("**/pagehand.js", lambda route: held.append(route))
    head = mapped + stage.loader('data-key="shop" async')
    page.goto(stage.publish(head=head, javascript=APP.read_text()), wait_until="domcontentloaded")
    render(visitor, apiKey="the old key")
    click(visitor, 0)
    visitor.wait(lambda: held)[0].continue_()
    visitor.launcher.click()
    assert visitor.call("count") == 1
    expect(page.locator("script[src$='pagehand.js']")).to_have_count(1)
    assert visitor.thrown == []


def test_two_components_share_the_chat_until_the_last_one_goes(opened):
    render(opened, second=["count", "extra"])
    has_tools(opened, "count", "extra")
    click(opened, 0)
    assert opened.call("count") == "second"
    render(opened)
    has_tools(opened, "count")
    assert opened.call("count") == 1
    render(opened, shown=False, second=["extra"])
    has_tools(opened, "extra")
    assert opened.call("extra") == "second"
    render(opened, shown=False)
    expect(opened.launcher).to_have_count(0)
    assert opened.thrown == []


def test_what_the_pages_own_code_set_up_outlasts_the_component(visitor, stage, mapped):
    own = "{apiKey: 'shop', builtInTools: {catalog: false}, onNavigate: () => 'own'}"
    head = f"{mapped}{stage.loader('')}<script>Pagehand.init({own})</script>"
    visitor.open(stage.publish(head=head, javascript=APP.read_text()))
    render(visitor, names=["added"], builtInTools={"catalog": True})
    has_tools(visitor, "added")
    render(visitor, shown=False)
    has_tools(visitor)
    assert visitor.page.evaluate("Pagehand.getOptions().onNavigate()") == "own"
    assert visitor.page.evaluate("Pagehand.getOptions().builtInTools.catalog") is False
    expect(visitor.input).to_be_visible()


def test_it_renders_on_a_server():
    source = b"""
    import { PagehandWidget } from "./widget/pagehand_server/_built/web/react.js";
    import { createElement } from "react";
    import { renderToString } from "react-dom/server";
    console.log(renderToString(createElement("p", null, createElement(PagehandWidget))));
    """
    script = bundle(source, "--packages=external")
    node = ["node", "--input-type=module"]
    done = subprocess.run(node, input=script, cwd=ROOT, capture_output=True, check=True)
    assert (done.stdout, done.stderr) == (b"<p></p>\n", b"")
