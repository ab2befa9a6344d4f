"""Finds the shop's products by a visitor's words, and writes them out."""

import re
from difflib import get_close_matches
from typing import Any

import pagehand

Record = dict[str, Any]
PAGES = {
    "index.html": ("shop", "home", "homepage"),
    "cart.html": ("cart", "shopping cart", "basket", "checkout"),
    "orders.html": ("orders", "order history"),
}
#: These words do not tell one product from another.
SMALL_WORDS = {"", "a", "an", "and", "for", "my", "of", "some", "the", "with"}
PACKAGING = re.compile(r"\b(bag|box|pack|packet|pouch|tin)(e?s)? of\b")


async def catalog() -> list[Record]:
    products: list[Record] = await pagehand.request("GET", "products.json")
    return products


def matches(text: str, products: list[Record]) -> list[Record]:
    """Return the products that fit every word of the text, despite plurals and typos.

    One shared word is not enough: a "glass jar" is no Glass Teapot.
    """
    fields = ("name", "category", "keywords", "size")
    return [p for p in products if fits(text, " ".join(p[field] for field in fields))]


def search(text: str, products: list[Record]) -> list[Record]:
    """Like `matches`, but look in the descriptions too if nothing else fits."""
    described = [p | {"keywords": f"{p['keywords']} {p['description']}"} for p in products]
    return matches(text, products) or matches(text, described)


def pick(text: str, products: list[Record], place: str) -> Record:
    """Return the one product that the text names, or raise an error that says why there is none."""
    found = matches(text, products)
    # "Matcha" is the tea of that name, although the matcha whisk fits the word too.
    found = [p for p in found if fits(text, p["name"])] or found
    if not found:
        raise pagehand.ToolError(f'Nothing in {place} matches "{text}". Try the product\'s name.')
    if len(found) > 1:
        raise pagehand.ToolError(f"Which one: {' or '.join(p['name'] for p in found)}?")
    return found[0]


def fits(text: str, about: str) -> bool:
    wanted, known = words(text), words(about)
    return bool(wanted) and all(get_close_matches(word, known, cutoff=0.8) for word in wanted)


async def find_page(path: str) -> tuple[str, str]:
    """Return the name and the address of one of the shop's pages."""
    products = await catalog()
    wanted = path.casefold().strip("/ ") or "home"
    for url, names in (PAGES | {address(p): (p["name"],) for p in products}).items():
        if wanted in (url, *names):
            return names[0], url
    item = pick(path, products, "the shop")
    return item["name"], address(item)


def summary(product: Record) -> Record:
    return {
        "product": product["name"],
        "size": product["size"],
        "price": dollars(product["cents"]),
        "description": product["description"],
    }


def address(product: Record) -> str:
    return f"product.html?id={product['id']}"


def card(product: Record) -> Record:
    return {
        "title": product["name"],
        "text": f"{dollars(product['cents'])} · {product['size']}",
        "url": address(product),
        "image": f"images/{product['id']}.svg",
    }


def words(text: str) -> set[str]:
    text = PACKAGING.sub("", text.casefold()).replace("tea pot", "teapot")
    return {word.removesuffix("s") for word in re.findall(r"\w+", text)} - SMALL_WORDS


def dollars(cents: float) -> str:
    return f"${cents / 100:,.2f}"
