"""A site for signed-in users only, on any subdomain, whose tokens expire."""

import re

import pytest
from playwright.sync_api import expect

from pagehand_server import sign_identity
from support.script import DONE, calling
from support.stage import staged

TOOLS = """window.ran = 0;
Pagehand.registerTool({name: "pay", description: "Pay.", confirm: true, handler: () => ++ran});"""
PYTHON = """
import json, js, pagehand

chat = pagehand.get_instance()


async def fresh():
    return await js.nextToken()


chat.identify(fresh)
chat.on("error", lambda error: js.console.log(f"heard {error['code']}: {error['message']}"))


@chat.tool(read_only=True)
def transcript() -> list:
    '''The conversation.'''
    return [[message["role"], message["text"]] for message in chat.get_messages()]
"""
SAID = "Pagehand.getMessages().map(({role, text}) => `${role}: ${text}`)"


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stage")
    (articles := folder / "articles").mkdir()
    (articles / "refunds.md").write_text("# Refunds\n\nInternal words.")
    site = {"require_identity": True, "articles": str(articles)}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PAGEHAND_IDENTITY_SECRET", "s" * 32)
        with staged(folder, site, hosts=["127.0.0.1", "*.app.localhost"]) as stage:
            yield stage


def expired(user="ann"):
    return sign_identity(user, expires_in=-1)


def supply(visitor, *tokens):
    """`nextToken()` gives these, and after them a new one of Ann's each time."""
    given = []

    def next_token():
        rest = tokens[len(given) :]
        given.append(rest[0] if rest else sign_identity("ann", expires_in=1000 + len(given)))
        return given[-1]

    visitor.page.expose_function("nextToken", next_token)
    return given


def expire_at(visitor, *paths):
    """The token in use has expired by the first request to each of these."""

    def send(route):
        route.continue_(headers=route.request.headers | {"pagehand-identity": expired()})

    for path in paths:
        visitor.page.route(f"**/api/**/{path}", send, times=1)


def test_a_token_is_renewed_at_any_point_of_a_turn(visitor, stage):
    given = supply(visitor, expired())
    visitor.open(stage.publish(javascript=TOOLS + "Pagehand.identify(nextToken)"))
    expire_at(visitor, "runs", "claim", "result")
    visitor.send(calling(("pay", {})))
    visitor.button("Allow").click()
    expect(visitor.log.locator(".assistant")).to_have_text([DONE])
    assert (stage.results, visitor.page.evaluate("ran"), len(given)) == ([1], 1, 5)
    assert visitor.thrown == []


def test_a_renewal_that_fails_is_tried_once_and_loses_nothing(visitor, stage):
    given = supply(visitor, expired(), sign_identity("ann", site="elsewhere"))
    visitor.open(stage.publish(javascript="Pagehand.identify(nextToken)")).send("say Hello")
    expect(visitor.frame.locator("#notice")).to_contain_text("sign-in has expired")
    assert len(given) == 2
    visitor.button("Retry").click()
    expect(visitor.log.locator(".bubble")).to_have_text(["say Hello", "Hello"])


def test_a_renewal_that_names_another_user_sends_nothing_as_them(visitor, stage):
    supply(visitor, sign_identity("ann"), bob := sign_identity("bob"))
    visitor.open(stage.publish(javascript="Pagehand.identify(nextToken)")).ask("Private")
    expire_at(visitor, "runs")
    sent = []
    visitor.page.on("request", lambda request: sent.append(request.headers))
    visitor.send("Private too")
    visitor.wait(lambda: visitor.page.evaluate(SAID) == [])
    expect(visitor.log).to_be_empty()
    assert bob not in str(sent)
    visitor.ask("Mine")
    assert "Private" not in str(stage.model.requests[-1])


def test_a_visitor_signs_in_and_reads_a_source_now_and_later(visitor, stage):
    page, notice = visitor.page, visitor.frame.locator("#notice")
    visitor.open(stage.publish().replace("127.0.0.1", "acme.eu.app.localhost"))
    expect(notice).to_contain_text("Please sign in to use this chat.")
    visitor.send(calling(("get_entry", {"id": "refunds"})))
    visitor.logged("serves only signed-in users")
    page.evaluate("(token) => Pagehand.identify(token)", token := sign_identity("ann"))
    expect(visitor.log.locator(".assistant")).to_have_text([DONE])
    expect(notice).to_be_hidden()

    visitor.ask("say So [source:refunds]")
    link = visitor.log.get_by_role("link", name="Refunds")
    href = link.get_attribute("href")
    assert token not in href
    assert page.request.get(href).status == 200
    assert page.request.get(href.partition("?")[0]).status == 401

    age = "(link) => { link.search = 'signature=1.0'; const late = Date.now() + 36e5;"
    link.evaluate(age + "Date.now = () => late; }")
    with page.context.expect_page() as opened:
        link.dispatch_event("click")
    expect(opened.value.locator("main")).to_contain_text("Internal words.")


def test_a_wildcard_takes_in_no_other_origin(visitor, stage):
    page = visitor.page
    # As on a static host, where only the frame's own check stands in the way.
    frame = page.request.get(f"{stage.assistant}/frame.html?key=shop").text()
    page.route("**/frame.html*", lambda route: route.fulfill(body=frame, content_type="text/html"))
    port = stage.origin.rpartition(":")[2]
    others = [f"http://{host}:{port}" for host in ("app.localhost", "myapp.localhost")]
    others += [f"https://a.app.localhost:{port}", "http://a.app.localhost"]
    others += [f"http://b.localhost/.app.localhost:{port}", f"http://b@a.app.localhost:{port}"]
    frames = (f'<iframe src="{stage.assistant}/frame.html?key=shop#{o}"></iframe>' for o in others)
    page.goto(stage.publish(head="", body="".join(frames)))
    for origin in others:
        visitor.logged(f"{origin} is not among the origins")


def test_a_cards_image_loads_from_a_subdomain(visitor, stage):
    stage.site.files["/a.svg"] = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'
    hosts = ("cdn.app.localhost", "app.localhost")
    images = [stage.origin.replace("127.0.0.1", host) + "/a.svg" for host in hosts]
    cards = f"Pagehand.Cards({images}.map((image) => ({{title: 'Lamp', image}})))"
    supply(visitor)
    script = f"""Pagehand.identify(nextToken);
    Pagehand.registerTool({{name: "lamps", description: "Lamps.", readOnly: true,
      handler: (_, call) => void call.show({cards})}});"""
    visitor.open(stage.publish(javascript=script)).call("lamps")
    widths = "images => images.map((image) => image.naturalWidth)"
    visitor.wait(lambda: visitor.log.locator("img").evaluate_all(widths) == [9])
    assert images[0] in visitor.requests and images[1] not in visitor.requests


def test_the_page_reads_the_messages_from_ready_on(visitor, stage):
    page = visitor.page
    script = f"Pagehand.identify(window.token); window.early = {SAID};"
    script += f"for (const e of ['ready', 'message']) Pagehand.on(e, () => window[e] = {SAID});"
    page.add_init_script(f"window.token = '{sign_identity('ann')}'")
    visitor.open(stage.publish(javascript=script)).ask("say Hello")
    said = ["user: say Hello", "assistant: Hello"]
    assert page.evaluate("message") == said
    page.reload()
    assert visitor.wait(lambda: page.evaluate("window.ready")) == said
    assert page.evaluate("early") == []
    assert page.evaluate(f"Pagehand.getMessages().pop().text = ''; {SAID}") == said
    visitor.button("New conversation").click()
    visitor.wait(lambda: page.evaluate(SAID) == [])
    visitor.ask("say Again")
    assert page.evaluate(f"Pagehand.reset(); {SAID}") == []


def test_python_names_the_user_reads_the_messages_and_hears_of_errors(visitor, stage):
    supply(visitor)
    # Before Python has loaded, so before the page has named anyone.
    visitor.open(stage.publish(python=PYTHON)).ask("say Hello")
    expire_at(visitor, "runs")
    assert visitor.call("transcript") == [
        ["user", "say Hello"],
        ["assistant", "Hello"],
        ["user", calling(("transcript", {}))],
    ]
    visitor.send("x" * 5000)
    [heard] = visitor.logged("heard ")
    assert re.match(r"heard message_too_long: \w", heard) and visitor.thrown == []
