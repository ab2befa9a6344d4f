"""Stands in for the demo's JavaScript and its one request. Each page runs this file anew."""

import json
from datetime import date, timedelta
from pathlib import Path

DEMO = Path(__file__).parents[3] / "demo"
CART = {"sencha": 1, "glass-teapot": 1, "mug": 2}
#: The orders of demo/js/state.js: number, status, age in days and total.
ORDERS = [
    ("1043", "Being packed", 1, "$45.00"),
    ("1042", "Shipped", 3, "$64.00"),
    ("1017", "Delivered", 30, "$35.00"),
    ("988", "Delivered", 61, "$54.00"),
    ("951", "Delivered", 92, "$32.00"),
    ("904", "Delivered", 123, "$80.00"),
]


class Shop:
    """Stands in for `window.shop` and `window.location`, and records what was changed."""

    maxQuantity = 99

    def __init__(self):
        self.signed_in, self.quantities, self.effects = True, dict(CART), {}

    def isSignedIn(self):
        return self.signed_in

    def cart(self):
        return json.dumps({id: count for id, count in self.quantities.items() if count})

    def setQuantity(self, id, quantity):
        self.quantities[id] = self.effects.setdefault("cart", {})[id] = quantity

    def orders(self):
        def order(number, status, age, total):
            placed = f"{date(2026, 12, 1) - timedelta(age):%B %d, %Y}"
            return {"order": number, "status": status, "placed": placed, "total": total}

        return json.dumps([order(*row) | {"items": "1 × Tea"} for row in ORDERS])

    def cancelOrder(self, number):
        self.effects["cancels"] = number
        return True

    def assign(self, url):
        self.effects["opens"] = url


shop = Shop()
js = {"shop": shop, "location": shop}
api = {"GET /products.json": json.loads((DEMO / "products.json").read_bytes())}
