"""The card of an operation that changes or deletes a record."""

import pytest

from pagehand import RequestError
from support.openapi import TEXT, ApiPage, catalog, document, operation, parameter, record

FIELDS = record(name={}, status={}, site={}, tags={}, extra={}, password={})
FILE = document(
    {
        "/devices/": {
            "get": operation("devices"),
            "delete": operation("delete_many", body={"type": "array"}),
        },
        "/devices/{device_id}/": {"get": operation("device")},
        "/devices/{id}/": {
            "patch": operation("change", parameter("force"), body=FIELDS),
            "delete": operation("delete_device", parameter("tag")),
        },
        "/notes/{id}": {
            "put": operation("put_note", body=TEXT),
            "delete": operation("delete_note"),
        },
    }
)
DEVICE = {
    "id": 7,
    "url": "https://site.example/devices/7/",
    "name": "sw1",
    "status": {"value": "active", "label": "Active"},
    "site": {"id": 1, "name": "Berlin", "url": "https://site.example/sites/1/"},
    "tags": [{"id": 5, "name": "core"}],
    "extra": {"owner": "Ann", "floor": 2},
}


@pytest.fixture
def page():
    """No read is listed."""
    return ApiPage(catalog(FILE, writes=["*"]), DEVICE)


def test_a_change_shows_the_name_and_each_old_and_new_value(page):
    given = {"name": "sw1", "status": "offline", "site": 2, "tags": [], "extra": {"owner": None}}
    assert page.card("change", {"id": 7, **given, "password": "x", "force": "yes"}) == (
        "Change “sw1”?",
        [
            ["status", "active", "offline"],
            ["site", "Berlin (1)", "2"],
            ["tags", "core", "[]"],
            ["extra.owner", "Ann", "—"],
            ["password", "—", "x"],
            ["?force", "—", "yes"],
            ["name", "sw1", "sw1"],
        ],
        False,
    )
    assert [(sent.method, sent.path) for sent in page.sent] == [("GET", "/devices/7/")]


def test_a_deletion_is_dangerous_and_shows_the_record(page):
    question, rows, danger = page.card("delete_device", {"id": 7})
    assert (question, danger) == ("Delete “sw1”?", True)
    assert rows[:4] == [["id", "7"], ["name", "sw1"], ["status", "active"], ["site", "Berlin"]]

    # With more than its path, it may delete only a part of the record.
    question, rows, _ = page.card("delete_device", {"id": 7, "tag": "core"})
    assert (question, rows[-1]) == ("Go ahead with “Delete device: sw1”?", ["?tag", "core"])


def test_without_a_record_the_card_shows_what_is_sent(page):
    assert page.card("delete_note", {"id": 3}) == (
        "Go ahead with “Delete note”?",
        [["id", "3"]],
        True,
    )
    assert page.card("delete_many", {"body": [1, 2]})[1:] == ([["body", "1, 2"]], True)
    assert not page.catalog.declaration("put_note").preview
    assert page.sent == []


def test_a_wrapped_record_is_named_and_a_page_of_them_is_not(page):
    page.answer = {"data": DEVICE}
    assert page.card("delete_device", {"id": 7})[0] == "Delete “sw1”?"
    page.answer = {"count": 1, "next": None, "results": [DEVICE]}
    assert page.card("delete_device", {"id": 7})[0] == "Go ahead with “Delete device”?"


def test_a_refused_read_is_a_fault_of_the_preview_which_never_blocks_a_write(page):
    page.status = 403
    with pytest.raises(RequestError):
        page.card("change", {"id": 7})


def test_a_get_that_is_listed_as_a_write_is_never_run_for_a_card():
    page = ApiPage(catalog(FILE, writes=["*", "device"]), DEVICE)
    page.card("delete_device", {"id": 7})
    assert page.sent == []
