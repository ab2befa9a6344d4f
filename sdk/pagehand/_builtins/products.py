"""What a product search asks for and finds, whichever kind of store answers."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import pairwise

from .._contract.word_forms import folded, forms, vocabulary, words

_PREPOSITIONS = ("with", "for", "in", "of", "by", "from")
_FILLERS = (
    *_PREPOSITIONS,
    *words("a an the and or some any all product products item items things"),
    *words("anything something everything"),
)
# Matches phrases that are filters, and would not appear in a product's name. "For sale" is only
# removed, since it is true of every product.
_FLAGS = re.compile(
    r"\b(?:(?P<sale>on[ -](?:sale|offer)|in the sale|discounted|^sales?)"
    r"|(?P<stock>in[ -]stock)|for sale)\b",
    re.IGNORECASE,
)
# A word this short often occurs inside another by chance, as "red" does in "tailored".
_SHORT = 3


@dataclass(frozen=True)
class Product:
    name: str
    url: str
    #: The lowest and highest prices of its variants, in major units. None if it has no price.
    prices: tuple[Decimal, Decimal] | None
    currency: str
    availability: str
    #: The price before a sale.
    was: Decimal | None = None
    options: str = ""
    #: Other words that the product can be found by: its categories, tags and brand.
    keywords: str = ""
    sku: str = ""
    image: str | None = None
    #: Whether the store marks the product as on sale. A product with a range of prices has no `was`
    #: to tell by.
    on_sale: bool = False

    @property
    def is_reduced(self) -> bool:
        return bool(self.prices and self.was and self.was > self.prices[0])

    def card(self) -> dict[str, str | None]:
        """Returns the product as a card for the visitor."""
        about = filter(None, [self.prices and self._money(*self.prices), self.availability])
        return {"title": self.name, "text": " · ".join(about), "url": self.url, "image": self.image}

    def row(self) -> dict[str, str | None]:
        """Returns the product as a row of the result for the model."""
        row = {"name": self.name, "price": self.prices and self._money(*self.prices)}
        if self.was and self.is_reduced:
            row["regular_price"] = self._money(self.was)
        row["availability"] = self.availability
        if self.options:
            row["options"] = self.options
        return row | {"url": self.url}

    def _money(self, *amounts: Decimal) -> str:
        span = " to ".join(f"{amount:f}" for amount in dict.fromkeys(amounts))
        return f"{span} {self.currency}".strip()


@dataclass(frozen=True)
class Found:
    products: list[Product]
    #: What the visitor should know about how far the search went.
    notes: list[str] = field(default_factory=list)


class Search:
    def __init__(self, text: str, low: Decimal | None, high: Decimal | None) -> None:
        text = " ".join(text.split())
        flags = {flag.lastgroup for flag in _FLAGS.finditer(text)}
        self.on_sale, self.in_stock = "sale" in flags, "stock" in flags
        self.text, self.low, self.high = " ".join(_FLAGS.sub("", text).split()), low, high
        said = words(self.text)
        self.words = list(dict.fromkeys(word for word in said if word not in _FILLERS))
        ends = [i for i, word in enumerate(said) if i and word in _PREPOSITIONS]
        naming = [word for word in said[: min(ends, default=len(said))] if word in self.words]
        #: The word that names the thing sought, such as "hoodie" in "blue hoodie with a logo".
        self.head = (naming or self.words or [""])[-1]

    @property
    def limits_price(self) -> bool:
        return bool(self.low) or self.high is not None

    def allows(self, product: Product) -> bool:
        """Returns whether the product passes the filters of price, sale and stock."""
        if self.on_sale and not (product.on_sale or product.is_reduced):
            return False
        if self.in_stock and product.availability != "in stock":
            return False
        if not product.prices:
            return not self.limits_price
        lowest, highest = product.prices
        return highest >= (self.low or 0) and (self.high is None or lowest <= self.high)

    def is_met_by(self, product: Product) -> bool:
        return len(self._matches(product)) == len(self.words)

    def unknown_to(self, products: Iterable[Product]) -> list[str]:
        known = {w for p in products for w, weight in self._matches(p).items() if weight > 1}
        return [word for word in self.words if word not in known]

    def best_of(self, products: Iterable[Product]) -> Found:
        """Returns the products that match every word of the search, best first.

        If there are none, returns those that match the most words, with a note of the words left
        out.
        """
        scored = [(product, self._matches(product)) for product in products]
        for word in self.words:
            if (
                len(word) <= _SHORT
                and word.isascii()
                and any(m.get(word, 0) > 1 for _, m in scored)
            ):
                scored = [
                    (p, {w: n for w, n in m.items() if (w, n) != (word, 1)}) for p, m in scored
                ]
        # Products that match the head word exclude the others: a blue mug is no answer to "blue
        # hoodies" in a store that has hoodies.
        kind = [pair for pair in scored if self.head in pair[1]]
        kept = [pair for pair in kind or scored if self.allows(pair[0])]
        kept.sort(key=lambda pair: (-len(pair[1]), -sum(pair[1].values())))
        if not kept or (self.words and not kept[0][1]):
            return Found([])
        used = kept[0][1].keys()
        return Found([p for p, matches in kept if used <= matches.keys()], self.left_out(used))

    def left_out(self, used: Iterable[str]) -> list[str]:
        """Returns a note that names the search's words that are not in `used`, if there are any."""
        if unused := ", ".join(word for word in self.words if word not in used):
            return [f"No product matches every word; these are the closest. Left out: {unused}."]
        return []

    def _matches(self, product: Product) -> dict[str, int]:
        """Returns the search's words that the product has, each with a weight.

        A word in the name weighs 3, one in other fields 2, and one inside a longer word 1.
        """
        name = vocabulary(product.name)
        others = vocabulary(f"{product.options} {product.keywords} {product.sku}")
        # Looking inside words finds compounds, and text in scripts that have no spaces.
        letters = folded(f"{product.name} {product.sku}")
        matches = {}
        for word in self.words:
            wanted = forms(word)
            if wanted & name:
                matches[word] = 3
            elif wanted & others or ends_a_word(word, others):
                matches[word] = 2
            elif any(form in letters for form in wanted) and (len(word) > 2 or not word.isascii()):
                matches[word] = 1
        for pair in pairwise(self.words):  # Two words may be one in the store, as in "t shirts".
            if forms("".join(pair)) & (name | others):
                matches |= {word: max(matches.get(word, 0), 2) for word in pair}
        return matches


def ends_a_word(word: str, known: Iterable[str]) -> bool:
    """Returns whether a known word ends in `word`, as the category "Tshirts" does in "shirts".

    A compound is usually a kind of its last part. Short words are excluded, because "women" is no
    kind of "men".
    """
    endings = tuple(forms(word))
    return min(map(len, endings)) > _SHORT and any(other.endswith(endings) for other in known)
