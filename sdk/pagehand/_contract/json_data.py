"""Turns what a handler returned into plain JSON data."""

import dataclasses
import datetime
import decimal
import enum
import json
import math
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Mapping, MappingView, Sequence, Set
from typing import Any

from .rules import MAX_RESULT_DEPTH

# Python refuses to turn an int of more than 4,300 digits into text.
_MAX_INT_BITS = 14_000
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


class UnserializableError(TypeError):
    """A value has no JSON form."""


def refuse(value: object) -> Any:
    raise UnserializableError(f"a value of type {type(value).__name__} has no JSON form")


def dumps(value: Any) -> str:
    return _ENCODER.encode(value)


def plain(value: Any, foreign: Callable[[object], Any] = refuse, depth: int = 0) -> Any:
    """Returns `value` as JSON data. `foreign` converts or refuses a value of any unknown type."""
    if depth > MAX_RESULT_DEPTH:
        raise UnserializableError(f"it contains itself, or is over {MAX_RESULT_DEPTH} levels deep")
    # These types make up most of any result, so they skip the slower tests below.
    if type(value) is str or (type(value) is int and value.bit_length() <= _MAX_INT_BITS):
        return value
    if type(value) is dict and all(type(key) is str for key in value):
        return {key: plain(item, foreign, depth + 1) for key, item in value.items()}

    def inner(item: object) -> Any:
        return plain(item, foreign, depth + 1)

    if isinstance(value, enum.Enum):
        return inner(value.value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, int) and value.bit_length() > _MAX_INT_BITS:
        raise UnserializableError("a number in it has over 4,000 digits")
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat() if value == value else None  # pandas' NaT is not equal to itself.
    if isinstance(value, datetime.timedelta):
        seconds = f"{abs(value).total_seconds():f}".rstrip("0").rstrip(".")
        return f"{'-' * (value.days < 0)}PT{seconds}S"
    if isinstance(value, decimal.Decimal) and not value.is_finite():
        return None
    if isinstance(value, decimal.Decimal | uuid.UUID):
        return str(value)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {f.name: inner(getattr(value, f.name)) for f in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return _object((inner(key), inner(item)) for key, item in value.items())
    if isinstance(value, list | tuple | range | deque | MappingView):
        return [inner(item) for item in value]  # type: ignore[union-attr]
    if isinstance(value, Set):
        return _in_order([inner(item) for item in value])
    from .libraries import simpler

    return foreign(value) if (other := simpler(value)) is value else inner(other)


def _object(pairs: Iterable[tuple[Any, Any]]) -> dict[str, Any]:
    fields = {}
    for key, value in pairs:
        name = key if isinstance(key, str) else dumps(key)
        if name in fields:
            raise UnserializableError(f"two keys become {dumps(name)}")
        fields[name] = value
    return fields


def _in_order(items: Sequence[Any]) -> list[Any]:
    """Sorts a set's items, so that the same set always gives the same result."""
    try:
        return sorted(items)
    except TypeError:
        return sorted(items, key=dumps)
