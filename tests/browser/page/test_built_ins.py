"""The built-in tools in a real page: when Python starts for them, and where `navigate` goes."""

import json
import re

from playwright.sync_api import expect

from support.demo import demo
from support.script import DONE, calling
from support.servers import PAGEHAND
from support.shared import shared_data
from support.stores import WooCommerce, recording
from support.visitor import Visitor

SHOPIFY = "<script>Shopify = {routes: {root: '/fr/'}, currency: {active: 'EUR'}}</script>"
OWN_SEARCH = (
    "Pagehand.registerTool({name: 'search_products', description: 'Mine.', confirm: false,"
    " handler: () => 1})"
)

# Runs the tool on each address, against a router that only notes where it is sent.
PROBE = """
import json, js, pagehand
from pagehand._builtins.navigate import navigate
from pyodide.ffi import create_proxy

async def route(path):
    js.history.pushState(None, "", path)

chat = pagehand.init(built_in_tools={"navigate": True}, on_navigate=route)
chat.set_context({"tags": {"b", "a"}})

async def probe(targets):
    paths = []
    pagehand.init(on_navigate=paths.append)
    for target in json.loads(targets):
        try:
            await navigate(pagehand._page(), {"path": target}, pagehand.Call())
        except pagehand.ToolError:
            paths.append(None)
    return json.dumps(paths)

js.probe = create_proxy(probe)
"""


def pythons(visitor):
    return sum(url.endswith("/python_stdlib.zip") for url in visitor.requests)


def allow(visitor, path):
    visitor.send(calling(("navigate", {"path": path})))
    visitor.button("Allow").click()


def navigated(visitor, path):
    asked = len(visitor.stage.model.requests)
    allow(visitor, path)
    visitor.wait(lambda: len(visitor.stage.model.requests) == asked + 2)
    visitor.until_idle()
    return visitor.stage.results[0]


def test_a_store_with_no_python_of_its_own(visitor, stage):
    page, store = visitor.page, WooCommerce(plain_permalinks=True)
    page.route(
        re.compile("/shop/index.php"),
        lambda route: route.fulfill(body=store(route.request.url).text),
    )
    tags = recording("woocommerce/page-markers.json")["plain_permalinks_home"]["tags"]
    visitor.open(stage.publish(javascript=OWN_SEARCH, head=stage.loader() + "".join(tags)))
    assert visitor.call("search_products") == 1
    assert not [url for url in visitor.requests if "/runtime/" in url]

    page.evaluate("Pagehand.unregisterTool('search_products')")
    found = visitor.call("search_products", query="blue hoodies", max_price=44)
    assert [product["name"] for product in found["products"]] == ["Hoodie"]
    expect(visitor.log.locator(".cards").get_by_role("link")).to_have_text("Hoodie")
    page.evaluate(OWN_SEARCH)
    assert visitor.call("search_products") == 1
    page.evaluate(
        "Pagehand.init({builtInTools: {catalog: false}}).unregisterTool('search_products')"
    )
    assert "search_products" not in visitor.offered()
    assert (pythons(visitor), visitor.thrown) == (1, [])
    expect(page.locator("body")).to_have_text("A shop")


def test_a_store_whose_own_script_fails(visitor, stage):
    answers = [
        {"status": 429, "headers": {"Retry-After": "0"}},
        {"json": recording("shopify/suggest.json")},
    ]
    visitor.page.route("**/fr/search/suggest.json*", lambda route: route.fulfill(**answers.pop(0)))
    visitor.open(stage.publish("def broken(:", body=SHOPIFY))
    first = visitor.call("search_products", query="jeans")["products"][0]
    assert first["price"] == "47.90 EUR"
    assert first["url"] == f"{stage.origin}/products/ls07-14-2oz-elastic-washed-vintage-jeans"
    assert pythons(visitor) == 1


def test_a_store_whose_config_stops_pyscript(visitor, stage):
    tag = '<script type="py" config="missing.toml">import pagehand</script>'
    visitor.open(stage.publish(body=SHOPIFY + tag))
    assert "search_products" in visitor.offered()
    assert pythons(visitor) == 1


def test_navigate_turned_on_late_and_its_result_on_the_next_page(visitor, stage):
    page = visitor.page
    stage.publish(path="/next")
    headless = "<script>Shopify = {shop: 'shop'}</script><a href='/next?a=1#b'>Next</a>"
    headless += "<a href=/a hidden>Hidden</a><p data-pagehand-ignore><a href=/b>Ignored</a></p>"
    visitor.open(stage.publish(body=headless))
    assert not {"navigate", "search_products"} & set(visitor.offered())
    assert pythons(visitor) == 0

    page.evaluate("void Pagehand.init({builtInTools: {navigate: true}})")
    assert "Only pages of this site" in visitor.call("navigate", path="javascript:0")["error"]
    assert visitor.call("navigate", path="nowhere")["error"].endswith("links include: Next.")
    visitor.button("New conversation").click()

    # The first page's frame never gets the result through, so the second page must.
    first = page.frames[1]
    page.route("**/result", lambda r: None if r.request.frame is first else r.continue_())
    allow(visitor, "the next page")
    expect(page).to_have_url(f"{stage.origin}/next?a=1#b")
    expect(visitor.log).to_contain_text(DONE)
    assert stage.results == [{"opened": "/next"}]


def test_routers_in_both_languages_and_the_url_standards_cases(visitor, stage):
    page = visitor.page
    visitor.open(stage.publish(PROBE))
    assert navigated(visitor, "/a b?c=1#d") == {"opened": "/a%20b?c=1#d"}
    assert page.url == f"{stage.origin}/a%20b?c=1#d"
    assert '{"tags":["a","b"]}' in str(stage.model.requests[-1])
    page.evaluate("void Pagehand.init({onNavigate: async (path) => { throw Error(`No ${path}`) }})")
    assert "No /gone" in navigated(visitor, "/gone")["error"]

    def probe(targets):
        return json.loads(page.evaluate("async (text) => await probe(text)", json.dumps(targets)))

    host = stage.origin.removeprefix("http://")
    tricks = ["//a.example", "/\\a.example", "/\t/a.example", "/.//a.example", " JavaScript:0"]
    tricks += [f"blob:{stage.origin}/a", f"http://user@{host}/", f"https://{host}/", "http://["]
    assert probe(tricks) == [None] * len(tricks)

    data = json.loads((shared_data("url") / "urltestdata.json").read_text(encoding="utf-8"))
    cases = [case for case in data if isinstance(case, dict)]
    paths = probe([case["input"] for case in cases])
    assert len(paths) == len(cases)
    # Whatever a router is given stays on the site, even if it goes straight to `location`.
    origins = "paths => paths.map((path) => new URL(path, location).origin)"
    assert set(page.evaluate(origins, [path for path in paths if path])) == {stage.origin}
    compared = 0
    for case, path in zip(cases, paths, strict=True):
        base = re.match(r"http://[^/]+/", case["base"] or "")
        if base and "href" in case:
            if not case["href"].startswith(base[0]):
                assert path is None, case
            elif re.match(r"/[^/\\]", case["input"]) and not case["pathname"].startswith("//"):
                assert path == case["href"].removeprefix(base[0][:-1]), case
                compared += 1
    assert compared
    assert pythons(visitor) == 1


def test_the_demo_takes_the_visitor_to_the_cart(page):
    with demo(PAGEHAND) as addresses:
        visitor = Visitor(page).open(addresses["Shop"])
        visitor.send("take me to my cart page")
        visitor.button("Allow").click()
        expect(page).to_have_url(re.compile(r"/cart\.html$"))
        expect(visitor.log.locator(".assistant").last).to_contain_text("cart.html")
