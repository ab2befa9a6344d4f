"""`search_products` on WooCommerce."""

import json

import pytest

from support.stores import StorePage, WooCommerce, exchanges, replayed, reply

HOODIES = {"Hoodie", "Hoodie with Logo", "Hoodie with Zipper"}
SHIRTS = {"T-Shirt", "T-Shirt with Logo", "V-Neck T-Shirt", "Polo", "Long Sleeve Tee"}
MILL = "Men\u2019s Salt & Pepper Mill \u2013 12\u2033"


def store(serve=None, root="/shop/wp-json/"):
    return StorePage(serve or WooCommerce(), kind="woocommerce", root=root)


@pytest.mark.parametrize(
    "name",
    [
        "search",
        "search-uppercase",
        "search-plural",
        "search-phrase",
        "search-two-words-apart",
        "search-colour",
        "search-description-word",
        "search-category-word",
        "search-sku",
        "category-slug",
        "on-sale",
        "in-stock-only",
        "max-price-minor-units",
        "max-price-major-units-mistake",
        "max-price-zero",
        "min-price-overlaps-range",
        "visibility-search",
        "entities-in-name",
        "search-ampersand",
        "search-apostrophe",
        "search-curly-apostrophe",
        "out-of-stock-and-accent",
        "plain-index-php-rest-route",
    ],
)
def test_the_stand_in_answers_as_the_real_store_did(name):
    entry = exchanges()[name]
    serve = WooCommerce() if entry["setup"] == "extra products" else WooCommerce("all")
    found = [product["id"] for product in json.loads(serve(entry["request"]).text)]
    # It has no default page size.
    assert found[:10] == [product["id"] for product in entry["body"]][:10]


def test_blue_hoodies_finds_the_blue_ones():
    result = store().search("blue hoodies")
    assert {product["name"] for product in result["products"]} == {"Hoodie", "Hoodie with Logo"}
    assert "message" not in result
    assert {
        "name": "Hoodie",
        "price": "42.00 to 45.00 USD",
        "availability": "in stock",
        "options": "Color: Blue, Green, Red; Logo: Yes, No",
        "url": "https://store.example/shop/product/hoodie/",
    } in result["products"]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("HOODIE  zipper", "Hoodie with Zipper"),
        ("a beanie with a logo", "Beanie with Logo"),
        ("sunglasses", "Sunglasses"),
        ("v-neck t-shirts", "V-Neck T-Shirt"),
        ("woo-cap", "Cap"),
        ("Salt & Pepper", MILL),
        ("Men\u2019s", MILL),
        ("cafe mugs", "Café Mug"),
    ],
)
def test_the_best_match_comes_first(query, first):
    assert store().names(query)[0] == first


def large_store():
    """No request without a filter gets as far as the sample catalog."""
    serve = WooCommerce("all")
    size = {"name": "Size", "taxonomy": "pa_size", "terms": [{"name": "Tiny", "slug": "tiny"}]}
    color = {"name": "Color", "taxonomy": "pa_color", "terms": [{"name": "Tan", "slug": "tan"}]}
    other = serve.products[0] | {"sku": "", "attributes": [color, size], "categories": []}
    serve.products[:0] = [
        other | {"name": f"Tailored Coat {n}", "permalink": f"https://store.example/{n}"}
        for n in range(150)
    ]
    return serve


@pytest.mark.parametrize("serve", [lambda: WooCommerce("all"), large_store], ids=["small", "large"])
@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("red", {"Beanie", "Beanie with Logo", "Hoodie", "V-Neck T-Shirt"}),
        ("something in yellow", {"Cap"}),
        ("on sale", {"Beanie", "Beanie with Logo", "Belt", "Cap", "Hoodie", "Single"}),
        ("red items On Sale", {"Beanie", "Beanie with Logo", "Hoodie"}),
        ("discounted accessories", {"Beanie", "Beanie with Logo", "Belt", "Cap"}),
        ("hoodies for sale", HOODIES),
        ("t-shirts", SHIRTS),
        ("t shirts", SHIRTS),
        ("shirts", SHIRTS),
        ("long sleeve shirt", {"Long Sleeve Tee"}),
        ("green t-shirts", {"Long Sleeve Tee", "V-Neck T-Shirt"}),
        ("large blue shirt", {"V-Neck T-Shirt"}),
        ("hoodie red", {"Hoodie"}),
        ("yellow clothing", {"Cap"}),
        ("sunglasses on sale", set()),
    ],
)
def test_attributes_categories_and_flags_filter(serve, query, names):
    result = store(serve()).search(query)
    assert {product["name"] for product in result["products"]} == names
    assert result.get("message") == (None if names else "No product matches.")


@pytest.mark.parametrize("kind", ["tags", "brands"])
def test_a_tag_or_brand_finds_products_beyond_the_best_sellers(kind):
    serve = large_store()
    for product in (serve.products[0], serve.products[-1]):
        product[kind] = [{"name": "Acme", "slug": "acme-ltd"}]
    assert store(serve).names("acme") == ["Tailored Coat 0", "V-Neck T-Shirt"]


@pytest.mark.parametrize(
    ("query", "names", "words"),
    [
        ("purple hoodies", HOODIES, "purple"),
        ("cheap red woollen beanie", {"Beanie", "Beanie with Logo"}, "cheap, woollen"),
        ("red cap", {"Cap"}, "red"),
    ],
)
def test_it_says_which_words_were_left_out(query, names, words):
    result = store().search(query)
    assert {product["name"] for product in result["products"]} == names
    assert result["message"].endswith(f"Left out: {words}.")


def test_a_category_is_found_by_its_name():
    assert set(store().names("music")) == {"Album", "Single"}
    assert set(store().names("clothing", min_price=50)) == {"Belt", "Sunglasses"}


def test_it_says_how_good_the_answer_is():
    assert store().search("trampoline") == {"message": "No product matches.", "products": []}
    assert "closest" in store().search("purple hoodies")["message"]
    everything = store().search("")
    assert (len(everything["products"]), "More" in everything["message"]) == (10, True)


@pytest.mark.parametrize("root", ["/shop/index.php?rest_route=/", "/shop/?rest_route=/"])
def test_plain_permalinks(root):
    assert set(store(WooCommerce(plain_permalinks=True), root).names("hoodies")) == HOODIES


@pytest.mark.parametrize(
    ("source", "price", "was", "sent"),
    [
        ("currency-jpy", "16 JPY", "18 JPY", 17),
        ("currency-eur", "16.00 EUR", "18.00 EUR", 1650),
        ("currency-kwd", "16.000 KWD", "18.000 KWD", 16500),
    ],
)
def test_minor_units(source, price, was, sent):
    serve = WooCommerce(source)
    serve.products[0]["on_sale"] = True
    page = store(serve)
    [cap] = page.search("cap", max_price=16.5)["products"]
    assert (cap["price"], cap["regular_price"]) == (price, was)
    assert f"max_price={sent}&" in page.asked[-1]
    assert page.names("cap", max_price=15.99) == []


def test_price_limits_are_inclusive_and_match_a_range():
    assert store().names("pepper", max_price=19.99) == [MILL]
    assert store().names("hoodies", min_price=43, max_price=44) == ["Hoodie"]
    assert store().names("", max_price=0) == []
    assert "above the highest" in store().search("", min_price=9, max_price=1)["error"]
    assert "max_price" in store().search("", max_price="cheap")["error"]


def test_no_price_is_not_free():
    [wrap] = store().search("gift wrap")["products"]
    assert wrap["price"] is None
    assert store().names("gift wrap", max_price=5) == []
    assert store().search("pennant")["products"][0]["price"] == "11.05 USD"


def test_stock():
    found = [store().search(query)["products"][0]["availability"] for query in ("mug", "poster")]
    assert found == ["sold out", "on backorder"]
    assert (store().names("mugs in stock"), store().names("cap in stock")) == ([], ["Cap"])


@pytest.mark.parametrize(
    ("name", "cause"),
    [("max-price-not-a-number", "500"), ("plain-wp-json", "not JSON"), ("no-route", "404")],
)
def test_a_failure_is_named_and_no_html_reaches_the_model(name, cause):
    exchange = exchanges()[name]
    error = store(lambda url: replayed(exchange)).search("cap")["error"]
    assert cause in error
    assert "<" not in error


def test_a_rate_limit_and_a_strange_answer():
    limited = reply({"code": "rate_limit_exceeded"}, 400)
    assert "too many" in store(lambda url: limited).search("cap")["error"]
    assert "unexpected shape" in store(lambda url: reply([{}])).search("cap")["error"]


def test_a_long_query_makes_few_requests():
    page = store()
    assert page.names(" ".join(f"word{n}" for n in range(25))) == []
    assert len(page.asked) <= 7
