"""`navigate`. How a browser reads an address is tested in tests/browser/page/test_built_ins.py."""

import asyncio

import pytest

from pagehand._builtins.home import home
from support.pages import call
from support.stores import StorePage


class SitePage(StorePage):
    def __init__(self):
        super().__init__()
        self.switches["navigate"], self.loaded = True, []

    def load(self, url):
        self.loaded.append(url)

    def links(self):
        return [
            ("Empty cart", "/cart?empty=1"),
            ("Cart 2", "/basket"),
            ("Your orders", "../orders.html"),
            ("Get in touch", "/contact-us/"),
            ("Blog", "https://blog.example/"),
            ("More", "/tea"),
            ("More", "/cups?token=secret"),
            ("Invoice", "/invoice?token=secret#key"),
            ("Download", "/file?token=1"),
            ("Download", "/file?token=2"),
        ]


def go(page, path):
    return call(page, "navigate", {"path": path}, callId="c1")


@pytest.mark.parametrize(
    ("target", "path"),
    [
        ("/a?b=1#c", "/a?b=1#c"),
        ("https://shop.example/a", "/a"),
        ("next.html", "/cart/next.html"),
        ("my cart page", "/basket"),
        ("Order", "/orders.html"),
        ("contact", "/contact-us/"),
        ("the home page", "/"),
    ],
)
def test_a_path_or_the_name_of_a_link(target, path):
    page = SitePage()
    assert go(page, target) == ("succeeded", {"opened": path})
    assert page.loaded == [f"https://shop.example{path}"]


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("https://other.example/", "Only pages of this site"),
        ("https://shop.example//other.example", "Only pages of this site"),
        ("empty", 'no link called "empty". Its links include: Empty cart, Cart 2'),
        ("blog", "no link called"),
        ("more", "Which page: /tea or /cups?"),
        ("download", 'Several links are called "download".'),
        (" ", "Say which page"),
    ],
)
def test_a_bad_target_is_refused(target, cause):
    page = SitePage()
    state, result = go(page, target)
    assert (state, page.loaded) == ("failed", [])
    assert cause in result["error"]


def test_a_links_query_is_opened_but_not_told_to_the_model():
    page = SitePage()
    assert go(page, "invoice") == ("succeeded", {"opened": "/invoice"})
    assert page.loaded == ["https://shop.example/invoice?token=secret#key"]


def test_the_router_is_awaited_and_the_result_is_presumed_before_it_runs():
    page, seen = SitePage(), []

    async def route(path):
        await asyncio.sleep(0)
        seen.append((path, list(page.presumed)))

    page.on_navigate = route
    assert go(page, "/a?b#c")[0] == "succeeded"
    assert seen == [("/a?b#c", [("c1", '{"opened":"/a?b#c"}')])]
    assert page.loaded == []


def test_a_router_that_raises_is_a_failure():
    page = SitePage()
    page.on_navigate = lambda path: {}[path]
    assert go(page, "/a")[0] == "failed"


@pytest.mark.parametrize(
    ("current", "marked", "linked", "files", "expected"),
    [
        ("/shop/tea/a.html", ["/en/"], ["/shop/"], [], "/en/"),
        ("/shop/tea/a.html", [], ["/shop/index.html", "/shop/tea/", "/"], [], "/shop/index.html"),
        ("/shop/tea/a.html", [], ["/shop/cart.html", "/shop/tea/a.html#top"], [], "/shop/"),
        ("/shop/tea/a.html?q=/x/", [], [], ["/shop/assistant/pagehand.js"], "/shop/"),
        ("/shop/cart.html", [], [], [], "/shop/"),
        ("/shopping/a", [], ["/shop/", "/shop/b"], [], "/"),
        ("/blog/", [], ["/blog/", "/about/", "/contact/"], [], "/"),
        ("/blog/a", [], ["/blog/b"], ["/static/tools.py"], "/"),
        ("/orders/42", [], [], [], "/"),
    ],
)
def test_where_home_is(current, marked, linked, files, expected):
    assert home(current, marked, linked, files) == expected
