"""History, as a signed-in user has it on two devices."""

import secrets
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from pagehand_server import sign_identity
from pagehand_server.store import Database, history
from support.axe import violations
from support.displays import stored
from support.history import conversation, write
from support.script import DONE, calling
from support.stage import staged
from support.visitor import Visitor

TOOLS = """window.ran = 0;
function handler(_, call) {
  ran++;
  call.show(Pagehand.Table([{total: 5}]));
  return new Promise((done) => (window.finish = () => done("Paid")));
}
Pagehand.registerTool({name: "pay", description: "Pay.", confirm: false, handler});
Pagehand.registerTool({name: "refund", description: "Refund.", confirm: true, handler});"""


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PAGEHAND_IDENTITY_SECRET", "s" * 32)
        with staged(tmp_path_factory.mktemp("stage"), {"history": True, "feedback": True}) as stage:
            yield stage


@pytest.fixture
def user():
    return secrets.token_hex(4)


def page_for(stage, user):
    head = stage.loader(f'data-key="shop" data-identity="{sign_identity(user)}"')
    return stage.publish(javascript=TOOLS, head=head, path=f"/{user}")


@pytest.fixture
def devices(visitor, stage, user):
    url = page_for(stage, user)
    with visitor.page.context.browser.new_context() as other:
        phone = Visitor(other.new_page(), stage)
        yield visitor.open(url), phone.open(url)
    assert visitor.thrown == phone.thrown == []


def rows(visitor):
    return visitor.frame.get_by_role("region", name="History").get_by_role("listitem")


def open_latest(visitor):
    visitor.button("History").click()
    rows(visitor).first.get_by_role("button").first.click()


def polls(visitor, more=2):
    """Until it has asked about the conversation that many more times."""
    since = len(visitor.requests)
    visitor.wait(lambda: sum("/api/" in url for url in visitor.requests[since:]) >= more)


def test_a_conversation_is_found_gone_on_with_and_deleted(devices, stage, user):
    laptop, phone = devices
    with closing(Database(stage.config["database"])) as database:
        old = (conversation(f"Old {n}", subject=user, ago=99 + n) for n in range(history.PAGE_SIZE))
        write(database, *old)
    laptop.ask("<b>First</b>")
    assert [url for url in laptop.requests if "history" in url] == []
    open_latest(phone)
    expect(phone.log).to_contain_text("<b>First</b>")
    expect(phone.input).to_be_focused()
    phone.ask("say Second")
    phone.page.reload()
    expect(phone.log).to_contain_text("say Second")
    laptop.page.frames[1].evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(laptop.log).to_contain_text("say Second")

    phone.button("History").click()
    phone.button("Show more").click()
    expect(rows(phone)).to_have_count(history.PAGE_SIZE + 1)
    expect(rows(phone).first).to_contain_text("<b>First</b>")
    rows(phone).first.get_by_role("button", name="Delete").click()
    assert violations(phone.page.frames[1]) == []
    rows(phone).first.get_by_role("button", name="Delete").click()
    expect(rows(phone).first).to_contain_text("Old 0")
    phone.button("New conversation").click()
    expect(phone.input).to_be_visible()
    expect(phone.log).to_be_empty()
    laptop.ask("Third")
    expect(laptop.log).not_to_contain_text("First")
    expect(laptop.frame.get_by_role("alert")).to_contain_text("was deleted or has ended")
    laptop.ask("Fourth")
    expect(laptop.frame.get_by_role("alert")).to_be_hidden()


def test_a_second_device_leaves_a_running_write_alone(devices, stage):
    laptop, phone = devices
    laptop.send(calling(("pay", {})))
    laptop.wait(lambda: laptop.page.evaluate("ran"))
    open_latest(phone)
    expect(phone.log.locator("[data-state]")).to_have_attribute("data-state", "running")
    phone.page.reload()
    expect(phone.log.locator("[data-state]")).to_have_attribute("data-state", "running")
    phone.button("New conversation").click()
    open_latest(phone)
    phone.send("say Meanwhile")
    polls(phone)
    laptop.page.evaluate("finish()")
    expect(phone.log.locator(".assistant").last).to_have_text("Meanwhile")
    laptop.until_idle()
    for device in devices:
        expect(device.log.locator("[data-state]")).to_have_attribute("data-state", "succeeded")
    assert [device.page.evaluate("ran") for device in devices] == [1, 0]


def test_a_card_is_answered_on_either_device_and_its_write_runs_there(devices):
    laptop, phone = devices
    laptop.send(calling(("refund", {})))
    expect(laptop.button("Allow")).to_be_visible()
    open_latest(phone)
    phone.button("Allow").click()
    phone.wait(lambda: phone.page.evaluate("ran"))
    expect(laptop.button("Allow")).to_be_hidden()
    expect(laptop.log.locator("[data-state]")).to_have_attribute("data-state", "running")
    phone.page.evaluate("finish()")
    for device in devices:
        expect(device.log).to_contain_text(DONE)
        expect(device.log.locator("[data-state]")).to_have_attribute("data-state", "succeeded")
    assert [device.page.evaluate("ran") for device in devices] == [0, 1]
    expect(laptop.log).to_contain_text("no longer available")
    expect(phone.log.get_by_role("table")).to_be_visible()
    phone.button("New conversation").click()
    expect(phone.log).to_be_empty()
    open_latest(phone)
    expect(phone.log.get_by_role("table")).to_be_visible()


def test_a_turn_that_was_left_goes_on_only_when_asked_to(devices):
    laptop, phone = devices
    # A request that is only held back would go out after all as its page closes.
    laptop.page.route("**/claim", lambda route: route.abort())
    with laptop.page.expect_request("**/claim"):
        laptop.send(calling(("pay", {})))
    laptop.page.close()
    open_latest(phone)
    expect(phone.button("Continue")).to_be_visible()
    polls(phone, 1)
    assert phone.page.evaluate("ran") == 0
    phone.button("Continue").click()
    phone.wait(lambda: phone.page.evaluate("ran"))
    # Its own write, lost with its page, is unknown at once.
    phone.page.reload()
    expect(phone.log).to_contain_text("may have happened")


def test_nothing_of_it_outlasts_its_user(visitor, stage, user):
    page, identity = visitor.page, sign_identity(user)
    visitor.open(stage.publish())
    expect(visitor.button("History")).to_be_hidden()
    visitor.ask("Private")
    with page.expect_response("**/api/conversation?*"):
        page.evaluate("(token) => Pagehand.identify(token)", identity)
    visitor.button("New conversation").click()
    expect(visitor.log).to_be_empty()
    page.reload()
    page.evaluate("(token) => Pagehand.identify(token)", identity)
    open_latest(visitor)
    expect(visitor.log).to_contain_text("Private")
    visitor.button("History").click()
    expect(rows(visitor)).to_have_count(1)
    token = page.evaluate("JSON.parse(sessionStorage['pagehand:shop']).token")
    alone = {"Authorization": f"Bearer {token}"}
    assert page.request.get(f"{stage.assistant}/api/conversation", headers=alone).status == 404

    page.evaluate("(token) => Pagehand.identify(token)", sign_identity("another"))
    expect(visitor.input).to_be_visible()
    visitor.button("History").click()
    expect(visitor.frame.get_by_text("no earlier conversations")).to_be_visible()
    assert "Private" not in page.frames[1].content()
    page.evaluate("Pagehand.reset()")
    expect(visitor.input).to_be_visible()
    expect(visitor.button("History")).to_be_hidden()
    storage = page.evaluate("JSON.stringify([sessionStorage, localStorage])")
    assert identity not in storage
    assert token not in storage


def test_a_new_conversation_on_one_device_leaves_the_others_answer_alone(devices, stage, request):
    laptop, phone = devices
    # A laptop that has heard no news still takes the turn for its own.
    laptop.page.route("**/api/conversation?*", lambda route: route.abort())
    laptop.send(calling(("refund", {})))
    expect(laptop.button("Allow")).to_be_visible()
    open_latest(phone)
    expect(phone.button("Allow")).to_be_visible()
    more = request.getfixturevalue("halting")
    phone.send("say This answer is long, and comes slowly.")
    expect(phone.log.locator(".assistant").last).to_contain_text("This")
    laptop.button("New conversation").click()
    expect(laptop.log).to_be_empty()
    more.set()
    expect(phone.log.locator(".assistant").last).to_contain_text("comes slowly.")
    phone.until_idle()
    expect(phone.frame.locator("#notice")).to_be_hidden()


@pytest.mark.parametrize("reloads", [False, True])
def test_a_write_is_recorded_though_its_conversation_was_left(visitor, stage, user, reloads):
    visitor.open(page_for(stage, user)).ask("say Earlier")
    visitor.button("New conversation").click()
    visitor.send(calling(("refund", {})))
    visitor.button("Allow").click()
    visitor.wait(lambda: visitor.page.evaluate("ran"))
    visitor.button("History").click()
    rows(visitor).last.get_by_role("button").first.click()
    expect(visitor.log).to_contain_text("Earlier")
    asked = len(stage.model.requests)
    if reloads:
        visitor.page.route("**/result", lambda route: route.abort())
    visitor.page.evaluate("finish()")
    if reloads:
        visitor.page.goto(f"{stage.origin}/login")
        visitor.page.unroute("**/result")
        visitor.page.goto(page_for(stage, user))
    visitor.wait(lambda: len(stage.model.requests) > asked)
    assert stage.results == ["Paid"]
    expect(visitor.log.locator(".bubble")).to_have_text(["say Earlier", "Earlier"])
    open_latest(visitor)
    expect(visitor.log).to_contain_text(DONE)
    expect(visitor.log.locator("[data-state]")).to_have_attribute("data-state", "succeeded")


def test_an_answer_is_finished_though_its_conversation_was_left(visitor, stage, user, halting):
    visitor.open(page_for(stage, user)).send("say This answer is long, and comes slowly.")
    expect(visitor.log.locator(".assistant")).to_contain_text("This")
    asked = len(stage.model.requests)
    visitor.button("New conversation").click()
    expect(visitor.log).to_be_empty()
    halting.set()
    open_latest(visitor)
    expect(visitor.log.locator(".assistant")).to_contain_text("comes slowly.")
    assert len(stage.model.requests) == asked


def test_an_anonymous_chat_joins_the_history_though_the_panel_is_closed(visitor, stage, user):
    visitor.open(stage.publish()).ask("Before signing in")
    visitor.button("Close").click()
    with visitor.page.expect_response("**/api/conversation"):
        visitor.page.goto(page_for(stage, user))
    with closing(Database(stage.config["database"])) as database:
        [listed] = history.History(database).page("shop", user)["conversations"]
    assert listed["title"] == "Before signing in"
    expect(visitor.input).to_be_hidden()

    # Once the server knows, a closed chat costs a page nothing again.
    visitor.page.wait_for_function(
        f"sessionStorage['pagehand:shop'].includes('\"user\":\"{user}\",')"
    )
    before = len(visitor.requests)
    visitor.page.reload()
    assert [url for url in visitor.requests[before:] if "page.js" in url] == []


def test_the_same_rating_on_a_second_device_keeps_the_comment(devices, stage):
    laptop, phone = devices
    laptop.ask("say Hello")
    open_latest(phone)
    expect(phone.button("Not helpful")).to_be_visible()
    laptop.button("Not helpful").click()
    laptop.frame.get_by_role("textbox", name="Add a comment").fill("Too short")
    with laptop.page.expect_response(lambda answer: "Too short" in str(answer.request.post_data)):
        laptop.button("Submit").click()
    with phone.page.expect_response("**/api/feedback"):
        phone.button("Not helpful").click()
    with closing(sqlite3.connect(stage.config["database"].removeprefix("sqlite:///"))) as database:
        assert ("Too short",) in database.execute("select comment from messages")


def test_a_deleted_conversations_displays_leave_the_browser(visitor, stage, user):
    visitor.open(page_for(stage, user)).send(calling(("refund", {})))
    visitor.button("Allow").click()
    visitor.wait(lambda: "total" in stored(visitor.page))
    visitor.page.evaluate("finish()")
    expect(visitor.log).to_contain_text(DONE)
    visitor.button("New conversation").click()
    visitor.page.reload()
    visitor.button("History").click()
    for _ in ("bin", "confirm"):
        rows(visitor).first.get_by_role("button", name="Delete").click()
    visitor.wait(lambda: "total" not in stored(visitor.page))


def test_a_long_history_shows_a_failure_at_its_row_and_takes_one_click_of_two(visitor, stage, user):
    with closing(Database(stage.config["database"])) as database:
        write(database, *(conversation(f"Old {n}", subject=user, ago=n) for n in range(20)))
    visitor.open(page_for(stage, user)).button("History").click()
    first = rows(visitor).first
    first.get_by_role("button", name="Delete").dblclick()
    expect(first).to_contain_text("Delete it for good?")

    expired = {"pagehand-identity": sign_identity(user, expires_in=-3600)}
    visitor.page.route(
        "**/history/delete",
        lambda route: route.continue_(headers=route.request.headers | expired),
        times=1,
    )
    first.get_by_role("button", name="Delete").click()
    expect(first.get_by_role("alert")).to_contain_text("sign-in has expired")
    expect(first.get_by_role("alert")).to_be_in_viewport()

    first.get_by_role("button", name="Delete").dblclick(delay=200)
    expect(rows(visitor)).to_have_count(19)
    expect(first).to_contain_text("Old 1")
