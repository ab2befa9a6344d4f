"""Shortens a result to valid JSON within a limit, saying what was left out.

`widget/web/page/host/truncate.js` does the same for JavaScript tools; a test compares the two.
"""

from bisect import bisect_right
from typing import Any

from .json_data import dumps

#: The smallest limit that leaves room to say what was left out.
MIN_LIMIT = 100
# An object with more large fields than this is treated as a collection: it loses its last fields,
# and the others stay whole.
_MAX_SHORTENED_FIELDS = 3


def truncate(value: Any, limit: int) -> str:
    """Returns `value` as JSON of at most `limit` characters, which must be MIN_LIMIT or more."""
    text = dumps(value)
    return text if len(text) <= limit else dumps(_fit(value, limit))


def _size(value: Any) -> int:
    return len(dumps(value))


def _fit(value: Any, room: int) -> Any:
    if _size(value) <= room:
        return value
    if isinstance(value, list):
        return _fit_list(value, room)
    if isinstance(value, dict):
        return _shorten_large_fields(value, room) or _keep_leading_fields(value, room)
    return _fit_text(str(value), room)


def _fit_text(text: str, room: int) -> str:
    def cut(length: int) -> str:
        return f"{text[:length]}… [truncated: {len(text) - length} characters left out]"

    lengths = range(min(len(text), room))
    return cut(bisect_right(lengths, room, key=lambda length: _size(cut(length))) - 1)


def _note(left_out: int, total: int, noun: str) -> str:
    return f"{left_out} of {total} {noun} left out"


def _fit_list(items: list[Any], room: int) -> list[Any]:
    total = len(items)
    room -= _size([{"truncated": _note(total, total, "items")}])
    kept: list[Any] = []
    for item in items:
        if (cost := _size(item) + 1) > room:
            if not kept and room > MIN_LIMIT:
                kept.append(_fit(item, room - 1))
            break
        kept.append(item)
        room -= cost
    if len(kept) < total:
        kept.append({"truncated": _note(total - len(kept), total, "items")})
    return kept


def _shorten_large_fields(fields: dict[str, Any], room: int) -> dict[str, Any] | None:
    """Shortens an object's large fields, or returns None if that cannot make it fit.

    Small fields, such as a total, stay whole wherever they stand. The large ones share the
    remaining room.
    """
    sizes = {key: _size(value) for key, value in fields.items()}
    large = sorted((key for key in sizes if sizes[key] * 4 > room), key=sizes.__getitem__)
    room -= _size(fields) - sum(sizes[key] for key in large)
    if not 0 < len(large) <= _MAX_SHORTENED_FIELDS or room < MIN_LIMIT * len(large):
        return None
    shortened = dict(fields)
    for done, key in enumerate(large):
        shortened[key] = _fit(fields[key], room // (len(large) - done))
        room -= _size(shortened[key])
    return shortened


def _keep_leading_fields(fields: dict[str, Any], room: int) -> dict[str, Any]:
    total = len(fields)
    room -= _size({"truncated": _note(total, total, "fields")})
    kept: dict[str, Any] = {}
    for key, value in fields.items():
        if key == "truncated":
            continue
        room -= _size(key) + 2
        if _size(value) > room:
            if not kept and room >= MIN_LIMIT:
                kept[key] = _fit(value, room)
            break
        kept[key] = value
        room -= _size(value)
    return kept | {"truncated": _note(total - len(kept), total, "fields")}
