"""A small site's tools, of the kinds that sites write."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal

import js

import pagehand

chat = pagehand.get_instance()


@dataclass
class Line:
    sku: str
    quantity: int = 1


@chat.tool(label="Checking your order", read_only=True, examples=["Where is my parcel?"])
async def get_order(order_id: str, lines: int = 10) -> dict:
    """Return one of the customer's orders.

    Args:
        order_id: The number shown in the customer's account.
        lines: How many lines to show.
    """
    return {"id": order_id, "status": "shipped", "lines": lines}


@chat.tool(read_only=True)
async def list_orders(since: date | None = None, status: Literal["open", "sent"] = "open") -> list:
    """List the customer's orders."""
    return await pagehand.request("GET", "/api/orders", params={"since": since, "status": status})


@chat.tool(read_only=True)
async def search(query: str, max_price: Decimal | None = None) -> list:
    """Search the shop."""
    return await pagehand.request("GET", "/api/search", params={"q": query, "max": max_price})


@chat.tool(confirm=False)
async def add_to_cart(lines: list[Line]) -> dict:
    """Put products in the cart."""
    return await pagehand.request("POST", "/api/cart", json=lines)


@chat.tool(confirm="Cancel order {order_id}?")
async def cancel_order(order_id: str, call: pagehand.Call) -> str:
    """Cancel an order that has not shipped."""
    return await pagehand.request("POST", "/api/cancel", json={"id": order_id, "key": call.id})


js.performance.mark("registered")
