"""`data-dock` and `data-load="idle"`."""

import re

import pytest
from playwright.sync_api import expect

TOOLS = '''import pagehand


@pagehand.get_instance().tool(read_only=True)
def hello() -> str:
    """Greet."""
    return "hello"
'''
# Records every width that the page has from its first element on.
WIDTHS = """<script>
  window.widths = new Set([document.documentElement.offsetWidth]);
  new ResizeObserver(() => widths.add(document.documentElement.offsetWidth))
    .observe(document.documentElement);
</script>"""
LASTING = re.compile(r"/runtime/[0-9a-f]{16}/")


@pytest.mark.parametrize("side", ["left", "right"])
def test_a_docked_chat_stands_beside_the_page_and_keeps_its_width(visitor, stage, side):
    page = visitor.page
    page.set_viewport_size({"width": 1200, "height": 700})
    tag = stage.loader(f'data-key="shop" data-dock data-position="{side}"')
    visitor.open(stage.publish(head=f"<style>html {{ width: 100% }}</style>{tag}", body=WIDTHS))
    frame, handle = page.locator("iframe"), page.get_by_role("separator", name="Chat width")

    def expect_layout(width):
        x = 0 if side == "left" else 1200 - width
        assert frame.bounding_box() == {"x": x, "y": 0, "width": width, "height": 700}
        rest = page.locator("html").bounding_box()
        assert (rest["x"], rest["width"]) == (width if side == "left" else 0, 1200 - width)

    expect_layout(400)
    wider, start = (1 if side == "left" else -1), handle.bounding_box()["x"] + 4
    page.mouse.move(start, 300)
    page.mouse.down()
    for moved, width in [(-300, 320), (400, 600), (100, 500)]:
        page.mouse.move(start + moved * wider, 300)
        expect(handle).to_have_attribute("aria-valuenow", str(width))
    page.mouse.up()
    handle.press("ArrowRight" if side == "left" else "ArrowLeft")
    expect_layout(520)

    page.reload()
    expect(visitor.input).to_be_visible()
    expect_layout(520)
    assert page.evaluate("[...widths]") == [680]

    page.set_viewport_size({"width": 800, "height": 700})
    expect(handle).to_be_hidden()
    assert [frame.bounding_box()["width"], page.locator("html").bounding_box()["width"]] == [
        400,
        800,
    ]

    page.set_viewport_size({"width": 1200, "height": 700})
    visitor.input.press("Escape")
    expect(visitor.launcher).to_be_focused()
    assert page.locator("html").bounding_box()["width"] == 1200
    assert visitor.thrown == []


def test_a_docked_chat_that_cannot_load_gives_its_room_back(visitor, stage):
    page = visitor.page
    visitor.open(stage.publish(head=stage.loader('data-key="shop" data-dock defer')))
    page.route("**/page.js", lambda route: route.abort())
    page.reload()
    expect(page.get_by_role("status")).to_contain_text("unavailable")
    assert page.locator("html").bounding_box()["width"] == page.viewport_size["width"]


def test_idle_fetches_what_python_needs_after_the_page_and_starts_nothing(visitor, stage):
    page, held = visitor.page, []

    def lasting():
        return {url for url in visitor.requests if LASTING.search(url)}

    page.route("**/slow.png", lambda route: held.append(route))
    tag = stage.loader('data-key="shop" data-load="idle" defer')
    url = stage.publish(TOOLS, head=tag, body='<img src="/slow.png" alt="">')
    page.goto(url, wait_until="domcontentloaded")
    visitor.wait(lambda: held and f"{stage.assistant}/idle.js" in visitor.requests)
    page.evaluate("window.polling = setInterval(() => fetch('/tools.py').then(r => r.text()), 50)")
    page.wait_for_timeout(700)
    held[0].abort()
    page.unroute("**/slow.png")
    page.wait_for_timeout(700)
    assert lasting() == set()

    page.evaluate("clearInterval(polling)")
    visitor.wait(lambda: page.evaluate("sessionStorage['pagehand-idle']"))
    ahead = lasting()
    others = {url for url in visitor.requests if url.startswith(stage.assistant)} - ahead
    assert others == {f"{stage.assistant}/pagehand.js", f"{stage.assistant}/idle.js"}

    visitor.requests.clear()
    visitor.launcher.click()
    assert visitor.call("hello") == "hello"
    assert {url for url in lasting() if not url.endswith(("rest.zip", "schema.zip"))} == ahead


def test_idle_does_nothing_under_save_data(visitor, stage):
    page = visitor.page
    page.add_init_script("Object.defineProperty(navigator.connection, 'saveData', {value: true})")
    tag = stage.loader('data-key="shop" data-load="idle" defer')
    page.goto(stage.publish(TOOLS, head=tag), wait_until="networkidle")
    assert [url for url in visitor.requests if url.startswith(stage.assistant)] == [
        f"{stage.assistant}/pagehand.js"
    ]
