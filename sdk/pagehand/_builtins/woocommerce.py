"""Product search on WooCommerce, through its Store API.

That API only looks for one substring of a title or SKU, so "blue hoodies" finds nothing there.
Each word is asked for by itself, in the singular, and the answers are ranked here.
"""

import asyncio
import math
from dataclasses import replace
from decimal import Decimal
from html import unescape
from typing import Any

from .._contract.errors import RequestError
from .._contract.words import forms, singulars, vocabulary
from .._runtime.page import Page
from .products import Found, Product, Search
from .store_api import get

Record = dict[str, Any]

PAGE_SIZE = 100
# A store that limits its rate allows 25 requests in 10 s.
MAX_TERMS = 6
MAX_CATEGORIES = 2
MAX_OPTION_CHARS = 120
_FIELDS = (
    "name,permalink,sku,prices,on_sale,is_purchasable,is_in_stock,is_on_backorder,"
    "categories,tags,brands,attributes,images"
)


async def search(page: Page, store: Record, wanted: Search) -> Found:
    address = f"{store['root']}wc/store/v1/products"
    # Without `catalog_visibility`, hidden products come too.
    common = {"catalog_visibility": "search", "orderby": "popularity", "per_page": PAGE_SIZE}
    common |= await _price_filter(page, address, wanted)

    async def products(**params: str) -> list[Product]:
        records = await get(page, address, {**params, **common, "_fields": _FIELDS})
        return [_product(record) for record in records]

    answers = await asyncio.gather(*(products(search=term) for term in _terms(wanted)))
    found = {product.url: product for answer in answers for product in answer}
    if wanted.words and not any(map(wanted.is_met_by, found.values())):
        for category in await _categories(page, address, wanted):
            for product in await products(category=category["slug"]):
                # A product does not name the parents of its own category.
                keywords = f"{found.get(product.url, product).keywords} {category['name']}"
                found[product.url] = replace(product, keywords=keywords)
    return wanted.best_of(found.values())


def _terms(wanted: Search) -> list[str]:
    if not wanted.words:
        return [""]
    telling = [word for word in wanted.words if len(word) > 2 or not word.isascii()]
    terms = [form for word in (wanted.head, *telling) for form in singulars(word)]
    if len(wanted.words) > 1:
        # In a large store, each word alone may fill its page without the exact title.
        terms.insert(0, wanted.text)
    return list(dict.fromkeys(terms))[:MAX_TERMS]


async def _price_filter(page: Page, address: str, wanted: Search) -> dict[str, int]:
    """The limits in minor units, whose scale only a product can tell."""
    if not wanted.limits_price:
        return {}
    sample = await get(page, address, {"per_page": 1, "_fields": "prices"})
    scale = 10 ** sample[0]["prices"]["currency_minor_unit"] if sample else 1
    limits = {
        "min_price": math.floor((wanted.low or 0) * scale),
        # Zero would mean no limit.
        "max_price": 0 if wanted.high is None else max(math.ceil(wanted.high * scale), 1),
    }
    return {name: amount for name, amount in limits.items() if amount}


async def _categories(page: Page, address: str, wanted: Search) -> list[Record]:
    """Those that the search names, as "accessories" does."""
    try:
        categories = await get(page, f"{address}/categories", {"_fields": "name,slug"})
    except RequestError as error:
        if error.status in (401, 403, 404):  # The store has closed this route alone.
            return []
        raise
    named = [c for c in categories if forms(wanted.head) & vocabulary(unescape(c["name"]))]
    return sorted(named, key=lambda category: len(category["name"]))[:MAX_CATEGORIES]


def _product(record: Record) -> Product:
    prices = record["prices"]

    def amount(minor: str | None) -> Decimal:
        return Decimal(minor or 0).scaleb(-prices["currency_minor_unit"])

    span = prices.get("price_range") or {}
    lowest, highest = (
        amount(span.get(end, prices["price"])) for end in ("min_amount", "max_amount")
    )
    options = "; ".join(
        f"{attribute['name']}: {', '.join(term['name'] for term in attribute['terms'])}"
        for attribute in record.get("attributes", ())
    )
    options = unescape(options)
    groups = [group for kind in ("categories", "tags", "brands") for group in record.get(kind, ())]
    image = (record.get("images") or [{}])[0]
    return Product(
        unescape(record["name"]),
        record["permalink"],
        # A product with no price says "0", and cannot be bought.
        (lowest, highest) if highest or record["is_purchasable"] else None,
        prices["currency_code"],
        _availability(record),
        was=amount(prices["regular_price"]) if record.get("on_sale") and not span else None,
        options=options if len(options) <= MAX_OPTION_CHARS else "",
        keywords=" ".join([options, *(unescape(group["name"]) for group in groups)]),
        sku=record.get("sku", ""),
        image=image.get("thumbnail") or image.get("src"),
    )


def _availability(record: Record) -> str:
    if record.get("is_on_backorder"):
        return "on backorder"
    return "in stock" if record["is_in_stock"] else "sold out"
