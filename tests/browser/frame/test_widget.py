"""The launcher and the chat frame."""

import threading

import pytest
from playwright.sync_api import expect

from support.provider_mocks import Cut, Failure
from support.script import obey
from support.servers import serving
from support.site import Site


@pytest.fixture
def opened(visitor, stage):
    return visitor.open(stage.publish())


def test_markdown_is_rendered_and_links_belong_to_the_site(opened, stage):
    opened.ask("say **Bold** [cart](cart.html) [out](https://example.com/)\n\n|a|b|\n|-|-|\n|1|2|")
    answer = opened.log.locator(".assistant")
    expect(answer.locator("strong")).to_have_text("Bold")
    expect(answer.get_by_role("cell")).to_have_text(["1", "2"])
    expect(answer.get_by_role("link", name="cart")).to_have_attribute(
        "href", f"{stage.origin}/cart.html"
    )
    expect(answer.get_by_role("link", name="out")).to_have_text("out (example.com)")
    expect(opened.log.locator(".user strong")).to_have_count(0)


@pytest.mark.parametrize(
    "text",
    [
        "<img src=ORIGIN/pixel onerror=alert(1)> <script>alert(1)</script>",
        "![pixel](ORIGIN/pixel) ![ref][r]\n\n[r]: ORIGIN/pixel",
        "[a](javascript:alert(1)) [b](data:text/html,x) <javascript:alert(1)>",
        "<style>*{background:url(ORIGIN/pixel)}</style><iframe src=ORIGIN/pixel></iframe>",
        "<code><svg><image href=ORIGIN/pixel></svg><form><button>Allow</button></form>",
    ],
)
def test_model_text_runs_no_script_and_loads_nothing(opened, stage, text):
    """The mock streams seven characters at a time, so each of these is split across chunks."""
    dialogs = []
    opened.page.on("dialog", dialogs.append)
    opened.ask("say " + text.replace("ORIGIN", stage.origin))
    expect(opened.log.locator(".assistant")).to_be_visible()
    expect(
        opened.log.locator("img, script, style, iframe, svg, form, button:not(.copy)")
    ).to_have_count(0)
    expect(opened.log.locator("a:not([href^=http])")).to_have_count(0)
    assert dialogs == [url for url in opened.requests if "pixel" in url] == []
    assert not [line for line in opened.console if "Content Security Policy" in line]


def test_text_shows_as_it_streams(opened, halting):
    opened.send("say Beginning, middle and end.")
    expect(opened.log.locator(".assistant")).to_contain_text("Beginni")
    assert opened.page.evaluate("Pagehand.status") == "answering"
    halting.set()
    expect(opened.log.locator(".assistant")).to_have_text("Beginning, middle and end.")


def test_stop_and_retry(opened, stage):
    release = threading.Event()
    stage.script = lambda request: release.wait(30) and "Too late."
    asked = len(stage.model.requests)
    opened.send("say Again")
    opened.wait(lambda: len(stage.model.requests) > asked)
    opened.button("Stop").click()
    expect(opened.frame.get_by_role("alert")).to_have_text("Stopped.")
    stage.script = obey
    release.set()
    opened.button("Retry").click()
    expect(opened.log.locator(".bubble")).to_have_text(["say Again", "Again"])
    expect(opened.button("Retry")).to_be_hidden()


@pytest.mark.parametrize("reply", [Failure(400, "The credit balance is low"), Cut("Half an ans")])
def test_a_providers_error_is_plain_for_the_visitor_and_can_be_retried(opened, stage, reply):
    stage.script = lambda request: reply
    opened.send("say Fine")
    expect(opened.frame.get_by_role("alert")).to_contain_text("something went wrong")
    expect(opened.frame.locator("body")).not_to_contain_text("credit")
    stage.script = obey
    opened.button("Retry").click()
    expect(opened.log.locator(".bubble")).to_have_text(["say Fine", "Fine"])


def test_a_message_that_is_too_long_goes_back_to_the_visitor(opened):
    opened.send("x" * 4001)
    expect(opened.frame.get_by_role("alert")).to_contain_text("too long")
    expect(opened.input).to_have_value("x" * 4001)
    opened.ask("say Short")
    expect(opened.log.locator(".bubble")).to_have_text(["say Short", "Short"])


def test_a_new_conversation_starts_from_nothing(opened, stage):
    opened.ask("First")
    opened.button("New conversation").click()
    expect(opened.log).to_be_empty()
    opened.ask("Second")
    assert [message.content for message in stage.model.requests[-1].messages] == ["Second"]


def test_light_and_dark(opened):
    body = opened.frame.locator("body")
    expect(body).to_have_css("background-color", "rgb(255, 255, 255)")
    opened.page.emulate_media(color_scheme="dark")
    expect(body).to_have_css("background-color", "rgb(24, 24, 28)")


def test_full_screen_on_a_phone_and_escape_returns_to_the_launcher(opened):
    opened.page.set_viewport_size({"width": 375, "height": 667})
    assert opened.page.locator("iframe").bounding_box() == {
        "x": 0,
        "y": 0,
        "width": 375,
        "height": 667,
    }
    expect(opened.input).to_be_focused()
    opened.page.keyboard.press("Escape")
    expect(opened.input).to_be_hidden()
    expect(opened.launcher).to_be_focused()


def test_the_launcher_takes_its_look_from_the_tag(page, stage):
    tag = 'data-key="shop" data-color="gold" data-position="left" data-label="Help"'
    page.goto(stage.publish(head=stage.loader(tag)))
    launcher = page.get_by_role("button", name="Help")
    expect(launcher).to_have_css("background-color", "rgb(255, 215, 0)")
    expect(launcher).to_have_css("color", "lch(0 0 0)")
    assert launcher.bounding_box()["x"] == 20


def test_the_page_ignores_a_greeting_from_another_window(opened, stage):
    # The same origin as the real frame, so only the check of the source can tell them apart.
    opened.page.evaluate(
        "url => document.body.append(Object.assign(document.createElement('iframe'), {src: url}))",
        f"{stage.assistant}/frame.css",
    )
    other = opened.wait(lambda: opened.page.frame(url="**/frame.css"))
    other.evaluate("() => { window.got = []; onmessage = (event) => got.push(event.data) }")
    other.evaluate("parent.postMessage('pagehand:hello', '*')")
    opened.ask("say Still here")
    assert other.evaluate("got") == []


def test_the_page_ignores_its_frame_once_that_is_on_another_origin(opened, stage):
    stage.site.files["/other.html"] = "<p>Another origin"
    opened.page.locator("iframe").evaluate("frame => { frame.src = '/other.html' }")
    expect(opened.frame.locator("p")).to_have_text("Another origin")
    frame = opened.page.frames[1]
    opened.page.evaluate(
        "window.made = 0; MessageChannel = class extends MessageChannel {"
        "constructor() { super(); made++ } }; addEventListener('message', () => window.heard = 1)"
    )
    frame.evaluate("parent.postMessage('pagehand:hello', '*')")
    opened.page.wait_for_function("window.heard")
    assert opened.page.evaluate("made") == 0


def test_the_frame_takes_a_port_only_from_its_parent(visitor, stage):
    source = f"{stage.assistant}/frame.html?key=shop#{stage.origin}"
    body = f'<iframe src="{source}"></iframe><iframe srcdoc="A sibling"></iframe>'
    visitor.page.goto(stage.publish(head="", body=body))
    offer = """() => { const { port1, port2 } = new MessageChannel();
        port1.onmessage = ({ data }) => (window.got = JSON.parse(data).method);
        top[0].postMessage("pagehand:welcome", "*", [port2]); }"""
    sibling = visitor.page.frames[2]
    sibling.evaluate(offer)
    visitor.page.evaluate(offer)
    visitor.page.wait_for_function("window.got === 'page/hello'")
    assert sibling.evaluate("window.got") is None


def test_another_origin_cannot_show_the_chat(visitor, stage):
    other = Site()
    other.files["/"] = stage.loader()
    with serving(other.app) as origin:
        visitor.page.goto(origin)
        visitor.launcher.click()
        assert visitor.logged("frame-ancestors")
        assert visitor.logged(f"origins include {origin}")
