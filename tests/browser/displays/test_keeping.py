"""Who learns of a display, and how long a browser keeps it."""

import json

import pytest
from playwright.sync_api import expect

from pagehand_server import sign_identity
from support.displays import SOURCES, display, show_unseen, stored
from support.script import DONE, calling

SECRET = "Only-in-this-browser"
TABLE = display("Table", [{"note": SECRET}], title=SECRET)
GONE = "no longer available"


@pytest.fixture
def url(stage):
    return stage.publish(javascript=SOURCES["javascript"])


def wait_a_day(page):
    """Moves the next page's clock on by 25 hours, as if the tab had stayed open so long."""
    page.add_init_script("const { now } = Date; Date.now = () => now() + 25 * 3600e3")
    # This page must leave by the same clock, or the gap is a sign of a page without the chat.
    page.evaluate("() => { const { now } = Date; Date.now = () => now() + 25 * 3600e3 }")


@pytest.fixture
def shown(visitor, url):
    show_unseen(visitor.open(url), TABLE)
    visitor.wait(lambda: SECRET in stored(visitor.page))
    yield visitor
    assert visitor.thrown == []


def test_the_server_and_the_model_learn_only_the_kind(visitor, stage, url):
    posted = []
    visitor.page.on("request", lambda request: posted.append(request.post_data or ""))
    assert show_unseen(visitor.open(url), TABLE, display("File", SECRET, SECRET)) == "shown"
    expect(visitor.log.get_by_role("cell")).to_have_text(SECRET)
    assert any('"displays":["table","file"]' in body for body in posted)
    assert SECRET not in "".join(posted)
    assert json.loads(stage.model.requests[-1].results[0])["displays"] == ["table", "file"]


def test_a_display_comes_back_after_a_page_load_until_it_is_a_day_old(shown):
    shown.page.reload()
    expect(shown.log.get_by_role("cell")).to_have_text(SECRET)
    wait_a_day(shown.page)
    shown.page.reload()
    expect(shown.log).to_contain_text(GONE)
    shown.wait(lambda: SECRET not in stored(shown.page))


def test_a_display_goes_after_a_day_though_the_chat_is_closed(shown):
    shown.button("Close").click()
    wait_a_day(shown.page)
    before = len(shown.requests)
    shown.page.reload()
    shown.wait(lambda: SECRET not in stored(shown.page))
    assert [url for url in shown.requests[before:] if "page.js" in url] == []


def test_a_read_that_runs_again_shows_its_displays_once(visitor, url):
    visitor.open(url).send(calling(("show", {"displays": [TABLE], "hold": True})))
    expect(visitor.log.get_by_role("cell")).to_have_text(SECRET)
    visitor.page.reload()
    expect(visitor.log).to_contain_text(DONE)
    expect(visitor.log.get_by_role("cell")).to_have_text([SECRET])


@pytest.mark.parametrize("how", ["New conversation", "reset()", "reset() in a closed chat"])
def test_displays_go_with_their_conversation(shown, url, how):
    page = shown.page
    if how == "New conversation":
        shown.button(how).click()
    else:
        if how != "reset()":
            page = page.context.new_page()
            page.goto(url)
        page.evaluate("Pagehand.reset()")
    shown.wait(lambda: SECRET not in stored(page))
    expect(shown.log).to_be_empty()


def test_displays_stay_for_a_first_user_and_go_with_the_next(shown):
    def identify(user):
        token = sign_identity(user, secret="s" * 32)
        shown.page.evaluate("token => Pagehand.identify(token)", token)

    identify("ada")
    assert SECRET in stored(shown.page)
    identify("ben")
    shown.wait(lambda: SECRET not in stored(shown.page))


def test_where_storage_is_blocked_a_display_lasts_for_its_page(visitor, url):
    block = "Object.defineProperty(window, 'indexedDB', { get() { throw new Error('Blocked') } })"
    visitor.page.add_init_script(block)
    show_unseen(visitor.open(url), TABLE)
    expect(visitor.log.get_by_role("cell")).to_have_text(SECRET)
    visitor.page.reload()
    expect(visitor.log).to_contain_text(GONE)
    visitor.page.evaluate("Pagehand.reset()")
    assert visitor.thrown == []


def test_the_oldest_make_room_for_the_newest(shown):
    sizes = """async () => {
      const done = (asked) => new Promise((end) => (asked.onsuccess = () => end(asked.result)));
      const database = await done(indexedDB.open("pagehand-user"));
      const table = database.transaction("displays", "readwrite").objectStore("displays");
      const [{ label: [at, , ...rest] }] = await done(table.getAll());
      table.put({ label: [at - 2, 6e7, ...rest], json: "Older" }, "a");
      await done(table.put({ label: [at - 1, 6e7, ...rest], json: "Newer" }, "b"));
      database.close();
    }"""
    shown.page.evaluate(sizes)
    show_unseen(shown, TABLE)
    shown.wait(lambda: "Older" not in stored(shown.page))
    assert "Newer" in stored(shown.page)
