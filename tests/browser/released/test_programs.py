"""What a site wrote for the first release keeps working, unedited."""

import subprocess

import pytest
from playwright.sync_api import expect

from support.release import RELEASE, released_site
from support.script import DONE, calling
from support.shared import ROOT


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    with released_site(tmp_path_factory.mktemp("site")) as stage:
        yield stage


def allow(visitor, name, question="", /, **arguments):
    asked = len(visitor.stage.model.requests)
    visitor.send(calling((name, arguments)))
    expect(visitor.button("Allow")).to_be_visible()
    expect(visitor.log).to_contain_text(question)
    visitor.button("Allow").click()
    visitor.wait(lambda: len(visitor.stage.model.requests) == asked + 2)
    visitor.until_idle()
    return visitor.stage.results[0]


def test_a_page_its_tools_and_its_config(visitor, stage):
    visitor.open(f"{stage.origin}/index.html")
    expect(visitor.frame.get_by_text("Welcome to the shop.")).to_be_visible()
    expect(visitor.button("Where is my order?")).to_be_visible()

    assert visitor.call("get_order", order_id=7) == {"id": 7, "status": 404}
    assert visitor.call("get_stock", sku="tea") == {"tea": 3}
    assert visitor.call("get_price", sku="tea") == 4.5
    assert visitor.call("opening_hours") == "9 to 5"
    assert visitor.call("ping") == "pong"
    assert visitor.call("get_cart") == {"items": 2}
    assert "No tea today." in visitor.call("reserve", sku="tea")["error"]
    assert "A secret" not in visitor.call("broken")["error"]
    assert allow(visitor, "cancel_order", "Cancel order 7?", order_id=7) == {"written": 1}
    assert stage.site.writes == [{"cancel": 7}]
    assert allow(visitor, "pay", "Pay 9.5?", sum=9.5) == {"paid": 9.5}
    allow(visitor, "navigate", path="/cart")
    assert visitor.page.url.endswith("/index.html#/cart")

    request = stage.model.requests[-1]
    assert "withdrawn" not in request.tools
    assert "search_entries" in request.tools
    assert request.tools["get_stock"]["description"] == "Count the stock."
    for told in ("Be brief.", "gold-plan"):
        assert told in repr(request)
    for label in ("Checking your order", "Counting", "Reading the cart"):
        expect(visitor.log).to_contain_text(label)
    assert {"pay running", "pay succeeded"} <= set(visitor.page.evaluate("heard"))
    visitor.logged("heard assistant", DONE)
    assert visitor.thrown == []


@pytest.fixture(scope="module")
def app():
    """The site's bundle, with its saved react.js, which holds that release's own loader."""
    options = ["--bundle", "--format=esm", RELEASE / "site/app.js"]
    return subprocess.check_output([ROOT / "node_modules/.bin/esbuild", *options], cwd=ROOT)


@pytest.mark.parametrize("first", ["react.js", "pagehand.js"])
def test_a_saved_react_js(visitor, stage, app, first):
    page, held = visitor.page, []
    head = stage.loader("async" if first == "react.js" else "")
    url = stage.publish(head=head + '<script type="py" src="/app.py"></script>', javascript=app)
    if first == "react.js":
        page.route("**/pagehand.js", lambda route: held.append(route))
        page.goto(url, wait_until="domcontentloaded")
        visitor.wait(lambda: page.evaluate("'Pagehand' in window"))
        visitor.wait(lambda: held)[0].continue_()
        page.wait_for_load_state()
        visitor.launcher.click()
    else:
        visitor.open(url)

    assert visitor.call("count") == 0
    assert visitor.call("double", number=21) == 42
    assert allow(visitor, "add_0") == "added"

    page.evaluate("render({count: 1})")
    names = "Pagehand.getRegisteredTools().map((tool) => tool.name).sort()"
    visitor.wait(lambda: page.evaluate(names) == ["add_1", "count"])
    assert visitor.call("count") == 1
    assert visitor.call("add_0") == {"error": 'Tool "add_0" not found'}
    allow(visitor, "navigate", path="/cart")
    assert (page.evaluate("routed"), page.url) == ("/cart at 1", url)
    expect(visitor.launcher).to_have_count(1)

    page.evaluate("render({shown: false})")
    expect(visitor.launcher).to_have_count(0)
    visitor.wait(lambda: len(page.frames) == 1)
    assert page.evaluate(names) == []

    page.evaluate("render({count: 2})")
    expect(visitor.log).to_contain_text("add_0")
    visitor.until_idle()
    assert visitor.call("count") == 2
    assert visitor.call("double", number=2) == 4
    assert visitor.thrown == []
