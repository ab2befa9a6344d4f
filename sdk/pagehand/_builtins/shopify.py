"""Product search on a Shopify theme, through its Ajax API."""

from contextlib import suppress
from decimal import Decimal
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode

from .._contract.errors import RequestError
from .._contract.word_forms import singulars
from .._runtime.page import Page
from .products import Found, Product, Search
from .store_api import get

Record = dict[str, Any]

MAX_SUGGESTIONS = 10
PAGE_SIZE = 250
MAX_PAGES = 4
_UNSUPPORTED_LANGUAGE = 417


async def search(page: Page, store: Record, wanted: Search) -> Found:
    shop = _Shop(page, store["root"], store.get("currency") or await _currency(page, store["root"]))
    if wanted.words:
        try:
            return await shop.suggest(wanted)
        except RequestError as error:
            if error.status != _UNSUPPORTED_LANGUAGE:
                raise
    return await shop.browse(wanted)


async def _currency(page: Page, root: str) -> str:
    with suppress(RequestError):  # Prices without a currency are still worth having.
        return str((await get(page, f"{root}cart.js", {}))["currency"])
    return ""


class _Shop:
    def __init__(self, page: Page, root: str, currency: str) -> None:
        self._page, self._root, self._currency = page, root, currency

    async def suggest(self, wanted: Search) -> Found:
        """Uses Shopify's own search, and keeps its order."""
        notes = []
        records = await self._suggestions(wanted.text)
        if not records and (thing := singulars(wanted.head)[0]) != wanted.text.lower():
            records = await self._suggestions(thing)
            notes += wanted.left_out([wanted.head])
        products = list(filter(wanted.allows, map(self._suggested, records)))
        notes = notes if products else []
        if len(records) >= MAX_SUGGESTIONS:
            notes.append(f"Only the store's {MAX_SUGGESTIONS} best matches were looked at.")
        return Found(products, notes)

    async def browse(self, wanted: Search) -> Found:
        """Searches by reading the list of products.

        This serves a search with no words, and a language that Shopify's own search does not
        support.
        """
        products: list[Product] = []
        for number in range(1, MAX_PAGES + 1):
            params = {"limit": PAGE_SIZE, "page": number}
            records = (await get(self._page, f"{self._root}products.json", params))["products"]
            products += map(self._listed, records)
            # Each page is a large download, so no more are read than the answer needs.
            good = sum(wanted.allows(p) and wanted.is_met_by(p) for p in products)
            if len(records) < PAGE_SIZE or good > MAX_SUGGESTIONS:
                return wanted.best_of(products)
        found = wanted.best_of(products)
        note = f"Only the store's first {len(products):,} products were looked at."
        return Found(found.products, [*found.notes, note])

    async def _suggestions(self, text: str) -> list[Record]:
        params = {
            "q": text,
            "resources[type]": "product",
            "resources[limit]": MAX_SUGGESTIONS,
            "resources[options][fields]": "title,product_type,variants.title,variants.sku,vendor",
        }
        answer = await get(self._page, f"{self._root}search/suggest.json", params)
        return list(answer["resources"]["results"]["products"])

    def _suggested(self, record: Record) -> Product:
        path, _, query = record["url"].partition("?")
        # Only `variant` is kept, since the other parameters just track the search.
        variant = urlencode([pair for pair in parse_qsl(query) if pair[0] == "variant"])
        return Product(
            record["title"],
            self._page.resolve(f"{path}?{variant}" if variant else path)[0],
            (Decimal(record["price_min"]), Decimal(record["price_max"])),
            self._currency,
            "in stock" if record["available"] else "sold out",
            was=Decimal(record.get("compare_at_price_min") or 0),
            image=record.get("image"),
        )

    def _listed(self, record: Record) -> Product:
        variants = sorted(record["variants"], key=lambda variant: Decimal(variant["price"]))
        prices = [Decimal(variant["price"]) for variant in variants]
        about = [record.get("product_type"), record.get("vendor"), *record.get("tags", ())]
        about += [variant.get("title") for variant in variants]
        return Product(
            record["title"],
            self._page.resolve(f"{self._root}products/{quote(record['handle'])}")[0],
            (prices[0], prices[-1]) if prices else None,
            self._currency,
            "in stock" if any(variant["available"] for variant in variants) else "sold out",
            was=Decimal(variants[0].get("compare_at_price") or 0) if variants else None,
            keywords=" ".join(filter(None, about)),
            sku=" ".join(variant.get("sku") or "" for variant in variants),
            image=(record.get("images") or [{}])[0].get("src"),
        )
