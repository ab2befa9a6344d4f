"""Reads the values in an agent's events, none of which can be trusted to have its proper type."""

import json
from typing import Any

from ...core.text import storable
from ...core.usage import Usage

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
    entries = reported if isinstance(reported, list) else [reported]
    counts = [
        {name: n for name, n in entry.items() if isinstance(n, int) and 0 < n < 10**9}
        for entry in entries
        if isinstance(entry, dict)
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
    return Usage(total, summed("inputTokens"), summed("outputTokens"), *cached)
