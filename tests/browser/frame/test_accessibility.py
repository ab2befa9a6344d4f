"""The chat by keyboard, by screen reader, and in a small window."""

import pytest
from playwright.sync_api import expect

from support.axe import violations
from support.provider_mocks import Failure
from support.script import DONE, calling, obey

TOOLS = """
Pagehand.registerTool({name: "pay", description: "Pay.", confirm: true,
  handler(args, call) { call.progress("Waiting"); return new Promise((r) => window.end = r) }});
"""
RICH = "say # Top\n\n### Part\n\n[Link](/x) `code`\n\n|a|b|\n|-|-|\n|1|2|\n\n```\n" + "wide " * 40


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_in_any_state(visitor, stage, halting, scheme):
    page = visitor.page

    def check():
        for frame in page.frames:
            assert violations(frame) == []

    page.emulate_media(color_scheme=scheme)
    url = stage.publish(javascript=TOOLS)
    stage.site.files["/"] = stage.site.files["/"].replace("<body>", "<body><main>")
    page.goto(url)
    expect(visitor.launcher).to_be_visible()
    check()
    visitor.launcher.click()
    expect(visitor.input).to_be_visible()
    check()
    visitor.send(RICH)
    expect(visitor.log.locator(".assistant")).to_be_visible()
    check()
    halting.set()
    visitor.until_idle()
    visitor.send(calling(("pay", {"amount": 5}), ("missing", {})))
    expect(visitor.button("Allow")).to_be_visible()
    check()
    visitor.button("Allow").click()
    expect(visitor.log).to_contain_text("Waiting")
    check()
    visitor.button("Stop").click()
    expect(visitor.log).to_contain_text("may have happened")
    check()
    stage.script = lambda request: Failure(400, "No")
    visitor.button("Retry").click()
    expect(visitor.frame.get_by_role("alert")).to_contain_text("went wrong")
    check()
    stage.script = obey


def test_a_confirmed_turn_by_keyboard_alone(visitor, stage):
    page, keys = visitor.page, visitor.page.keyboard
    page.goto(stage.publish(javascript=TOOLS))
    expect(visitor.launcher).to_be_visible()
    keys.press("Tab")
    keys.press("Enter")
    expect(visitor.input).to_be_focused()
    keys.insert_text(calling(("pay", {})))
    keys.press("Enter")
    expect(visitor.button("Allow")).to_be_visible()
    keys.press("Shift+Tab")
    expect(visitor.button("Allow")).to_be_focused()
    keys.press("Space")
    expect(visitor.log).to_contain_text("Waiting")
    expect(visitor.input).to_be_focused()
    page.evaluate("end('paid')")
    expect(visitor.log).to_contain_text(DONE)
    keys.press("Escape")
    expect(visitor.launcher).to_be_focused()


def test_a_frame_that_is_laid_out_late_still_takes_the_focus(visitor, stage):
    page = visitor.page
    page.goto(stage.publish())
    expect(visitor.launcher).to_be_visible()
    box = page.locator("pagehand-chat [data-look]")
    box.evaluate("box => { box.style.display = 'none'; Pagehand.open() }")
    expect(visitor.frame.locator("body:not([hidden])")).to_be_attached()
    box.evaluate("box => box.style.removeProperty('display')")
    expect(visitor.input).to_be_focused()


def test_a_screen_reader_is_given_the_finished_message_once(visitor, stage, halting):
    visitor.open(stage.publish())
    visitor.log.evaluate(
        """log => { window.heard = []; new MutationObserver((changes) => {
          for (const { addedNodes } of changes) for (const node of addedNodes)
            if (node.parentNode?.parentNode === log && node.ariaLive !== "off")
              heard.push(node.textContent.trim());
        }).observe(log, { childList: true, subtree: true }) }"""
    )
    visitor.send("say Beginning, middle and end.")
    expect(visitor.log.locator(".assistant")).to_contain_text("Beginni")
    halting.set()
    visitor.until_idle()
    expect(visitor.log.locator(".bubble[aria-live=off]")).to_have_count(0)
    assert visitor.log.evaluate("() => heard") == [
        "say Beginning, middle and end.",
        "Beginning, middle and end.",
    ]


def test_enter_that_ends_a_composition_does_not_send(visitor, stage):
    visitor.open(stage.publish())
    expect(visitor.input).to_be_focused()
    session = visitor.page.context.new_cdp_session(visitor.page)
    session.send(
        "Input.imeSetComposition", {"text": "お茶", "selectionStart": 2, "selectionEnd": 2}
    )
    expect(visitor.input).to_have_value("お茶")
    enter = {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 13}
    session.send("Input.dispatchKeyEvent", enter)
    visitor.page.keyboard.insert_text("お茶です")
    visitor.page.keyboard.press("Enter")
    expect(visitor.log.locator(".user")).to_have_text(["お茶です"])


def test_in_the_smallest_window_the_input_and_the_last_reply_show(visitor, stage):
    visitor.page.set_viewport_size({"width": 320, "height": 350})
    visitor.open(stage.publish()).ask("say " + "Line\n\n" * 12 + "The end")
    expect(visitor.input).to_be_in_viewport(ratio=1)
    expect(visitor.log.locator(".assistant p").last).to_be_in_viewport(ratio=1)
    assert visitor.input.evaluate("() => document.documentElement.scrollWidth") == 320


def test_streaming_leaves_a_reader_where_they_are(visitor, stage, halting):
    visitor.open(stage.publish()).send("say " + "Line\n\n" * 40 + "The end")
    expect(visitor.log.locator(".assistant")).to_be_visible()
    scroller = visitor.frame.locator("#scroller")
    scroller.evaluate(
        "s => new Promise((done) => { s.addEventListener('scroll', done); s.scrollTop = 50 })"
    )
    halting.set()
    expect(visitor.log.locator(".assistant")).to_contain_text("The end")
    assert scroller.evaluate("s => s.scrollTop") == 50
