"""The demo, as a newcomer meets it: no key, and the `basic` model, with a server or without."""

import pytest
from playwright.sync_api import expect

from support.demo import demo, static_demo
from support.displays import download
from support.servers import PAGEHAND
from support.visitor import Visitor


@pytest.fixture(scope="module", params=["server", "static"])
def addresses(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    with demo(PAGEHAND, folder) if request.param == "server" else static_demo(folder) as addresses:
        yield addresses


@pytest.fixture
def visitor(page, addresses):
    visitor, requests = Visitor(page), []
    # The context also hears of a worker's requests, and of other tabs'.
    page.context.on("request", lambda request: requests.append(request.url))
    page.goto(addresses["Shop"])
    yield visitor
    assert visitor.thrown == []
    own = (addresses["Shop"], addresses["Assistant"], "blob:", "data:")
    assert [url for url in requests if not url.startswith(own)] == []


def answer(visitor):
    return visitor.log.locator(".assistant").last


def test_the_suggestions_rewordings_and_help_signed_out(visitor, addresses):
    page = visitor.page
    page.get_by_role("button", name="What's in my cart?").click()
    expect(answer(visitor)).to_contain_text("Total: $48.00")
    expect(page.locator(".calls li")).to_contain_text(["get_cart"])
    expect(page.locator(".real-model")).to_contain_text("pagehand demo --model")
    expect(page.locator(".source")).to_contain_text("def get_order_status")

    page.get_by_role("button", name="teapots under $50").click()
    cards = visitor.log.locator(".cards")
    expect(cards.get_by_role("link")).to_have_text(["Glass Teapot", "Clay Teapot"])
    expect(visitor.log.locator(".activity").last).to_contain_text("max price: 50")
    visitor.until_idle()
    visitor.wait(lambda: cards.locator("img").first.evaluate("image => image.naturalWidth"))

    page.get_by_role("button", name="Add two mugs").click()
    expect(visitor.log).to_contain_text("Add 2 × Stoneware Mug to your cart?")
    visitor.button("Allow").click()
    expect(page.locator("#cart-count")).to_have_text("4")
    visitor.send("take the sencha out of my basket")
    visitor.button("Allow").click()
    expect(page.locator("#cart-count")).to_have_text("3")
    visitor.until_idle()
    visitor.send("how much do I owe so far?")
    expect(visitor.log.locator(".activity").last).to_have_text("Checking your cart")
    expect(answer(visitor)).to_contain_text("$70.00")

    visitor.until_idle()
    visitor.send("How long do I have to send something back for a refund?")
    expect(answer(visitor)).to_contain_text("within 30 days")
    source = answer(visitor).get_by_role("link", name="Returns and refunds").last
    assert source.get_attribute("href") == addresses["Assistant"] + "articles/shop/returns.html"
    assert "<h1>Returns and refunds</h1>" in page.request.get(source.get_attribute("href")).text()


def test_the_order_tools_come_and_go_with_the_sign_in(visitor):
    page = visitor.page
    visitor.launcher.click()
    visitor.send("Where is order 1042?")
    expect(answer(visitor)).to_contain_text("sign in")
    expect(visitor.log).not_to_contain_text("Heron Post")

    page.get_by_role("button", name="Sign in").click()
    visitor.send("please cancel order 1043")
    expect(visitor.log).to_contain_text("Cancel order 1043?")
    visitor.button("Allow").click()
    expect(answer(visitor)).to_contain_text("Cancelled")

    page.get_by_role("link", name="Orders").click()
    expect(page.get_by_role("main")).to_contain_text("Cancelled")
    expect(visitor.log).to_contain_text("please cancel order 1043")
    visitor.send("has 1042 shipped yet")
    expect(answer(visitor)).to_contain_text("Heron Post")
    expect(visitor.log).not_to_contain_text("Searching the help")

    page.get_by_role("button", name="Sign out").click()
    expect(visitor.log).to_be_empty()
    visitor.send("Where is order 1042?")
    expect(visitor.log.locator(".assistant")).to_have_count(1)
    expect(visitor.log).not_to_contain_text("Heron Post")


def test_spending_an_invoice_and_a_shopping_list(visitor, tmp_path):
    page = visitor.page
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("button", name="Show my spending").click()
    expect(answer(visitor)).to_contain_text("$310.00")
    page.reload()
    expect(visitor.log.get_by_role("figure", name="Spending by month")).to_be_visible()
    expect(visitor.log.get_by_role("table", name="Spending")).to_contain_text("80.00")

    visitor.send("can I have a receipt for order 1017?")
    _, invoice = download(visitor, visitor.log.get_by_role("link", name="invoice-1017.html"))
    assert b"Total: $35.00" in invoice

    visitor.until_idle()
    name, sample = download(visitor, page.get_by_role("link", name="Get a sample"))
    (tmp_path / name).write_bytes(sample)
    page.get_by_role("button", name="Upload my shopping list").click()
    visitor.frame.get_by_label("shopping_list").set_input_files(tmp_path / name)
    expect(visitor.log.get_by_role("table", name="Your list")).to_contain_text("Bamboo Whisk")
    expect(page.locator("#cart-count")).to_have_text("2")
    visitor.button("Allow").click()
    expect(page.locator("#cart-count")).to_have_text("7")


def test_a_doubt_is_a_form_or_a_choice(visitor):
    page = visitor.page
    visitor.launcher.click()
    visitor.send("two mugs please")
    visitor.log.get_by_label("quantity").fill("3")
    visitor.button("Allow").click()
    expect(page.locator("#cart-count")).to_have_text("5")

    visitor.until_idle()
    visitor.send("add a teapot")
    visitor.button("Clay Teapot").click()
    visitor.button("Allow").click()
    expect(answer(visitor)).to_contain_text("Added: Clay Teapot")

    visitor.until_idle()
    visitor.send("I want 5 mugs instead")
    visitor.button("Set cart quantity: mugs, 5").click()
    expect(visitor.log).to_contain_text("Change Stoneware Mug in your cart from 3 to 5?")
    visitor.button("Allow").click()
    expect(page.locator("#cart-count")).to_have_text("8")

    visitor.until_idle()
    visitor.send("my teapot turned up cracked")
    visitor.button("Something arrived broken, damaged or wrong").click()
    expect(answer(visitor)).to_contain_text("Send us a photo")
    source = answer(visitor).get_by_role("link", name="Returns and refunds").last
    assert source.get_attribute("href").endswith("#something-arrived-broken-damaged-or-wrong")
