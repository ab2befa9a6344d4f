"""On a site that never names its user, a chat that has used a tool ends at any sign of a login."""

import pytest
from playwright.sync_api import expect
from starlette.responses import RedirectResponse

from support.chromium import QUIET, chromium
from support.displays import stored
from support.script import DONE, calling
from support.visitor import Visitor
from tooling.node import MODULES

TOOLS = """window.ran = [];
const orders = (_, call) => call.show(Pagehand.Table([{order: "Private"}]));
Pagehand.registerTool({name: "orders", description: "Orders.", readOnly: true, handler: orders});
Pagehand.registerTool({name: "close_account", description: "Close.", confirm: true,
  handler: () => ran.push(1)});"""
BODY = """<form id="post" method="POST" action="/other"><button>Post</button>
  <input name="method" value="get" aria-label="Note"></form>
<form action="/other"><button>Search</button><button formmethod="post">Sign out</button></form>
<input type="password" aria-label="Password">
<a href="/other#top">Other</a> <a href="/out">Out</a> <a href="/sso">Single</a>
<a href="/login">No chat</a>"""


@pytest.fixture
def url(stage):
    elsewhere = stage.origin.replace("127.0.0.1", "localhost")
    stage.site.files |= {
        "/out": RedirectResponse("/other"),
        "/sso": RedirectResponse(f"{elsewhere}/back"),
        "/back": RedirectResponse(f"{stage.origin}/other"),
    }
    stage.publish(javascript=TOOLS, body=BODY, path="/other")
    return stage.publish(javascript=TOOLS, body=BODY)


def click(name, role="link"):
    return lambda page: page.get_by_role(role, name=name, exact=True).click()


def leave_and_return(page):
    click("No chat")(page)
    page.get_by_role("heading", name="Sign in").wait_for()
    page.evaluate("setTimeout(() => history.back())")


SIGNS = [
    ("a form was posted", click("Post", "button")),
    ("a form was posted", click("Sign out", "button")),
    ("a form was posted", lambda page: page.evaluate("setTimeout(() => post.submit())")),
    ("a password field", lambda page: page.get_by_label("Password").fill("x")),
    ("a redirect", click("Out")),
    ("a redirect", click("Single")),
    ("without the chat", leave_and_return),
]


def leave_a_card(visitor):
    visitor.send(calling(("close_account", {"note": "Private"})))
    expect(visitor.button("Allow")).to_be_visible()


def expect_it_ended(visitor, cause):
    visitor.logged("the conversation has ended because", cause, "data-identity")
    expect(visitor.input).to_be_visible()
    visitor.until_idle()
    expect(visitor.log).to_be_empty()
    visitor.console.clear()


def test_each_sign_ends_a_chat_with_a_card(visitor, url):
    visitor.open(url)
    for cause, give in SIGNS:
        leave_a_card(visitor)
        give(visitor.page)
        expect_it_ended(visitor, cause)
    assert visitor.thrown == []


def test_a_sign_in_another_tab_ends_it_and_its_displays(visitor, stage, url):
    other = visitor.page.context.new_page()
    other.goto(url)
    with other.expect_response("**/signs.js"):
        visitor.open(url).call("orders")
    visitor.wait(lambda: "Private" in stored(visitor.page))
    click("Out")(other)
    expect_it_ended(visitor, "a redirect")
    visitor.wait(lambda: "Private" not in stored(visitor.page))
    visitor.ask("Second")
    assert "orders" not in str(stage.model.requests[-1].messages)


def test_a_new_tab_that_comes_from_a_page_without_the_chat_is_a_sign(visitor, stage, url):
    leave_a_card(visitor.open(url))
    other = visitor.page.context.new_page()
    other.goto(f"{stage.origin}/login")
    other.evaluate("setTimeout(() => location.assign('/'))")
    expect_it_ended(visitor, "without the chat")


def test_a_redirect_that_a_router_follows_is_a_sign(visitor, stage, url):
    turbo = MODULES / "@hotwired" / "turbo" / "dist" / "turbo.es2017-umd.js"
    stage.site.files["/turbo.js"] = turbo.read_bytes()
    head = '<script src="/turbo.js"></script><meta name="turbo-prefetch" content="false">'
    for path in ("/other", "/"):
        stage.publish(javascript=TOOLS, head=head + stage.loader(), body=BODY, path=path)
    leave_a_card(visitor.open(url))
    click("Out")(visitor.page)
    expect_it_ended(visitor, "a redirect")


@pytest.mark.parametrize("page_cache", [True, False])
def test_with_no_sign_it_goes_on(browser, stage, url, page_cache):
    ignored = ["--disable-back-forward-cache"] * page_cache
    launch = browser.browser_type.launch
    with launch(executable_path=chromium(), args=QUIET, ignore_default_args=ignored) as own:
        visitor = Visitor(own.new_context().new_page(), stage)
        page = visitor.page
        leave_a_card(visitor.open(url))
        page.get_by_label("Note").fill("Not a password")
        page.context.new_page().goto(url)
        for go in (
            click("Other"),
            lambda page: page.evaluate("setTimeout(() => history.back())"),
            lambda page: page.reload(),
            click("Search", "button"),
            lambda page: page.goto(url),
        ):
            page.evaluate("window.left = true; onpageshow = () => { left = false }")
            go(page)
            page.wait_for_function("!window.left && !!window.Pagehand", polling=20)
            expect(visitor.button("Allow")).to_be_visible()
        visitor.button("Allow").click()
        expect(visitor.log).to_contain_text(DONE)
        leave_and_return(page)
        expect_it_ended(visitor, "without the chat")


def test_a_chat_that_has_used_no_tool_outlasts_every_sign(visitor, url):
    visitor.open(url).ask("say Harmless")
    for _, give in (SIGNS[0], SIGNS[4]):
        with visitor.page.expect_navigation():
            give(visitor.page)
        expect(visitor.log).to_contain_text("Harmless")
    assert [request for request in visitor.requests if "signs.js" in request] == []


def test_a_site_that_says_that_nobody_is_signed_in_keeps_its_chat(visitor, stage):
    head = stage.loader('data-key="shop" data-identity=""')
    stage.publish(javascript=TOOLS, head=head, body=BODY, path="/other")
    leave_a_card(visitor.open(stage.publish(javascript=TOOLS, head=head, body=BODY)))
    with visitor.page.expect_navigation():
        click("Post", "button")(visitor.page)
    expect(visitor.button("Allow")).to_be_visible()
