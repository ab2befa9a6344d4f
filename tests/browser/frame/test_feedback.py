"""Helpful, Not helpful and the comment, as a visitor uses them."""

import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from support.axe import violations
from support.stage import staged
from support.visitor import Visitor


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    with staged(tmp_path_factory.mktemp("stage"), {"feedback": True}) as stage:
        yield stage


def stored(stage):
    with closing(sqlite3.connect(stage.config["database"].removeprefix("sqlite:///"))) as database:
        return database.execute("SELECT rating, comment FROM messages WHERE rating > ''").fetchall()


def test_a_finished_answer_is_rated_and_stays_so(visitor, stage, halting):
    page, log = visitor.page, visitor.log
    helpful, unhelpful = (
        log.get_by_role("button", name=n, exact=True) for n in ("Helpful", "Not helpful")
    )
    visitor.open(stage.publish()).send("say One two three four five six")
    expect(log.locator(".assistant")).to_be_visible()
    expect(log.locator(".actions")).to_have_count(0)
    halting.set()
    helpful.dblclick()
    visitor.wait(lambda: stored(stage) == [("helpful", None)])

    unhelpful.click()
    comment = log.get_by_role("textbox")
    comment.fill("<b>Wrong</b>")
    assert violations(page.frames[1]) == []
    page.route("**/api/feedback", lambda route: route.fulfill(status=500), times=1)
    comment.press("Enter")
    expect(log).to_contain_text("something went wrong")
    expect(comment).to_have_value("<b>Wrong</b>")
    log.get_by_role("button", name="Submit").click()
    expect(log).to_contain_text("Thank you")
    expect(unhelpful).to_be_focused()
    assert stored(stage) == [("unhelpful", "<b>Wrong</b>")]

    page.reload()
    expect(unhelpful).to_have_attribute("aria-pressed", "true")
    expect(helpful).to_have_attribute("aria-pressed", "false")
    unhelpful.click()
    visitor.wait(lambda: stored(stage) == [])
    assert visitor.thrown == []


def test_another_site_has_no_buttons_and_fetches_nothing_for_them(page, tmp_path):
    with staged(tmp_path) as plain:
        visitor = Visitor(page, plain).open(plain.publish())
        visitor.ask("Hello")
        expect(visitor.log).to_contain_text("Noted.")
        expect(visitor.button("Helpful")).to_have_count(0)
        assert [url for url in visitor.requests if "feedback" in url] == []
