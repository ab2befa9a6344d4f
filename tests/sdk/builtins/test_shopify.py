"""`search_products` on Shopify."""

from urllib.parse import parse_qsl, urlsplit

import pytest

from support.stores import StorePage, recording, replayed, reply

SUGGEST = "search/suggest.json"


def error(name):
    return replayed(next(e for e in recording("shopify/errors.json") if e["name"] == name))


def suggestions(*products):
    return reply({"resources": {"results": {"products": products}}})


def suggested():
    return recording("shopify/suggest.json")["resources"]["results"]["products"]


def store(*answers, root="/", currency="USD", listed=None):
    """Gives `answers` to searches in turn, and the last from then on."""
    answers = list(answers) or [suggestions(*suggested())]
    others = {
        "products.json": reply(listed or recording("shopify/products.json")),
        "cart.js": reply({"currency": "KWD"}),
    }

    def serve(url):
        path = urlsplit(url).path
        assert path.startswith(root)
        if path == root + SUGGEST:
            return answers.pop(0) if len(answers) > 1 else answers[0]
        return others[path.removeprefix(root)]

    return StorePage(serve, kind="shopify", root=root, currency=currency)


def test_the_recorded_search():
    products = store().search("jeans")["products"]
    assert len(products) == 5
    assert products[0] == {
        "name": "[LS07] 14.2oz Elastic Washed Vintage Jeans",
        "price": "47.90 USD",
        "regular_price": "92.90 USD",
        "availability": "in stock",
        "url": "https://shop.example/products/ls07-14-2oz-elastic-washed-vintage-jeans",
    }
    assert "regular_price" not in products[1]


def test_a_locale_root_a_variant_and_the_carts_currency():
    product = suggested()[0] | {
        "title": "R&amp;D <Jeans>",
        "url": "/fr/products/jeans?_pos=1&variant=7&_ss=e",
        "price_min": "6.000",
        "price_max": "7.500",
        "compare_at_price_min": "5.000",
        "available": False,
    }
    page = store(suggestions(product), root="/fr/", currency=None)
    assert page.search("été & #1")["products"] == [
        {
            "name": "R&amp;D <Jeans>",
            "price": "6.000 to 7.500 KWD",
            "availability": "sold out",
            "url": "https://shop.example/fr/products/jeans?variant=7",
        }
    ]
    query = dict(parse_qsl(urlsplit(page.asked[-1]).query))
    assert (query["q"], query["resources[type]"]) == ("été & #1", "product")


def test_price_limits_and_their_reach():
    found = store().search("jeans", min_price=42.9, max_price=46.9)
    assert [product["price"] for product in found["products"]] == ["46.90 USD", "42.90 USD"]
    assert "message" not in found
    full = store(suggestions(*suggested() * 2)).search("jeans", max_price=1)
    assert "10 best matches" in full["message"]


def test_with_no_match_it_tries_the_thing_alone():
    page = store(suggestions(), suggestions(*suggested()))
    assert "closest" in page.search("purple jeans")["message"]
    assert "q=jean&" in page.asked[-1]
    assert store(suggestions()).search("sofa") == {"message": "No product matches.", "products": []}


def test_an_unsupported_language_searches_the_product_list():
    page = store(error("unsupported-locale"), root="/ja/")
    [jeans] = page.search("light blue jeans")["products"]
    assert (jeans["price"], jeans["availability"]) == ("68.90 USD", "in stock")
    assert jeans["url"].endswith("/ja/products/lr08-13-5oz-double-knee-distressed-mended-jeans")
    assert page.names("sofa") == page.names("jeans", max_price=68) == []


def test_words_without_spaces_and_the_end_of_a_long_list():
    [product] = recording("shopify/products.json")["products"]
    listed = {"products": [product | {"title": "抹茶茶碗"}] + [product] * 249}
    page = store(error("unsupported-locale"), listed=listed)
    found = page.search("茶碗")
    assert {product["name"] for product in found["products"]} == {"抹茶茶碗"}
    assert "first 1,000 products" in found["message"]


def test_an_empty_query_lists_products():
    page = store()
    assert len(page.names(" ")) == 1
    assert not any(SUGGEST in url for url in page.asked)


def test_throttling_is_waited_out_once():
    assert len(store(error("throttled"), suggestions(*suggested())).names("jeans")) == 5
    for wait, requests in [("0", 2), ("60", 1)]:
        page = store(reply({}, 429, {"Retry-After": wait}))
        assert "too many" in page.search("jeans")["error"]
        assert len(page.asked) == requests


@pytest.mark.parametrize(
    ("status", "cause"), [(200, "not JSON"), (404, "answered 404"), (503, "answered 503")]
)
def test_an_html_answer(status, cause):
    message = store(reply("<html>Enter the password</html>", status)).search("jeans")["error"]
    assert cause in message
    assert "html" not in message
