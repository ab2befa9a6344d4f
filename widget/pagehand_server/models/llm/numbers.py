"""Detects rounding in Gemini's API, which sends each number in a call or result as a double."""

import json
from decimal import Decimal

_EXACT_INTEGERS = 2**53
_EXACT_DIGITS = 15


def may_be_rounded(text: str) -> bool:
    """Returns whether a number in this JSON looks like a longer one that a double has rounded."""
    return any(map(_is_doubtful, _numbers(text)))


def would_be_rounded(text: str) -> bool:
    """Returns whether a double would change a number in this JSON."""
    return any(number != Decimal(repr(float(number))) for number in _numbers(text))


def _is_doubtful(number: Decimal) -> bool:
    if number != number.to_integral_value():
        return len(number.as_tuple().digits) > _EXACT_DIGITS
    double = float(number)
    return abs(double) > _EXACT_INTEGERS and number in (Decimal(double), Decimal(repr(double)))


def _numbers(text: str) -> list[Decimal]:
    found: list[str] = []
    json.loads(text, parse_int=found.append, parse_float=found.append)
    return [Decimal(number) for number in found]
