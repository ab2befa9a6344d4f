"""Works out what a call would do to the cart.

A tool's preview and its handler call the same function here, so the card shows what will happen.
"""

import json
from typing import Any

from js import window

import pagehand

from products import catalog, dollars, matches, pick, words

Record = dict[str, Any]

shop = window.shop  # The page's own cart and account: js/state.js


def quantity_of(item: Record) -> int:
    quantity: int = json.loads(shop.cart()).get(item["id"], 0)
    return quantity


async def contents() -> list[Record]:
    """Return the products that are in the cart."""
    return [item for item in await catalog() if quantity_of(item)]


async def lines() -> list[Record]:
    return [
        {
            "product": item["name"],
            "quantity": quantity_of(item),
            "subtotal": dollars(item["cents"] * quantity_of(item)),
        }
        for item in await contents()
    ]


async def total() -> str:
    amount: str = dollars(sum(item["cents"] * quantity_of(item) for item in await contents()))
    return amount


async def to_add(product: str, quantity: int) -> Record:
    """Return the product to add, if the cart has room for so many."""
    item: Record = pick(product, await catalog(), "the shop")
    check_room(quantity, quantity_of(item))
    return item


async def to_remove(product: str, quantity: int | None) -> tuple[Record, int]:
    """Return the product to remove, and how many of it."""
    if quantity is not None and quantity < 1:
        raise pagehand.ToolError(f"Can't remove {quantity}: the quantity must be 1 or more.")
    item = pick(product, await contents(), "your cart")
    return item, min(quantity or quantity_of(item), quantity_of(item))


async def to_set(product: str, quantity: int) -> Record:
    """Return the product to change. Among several teapots, "the teapot" is the one in the cart."""
    if not 0 <= quantity <= shop.maxQuantity:
        raise pagehand.ToolError(f"A cart takes 0 to {shop.maxQuantity} of a product.")
    held = matches(product, await contents())
    item: Record = pick(product, held or await catalog(), "the shop")
    return item


async def to_import(file: pagehand.File) -> tuple[dict[str, int], list[Record]]:
    """Return the quantities that a shopping list leads to, by product id, and a row for each line.

    A row's "Skipped" says why its line adds nothing, and is otherwise empty.
    """
    from shopping_list import read_list  # Imported here, so that the page starts without it.

    products, rows = await catalog(), []
    quantities: dict[str, int] = {}
    for name, quantity in read_list(file.data):
        try:
            # A list may be for another shop too, so "Whisky" is not taken as a typo for the whisk.
            found = [p for p in matches(name, products) if words(name) & words(p["name"])]
            if not found:
                raise pagehand.ToolError("Not sold here")
            item = pick(name, found, "the shop")
            held = quantities.get(item["id"], quantity_of(item))
            check_room(quantity, held)
            quantities[item["id"]] = held + quantity
            rows.append({"Product": item["name"], "Quantity": quantity, "Skipped": ""})
        except pagehand.ToolError as error:
            rows.append({"Product": name, "Quantity": quantity, "Skipped": str(error)})
    return quantities, rows


def check_room(quantity: int, held: int) -> None:
    if quantity < 1 or held + quantity > shop.maxQuantity:
        raise pagehand.ToolError(
            f"Can't add {quantity}: a cart takes 1 to {shop.maxQuantity} of a product, "
            f"and yours has {held}."
        )
