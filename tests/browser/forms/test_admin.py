"""A stock Django admin, whose template adds the script tag with `data-forms`."""

import json
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from support.bookshop import bookshop, sign_in

BOOK = {
    "name": "Tehanu",
    "published_0": "1990-03-01",
    "published_1": "09:30",
    "author": "Le Guin",
    "reviewers": ["Ann Leckie", "43"],
    "genres": ["1", "Poetry"],
    "in_print": False,
    "blurb": "The fourth book.",
    "chapter_set-0-name": "A Bad Thing",
    "chapter_set-1-name": "Ogion",
    "chapter_set-2-name": "Kalessin",
    "chapter_set-2-translator": "Ann Patchett",
    "prize_set-0-name": "Nebula",
}


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    with bookshop(tmp_path_factory.mktemp("bookshop")) as stage:
        yield stage


def stored(stage, query):
    with closing(sqlite3.connect(stage.database)) as database:
        return database.execute(query).fetchall()


def test_every_widget_is_filled_undone_and_saved(visitor, stage):
    page = visitor.page
    sign_in(page, stage)
    visitor.open(f"{stage.admin}/books/book/add/")
    fields = visitor.offered()["fill_form"]["parameters"]["properties"]
    about = {name: field.get("description") for name, field in fields.items()}
    assert about["published_1"] == "Published (time). As HH:MM"
    assert about["genres"].startswith('Genres. "2" = Essays')
    assert about["blurb"] == "Blurb. For the back cover"
    assert about["chapter_set-0-name"] == "Chapters, row 1: Name"
    assert about["prize_set-0-name"].startswith("Prizes, a new row")
    assert "csrf" not in json.dumps(fields) and "genres_old" not in fields

    empty = visitor.call("read_form")
    several = visitor.call("fill_form", author="Ann", **{"chapter_set-1-translator": "Nobody"})
    assert '"2" = Ann Leckie; "3" = Ann Patchett' in several["not_filled"]["author"]
    page.locator("#id_genres_input").press_sequentially("Ess")
    assert sorted(visitor.call("fill_form", **BOOK)["filled"]) == sorted(BOOK)
    expect(page.locator("#select2-id_author-container")).to_contain_text("Ursula Le Guin")
    expect(page.locator("#id_genres_to option")).to_have_text(["Fantasy", "Poetry"])
    expect(page.locator("#id_blurb")).to_be_visible()

    visitor.button("Undo").click()
    expect(visitor.log.locator(".activity", has_text="undone")).to_have_text(
        "Fill in the form · undone"
    )
    assert visitor.call("read_form") == empty

    visitor.call("fill_form", **BOOK)
    assert stored(stage, "select * from books_book where id = 81") == []
    page.get_by_role("button", name="Save", exact=True).press("Enter")
    expect(page.locator(".messagelist")).to_contain_text("was added successfully")
    assert stored(stage, "select * from books_book where id = 81") == [
        (81, "Tehanu", "1990-03-01 09:30:00", 1, 0, "The fourth book.")
    ]
    assert stored(stage, "select author_id from books_book_reviewers order by 1") == [(2,), (43,)]
    assert stored(stage, "select genre_id from books_book_genres order by 1") == [(1,), (3,)]
    assert stored(stage, "select name, translator_id from books_chapter") == [
        ("A Bad Thing", None),
        ("Ogion", None),
        ("Kalessin", 3),
    ]
    assert stored(stage, "select name from books_prize") == [("Nebula",)]

    page.goto(f"{stage.admin}/auth/user/add/")
    assert list(visitor.offered()["fill_form"]["parameters"]["properties"]) == [
        "username",
        "usable_password",
    ]
    assert visitor.thrown == []
