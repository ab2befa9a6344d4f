"""Product search on WooCommerce, through its Store API.

That API only looks for one substring of a title or SKU, so "blue hoodies" finds nothing there.
Each word is asked for by itself, in the singular, and as an attribute, category, tag or brand
where it names one. The answers are ranked here.
"""

import asyncio
import math
from collections.abc import Iterable
from decimal import Decimal
from html import unescape

from .._contract.errors import RequestError
from .._contract.word_forms import singulars
from .._runtime.page import Page
from .products import Found, Product, Search
from .store_api import get
from .woocommerce_filters import Params, Record, filters, guesses, with_parents

PAGE_SIZE = 100
# Each term is a request, and a store that limits its rate allows 25 requests in 10 s.
MAX_TERMS = 5
MAX_GUESSED_WORDS = 3
MAX_OPTION_CHARS = 120
_FIELDS = (
    "name,permalink,sku,prices,on_sale,is_purchasable,is_in_stock,is_on_backorder,"
    "categories,tags,brands,attributes,images"
)


async def search(page: Page, store: Record, wanted: Search) -> Found:
    address = f"{store['root']}wc/store/v1/products"
    # Without `catalog_visibility`, the API also returns hidden products.
    common = {"catalog_visibility": "search", "orderby": "popularity", "per_page": PAGE_SIZE}
    common |= await _price_filter(page, address, wanted)
    common |= {"on_sale": "true"} if wanted.on_sale else {}
    common |= {"stock_status[]": "instock"} if wanted.in_stock else {}
    records: dict[str, Record] = {}

    async def ask(requests: Iterable[Params]) -> None:
        asked = (get(page, address, params | common | {"_fields": _FIELDS}) for params in requests)
        for answer in await asyncio.gather(*asked):
            records.update((record["permalink"], record) for record in answer)

    def products() -> list[Product]:
        return [_product(record, categories) for record in records.values()]

    # The last request has no term. It gets the best sellers, which show what attributes the store
    # uses.
    first = ask([*({"search": term} for term in _terms(wanted)), {}])
    categories, _ = await asyncio.gather(_categories(page, address, wanted), first)
    await ask(filters(wanted, list(records.values()), categories))
    if len(unknown := wanted.unknown_to(products())) <= MAX_GUESSED_WORDS:
        await ask(guesses(wanted, unknown, list(records.values())))
    return wanted.best_of(products())


def _terms(wanted: Search) -> list[str]:
    if not wanted.words:
        return []
    telling = [word for word in wanted.words if len(word) > 2 or not word.isascii()]
    terms = [form for word in (wanted.head, *telling) for form in singulars(word)]
    if len(wanted.words) > 1:
        # The whole phrase is searched for too. In a large store, the matches of each single word
        # may fill a page and leave out the exact title.
        terms.insert(0, wanted.text)
    return list(dict.fromkeys(terms))[:MAX_TERMS]


async def _price_filter(page: Page, address: str, wanted: Search) -> dict[str, int]:
    """Returns the price limits in minor units. It fetches one product to learn their scale."""
    if not wanted.limits_price:
        return {}
    sample = await get(page, address, {"per_page": 1, "_fields": "prices"})
    scale = 10 ** sample[0]["prices"]["currency_minor_unit"] if sample else 1
    limits = {
        "min_price": math.floor((wanted.low or 0) * scale),
        # The maximum is at least 1, because zero would mean no limit.
        "max_price": 0 if wanted.high is None else max(math.ceil(wanted.high * scale), 1),
    }
    return {name: amount for name, amount in limits.items() if amount}


async def _categories(page: Page, address: str, wanted: Search) -> list[Record]:
    if not wanted.words:
        return []
    try:
        return list(await get(page, f"{address}/categories", {"_fields": "id,name,slug,parent"}))
    except RequestError as error:
        if error.status in (401, 403, 404):  # The store has closed only this route.
            return []
        raise


def _product(record: Record, categories: list[Record]) -> Product:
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
    groups = [*with_parents(record, categories), *record.get("tags", ()), *record.get("brands", ())]
    image = (record.get("images") or [{}])[0]
    return Product(
        unescape(record["name"]),
        record["permalink"],
        # A product with no price has the price "0" in the API, and cannot be bought.
        (lowest, highest) if highest or record["is_purchasable"] else None,
        prices["currency_code"],
        _availability(record),
        was=amount(prices["regular_price"]) if record.get("on_sale") and not span else None,
        options=options if len(options) <= MAX_OPTION_CHARS else "",
        keywords=" ".join([options, *(unescape(group["name"]) for group in groups)]),
        sku=record.get("sku", ""),
        image=image.get("thumbnail") or image.get("src"),
        on_sale=bool(record.get("on_sale")),
    )


def _availability(record: Record) -> str:
    if record.get("is_on_backorder"):
        return "on backorder"
    return "in stock" if record["is_in_stock"] else "sold out"
