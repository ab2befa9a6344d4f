"""What each release stored (see write_stored.py) opens whole, and goes on."""

import json
import re
import time
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from support.release import RELEASED, SECRET, released_site, signed_in, static_site
from support.visitor import Visitor

RELEASES = ["2ca55df", "59a1eff"]
DAY = 24 * 3600


class Stored:
    """One release's files. Cards and displays expire, so those with a `time.json` are made new."""

    def __init__(self, release):
        self._folder = RELEASED / release / "stored"
        self._written = None
        if self.has("time.json"):
            self._written = self.json("time.json")

    def has(self, name):
        return (self._folder / name).exists()

    def text(self, name):
        text = (self._folder / name).read_text(encoding="utf-8")
        if not self._written:
            return text
        # SQLite dumps a time as 1.7e+09, so write those out first.
        text = re.sub(r"\b\d\.\d+e\+09\b", lambda match: repr(float(match[0])), text)
        return re.sub(r"\b\d{10}(?=(\d{3})?\b)", self._renew, text)

    def json(self, name):
        return json.loads(self.text(name))

    def _renew(self, match):
        """Moves the seconds of a time stamp on by the files' age. Other numbers stay."""
        after = int(match[0]) - self._written
        return str(int(time.time()) + after) if abs(after) < DAY else match[0]


@pytest.fixture
def stored(request):
    return Stored(request.param)


@pytest.fixture
def stage(tmp_path, monkeypatch, stored):
    monkeypatch.setenv("PAGEHAND_IDENTITY_SECRET", SECRET)
    with released_site(tmp_path, stored.text("database.sql")) as stage:
        yield stage


@contextmanager
def restored(browser, origin, tab, storage=None):
    """A visitor whose tab has this sessionStorage, and this localStorage and IndexedDB."""
    origins = [storage | {"origin": origin}] if storage else []
    with browser.new_context(storage_state={"cookies": [], "origins": origins}) as context:
        page = context.new_page()
        page.route("**/no-chat", lambda route: route.fulfill(body="", content_type="text/html"))
        page.goto(f"{origin}/no-chat")
        page.unroute_all()
        page.evaluate("(tab) => void Object.assign(sessionStorage, tab)", tab)
        visitor = Visitor(page)
        yield visitor
        assert visitor.thrown == []


def restored_tab(browser, stage, stored, name):
    storage = stored.json("origin.json") if stored.has("origin.json") else None
    return restored(browser, stage.origin, stored.json(name), storage)


def results(request):
    return [json.loads(message.content) for message in request.messages if message.role == "tool"]


@pytest.mark.parametrize("stored", RELEASES, indirect=True)
def test_a_tab_delivers_its_result_and_its_draft_to_the_old_database(browser, stage, stored):
    with restored_tab(browser, stage, stored, "tab.json") as visitor:
        visitor.page.goto(signed_in(stage, "user-7"))
        expect(visitor.log.get_by_text("The draft arrived.", exact=True)).to_be_visible()
        expect(visitor.log.get_by_text("Grüß dich, 世界.", exact=True)).to_be_visible()
        expect(visitor.log).to_contain_text("Counting")
        (request,) = stage.model.requests
        counted, paid = results(request)
        if stored.has("origin.json"):
            expect(visitor.log.get_by_role("cell", name="Gang 12")).to_be_visible()
            assert counted["displays"] == ["table"]
            counted = counted["result"]
        assert [counted, paid] == [{"tea": 3}, {"paid": 9.5}]
        assert visitor.page.evaluate("paid") == 0


@pytest.mark.parametrize("stored", ["59a1eff"], indirect=True)
def test_a_card_still_waits_and_runs_once_it_is_allowed(browser, stage, stored):
    with restored_tab(browser, stage, stored, "card.json") as visitor:
        visitor.page.goto(signed_in(stage, "user-7"))
        expect(visitor.log).to_contain_text("Pay 4?")
        assert visitor.page.evaluate("paid") == 0
        visitor.button("Allow").click()
        (request,) = visitor.wait(lambda: stage.model.requests)
        assert results(request) == [{"paid": 4}]
        assert visitor.page.evaluate("paid") == 1


@pytest.mark.parametrize("stored", RELEASES, indirect=True)
def test_the_tab_shows_another_user_nothing(browser, stage, stored):
    with restored_tab(browser, stage, stored, "tab.json") as visitor:
        visitor.page.goto(signed_in(stage, "user-8"))
        visitor.page.evaluate("Pagehand.open()")
        visitor.send("say Hello.")
        expect(visitor.log.get_by_text("Hello.", exact=True)).to_be_visible()
        for text in ("Grüß", "draft", "9.5", "Gang"):
            assert text not in visitor.log.inner_text() + repr(stage.model.requests)


@pytest.fixture(scope="module")
def static_origin(tmp_path_factory):
    with static_site(tmp_path_factory.mktemp("static")) as origin:
        yield origin


@pytest.mark.parametrize("stored", RELEASES, indirect=True)
def test_a_static_site_opens_its_record(browser, static_origin, stored):
    record = stored.json("static.json")
    with restored(browser, static_origin, record["tab"], record["origin"]) as visitor:
        visitor.page.goto(f"{static_origin}/static.html")
        # Another release wrote the record, so only the worker's Python can show it.
        expect(visitor.log).to_contain_text("Watered 1 times", timeout=90_000)
        visitor.send("Water the plants now")
        visitor.button("Allow").click()
        expect(visitor.log).to_contain_text("Watered 2 times")
        for text in ("Water the plants", "Please water the plants"):
            expect(visitor.log.get_by_text(text, exact=True).first).to_be_visible()
        expect(visitor.log).to_contain_text("Watered 1 times")
