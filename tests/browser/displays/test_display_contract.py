"""What a handler can show, and what it is refused, in either language."""

import pytest
from playwright.sync_api import expect

from pagehand._contract import rules
from support.displays import SOURCES, display, download, show
from support.visitor import Visitor

ROWS = [{"month": "May", "total": 12.5}, {"month": "June", "total": "7.10", "tags": ["a", 1]}]
LONG = [
    {"day": day, "item": item, "total": 108627.54, "url": f"/{item}"}
    for day, item in [("2026-01-01", "tea"), ("2026-01-01", "pots"), ("2026-12-31", "tea")]
]
BY_DAY = {"x": "day", "y": "total"}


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


def test_rows_have_links_and_long_rows_have_series(visitor, stage):
    table = display("Table", [*LONG, {"day": "never", "url": "javascript:1"}], link="url")
    assert show(visitor, table, display("Chart", LONG, **BY_DAY, series="item")) == "shown"
    table, figure = visitor.log.get_by_role("table").first, visitor.log.get_by_role("figure")
    expect(figure.get_by_role("listitem")).to_have_text(["tea", "pots"])
    for _ in range(2):
        table.get_by_role("button", name="day").click()
    cells = table.get_by_role("row").nth(2).get_by_role("cell")
    expect(cells).to_have_text(["Dec 31, 2026", "tea", "108,627.54"])
    addresses = table.get_by_role("link").evaluate_all("links => links.map((a) => a.href)")
    assert addresses == [f"{stage.origin}/{item}" for item in ("tea", "tea", "pots")]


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
        ([display("Table", ROWS, link="url")], "no column 'url'"),
        ([display("Table", [{"url": "/"}], link="url")], "needs a column to show"),
        ([display("Chart", LONG, **BY_DAY)], "the column that tells those rows apart"),
        ([display("Chart", LONG * 2, **BY_DAY, series="item")], "in the series 'tea'"),
        ([display("Chart", LONG, x="day", y=["total"] * 2, series="item")], "one column as y"),
        ([display("Chart", LONG, **BY_DAY, kind="scatter", stacked=True)], "cannot be stacked"),
        ([display("Chart", x="n", y="n", series="n") | {"count": 51}], "at most 50 series"),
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
