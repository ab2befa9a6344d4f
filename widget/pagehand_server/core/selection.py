"""What the visitor had selected in the page when they sent their message."""

from collections.abc import Mapping
from typing import Any

from .citations import without_markers
from .contract import SELECTION
from .text import storable

Json = dict[str, Any]

NOTE = """\
`selectedText` and `tickedRows` are what the visitor had selected when they sent their message, so \
"this" or "these" most likely means those. A row's `value` is that of its checkbox, usually its \
id. If some were left out, say so, and do not act as if you had them all."""
_VALUE_CHARS = 200


def read_selection(page: Mapping[str, Any]) -> Json:
    """Returns the selection in a page's description.

    The page has applied the limits already, but another client may not have.
    """
    text, rows = page.get("selectedText"), page.get("tickedRows")
    selection: Json = {}
    if isinstance(text, str) and text:
        selection["selectedText"] = _clean(text, SELECTION["textChars"])
        selection |= _left_out(page, "selectedCharactersLeftOut", len(text), SELECTION["textChars"])
    if isinstance(rows, list) and (rows := [row for row in rows if isinstance(row, dict)]):
        kept = rows[: SELECTION["rows"]]
        chars = min(SELECTION["rowChars"], SELECTION["allRowsChars"] // len(kept))
        selection["tickedRows"] = [_row(row, chars) for row in kept]
        selection |= _left_out(page, "tickedRowsLeftOut", len(rows), SELECTION["rows"])
    return selection


def _row(row: Json, chars: int) -> Json:
    value, text = row.get("value"), row.get("text")
    # A value that is too long is dropped, since a part of an id could be another row's id.
    has_value = isinstance(value, str) and len(value) <= _VALUE_CHARS
    return {
        **({"value": _clean(str(value), _VALUE_CHARS)} if has_value else {}),
        "text": _clean(text, chars) if isinstance(text, str) else "",
    }


def _left_out(page: Mapping[str, Any], key: str, sent: int, limit: int) -> Json:
    """Adds what is cut here to what the page says that it left out."""
    said = page.get(key)
    count = (said if type(said) is int and 0 < said < 10**9 else 0) + max(0, sent - limit)
    return {key: count} if count else {}


def _clean(text: str, chars: int) -> str:
    return str(without_markers(storable(text[:chars])))
