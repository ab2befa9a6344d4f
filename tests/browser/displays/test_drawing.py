"""Displays as the visitor uses them."""

import csv
import io

import pytest
from playwright.sync_api import expect

from support.axe import violations
from support.displays import SOURCES, display, download, show, show_unseen
from support.servers import serving
from support.site import Site
from support.stage import staged

SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'
MONTHS = [{"month": f"2026-{n:02}", "tea": n * 3, "pots": 20 - n} for n in range(1, 13)]


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    images = Site()
    images.files["/a.svg"] = SVG
    with (
        serving(images.app) as allowed,
        serving(images.app) as other,
        staged(tmp_path_factory.mktemp("stage"), {"image_origins": [allowed]}) as stage,
    ):
        stage.allowed, stage.other = allowed, other
        stage.site.files["/a.svg"] = SVG
        yield stage


@pytest.fixture
def visitor(visitor, stage):
    yield visitor.open(stage.publish(javascript=SOURCES["javascript"]))
    assert visitor.thrown == []


def column(visitor, nth=1):
    return visitor.log.locator(f"td:nth-child({nth})")


def saved_rows(visitor):
    name, content = download(visitor, visitor.button("Download CSV"))
    assert name.endswith(".csv")
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def test_a_long_table_pages_sorts_and_downloads_whole(visitor):
    show(visitor, {"kind": "Table", "count": 100_000})
    expect(visitor.log).to_contain_text("1–12 of 100,000")
    visitor.button("Next page").press("Enter")
    expect(column(visitor)).to_have_text([str(n) for n in range(12, 24)])
    visitor.button("name").press("Enter")
    expect(column(visitor, 2)).to_have_text([f"Row {n}" for n in range(12)])
    visitor.button("name").press("Enter")
    expect(visitor.log.locator("[aria-sort=descending]")).to_have_text("name")
    assert [name for _, name in saved_rows(visitor)[1:]] == [
        f"Row {n}" for n in reversed(range(100_000))
    ]


def test_numbers_sort_by_value_however_they_are_written(visitor):
    values = ["-9007199254740993", "-9007199254740992", -2, "1.25", 1.5, "$20.00", "$1,000.00"]
    values += ["9007199254740992", "9007199254740993", "apple"]
    show(visitor, display("Table", [{"value": v} for v in [None, *values[::-2], *values[::2]]]))
    for ordered in (values, values[::-1]):
        visitor.button("value").click()
        expect(column(visitor)).to_have_text([*map(str, ordered), ""])


def test_values_stay_text_on_screen_and_in_a_spreadsheet(visitor):
    live = ["=1+1", "+A1", "-A1", "@SUM(A1)", " =1", "\t1", "＝1"]
    inert = ['<img src="/a.svg">', 'a,"b"\n],[', "\\", "é", "-5.10", "x" * 150_000 + '"],[']
    rows = [{"=head": value} for value in [*live, *inert, "a;=1", -5, None]]
    show_unseen(visitor, display("Table", rows, title="<i>Title</i>"))
    expect(column(visitor).nth(len(live))).to_have_text(inert[0])
    expect(visitor.log.locator("img, i")).to_have_count(0)
    csv.field_size_limit(200_000)
    saved = [value for [value] in saved_rows(visitor)]
    assert saved == [*(f"'{value}" for value in ["=head", *live]), *inert, "a;'=1", "-5", ""]


def test_a_cards_link_and_image_are_checked(visitor, stage):
    images = ["/a.svg", f"{stage.allowed}/a.svg", f"{stage.other}/a.svg"]
    cards = [{"title": "Card", "image": image, "url": "javascript:1"} for image in images]
    show(visitor, display("Cards", cards))
    expect(visitor.log.get_by_role("listitem")).to_have_count(3)
    expect(visitor.log.get_by_role("link")).to_have_count(0)
    widths = "images => images.map((image) => image.naturalWidth)"
    visitor.wait(lambda: visitor.log.locator("img").evaluate_all(widths) == [9, 9])
    assert visitor.logged("image_origins", stage.other)
    assert not any(url.startswith(stage.other) for url in visitor.requests)
    policy = visitor.page.request.get(visitor.page.frames[1].url).headers["content-security-policy"]
    assert f"img-src blob: {stage.origin} {stage.allowed};" in policy


def test_a_file_has_no_type_that_a_browser_would_open(visitor):
    show(visitor, display("File", "a.svg", SVG, type="image/svg+xml"))
    address = visitor.log.get_by_role("link", name="a.svg").get_attribute("href")
    tab = visitor.page.frames[1]
    with visitor.page.expect_download():
        tab.evaluate("address => { location.href = address }", address)


def test_each_chunk_is_fetched_on_first_use_and_again_after_a_failure(visitor):
    def fetched():
        return {name for name in ("displays.js", "chart.js") if name in "".join(visitor.requests)}

    visitor.ask("Hello")
    assert fetched() == set()
    visitor.page.route("**/displays.js", lambda route: route.abort())
    show(visitor, display("Table", MONTHS))
    expect(visitor.log).to_contain_text("This could not be shown.")
    visitor.log.get_by_role("button", name="Retry").click()
    expect(visitor.log.get_by_role("table")).to_be_visible()
    assert fetched() == {"displays.js"}


@pytest.mark.parametrize("kind", ["bar", "line", "scatter"])
def test_a_chart_is_drawn_and_has_its_data_as_a_table(visitor, kind):
    show(visitor, display("Chart", MONTHS, x="month", y=["tea", "pots"], kind=kind))
    figure = visitor.log.get_by_role("figure", name="tea, pots")
    has_second_colour = """canvas => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return new Uint32Array(data.buffer).includes(0xff0677d9);
    }"""
    visitor.wait(lambda: figure.locator("canvas").evaluate(has_second_colour))
    figure.get_by_text("Show the data").press("Enter")
    expect(figure.get_by_role("row").last.get_by_role("cell")).to_have_text(["2026-12", "36", "8"])


def test_a_display_is_enlarged_beyond_the_panel_by_keyboard(visitor):
    show(visitor, {"kind": "Table", "count": 70})
    frame = visitor.page.locator("iframe")
    visitor.button("Enlarge").press("Enter")
    expect(visitor.frame.get_by_role("dialog").get_by_role("row")).to_have_count(51)
    visitor.wait(lambda: frame.bounding_box()["width"] > 1000)
    assert violations(visitor.page.frames[1]) == []
    visitor.page.keyboard.press("Escape")
    expect(visitor.button("Enlarge")).to_be_focused()
    visitor.wait(lambda: frame.bounding_box()["width"] == 400)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_displays_are_accessible_and_fit_a_phone(visitor, scheme):
    visitor.page.set_viewport_size({"width": 320, "height": 640})
    visitor.page.emulate_media(color_scheme=scheme)
    show_unseen(
        visitor,
        display("Table", [{f"column {n}": "word " * 9 for n in range(9)}] * 13),
        display("Chart", MONTHS, x="month", y=["tea", "pots"], title="Sales"),
        display("Cards", [{"title": "Mug" * 40, "text": "$19", "url": "/", "image": "/a.svg"}] * 2),
        display("File", "long" * 30, "text"),
    )
    expect(visitor.log.locator(".display")).to_have_count(4)
    assert violations(visitor.page.frames[1]) == []
    assert visitor.frame.locator("#scroller").evaluate("box => box.scrollWidth <= box.clientWidth")
