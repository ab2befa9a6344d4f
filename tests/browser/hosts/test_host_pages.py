"""Pages that take the chat's place away, cover it, or box it in."""

import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from support.script import DONE, calling

ROOT = Path(__file__).parents[3]
INLINE = 'data-key="shop" data-inline="help"'
TOOLS = """
Pagehand.registerTool({name: "buy", description: "Buy.", confirm: true, handler: () => "bought"});
Pagehand.registerTool({name: "show", description: "Show.", confirm: false,
  handler: () => void box.showModal()});
"""
DIALOG = """<dialog id="box" style="transform: scale(1); overflow: hidden">
<form method="dialog"><button>Done</button></form></dialog>"""
IN_SHADOW = f"""<div id="part"><template shadowrootmode="open">{DIALOG}</template></div>
<script>box = part.shadowRoot.firstChild</script>"""
HYDRATE = """
import { createElement as h } from "react";
import { hydrateRoot } from "react-dom/client";
window.hydrate = () => hydrateRoot(document, h("html", null, h("head"), h("body", null, "Mine")));
"""


def test_the_chat_comes_back_when_the_document_is_rebuilt(visitor, stage):
    command = [ROOT / "node_modules/.bin/esbuild", "--bundle", "--minify"]
    app = subprocess.check_output(command, input=HYDRATE.encode(), cwd=ROOT)
    page = visitor.page
    page.goto(stage.publish(javascript=app.decode() + TOOLS))
    expect(visitor.launcher).to_be_visible()
    page.evaluate("void hydrate()")
    expect(page.locator("body")).to_have_text("Mine")
    visitor.launcher.click()
    visitor.send(calling(("buy", {})))
    expect(visitor.button("Allow")).to_be_visible()
    for rebuild in (
        "document.documentElement.replaceWith(new DOMParser()"
        ".parseFromString('<p>Next', 'text/html').documentElement)",
        "document.documentElement.innerHTML = '<p>Last'",
    ):
        page.evaluate(rebuild)
        expect(visitor.button("Allow")).to_be_visible()
    visitor.button("Allow").click()
    expect(visitor.log).to_contain_text(DONE)
    assert stage.results == ["bought"]


@pytest.mark.parametrize(
    ("body", "moves"),
    [(DIALOG, True), (IN_SHADOW, True), (DIALOG, False)],
    ids=["plain", "shadow", "reloads"],
)
def test_a_card_can_be_answered_beside_a_modal_dialog(visitor, stage, body, moves):
    page = visitor.page
    if not moves:
        page.add_init_script("delete Element.prototype.moveBefore")
    visitor.open(stage.publish(javascript=TOOLS, body=body))
    corner = page.locator("iframe").bounding_box()
    visitor.send(calling(("show", {}), ("buy", {})))
    expect(page.get_by_role("dialog")).to_be_visible()
    visitor.button("Allow").click()
    expect(visitor.log).to_contain_text(DONE)
    assert stage.results == [None, "bought"]
    assert page.locator("iframe").bounding_box() == corner

    visitor.input.fill("Half a thought")
    page.get_by_role("button", name="Done").click()
    expect(page.locator("html > pagehand-chat")).to_be_attached()
    expect(visitor.log).to_contain_text(DONE)
    expect(visitor.input).to_have_value("Half a thought" if moves else "")


def test_a_closed_chat_stays_behind_dialogs_and_outlives_their_removal(visitor, stage):
    page = visitor.page
    page.goto(stage.publish(body=DIALOG + '<dialog id="second"><button>Yes</button></dialog>'))
    page.evaluate("box.showModal()")
    expect(page.locator("html > pagehand-chat")).to_be_attached()
    page.evaluate("Pagehand.open()")
    visitor.button("New conversation").click()
    page.evaluate("second.showModal()")
    visitor.button("New conversation").click()
    visitor.ask("say Above both")
    for gone in ("second", "box"):
        page.evaluate(f"{gone}.remove()")
        visitor.log.get_by_text("Above both", exact=True).click()
    assert visitor.thrown == []


def test_an_inline_chat_rises_above_a_dialog_that_a_tool_opens(visitor, stage):
    page = visitor.page
    body = DIALOG + '<div id="help" style="height: 400px"></div>'
    page.goto(stage.publish(head=stage.loader(INLINE), javascript=TOOLS, body=body))
    visitor.send(calling(("show", {}), ("buy", {})))
    expect(page.get_by_role("dialog")).to_be_visible()
    visitor.button("Allow").click()
    expect(visitor.log).to_contain_text(DONE)
    page.get_by_role("button", name="Done").click()
    visitor.wait(
        lambda: page.locator("iframe").bounding_box() == page.locator("#help").bounding_box()
    )


def test_an_inline_chat_keeps_to_its_box_and_lets_the_page_scroll(visitor, stage):
    page = visitor.page
    body = '<div id="help"></div><p style="height: 3000px">After'
    page.goto(stage.publish(head=stage.loader(INLINE), body=body))
    visitor.ask("say " + "A line\n\n" * 20)
    place, frame = page.locator("#help"), page.locator("iframe")
    for style, height in [
        ("", 350),
        ("height: 240px", 240),
        ("height: 60px", 200),
        ("height: 260px; display: flex; flex-direction: column", 350),
        ("max-height: 250px", 350),
    ]:
        place.evaluate("(place, style) => { place.style = style }", style)
        expect(place).to_have_css("height", f"{height}px")
        expect(frame).to_have_css("height", f"{height}px")
        expect(visitor.input).to_be_in_viewport(ratio=1)

    frame.hover()

    def scrolled():
        page.mouse.wheel(0, 200)
        return page.evaluate("scrollY")

    visitor.wait(scrolled)


def test_the_inspector_leaves_the_page_in_view(visitor, stage):
    page = visitor.page
    head = stage.loader('data-key="shop" data-debug')
    page.goto(stage.publish(head=head, body="<p style='margin-top: 700px'>The end</p>"))
    inspector = page.get_by_role("complementary")
    expect(inspector.get_by_role("heading", name="Tools")).to_be_visible()

    def precedes(first, second, start="x", size="width"):
        box = first.bounding_box()
        return 0 < box[start] + box[size] <= second.bounding_box()[start]

    visitor.wait(lambda: precedes(inspector, page.locator("h1")))
    visitor.launcher.click()
    expect(visitor.input).to_be_visible()
    visitor.wait(lambda: precedes(page.locator("h1"), page.locator("iframe")))
    visitor.button("Close").click()

    def end_is_in_view():
        page.evaluate("scrollTo(0, 9999)")
        return precedes(page.get_by_text("The end"), inspector, "y", "height")

    page.set_viewport_size({"width": 375, "height": 667})
    visitor.wait(end_is_in_view)
    assert inspector.bounding_box()["y"] > 200

    page.set_viewport_size({"width": 1280, "height": 720})
    page.get_by_text("Pagehand inspector").click()
    visitor.wait(lambda: page.locator("h1").bounding_box()["x"] == 8)
