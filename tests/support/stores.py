"""Stores that answer from the recordings, and a page that is one."""

import json
import re
import unicodedata
from html import unescape
from urllib.parse import parse_qsl, urlsplit

from pagehand._runtime.page import Response
from support.pages import MemoryPage, call
from support.shared import shared_data


def recording(name):
    return json.loads((shared_data("stores") / name).read_text(encoding="utf-8"))


def exchanges():
    return {entry["name"]: entry for entry in recording("woocommerce/responses.json")}


def reply(body, status=200, headers=None):
    text = body if isinstance(body, str) else json.dumps(body)
    return Response(status, "", False, text, {k.lower(): v for k, v in (headers or {}).items()})


def replayed(entry):
    body = entry.get("body", entry.get("body_text_start"))
    return reply(body, entry["status"], entry.get("headers"))


class WooCommerce:
    """The recorded products, behind the Store API's rules. A test holds it to the recordings."""

    EXTRA = ("entities-in-name", "out-of-stock-and-accent", "no-price", "backorder")

    def __init__(self, *sources, plain_permalinks=False):
        self.recorded, self.plain_permalinks = exchanges(), plain_permalinks
        sources = sources or ("all", *self.EXTRA)
        self.products = [p for name in sources for p in self.recorded[name]["body"]]
        searchable = [p["id"] for p in self.recorded["visibility-search"]["body"]]
        self.hidden = {p["id"] for p in self.recorded["search"]["body"]} - set(searchable)
        arguments = recording("woocommerce/products-options.json")["args"]
        self.parameters = {*arguments, "_fields", "rest_route"}

    def __call__(self, url):
        parts = urlsplit(url)
        query = dict(parse_qsl(parts.query))
        if self.plain_permalinks and "rest_route" not in query:
            return replayed(self.recorded["plain-wp-json"])
        route = query.get("rest_route", parts.path.removeprefix("/shop/wp-json"))
        if route == "/wc/store/v1/products/categories":
            return replayed(self.recorded["categories"])
        if route != "/wc/store/v1/products" or not parts.path.startswith("/shop/"):
            return replayed(self.recorded["no-route"])
        if unknown := {name.partition("[")[0] for name in query} - self.parameters:
            raise AssertionError(f"The Store API has no parameter {unknown}")
        found = [p for p in self.products if self._has(p, query)][: int(query.get("per_page", 100))]
        if fields := query.get("_fields"):
            found = [{k: v for k, v in p.items() if k in fields.split(",")} for p in found]
        return reply(found)

    def _has(self, product, query):
        def bare(text):
            return unicodedata.normalize("NFD", text.lower()).replace("\u0301", "")

        # The title as it is stored: typography is added on the way out, but "&amp;" is kept.
        title = unescape(product["name"].replace("&#8217;", "'").replace("&amp;", "&amp;amp;"))
        prices = product["prices"]
        amounts = [int(n) for n in (prices["price_range"] or {0: prices["price"]}).values()]
        slugs = {part for c in product.get("categories", []) for part in c["link"].split("/")}
        return (
            any(bare(query.get("search", "")) in bare(t) for t in (title, product.get("sku", "")))
            and not (query.get("catalog_visibility") == "search" and product["id"] in self.hidden)
            and max(amounts) >= int(query.get("min_price", 0))
            and min(amounts) <= (int(query.get("max_price", 0)) or min(amounts))
            and ("category" not in query or query["category"] in slugs)
            and self._passes_filters(product, query)
        )

    def _passes_filters(self, product, query):
        """As products-options.json describes them. Only `on_sale` and the stock are recorded."""
        terms = {a["taxonomy"]: a["terms"] for a in product.get("attributes", [])}
        for name, value in query.items():
            if number := re.fullmatch(r"(attributes\[\d+\])\[attribute\]", name):
                asked = {v for key, v in query.items() if key.startswith(f"{number[1]}[slug][")}
                if not asked & {term["slug"] for term in terms.get(value, [])}:
                    return False
            groups = [group["slug"] for group in product.get(f"{name}s", [])]
            if name in ("tag", "brand") and value not in groups:
                return False
        on_sale = product.get("on_sale") and product["type"] != "grouped"
        in_stock = product["is_in_stock"] and not product.get("is_on_backorder")
        return (on_sale or query.get("on_sale") != "true") and (
            in_stock or query.get("stock_status[]") != "instock"
        )


class StorePage(MemoryPage):
    """`serve` turns a URL into a Response."""

    def __init__(self, serve=None, **store):
        self.serve, self.store = serve, store
        self.switches, self.asked = {"catalog": True, "navigate": False}, []
        super().__init__()

    def command(self, name, *arguments):
        if name == "init":
            self.switches |= arguments[0].get("builtInTools", {})
        return super().command(name, *arguments)

    def state(self):
        return super().state() | {"builtInTools": self.switches, "store": self.store}

    async def fetch(self, method, url, headers, body):
        self.asked.append(url)
        return self.serve(url)

    def search(self, query, **limits):
        return call(self, "search_products", {"query": query, **limits})[1]

    def names(self, query, **limits):
        return [product["name"] for product in self.search(query, **limits)["products"]]
