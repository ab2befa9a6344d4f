"""Reads the values in an agent's events, none of which can be trusted to have its proper type."""

import json
from typing import Any

from pydantic_ai.messages import ModelResponse
from pydantic_ai.usage import RequestUsage

from ...core.text import storable
from ...core.usage import Usage
from ..prices import price_of

Json = dict[str, Any]


def checked_text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"expected a string, got {type(value).__name__}")
    return storable(value)


def is_json_object(text: str) -> bool:
    try:
        return isinstance(json.loads(text), dict)
    except (ValueError, RecursionError):
        return False


def usage_of(reported: object) -> Usage | None:
    """Sums a run's `usage` over its models. Returns None if it has no counts."""
    listed = reported if isinstance(reported, list) else [reported]
    entries = [entry for entry in listed if isinstance(entry, dict)]
    counts = [
        {name: n for name, n in entry.items() if isinstance(n, int) and 0 < n < 10**9}
        for entry in entries
    ]

    def summed(name: str) -> int:
        return sum(one.get(name, 0) for one in counts)

    total = sum(
        one.get("totalTokens") or one.get("inputTokens", 0) + one.get("outputTokens", 0)
        for one in counts
    )
    if not total:
        return None
    cached = summed("cachedInputTokens"), summed("cacheWriteInputTokens")
    prices = [price for price in map(_price, entries, counts) if price is not None]
    dollars = sum(prices) if len(prices) == len(entries) else None
    return Usage(total, summed("inputTokens"), summed("outputTokens"), *cached, dollars=dollars)


def _price(entry: Json, counts: dict[str, int]) -> float | None:
    if "inputTokens" not in counts:
        return None
    usage = RequestUsage(
        input_tokens=counts["inputTokens"],
        output_tokens=counts.get("outputTokens", 0),
        cache_read_tokens=counts.get("cachedInputTokens", 0),
        cache_write_tokens=counts.get("cacheWriteInputTokens", 0),
    )
    model, provider = (str(entry.get(name) or "")[:200] or None for name in ("model", "provider"))
    return price_of(ModelResponse([], usage=usage, model_name=model, provider_name=provider))
