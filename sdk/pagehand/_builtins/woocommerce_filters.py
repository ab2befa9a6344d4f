"""Finds the WooCommerce attributes, categories, tags and brands that a search names."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from html import unescape
from typing import Any

from .._contract.word_forms import forms, singulars, vocabulary
from .products import Search, ends_a_word

Record = dict[str, Any]
Params = dict[str, str]

MAX_GROUPS = 3
MAX_ATTRIBUTES = 3


def filters(
    wanted: Search, records: Sequence[Record], categories: Sequence[Record]
) -> list[Params]:
    """Returns the parameters of further requests, for what a search by title cannot find.

    `records` are the products found so far, which show the attributes, tags and brands that the
    store uses.
    """
    slugs: dict[str, list[str]] = {}
    names = []
    for attribute in _attributes(records):
        for term in attribute["terms"]:
            if _is_named(term, wanted.words):
                slugs.setdefault(attribute["taxonomy"], []).append(term["slug"])
                names.append(term)
    attributes = _attribute_params(slugs)
    groups = [("category", category) for category in categories]
    groups += [
        (kind, group)
        for kind in ("tag", "brand")
        for record in records
        for group in record.get(f"{kind}s", ())
    ]
    named = sorted(
        (pair for pair in groups if _is_named(pair[1], wanted.words, compounds=True)),
        key=lambda pair: (not _is_named(pair[1], [wanted.head]), len(pair[1]["name"])),
    )
    chosen = list(dict.fromkeys((kind, group["slug"]) for kind, group in named))[:MAX_GROUPS]
    asked = [{kind: slug} | attributes for kind, slug in chosen]
    if attributes:
        things = [w for w in wanted.words if not any(_is_named(term, [w]) for term in names)]
        asked.append(_title(wanted, things) | attributes)
    return asked


def guesses(wanted: Search, unknown: Sequence[str], records: Sequence[Record]) -> list[Params]:
    """Returns requests that try the `unknown` words as values of the commonest attributes."""
    used = Counter(attribute["taxonomy"] for attribute in _attributes(records))
    title = _title(wanted, [word for word in wanted.words if word not in unknown])
    return [
        title | _attribute_params({taxonomy: unknown})
        for taxonomy, _ in used.most_common(MAX_ATTRIBUTES if unknown else 0)
    ]


def with_parents(record: Record, categories: Sequence[Record]) -> list[Record]:
    """Returns a product's categories and their ancestors, which the product does not list."""
    by_id = {category.get("id"): category for category in categories}
    found = {category.get("id"): category for category in record.get("categories", ())}
    for id in list(found):
        while (id := by_id.get(id, {}).get("parent")) and id in by_id and id not in found:
            found[id] = by_id[id]
    return list(found.values())


def _title(wanted: Search, things: Sequence[str]) -> Params:
    if not things:
        return {}
    return {"search": singulars(wanted.head if wanted.head in things else things[-1])[0]}


def _attributes(records: Iterable[Record]) -> list[Record]:
    """Returns the products' store-wide attributes. The store cannot filter by any others."""
    return [a for record in records for a in record.get("attributes", ()) if a.get("taxonomy")]


def _attribute_params(slugs: Mapping[str, Sequence[str]]) -> Params:
    params = {}
    for number, (taxonomy, values) in enumerate(list(slugs.items())[:MAX_ATTRIBUTES]):
        params[f"attributes[{number}][attribute]"] = taxonomy
        for position, slug in enumerate(dict.fromkeys(values)):
            params[f"attributes[{number}][slug][{position}]"] = slug
    return params


def _is_named(group: Record, words: Iterable[str], *, compounds: bool = False) -> bool:
    known = vocabulary(unescape(group["name"]))
    return any(forms(word) & known or (compounds and ends_a_word(word, known)) for word in words)
