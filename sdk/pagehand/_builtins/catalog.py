"""The built-in tool `search_products`."""

from decimal import Decimal, InvalidOperation
from typing import Any

from .._contract.displays import Cards
from .._contract.errors import ToolError
from .._runtime.page import Page
from .._signature.call import Call
from . import shopify as _shopify
from . import woocommerce as _woocommerce
from .products import Search

MAX_PRODUCTS = 10
_STORES = {"shopify": _shopify.search, "woocommerce": _woocommerce.search}


def _price(which: str) -> dict[str, Any]:
    return {
        "type": ["number", "null"],
        "minimum": 0,
        "description": f"The {which} price, in the store's currency, such as 19.99.",
    }


DECLARATION = {
    "description": (
        "Search the store's products by name, kind, colour, size or SKU, optionally within a "
        "price range. Returns the best matches first, with price, availability and link."
    ),
    "parameters": {
        "type": "object",
        "properties": {
            "query": {
                "type": "string",
                "maxLength": 200,
                "description": (
                    "The product to look for, in a few words of the store's language. "
                    'Add "on sale" or "in stock", in English, to get only those. '
                    "Leave it empty to list everything."
                ),
            },
            "min_price": _price("lowest"),
            "max_price": _price("highest"),
        },
        "required": ["query"],
        "additionalProperties": False,
    },
    "label": "Searching the store",
    "read_only": True,
    "examples": [
        "Do you sell backpacks?",
        "I'm looking for a red jacket",
        "Show me shoes under $50",
        "How much does the lamp cost?",
        "Do you have any candles in stock?",
        "What is on sale?",
        "What products do you have?",
    ],
}


async def search_products(page: Page, arguments: dict[str, Any], call: Call) -> dict[str, Any]:
    low, high = (
        None if (limit := arguments.get(name)) is None else Decimal(str(limit))
        for name in ("min_price", "max_price")
    )
    if low is not None and high is not None and low > high:
        raise ToolError(f"The lowest price, {low}, is above the highest, {high}.")
    store = page.state()["store"]
    try:
        found = await _STORES[store["kind"]](page, store, Search(arguments["query"], low, high))
    except (LookupError, TypeError, AttributeError, InvalidOperation) as error:
        raise ToolError("The store's search gave an answer of an unexpected shape.") from error
    notes = found.notes
    if not found.products:
        notes = ["No product matches.", *notes]
    elif len(found.products) > MAX_PRODUCTS:
        notes = [*notes, f"More products match; these are the first {MAX_PRODUCTS}."]
    products = found.products[:MAX_PRODUCTS]
    if cards := [product.card() for product in products if product.name]:
        call.show(Cards(cards))
    # The message comes first, so that it survives if the result has to be cut.
    message = {"message": " ".join(notes)} if notes else {}
    return {**message, "products": [product.row() for product in products]}
