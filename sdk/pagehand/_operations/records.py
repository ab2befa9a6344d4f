"""Recognizes records, and pages of them, in an API's JSON."""

import re
from typing import Any

from .._contract.json_data import dumps

Record = dict[str, Any]

_IDS = ("id", "pk", "uuid", "key", "slug")
_NAMES = (
    *("name", "title", "display", "display_name", "full_name", "label", "subject", "username"),
    *("first_name", "email", "summary"),
)
_ID_LIKE = re.compile(r".+(_id|Id|_key)")
_NAME_LIKE = re.compile(r".+(_name|Name|_title)")


def id_field(record: Record) -> str | None:
    return _first(record, _IDS, _ID_LIKE)


def name_field(record: Record) -> str | None:
    return _first(record, _NAMES, _NAME_LIKE)


def naming_fields(record: Record) -> list[str]:
    """Returns the fields that tell a record from others: its id and name, or else its first."""
    found = [field for field in (id_field(record), name_field(record)) if field]
    return found or list(record)[:1]


def is_record(value: Any) -> bool:
    """Whether the value has an id or a name of its own, and so does not just wrap others."""
    return isinstance(value, dict) and not value.keys().isdisjoint((*_IDS, "name", "title"))


def place_of_records(value: Any) -> list[str] | None:
    """Returns the keys that lead to a page's list of records, or None if this is no page."""
    if isinstance(value, list):
        return [] if all(isinstance(item, dict) for item in value) else None
    if not isinstance(value, dict) or is_record(value):
        return None
    inner = [key for key in value if isinstance(value[key], dict | list)]
    if not inner:
        return None
    largest = inner[0] if len(inner) == 1 else max(inner, key=lambda key: len(dumps(value[key])))
    rest = place_of_records(value[largest])
    return None if rest is None else [largest, *rest]


def _first(record: Record, known: tuple[str, ...], alike: re.Pattern[str]) -> str | None:
    fields = [*known, *filter(alike.fullmatch, record)]
    return next((f for f in fields if type(record.get(f)) in (str, int) and record[f] != ""), None)
