"""Converts values of pydantic, numpy, pandas and polars, and the rows of databases.

They are recognized by their methods, so that none of those libraries has to be imported.
"""

import math
import struct
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

# numpy's `tolist` gives times in these units as bare numbers, because Python's own times are no
# finer than microseconds.
_FINE_UNITS = ("[ns]", "[ps]", "[fs]", "[as]")
# For each narrow float, its `struct` format and how many digits may be needed to write one.
_NARROW_FLOATS = {"float16": ("e", range(3, 6)), "float32": ("f", range(6, 10))}
# A range of numbers that reaches this far is taken for labels, such as years.
_FIRST_LABEL = 1000


def simpler(value: Any) -> Any:
    """Returns a library's value in a form nearer to JSON, or any other value unchanged."""
    kind = type(value)
    if hasattr(kind, "model_dump"):
        # Fields go by their aliases, as they do in a parameter's schema.
        return value.model_dump(mode="json", by_alias=True)
    if frame := read_frame(value):
        return frame[1]
    if hasattr(kind, "to_frame") and hasattr(kind, "index"):  # This is a pandas Series.
        values, index = _as_written(value.tolist(), value.dtype), value.index
        if _is_range(index) and _is_row_numbers(index):
            return values
        labels = _as_written(index.tolist(), index.dtype)
        return dict(zip(labels, values, strict=True)) if index.is_unique else value.to_frame()
    if hasattr(kind, "tolist") and not isinstance(value, memoryview):
        dtype = str(getattr(value, "dtype", ""))
        if dtype[-4:] in _FINE_UNITS:
            value = value.astype(f"{dtype[:-4]}[us]")
        return _as_written(value.tolist(), dtype)
    if hasattr(kind, "to_list") and hasattr(kind, "dtype"):  # This is a polars Series.
        return _as_written(value.to_list(), value.dtype)
    if is_named_row(kind):
        return read_row(value)
    match kind.__module__.partition(".")[0], kind.__name__:
        case "pandas", "NAType":
            return None
        case "pandas", "Period" | "Interval":
            return str(value)
    return str(value) if kind.__module__ == "pydantic.networks" else value


def read_frame(value: Any) -> tuple[list[Any], list[Mapping[Any, Any]]] | None:
    """Returns a data frame's columns and rows, or None if `value` is not a data frame."""
    kind = type(value)
    if hasattr(kind, "to_dicts"):  # This is a polars DataFrame.
        return _read(value, value.to_dicts())
    if hasattr(kind, "tolist") and getattr(value, "ndim", 0) == 1 and (names := _fields(value)):
        rows = zip(*(simpler(value[name]) for name in names), strict=True)
        return list(names), [dict(zip(names, row, strict=True)) for row in rows]
    if not hasattr(kind, "to_dict") or not hasattr(value, "columns"):
        return None
    if hasattr(kind, "set_axis"):
        value = _flattened(value)
    return _read(value, value.to_dict(orient="records"))


def _read(frame: Any, rows: list[Any]) -> tuple[list[Any], list[Mapping[Any, Any]]]:
    """Returns a frame's columns, and its rows with their narrow floats as they were written."""
    for name, dtype in zip(frame.columns, getattr(frame, "dtypes", ()), strict=False):
        if (narrow := str(dtype).lower()) in _NARROW_FLOATS:
            for row in rows:
                row[name] = _as_written(row[name], narrow)
    return list(frame.columns), rows


def _as_written(value: Any, dtype: object) -> Any:
    """Returns a narrow float, or nested lists of them, with the fewest digits that give it back.

    Python has only 64-bit floats, in which a 32-bit 0.007 reads 0.007000000216066837.
    """
    if (narrow := str(dtype).lower()) not in _NARROW_FLOATS:
        return value
    if isinstance(value, list):
        return [_as_written(item, narrow) for item in value]
    if not isinstance(value, float) or not math.isfinite(value):
        return value
    code, lengths = _NARROW_FLOATS[narrow]
    shortened = (float(f"{value:.{length}g}") for length in lengths)
    return next(each for each in shortened if struct.pack(code, each) == struct.pack(code, value))


def is_named_row(kind: type) -> bool:
    """Returns whether this is a sequence whose cells have names, as a database's row is."""
    return issubclass(kind, Sequence) and (hasattr(kind, "_fields") or hasattr(kind, "keys"))


def read_row(row: Any) -> dict[Any, Any]:
    """Reads a named row by position, because a query may give two columns the same name."""
    names = row._fields if hasattr(type(row), "_fields") else row.keys()
    cells = dict(zip(names, row, strict=True))
    return cells if len(cells) == len(row) else dict(zip(_distinct(names), row, strict=True))


def _distinct(names: Iterable[Any]) -> list[Any]:
    """Returns the names, with its column's number added to each one that repeats."""
    found: dict[Any, None] = {}
    for number, name in enumerate(names, 1):
        while name in found:
            name = f"{name} ({number})"
        found[name] = None
    return list(found)


def _fields(array: Any) -> tuple[str, ...] | None:
    """Returns the field names of a structured numpy array, or None for any other value."""
    return getattr(getattr(array, "dtype", None), "names", None)


def _flattened(frame: Any) -> Any:
    """Returns a pandas frame with one distinct name for each column.

    The index becomes a column too, unless it is only unnamed row numbers.
    """
    if not _is_row_numbers(frame.index):
        repeated = all(name is not None and name in frame.columns for name in frame.index.names)
        frame = frame.reset_index(drop=repeated, allow_duplicates=True)
    names = (" ".join(map(str, c)).strip() if isinstance(c, tuple) else c for c in frame.columns)
    return frame.set_axis(_distinct(names), axis=1)


def _is_row_numbers(index: Any) -> bool:
    """Returns whether a pandas index holds only the numbers that pandas gives rows by itself.

    pandas does not record that. Sorting keeps such numbers below the count of rows, and slicing
    keeps them a range. Any other numbers may be labels, so they must not be lost.
    """
    if any(name is not None for name in index.names) or index.dtype.kind != "i":
        return False
    end = max(len(index), _FIRST_LABEL) if _is_range(index) else len(index)
    return not len(index) or bool(index.min() >= 0 and index.max() < end)


def _is_range(index: Any) -> bool:
    return type(index).__name__ == "RangeIndex"
