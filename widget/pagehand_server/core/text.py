"""Text and JSON from outside, made safe to store and to send on."""

import json
import math
from typing import Any


def storable(text: str) -> str:
    """Without NUL, which PostgreSQL refuses, or half a surrogate pair, which UTF-8 does."""
    return text.replace("\0", "").encode("utf-8", "replace").decode()


def parse_json(text: str | bytes, max_depth: int = 200) -> Any:
    """Standard JSON only: no NaN or infinity. Raises ValueError."""
    try:
        value = json.loads(text, parse_constant=_finite, parse_float=_finite)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    if depth(value) > max_depth:
        raise ValueError("it is nested too deeply")
    return value


def depth(value: Any) -> int:
    """How many objects and arrays lie within one another."""
    levels, level = 0, [value]
    while level := [item for item in level if isinstance(item, dict | list)]:
        levels += 1
        level = [x for item in level for x in (item.values() if isinstance(item, dict) else item)]
    return levels


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"JSON has no number {text[:20]}")
    return number
