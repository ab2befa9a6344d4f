"""What the shop makes of a customer's orders: their spending, and an invoice."""

from datetime import datetime
from decimal import Decimal
from html import escape
from typing import Any

INVOICE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>Invoice {order}</title>
<body style="font: 16px/1.6 Georgia, serif; max-width: 32em; margin: 3em auto">
<h1>Slow Kettle</h1>
<p>Invoice for order {order}, placed on {placed}. {status}.</p>
<ul>{lines}</ul>
<p><b>Total: {total}</b></p>
<p><small>A Pagehand demo. Nothing was sold.</small></p>
"""


def by_month(orders: list[dict[str, str]]) -> list[dict[str, Any]]:
    """Oldest first. A cancelled order has been refunded."""
    totals: dict[str, list[Decimal]] = {}
    for order in orders:
        if order["status"] != "Cancelled":
            month = f"{datetime.strptime(order['placed'], '%B %d, %Y'):%Y-%m}"
            totals.setdefault(month, []).append(Decimal(order["total"][1:].replace(",", "")))
    return [
        {"Month": month, "Orders": len(totals[month]), "Dollars": sum(totals[month])}
        for month in sorted(totals)
    ]


def invoice(order: dict[str, str]) -> str:
    fields = {name: escape(value) for name, value in order.items()}
    lines = "".join(f"<li>{item}</li>" for item in fields["items"].split(", "))
    return INVOICE.format(lines=lines, **fields)
