"""Finds the shop's products by a visitor's words, and writes them out."""

import re
from difflib import get_close_matches
from typing import Any

import pagehand

Record = dict[str, Any]


def best_matches(text: str, products: list[Record]) -> list[Record]:
    """Return the products that share the most words with the text, despite plurals and typos."""

    def score(product: Record) -> int:
        known = words(f"{product['name']} {product['category']} {product['keywords']}")
        return sum(bool(get_close_matches(word, known, cutoff=0.8)) for word in words(text))

    scores = [score(p) for p in products]
    return [p for p, n in zip(products, scores, strict=True) if n == max(scores) > 0]


def pick(text: str, products: list[Record], place: str) -> Record:
    found = best_matches(text, products)
    if not found:
        raise pagehand.ToolError(f'Nothing in {place} matches "{text}". Try the product\'s name.')
    if len(found) > 1:
        raise pagehand.ToolError(f"Which one: {' or '.join(p['name'] for p in found)}?")
    return found[0]


def line(product: Record, quantity: int) -> Record:
    subtotal = dollars(product["cents"] * quantity)
    return {"product": product["name"], "quantity": quantity, "subtotal": subtotal}


def card(product: Record) -> Record:
    return {
        "title": product["name"],
        "text": f"{dollars(product['cents'])} · {product['size']}",
        "url": f"product.html?id={product['id']}",
        "image": f"images/{product['id']}.svg",
    }


def words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def dollars(cents: float) -> str:
    return f"${cents / 100:,.2f}"
