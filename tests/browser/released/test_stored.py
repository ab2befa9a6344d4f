"""What the first release stored (see write_stored.py) opens whole, and goes on."""

import json

import pytest
from playwright.sync_api import expect

from support.release import RELEASE, SECRET, released_site, signed_in, static_site
from support.visitor import Visitor

STORED = RELEASE / "stored"


def stored(name):
    return json.loads((STORED / name).read_text(encoding="utf-8"))


def restore_tab(page, origin, storage):
    page.route("**/no-chat", lambda route: route.fulfill(body="", content_type="text/html"))
    page.goto(f"{origin}/no-chat")
    page.unroute_all()
    page.evaluate("(storage) => void Object.assign(sessionStorage, storage)", storage)


@pytest.fixture
def stage(tmp_path, monkeypatch, page):
    monkeypatch.setenv("PAGEHAND_IDENTITY_SECRET", SECRET)
    with released_site(tmp_path, STORED / "database.sql") as stage:
        restore_tab(page, stage.origin, stored("tab.json"))
        yield stage


def test_a_tab_delivers_its_result_and_its_draft_to_the_old_database(visitor, stage):
    visitor.page.goto(signed_in(stage, "user-7"))
    expect(visitor.log.get_by_text("The draft arrived.", exact=True)).to_be_visible()
    expect(visitor.log.get_by_text("Grüß dich, 世界.", exact=True)).to_be_visible()
    expect(visitor.log).to_contain_text("Counting")
    (request,) = stage.model.requests
    results = [json.loads(m.content) for m in request.messages if m.role == "tool"]
    assert results == [{"tea": 3}, {"paid": 9.5}]
    assert visitor.page.evaluate("paid") == 0
    assert visitor.thrown == []


def test_the_tab_shows_another_user_nothing(visitor, stage):
    visitor.page.goto(signed_in(stage, "user-8"))
    visitor.page.evaluate("Pagehand.open()")
    visitor.ask("say Hello.")
    expect(visitor.log.get_by_text("Hello.", exact=True)).to_be_visible()
    for text in ("Grüß", "draft", "9.5"):
        assert text not in visitor.log.inner_text() + repr(stage.model.requests)


def test_a_static_site_opens_its_record(browser, tmp_path):
    record = stored("static.json")
    with static_site(tmp_path) as origin:
        state = {"cookies": [], "origins": [record["origin"] | {"origin": origin}]}
        with browser.new_context(storage_state=state) as context:
            visitor = Visitor(context.new_page())
            restore_tab(visitor.page, origin, record["tab"])
            visitor.page.goto(f"{origin}/static.html")
            # Another release wrote the record, so only the worker's Python can show it.
            expect(visitor.log).to_contain_text("Watered 1 times", timeout=90_000)
            visitor.send("Water the plants now")
            visitor.button("Allow").click()
            expect(visitor.log).to_contain_text("Watered 2 times")
            for text in ("Water the plants", "Please water the plants"):
                expect(visitor.log.get_by_text(text, exact=True).first).to_be_visible()
            expect(visitor.log).to_contain_text("Watered 1 times")
            assert visitor.thrown == []
