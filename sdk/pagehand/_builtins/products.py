"""What a product search asks for and finds, whichever kind of store answers."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal

from .._contract.words import folded, forms, vocabulary, words

CLOSEST = "No product matches every word; these are the closest."
_PREPOSITIONS = ("with", "for", "in", "of", "by", "from")
_FILLERS = (*_PREPOSITIONS, "a", "an", "the", "and", "or", "some", "any", "product", "products")


@dataclass(frozen=True)
class Product:
    name: str
    url: str
    #: The lowest and the highest among its variants, in major units. None if it has no price.
    prices: tuple[Decimal, Decimal] | None
    currency: str
    availability: str
    #: The price before a sale.
    was: Decimal | None = None
    options: str = ""
    #: What else it can be found by: categories, tags, the brand.
    keywords: str = ""
    sku: str = ""
    image: str | None = None

    def card(self) -> dict[str, str | None]:
        """As the visitor sees it."""
        about = filter(None, [self.prices and self._money(*self.prices), self.availability])
        return {"title": self.name, "text": " · ".join(about), "url": self.url, "image": self.image}

    def row(self) -> dict[str, str | None]:
        """As the model gets it."""
        row = {"name": self.name, "price": self.prices and self._money(*self.prices)}
        if self.prices and self.was and self.was > self.prices[0]:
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
        self.text, self.low, self.high = " ".join(text.split()), low, high
        said = words(text)
        self.words = list(dict.fromkeys(word for word in said if word not in _FILLERS))
        ends = [i for i, word in enumerate(said) if i and word in _PREPOSITIONS]
        naming = [word for word in said[: min(ends, default=len(said))] if word in self.words]
        #: The word that names the thing: "hoodie" in "blue hoodie with a logo".
        self.head = (naming or self.words or [""])[-1]

    @property
    def limits_price(self) -> bool:
        return bool(self.low) or self.high is not None

    def affords(self, product: Product) -> bool:
        if not product.prices:
            return not self.limits_price
        lowest, highest = product.prices
        return highest >= (self.low or 0) and (self.high is None or lowest <= self.high)

    def is_met_by(self, product: Product) -> bool:
        return len(self._matches(product)) == len(self.words)

    def best_of(self, products: Iterable[Product]) -> Found:
        """The products of the kind asked for, those with the most words first."""
        scored = [(product, self._matches(product)) for product in products]
        most = max((len(matches) for _, matches in scored), default=0)
        if self.words and not most:
            return Found([])
        # A blue mug is no answer to "blue hoodies" in a store that has hoodies.
        kind = [pair for pair in scored if self.head in pair[1]]
        kept = kind or [pair for pair in scored if len(pair[1]) == most]
        kept = [pair for pair in kept if self.affords(pair[0])]
        kept.sort(key=lambda pair: (-len(pair[1]), -sum(pair[1].values())))
        close = bool(kept) and len(kept[0][1]) < len(self.words)
        return Found([product for product, _ in kept], [CLOSEST] if close else [])

    def _matches(self, product: Product) -> dict[str, int]:
        """The words that the product has, each with how telling its place is."""
        name = vocabulary(product.name)
        others = vocabulary(f"{product.options} {product.keywords} {product.sku}")
        # Compounds, and scripts that put no space between words.
        letters = folded(f"{product.name} {product.sku}")
        matches = {}
        for word in self.words:
            wanted = forms(word)
            if wanted & name:
                matches[word] = 3
            elif wanted & others:
                matches[word] = 2
            elif any(form in letters for form in wanted) and (len(word) > 2 or not word.isascii()):
                matches[word] = 1
        return matches
