"""What a handler can show, and what it is refused, in either language."""

import pytest
from playwright.sync_api import expect

from pagehand._contract import rules
from support.displays import SOURCES, display, download, show
from support.visitor import Visitor

ROWS = [{"month": "May", "total": 12.5}, {"month": "June", "total": "7.10", "tags": ["a", 1]}]


@pytest.fixture(scope="module", params=SOURCES)
def opened(request, browser, stage):
    with browser.new_context() as context:
        visitor = Visitor(context.new_page(), stage)
        visitor.open(stage.publish(**{request.param: SOURCES[request.param]}))
        visitor.offered()
        yield visitor


@pytest.fixture
def visitor(opened, stage):
    opened.button("New conversation").click()
    yield opened
    assert opened.thrown == stage.model.refusals == []


def test_each_kind_shows_in_order_and_the_result_is_unchanged(visitor, stage):
    result = show(
        visitor,
        display("Table", ROWS, title="Sums"),
        display("Chart", ROWS, x="month", y="total", kind="line", title="Trend"),
        display("Cards", [{"title": "Mug", "text": 19, "url": "/mug"}]),
        display("File", "note.html", "<b>é</b>", type="text/html"),
    )
    assert result == "shown"
    log = visitor.log
    expect(log.locator(".display")).to_contain_text(["Sums", "Trend", "Mug19", "note.html"])
    cells = log.get_by_role("table", name="Sums").get_by_role("cell")
    expect(cells).to_have_text(["May", "12.5", "", "June", "7.10", '["a",1]'])
    expect(log.get_by_role("figure", name="Trend").locator("canvas")).to_be_visible()
    expect(log.get_by_role("link", name="Mug")).to_have_attribute("href", f"{stage.origin}/mug")
    saved = download(visitor, log.get_by_role("link", name="note.html", exact=True))
    assert saved == ("note.html", "<b>é</b>".encode())


def test_no_rows_are_no_error(visitor):
    assert show(visitor, display("Table", []), display("Chart", [], x="a", y="b")) == "shown"
    expect(visitor.log.locator(".display")).to_contain_text(["No rows", "Show the data"])


def test_what_is_no_display_or_is_past_a_limit_is_refused_with_its_cause(visitor):
    table, chart = {"kind": "Table"}, {"kind": "Chart", "options": {"x": "n", "y": "n"}}
    large = display("File", "a.txt", "x") | {"repeat": rules.MAX_FILE_BYTES + 1}
    for displays, cause in [
        ([display(None, ROWS)], "show takes a Table, Chart, Cards or File"),
        ([display("Table", "rows")], "Table takes a list of rows"),
        ([display("Table", [1])], "Each row of Table must be"),
        ([display("Table", ROWS, title=1)], "title must be text"),
        ([display("Chart", ROWS, x="month", y="sum")], "no column 'sum'"),
        ([display("Chart", ROWS, x="total", y="month")], "y must hold numbers"),
        ([display("Chart", ROWS, x="month", y="total", kind="pie")], "bar, line, scatter"),
        ([display("Cards", [{"text": "Mug"}])], "needs a title"),
        ([display("File", " ", "text")], "needs a name"),
        ([display("File", "a", "text", type="text")], "a media type"),
        ([table | {"count": rules.MAX_TABLE_ROWS + 1}], f"at most {rules.MAX_TABLE_ROWS:,} rows"),
        ([chart | {"count": rules.MAX_CHART_ROWS + 1}], f"at most {rules.MAX_CHART_ROWS:,} rows"),
        ([{"kind": "Cards", "count": rules.MAX_CARDS + 1}], f"at most {rules.MAX_CARDS} rows"),
        ([large], f"at most {rules.MAX_FILE_BYTES:,} bytes"),
        ([display("Table", ROWS)] * (rules.MAX_DISPLAYS + 1), f"{rules.MAX_DISPLAYS} displays"),
    ]:
        assert cause in show(visitor, *displays)["error"]
    expect(visitor.log.get_by_role("table")).to_have_count(rules.MAX_DISPLAYS)
