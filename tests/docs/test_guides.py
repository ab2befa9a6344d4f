"""The guides' examples do what their pages say. None of these tests needs a browser."""

from contextlib import ExitStack

import pytest

import pagehand
from pagehand.testing import Response, load
from support.manual import block, blocks


@pytest.fixture
def run(tmp_path):
    """Loads some blocks of a guide as one tools.py."""
    with ExitStack() as pages:

        def run(*sources, **options):
            (tmp_path / "tools.py").write_text("\n\n".join(sources), encoding="utf-8")
            return pages.enter_context(load(tmp_path / "tools.py", **options))

        yield run


def test_a_write_asks_unless_it_opts_out(run):
    page = run(*blocks("approvals.md", "python")[:3], api={"POST *": {"done": True}})
    assert page.tools["change_address"].needs_approval
    assert not page.tools["add_to_cart"].needs_approval

    result = page.call("change_address", order_id=1042, address="5 Mill Lane")
    [request] = page.requests
    assert (request.path, request.json) == ("/api/orders/1042/address", {"address": "5 Mill Lane"})
    assert request.headers["Idempotency-Key"] == result.call_id
    assert page.call("add_to_cart", sku="mug").state == "succeeded"


def test_a_preview_names_the_devices_and_changes_nothing(run):
    devices = [{"name": "edge-1", "status": "Active"}, {"name": "edge-2", "status": "Planned"}]
    page = run(*blocks("approvals.md", "python")[:2], api={"GET /api/devices/": devices})
    preview = page.preview("set_status", ids=["a", "b"], status="Offline")
    assert (preview.question, preview.danger) == ("Set 2 devices to Offline?", True)
    assert preview.show["rows"][1] == ["edge-2", "Planned", "Offline"]
    assert [request.method for request in page.requests] == ["GET"]


def test_a_handler_updates_the_heading_where_the_page_has_one(run):
    source = block("refresh.md", "python", "def rename_project")
    page = run(source, api={"PATCH /api/project": {"name": "Kettle"}})
    page.call("rename_project", name="kettle")
    assert page.js.document.querySelector.return_value.textContent == "Kettle"

    page.js.document.querySelector.return_value = None
    assert page.call("rename_project", name="kettle").state == "succeeded"


def test_a_handler_loads_a_page_only_after_a_write_that_worked(run):
    page = run(block("refresh.md", "python", "def archive_project"), api={"*": Response(403)})
    assert page.call("archive_project", project_id=7).state == "failed"
    page.js.location.assign.assert_not_called()

    page.api["POST /api/projects/7/archive"] = {"archived": True}
    assert page.call("archive_project", project_id=7).value == {"archived": True}
    page.js.location.assign.assert_called_once_with("/projects/")


@pytest.mark.parametrize(
    ("state", "refreshes"), [("running", 0), ("declined", 0), ("succeeded", 1), ("unknown", 1)]
)
def test_a_listener_refreshes_after_a_write_that_may_have_happened(run, state, refreshes):
    page = run(block("refresh.md", "python", "chat.on("))
    page.emit("call", {"name": "rename_project", "state": state})
    assert page.js.app.refetch.call_count == refreshes


def test_a_button_asks_and_is_disabled_during_the_answer(run):
    page = run(*blocks("chat.md", "python"))
    page.dispatch("click", "#ask-about-returns")
    assert page.messages == ["How do I return an order?"]
    for status, disabled in [("thinking", True), ("idle", False)]:
        page.emit("status", status)
        assert page.js.document.querySelector.return_value.disabled is disabled


def test_arguments_arrive_as_their_hinted_types(run):
    page = run(block("types.md", "python", "def find_tables"), api={"GET /api/tables": [4]})
    assert page.call("find_tables", day="2027-05-14").value == {"weekday": "Friday", "tables": [4]}
    assert page.requests[0].params == {"day": "2027-05-14", "guests": "2", "area": "inside"}
    assert "area" in page.call("find_tables", day="2027-05-14", area="roof").value["error"]


def test_a_pydantic_model_validates_before_anything_is_sent(run):
    page = run(block("types.md", "python", "class Booking"), api={"POST /api/bookings": {"id": 1}})
    friday = {"day": "2027-05-14", "guests": 2}
    monday = page.call("book_table", booking=friday | {"day": "2027-05-17"})
    assert "closed on Mondays" in monday.text
    assert page.call("book_table", booking=friday | {"guests": "3"}).state == "failed"
    assert page.call("book_table", booking=friday).value == {"id": 1}
    assert [request.json for request in page.requests] == [friday]


def test_limits_are_enforced(run):
    page = run(block("types.md", "python", "def rate"), api={"POST /api/ratings": Response(204)})
    assert page.call("rate", stars=5, tags=["warm"]).state == "succeeded"
    assert page.call("rate", stars=6, tags=[]).state == "failed"
    assert page.call("rate", stars=5, tags=["x" * 21]).state == "failed"


def test_requests_read_write_and_upload(run):
    api = {
        "GET /api/tickets": [{"id": 7}],
        "PATCH /api/tickets/7": {"open": False},
        "PATCH /api/tickets/8": Response(404),
        "POST /tickets/attach": Response(text="<html>", redirect="/tickets/7"),
    }
    page = run(*blocks("request.md", "python"), api=api)
    assert page.call("find_tickets", words="lid").value == [{"id": 7}]
    assert page.call("close_ticket", ticket=7).value == {"open": False}
    assert "You have no ticket 8." in page.call("close_ticket", ticket=8).text

    photo = pagehand.File("lid.png", b"picture")
    assert page.call("attach_photo", ticket=7, photo=photo).value == "Attached"
    assert page.requests[-1].files["photo"].data == b"picture"
    page.api["POST /tickets/attach"] = Response(text='<ul class="errorlist">')
    assert page.call("attach_photo", ticket=7, photo=photo).state == "failed"


def test_a_function_fetches_a_fresh_token_each_time(run):
    tokens = iter(["first", "second"])
    api = {"GET /api/identity": lambda request: {"identity": next(tokens)}}
    page = run(block("signed-in.md", "python", "def fresh_token"), api=api)
    assert [page.identity, page.identity] == ["first", "second"]


def test_displays_are_shown_and_a_chosen_file_is_read(run):
    api = {
        "GET /api/spending": [{"month": "May", "total": 2}, {"month": "June", "total": 3}],
        "GET /api/spending/items": [{"month": "May", "item": item, "total": 2} for item in "ab"],
        "GET /api/orders": [{"id": 7, "day": "2026-05-14"}],
        "GET /api/recommended": [{"name": "Mug", "page": "/mug", "photo": "/mug.png"}],
    }
    page = run(*blocks("displays.md", "python"), api=api)

    spending = page.call("spending", year=2026)
    assert spending.value == {"total": 5}
    assert [display["kind"] for display in spending.displays] == ["chart", "table"]
    assert page.call("list_orders").displays[0]["links"] == ["/orders/7"]
    assert page.call("spending_by_item").displays[0]["series"] == "item"
    [cards] = page.call("recommend").displays
    assert cards["items"] == [{"title": "Mug", "text": None, "url": "/mug", "image": "/mug.png"}]
    assert page.call("count_lines", sheet=pagehand.File("a.csv", "tea\nmilk\n")).value == 2


def test_the_tool_for_analysis_can_be_called_without_asking(run):
    rows = [{"day": "2026-05-14", "item": "tea", "cents": 450}]
    page = run(block("analysis.md", "python", "class Purchase"), api={"GET /api/purchases": rows})
    assert not page.tools["purchases"].needs_approval
    assert page.call("purchases").value == rows


def test_navigate_loads_a_page(run):
    page = run(block("built-in-tools.md", "python", '"catalog": False'))
    assert page.call("navigate", path="/cart").value == {"opened": "/cart"}
    assert page.url == "https://site.example/cart"


def test_navigate_uses_the_router_of_a_single_page_app(run):
    page = run(block("built-in-tools.md", "python", "on_navigate"))
    page.call("navigate", path="/cart?step=2")
    page.js.router.push.assert_called_once_with("/cart?step=2")
    assert page.url == "https://site.example/"
