"""Converts values of pydantic, numpy, pandas and polars.

They are recognized by their methods, so that none of those libraries has to be imported.
"""

from collections.abc import Mapping
from typing import Any

# numpy's `tolist` gives times in these units as bare numbers, because Python's own times are no
# finer than microseconds.
_FINE_UNITS = ("[ns]", "[ps]", "[fs]", "[as]")


def simpler(value: Any) -> Any:
    """Returns a library's value in a form nearer to JSON, or any other value unchanged."""
    kind = type(value)
    if hasattr(kind, "model_dump"):
        # Fields go by their aliases, as they do in a parameter's schema.
        return value.model_dump(mode="json", by_alias=True)
    if frame := read_frame(value):
        return frame[1]
    if hasattr(kind, "to_frame") and hasattr(kind, "index"):  # This is a pandas Series.
        if type(value.index).__name__ == "RangeIndex" and value.index.name is None:
            return value.tolist()
        return value.to_dict() if value.index.is_unique else value.to_frame()
    if hasattr(kind, "tolist") and not isinstance(value, memoryview):
        dtype = str(getattr(value, "dtype", ""))
        return (value.astype(f"{dtype[:-4]}[us]") if dtype[-4:] in _FINE_UNITS else value).tolist()
    if hasattr(kind, "to_list") and hasattr(kind, "dtype"):  # This is a polars Series.
        return value.to_list()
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
        return list(value.columns), value.to_dicts()
    if hasattr(kind, "tolist") and getattr(value, "ndim", 0) == 1 and (names := _fields(value)):
        rows = zip(*(simpler(value[name]) for name in names), strict=True)
        return list(names), [dict(zip(names, row, strict=True)) for row in rows]
    if not hasattr(kind, "to_dict") or not hasattr(value, "columns"):
        return None
    if hasattr(kind, "set_axis"):
        value = _flattened(value)
    return list(value.columns), value.to_dict(orient="records")


def _fields(array: Any) -> tuple[str, ...] | None:
    """Returns the field names of a structured numpy array, or None for any other value."""
    return getattr(getattr(array, "dtype", None), "names", None)


def _flattened(frame: Any) -> Any:
    """Returns a pandas frame with one distinct name for each column.

    The index becomes a column too, unless it is only unnamed row numbers.
    """
    if any(name is not None for name in frame.index.names) or frame.index.dtype.kind != "i":
        repeated = all(name is not None and name in frame.columns for name in frame.index.names)
        frame = frame.reset_index(drop=repeated, allow_duplicates=True)
    names: list[Any] = []
    for column in frame.columns:
        name = " ".join(map(str, column)).strip() if isinstance(column, tuple) else column
        names.append(f"{name} ({len(names) + 1})" if name in names else name)
    return frame.set_axis(names, axis=1)
