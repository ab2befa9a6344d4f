"""The visitor always knows where they stand."""

import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from support.provider_mocks import Failure
from support.script import DONE, calling

TOOLS = """window.ran = []; window.errors = [];
Pagehand.on("error", (error) => errors.push(error));
window.register = (options) => Pagehand.registerTool({
  name: "pay", description: "Pay.", handler: () => ran.push(1), ...options });
register({confirm: true});"""


@pytest.fixture
def asked(visitor, stage):
    visitor.open(stage.publish(javascript=TOOLS)).send(calling(("pay", {})))
    expect(visitor.button("Allow")).to_be_visible()
    return visitor


def test_a_bare_yes_leaves_the_card_open_and_points_to_allow(asked, stage):
    requests = len(stage.model.requests)
    for word in ("yes", "Yes, please!", "OK go ahead", "👍"):
        asked.send(word)
        expect(asked.log.get_by_role("group")).to_contain_text("Press “Allow”")
    assert asked.page.evaluate("Pagehand.sendMessage('sure')") == "sent"
    asked.until_idle()
    assert (len(stage.model.requests), asked.page.evaluate("ran")) == (requests, [])
    asked.button("Allow").click()
    expect(asked.log).to_contain_text(DONE)
    assert asked.page.evaluate("ran") == [1]


@pytest.mark.parametrize("reply", ["no", "yes, but tomorrow", "yesterday"])
def test_any_other_reply_declines_and_says_that_nothing_was_done(asked, reply):
    asked.ask(reply)
    expect(asked.log.locator(".activity")).to_contain_text("declined; nothing was done")
    assert asked.page.evaluate("ran") == []


def test_allow_on_a_deleted_conversation_says_that_it_has_ended(asked, stage):
    path = stage.config["database"].removeprefix("sqlite:///")
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("delete from conversations")
    asked.button("Allow").click()
    expect(asked.frame.get_by_role("alert")).to_contain_text("has ended, and nothing was done")
    assert asked.page.evaluate("ran") == []
    asked.ask("say Anew")
    expect(asked.frame.get_by_role("alert")).to_be_hidden()


@pytest.mark.parametrize(
    ("offered", "stricter"),
    [
        ({"confirm": False}, {"confirm": True}),
        ({"confirm": False}, {}),
        ({"readOnly": True}, {"confirm": False}),
    ],
)
def test_a_tool_that_has_come_to_need_more_than_was_given_does_not_run(
    visitor, stage, offered, stricter
):
    visitor.open(stage.publish(javascript=TOOLS))
    visitor.page.evaluate("register", offered)

    def replace(route):
        visitor.page.evaluate("register", stricter)
        route.continue_()

    visitor.page.route("**/claim", replace)
    assert "did not run" in visitor.call("pay")["error"]
    assert visitor.page.evaluate("ran") == []


def test_the_page_hears_of_a_failed_turn(visitor, stage):
    stage.script = lambda request: Failure(400, "The credit balance is low")
    visitor.open(stage.publish(javascript=TOOLS)).send("Hello")
    [error] = visitor.wait(lambda: visitor.page.evaluate("errors"))
    assert error["code"] == "model" and "could not answer" in error["message"]


@pytest.mark.parametrize(
    "text", [">" * 3000 + " deep", "- " * 1500 + "deep"], ids=["quotes", "lists"]
)
def test_an_answer_that_cannot_be_rendered_shows_as_text(visitor, stage, text):
    visitor.open(stage.publish()).ask(f"say {text}")
    expect(visitor.log.locator(".assistant")).to_have_text(text)
    visitor.ask("say **Next**")
    expect(visitor.log.locator("strong")).to_have_text("Next")


def test_a_stream_that_falls_silent_starts_again(visitor, stage, halting):
    visitor.open(stage.publish())
    visitor.input.evaluate(
        "() => { const real = setTimeout; let once = 9;"
        "window.setTimeout = (f, ms, ...rest) =>"
        " real(f, ms == 35000 && once-- > 0 ? 500 : ms, ...rest) }"
    )
    asked = len(stage.model.requests)
    visitor.send("say This answer stalls on its way.")
    visitor.wait(lambda: len(stage.model.requests) > asked + 1)
    halting.set()
    expect(visitor.log.locator(".assistant")).to_have_text("This answer stalls on its way.")


def test_the_frame_by_itself_shows_a_sentence(visitor, stage):
    visitor.page.goto(f"{stage.assistant}/frame.html?key=shop")
    expect(visitor.page.locator("body")).to_contain_text("only on the site")
    assert visitor.logged("origins of the site")
