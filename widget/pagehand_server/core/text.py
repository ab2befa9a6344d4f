"""Makes text and JSON from outside safe to store and to send on."""

import json
import math
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from typing import Any

MAX_DEPTH = 200
# From this size on, a float no longer tells whole numbers apart.
_WHOLE_FLOATS = 2**53


def storable(text: str) -> str:
    """Returns the text in a form that every database accepts.

    NUL is removed, since PostgreSQL refuses it. Half a surrogate pair becomes "?", since UTF-8
    cannot encode it.
    """
    return text.replace("\0", "").encode("utf-8", "replace").decode()


def _refuse_inexact(text: str) -> Any:
    shown = text if len(text) <= 60 else f"{text[:60]}…"
    raise ValueError(
        f"the number {shown} cannot be held exactly; "
        "give at most 15 significant digits, or a string if the schema allows one"
    )


def parse_json(
    text: str | bytes, max_depth: int = MAX_DEPTH, inexact: Callable[[str], Any] = _refuse_inexact
) -> Any:
    """Parses standard JSON, which has no NaN or infinity. Raises ValueError.

    No number is rounded. If neither an int nor a float holds a number exactly, `inexact` is called
    with its text, and decides what it becomes.
    """
    try:
        value = json.loads(text, parse_constant=_no_number, parse_float=partial(_number, inexact))
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    if depth(value) > max_depth:
        raise ValueError("it is nested too deeply")
    return value


def parse_storable(text: str) -> Any:
    """Parses JSON as `parse_json` does, with every string in it made storable."""
    return parse_json(storable(json.dumps(parse_json(text), ensure_ascii=False)))


def depth(value: Any) -> int:
    """Returns how deeply the value's objects and arrays are nested."""
    levels, level = 0, [value]
    while level := [item for item in level if isinstance(item, dict | list)]:
        levels += 1
        level = [x for item in level for x in (item.values() if isinstance(item, dict) else item)]
    return levels


def has_more_items(data: bytes, limit: int) -> bool:
    """Returns whether JSON has over `limit` arrays, objects and commas, without parsing it."""

    def items(part: bytes) -> int:
        return part.count(b",") + part.count(b"[") + part.count(b"{")

    if items(data) <= limit:
        return False
    # Brackets and commas inside strings do not count. An item has at most two strings, its key and
    # its value, so more than four quotes for each allowed item are too many.
    unescaped = data.replace(b"\\\\", b"").replace(b'\\"', b"")
    if unescaped.count(b'"') > 4 * limit:
        return True
    return items(b"".join(unescaped.split(b'"')[::2])) > limit


def _no_number(text: str) -> Any:
    raise ValueError(f"JSON has no number {text[:20]}")


def _number(inexact: Callable[[str], Any], text: str) -> Any:
    """Parses a number that has a fraction or an exponent, without losing digits.

    A float counts as exact if it prints as the same number, as 0.1 does.
    """
    if not math.isfinite(number := float(text)):
        _no_number(text)
    small = abs(number) < _WHOLE_FLOATS
    if small and repr(number) == text:
        return number
    try:
        given = Decimal(text)
    except ArithmeticError:  # The exponent is too large even for a Decimal.
        return inexact(text)
    held = Decimal(repr(number)) == given
    # 6.022e23 is a magnitude, but 1234567890123456800.0 means each of its digits.
    if held and (small or "e" in text.lower()):
        return number
    return int(given) if given == given.to_integral_value() else inexact(text)
