"""Turns records into the columns and cells of a display.

The page is frozen while this runs. So the work goes column by column, which lets Python's
built-ins, written in C, do most of it.
"""

import dataclasses
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from itertools import chain, islice
from typing import Any

from .json_data import UnserializableError, dumps, plain
from .libraries import is_named_row, read_frame, read_row

Cell = str | int | float | bool | None
Record = Mapping[Any, Any]

# JavaScript would round a whole number above this, so such a number is sent as a string.
_MAX_SAFE = 2**53 - 1
# A Decimal with a larger exponent keeps it, instead of being written out with that many zeros.
_MAX_EXPONENT = 20
_AS_THEY_ARE = {str, bool, type(None)}


def records(rows: Any, limit: int, owner: str) -> tuple[list[Any], Sequence[Record]]:
    """Returns the rows' keys in the order of their first use, and each row as a mapping.

    `owner` names the display in error messages.
    """
    if hasattr(type(rows), "to_frame"):
        rows = rows.to_frame()
    if frame := read_frame(rows.head(limit + 1) if hasattr(type(rows), "head") else rows):
        keys, found = frame
    elif isinstance(rows, Iterable) and not isinstance(rows, str | bytes | Mapping):
        keys, found = [], list(islice(rows, limit + 1))
    else:
        raise TypeError(f"{owner} takes a list of rows or a data frame; got {type(rows).__name__}.")
    if len(found) > limit:
        raise ValueError(f"{owner} takes at most {limit:,} rows; got more. Filter or group them.")
    if (kinds := set(map(type, found))) - {dict}:
        readers = {kind: _reader(kind, owner) for kind in kinds}
        found = [readers[type(row)](row) for row in found]
    return keys or list(dict.fromkeys(chain.from_iterable(found))), found


def _reader(kind: Any, owner: str) -> Callable[[Any], Record]:
    if issubclass(kind, Mapping):
        return lambda row: row
    if dataclasses.is_dataclass(kind):
        names = [field.name for field in dataclasses.fields(kind)]
        return lambda row: {name: getattr(row, name) for name in names}
    if hasattr(kind, "model_dump"):
        return lambda row: row.model_dump(mode="json", by_alias=True)
    if is_named_row(kind):
        return read_row
    if hasattr(kind, "keys"):  # A pandas Series is an example.
        return dict
    raise TypeError(
        f"Each row of {owner} must be a mapping, a dataclass or a model; got {kind.__name__}."
    )


def column(rows: Sequence[Record], key: Any) -> list[Cell]:
    values = [row.get(key) for row in rows]
    kinds = set(map(type, values))
    if kinds <= _AS_THEY_ARE or (kinds <= {int, float} and _all_safe(values)):
        return values
    try:
        return list(map(cell, values))
    except UnserializableError as error:
        raise TypeError(f"The column {key!r} cannot be shown: {error}.") from None


def _all_safe(numbers: list[Any]) -> bool:
    # `min` and `max` may overlook a NaN, but it always shows in the sum.
    return min(numbers) >= -_MAX_SAFE and max(numbers) <= _MAX_SAFE and math.isfinite(sum(numbers))


def cell(value: Any) -> Cell:
    kind = type(value)
    if kind in _AS_THEY_ARE or ((kind is int or kind is float) and abs(value) <= _MAX_SAFE):
        return value  # type: ignore[no-any-return]
    if kind is date:
        return str(value)
    if kind is Decimal and value.is_finite():
        # `str` would write a database's zero with eight places as "0E-8".
        return format(value, "f") if abs(value.adjusted()) <= _MAX_EXPONENT else str(value)
    data = plain(value)
    if isinstance(data, list | dict) or (isinstance(data, int) and abs(data) > _MAX_SAFE):
        return dumps(data)
    return data  # type: ignore[no-any-return]


def text(value: Any) -> str:
    data = cell(value)
    return data if isinstance(data, str) else dumps(data)
