"""The built-in product search shows what it found."""

import asyncio
import json

import pytest

from support.pages import Frame
from support.shared import shared_data
from support.stores import StorePage, WooCommerce, reply


def woocommerce():
    store = WooCommerce()
    # The recorded store has no pictures.
    images = [{"src": "http://large", "thumbnail": "https://store.example/small.jpg"}]
    store.products = [product | {"images": images} for product in store.products]
    return StorePage(store, kind="woocommerce", root="/shop/wp-json/")


def shopify():
    recorded = shared_data("stores") / "shopify"

    def serve(url):
        name = "suggest" if "suggest" in url else "products"
        return reply(json.loads((recorded / f"{name}.json").read_bytes()))

    return StorePage(serve, kind="shopify", root="/", currency="USD")


def search(page, query):
    async def run():
        frame = Frame(page)
        params = {"name": "search_products", "arguments": {"query": query}}
        frame.post(id=1, method="tools/call", params=params)
        await frame.answer(1)
        return frame.heard

    *notes, answer = asyncio.run(run())
    products = json.loads(answer["result"]["content"][0]["text"])["products"]
    return [json.loads(note["params"]["display"]) for note in notes], products


@pytest.mark.parametrize(
    ("store", "query"), [(woocommerce, "hoodie"), (shopify, "jeans"), (shopify, "")]
)
def test_each_product_gets_a_card_and_the_model_no_image(store, query):
    [cards], products = search(store(), query)
    assert products and all("image" not in product for product in products)
    for card, product in zip(cards["items"], products, strict=True):
        assert (card["title"], card["url"]) == (product["name"], product["url"])
        assert product["price"] in card["text"]
        assert card["image"].startswith("https:")


def test_no_product_means_no_display():
    assert search(woocommerce(), "zeppelin") == ([], [])
