"""Makes the card of a change or a deletion: the record's name, and its old and new values."""

from collections.abc import Iterator, Mapping
from typing import Any

from .._contract.confirm import Confirm
from .._contract.displays import Table
from .._contract.json_data import dumps
from .._runtime.tool import Arguments
from .plan import Plan, body_value
from .records import Record, id_field, is_record, name_field, naming_fields, place_of_records

#: The chat's strings, in the page's language.
Strings = Mapping[str, str]

_NOTHING = "—"
_NAME_CHARS, _OLD_CHARS = 100, 100
# A deletion's card shows this many of the record's fields, to tell it from others of its name.
_SHOWN_FIELDS = 5


def card(plan: Plan, label: str, arguments: Arguments, read: Any, strings: Strings) -> Confirm:
    """`read` is what the path's GET returned, or None if there is no such GET."""
    record = _record_in(read)
    deletes = plan["method"] == "DELETE"
    given = _given(plan, arguments)
    name = _name(plan, arguments, record) if record else ""
    # A deletion with a body or a query may delete only a part of what its path names.
    if name and not (deletes and given):
        question = strings["api_delete" if deletes else "api_change"].replace("{name}", name)
    else:
        question = strings["confirm"].replace("{label}", f"{label}: {name}" if name else label)
    field, now, then = strings["api_field"], strings["api_now"], strings["api_then"]
    if record and not deletes:
        rows = [{field: key, now: old, then: new} for key, old, new in _changes(record, given)]
    else:
        shown = _summary(record) if record else _in_path(plan, arguments)
        pairs = [*shown.items(), *((key, _text(value)) for key, value in given.items())]
        rows = [{field: key, strings["api_value"]: text} for key, text in pairs]
    return Confirm(question, show=Table(rows, title=label) if rows else None, danger=deletes)


def _record_in(read: Any) -> Record | None:
    """Returns the one record that a GET answered with, perhaps wrapped as in {"data": {…}}."""
    if not isinstance(read, dict):
        return None
    if len(read) == 1 and is_record(inner := next(iter(read.values()))):
        return dict(inner)
    place = place_of_records(read)
    is_page = place is not None and ("next" in read or place[-1] in ("results", "items", "data"))
    return None if is_page else read


def _given(plan: Plan, arguments: Arguments) -> dict[str, Any]:
    """Returns all that the call sends besides its path, by the name that the card gives it."""
    body = body_value(plan, arguments)
    fields = body if isinstance(body, dict) else {} if body is None else {"body": body}
    in_query = (p["argument"] for p in plan["parameters"] if p["in"] == "query")
    return fields | {f"?{name}": arguments[name] for name in in_query if name in arguments}


def _in_path(plan: Plan, arguments: Arguments) -> dict[str, str]:
    names = (p["argument"] for p in plan["parameters"] if p["in"] == "path")
    return {name: _text(arguments[name]) for name in names}


def _name(plan: Plan, arguments: Arguments, record: Record) -> str:
    field = name_field(record) or id_field(record)
    name = str(record[field]) if field else " / ".join(_in_path(plan, arguments).values())
    return _clipped(" ".join(name.split()), _NAME_CHARS)


def _summary(record: Record) -> dict[str, str]:
    filled = (key for key, item in record.items() if item not in (None, "", [], {}))
    texts = {key: _old(record[key], None) for key in [*naming_fields(record), *filled]}
    plain = [key for key, text in texts.items() if not text.startswith(("http://", "https://"))]
    return {key: texts[key] for key in plain[:_SHOWN_FIELDS]}


def _changes(record: Record, given: Mapping[str, Any]) -> list[tuple[str, str, str]]:
    """Returns each field with its old and its new value. Those that stay the same come last."""
    rows = [(key, _old(old, new), _text(new)) for key, old, new in _paired(record, given)]
    return sorted(rows, key=lambda row: row[1] == row[2])


def _paired(old: Any, new: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any, Any]]:
    for key, value in new.items():
        before = old.get(key) if isinstance(old, dict) else None
        if isinstance(value, dict) and value:
            yield from _paired(before, value, f"{prefix}{key}.")
        else:
            yield prefix + key, before, value


def _old(old: Any, new: Any) -> str:
    """Words an old value like the new one. Sites often return a whole record for what is an id."""
    if isinstance(old, list) and old:
        sample = new[0] if isinstance(new, list) and new else None
        return _clipped(", ".join(_old(item, sample) for item in old), _OLD_CHARS)
    if isinstance(old, dict) and "value" in old and not is_record(old):
        return _old(old["value"], new)
    if is_record(old):
        id, name = (field and old[field] for field in (id_field(old), name_field(old)))
        if name and id and new is not None:
            return _clipped(f"{name} ({id})", _OLD_CHARS)
        old = name or id or old
    return _clipped(_text(old), _OLD_CHARS)


def _text(value: Any) -> str:
    """Words a value. A new one is never cut, since it is what the visitor allows."""
    if value is None:
        return _NOTHING
    if isinstance(value, list) and value and all(type(item) in (str, int) for item in value):
        return ", ".join(map(str, value))
    return value if isinstance(value, str) and value.strip() else dumps(value)


def _clipped(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"
