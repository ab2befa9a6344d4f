"""Checks a model's arguments against a schema that came from a client.

A client's regular expression could hang the server, so none is ever evaluated. Every keyword
whose verdict could depend on one is relaxed: the server never refuses what the page would accept.
"""

import functools
import json
import re
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any

from jsonschema.protocols import Validator
from jsonschema.validators import extend, validator_for

from pagehand._contract.schema import Schema, check_arguments, decode_structures, dialect, validator

from .contract import ArgumentError
from .text import parse_storable

#: The most schema keywords that one check may evaluate. References can make a small schema take
#: exponential time.
BUDGET = 50_000

_REFERENCE = re.compile(r'"\$(ref|dynamicRef|recursiveRef)"')
_budget: ContextVar[Iterator[int]] = ContextVar("budget")
Keyword = Callable[..., Any]


def check(schema: Schema, arguments: Any) -> None:
    """Raises ArgumentError if the arguments do not fit the schema, or if it cannot be applied."""
    _apply(schema, lambda checker: check_arguments(checker, arguments))


def accepted(schema: Schema, arguments: dict[str, Any]) -> dict[str, Any]:
    """Returns a model's arguments, with any structure that it wrote as JSON text decoded.

    Raises ArgumentError as `check` does.
    """
    try:
        check(schema, arguments)
    except ArgumentError:
        decoded = _apply(
            schema, lambda checker: decode_structures(checker, arguments, parse_storable)
        )
        if decoded == arguments:
            raise
        check(schema, arguments := decoded)
    return arguments


def _apply(schema: Schema, use: Callable[[Validator], Any]) -> Any:
    """Calls `use` with the schema's relaxed validator, under a fresh budget."""
    text = json.dumps(schema)
    # For "unevaluated…" keywords, jsonschema follows references in code that BUDGET cannot count.
    unmetered = '"unevaluated' in text and bool(_REFERENCE.search(text))
    partial = unmetered or '"pattern": "' in text
    kind = _relaxed(dialect(schema), partial, '"patternProperties"' in text)
    _budget.set(iter(range(BUDGET)))
    try:
        plain = json.loads(text, object_hook=_without_dialect)
        return use(validator(plain, kind))
    except ArgumentError:
        raise
    except Exception as error:  # A reference may loop, or point to something that is no schema.
        raise ArgumentError(f"its schema cannot be applied ({type(error).__name__})") from None


def _without_dialect(node: dict[str, Any]) -> dict[str, Any]:
    """Removes a "$schema" that names a known draft.

    jsonschema would otherwise switch to its stock validator there, which evaluates patterns.
    """
    if isinstance(node.get("$schema"), str) and validator_for(node, None):  # type: ignore[arg-type]
        del node["$schema"]
    return node


@functools.cache
def _relaxed(base: type[Validator], partial: bool, pattern_properties: bool) -> type[Validator]:
    keywords: dict[str, Keyword] = dict(base.VALIDATORS)
    skipped = ["pattern", "patternProperties"]
    if partial or pattern_properties:
        keywords["oneOf"] = keywords.get("anyOf", _skip)
        skipped += ["not", "disallow", "if", "contains"]
        skipped += ["unevaluatedProperties", "unevaluatedItems"]
    if pattern_properties:
        skipped.append("additionalProperties")
    keywords |= dict.fromkeys(skipped, _skip)
    metered = {name: _metered(keyword) for name, keyword in keywords.items()}
    return extend(base, metered)  # type: ignore[no-any-return, no-untyped-call]


def _skip(*arguments: object) -> tuple[()]:
    return ()


def _metered(keyword: Keyword) -> Keyword:
    def run(*arguments: object) -> Any:
        if next(_budget.get(), None) is None:
            raise ArgumentError("its schema is too complex to check")
        return keyword(*arguments)

    return run
