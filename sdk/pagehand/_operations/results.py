"""Makes an operation's result fit: keeps the chosen fields, or else what names each record."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from .._contract.json_data import dumps
from .plan import FIELDS
from .records import Record, is_record, naming_fields, place_of_records

NOTE = "_note"

#: The chosen fields, as a tree. An empty branch stands for the whole of its value.
Tree = dict[str, "Tree"]

_PAGING = re.compile(r"limit|offset|skip|page|page_?size|per_page|cursor|after|before", re.I)
_STATE = re.compile(r"status|state", re.IGNORECASE)
_NAME_CHARS, _NAMES_CHARS = 60, 300
_SHORTENED = f"Fields were left out to fit. Choose the ones you need with {FIELDS}."


def fitted(value: Any, fields: Sequence[str], limit: int, arguments: Collection[str]) -> Any:
    """Returns the result with only `fields`, if any are given, and shortened if over `limit`.

    `arguments` are the names of the tool's arguments, by which the model can ask for more.
    """
    if not isinstance(value, dict | list) or (not fields and len(dumps(value)) <= limit):
        return value
    place = place_of_records(value)
    notes: list[str] = []
    if fields:
        value, place, notes = _chosen(value, place, fields)
    if len(dumps(whole := _noted(value, notes))) <= limit:
        return whole
    if place is not None:
        return _short_page(value, place, notes, limit, arguments, shortens=not fields)
    if fields or not isinstance(value, dict):
        return whole
    return {NOTE: _SHORTENED} | {key: _brief(item) for key, item in value.items()}


def _chosen(
    value: Any, place: list[str] | None, fields: Sequence[str]
) -> tuple[Any, list[str] | None, list[str]]:
    """Returns the chosen fields, the place of their records, and a note of any that are unknown."""
    prefix = "".join(f"{key}." for key in place or ())
    paths = [field.strip().replace("[]", "").removeprefix(prefix) for field in fields]
    records = value if place is None else _at(value, place)
    if place and records and not any(_has(records, path.split(".")) for path in paths):
        # The fields are not the records'. They name something beside them, such as the total.
        paths, place, records = list(fields), None, value
    cut = _cut(records, _tree(paths))
    is_known = (_has(records, path.split(".")) or _has(value, path.split(".")) for path in paths)
    unknown = [path for path, known in zip(paths, is_known, strict=True) if not known]
    notes = []
    if unknown and records:
        inner = _at(value, place_of_records(value) or [])
        sample: Any = next(iter(inner), {}) if isinstance(inner, list) else inner
        known = ", ".join(sample if isinstance(sample, dict) else ())[:_NAMES_CHARS]
        notes.append(f"There is no field {', '.join(unknown)[:_NAMES_CHARS]}. There are: {known}.")
    return (cut if place is None else _replaced(value, place, cut)), place, notes


def _tree(paths: Iterable[str]) -> Tree:
    tree: Tree = {}
    # The longest come first, so that "site" then replaces the branch of "site.name".
    for path in sorted(paths, key=lambda path: -path.count(".")):
        *steps, last = path.split(".")
        branch = tree
        for step in steps:
            branch = branch.setdefault(step, {})
        branch[last] = {}
    return tree


def _cut(value: Any, tree: Tree) -> Any:
    if tree and isinstance(value, list):
        return [_cut(item, tree) for item in value]
    if tree and isinstance(value, dict):
        return {key: _cut(item, tree[key]) for key, item in value.items() if key in tree}
    return value


def _has(value: Any, steps: list[str]) -> bool:
    """Whether a path may lead anywhere. Behind a null or an empty list, nobody can tell."""
    if not steps or value is None or value == []:
        return True
    if isinstance(value, list):
        return any(_has(item, steps) for item in value)
    return isinstance(value, dict) and steps[0] in value and _has(value[steps[0]], steps[1:])


def _short_page(
    value: Any,
    place: list[str],
    notes: list[str],
    limit: int,
    arguments: Collection[str],
    *,
    shortens: bool,
) -> Any:
    """Fits a page. Its total stays, and its records lose fields before any of them is dropped."""
    records: list[Record] = _at(value, place)
    around = _replaced(value, place, [])
    notes = [*notes, _SHORTENED] if shortens else notes

    def page(kept: list[Record]) -> Any:
        more = _more(around, len(kept), len(records), arguments)
        return _noted(_replaced(value, place, kept), [*notes, more], total=len(records))

    kept = records
    if shortens:
        kept = [{f: _clipped(record[f]) for f in naming_fields(record)} for record in records]
    room = limit - len(dumps(page(kept)))
    if room < 0:
        room = limit - len(dumps(page([]))) - len(str(len(kept)))
        fitting = [record for record in kept if (room := room - len(dumps(record)) - 1) >= 0]
        return page(fitting or kept[:1])
    for field in _by_worth(records) if shortens else ():
        added = [
            {field: _brief(record[field])} if field in record and field not in short else {}
            for record, short in zip(records, kept, strict=True)
        ]
        if (cost := sum(len(dumps(one)) - 1 for one in added if one)) <= room:
            kept, room = [a | b for a, b in zip(kept, added, strict=True)], room - cost
    return page(kept)


def _by_worth(records: list[Record]) -> list[str]:
    """Returns the fields that may fill spare room: a status, then the others, less addresses."""
    worth = dict.fromkeys(
        field
        for record in records
        for field, item in record.items()
        if item not in (None, "", [], {}) and not str(item).startswith(("http://", "https://"))
    )
    return sorted(worth, key=lambda field: not _STATE.fullmatch(field))


def _more(around: Any, shown: int, count: int, arguments: Collection[str]) -> str:
    """Says how to get the records that the model has not seen."""
    paging = ", ".join(filter(_PAGING.fullmatch, arguments))
    if shown < count:
        smaller = f"a smaller page ({paging})" if paging else "fewer records"
        return (
            f"Only the first {shown} of this answer's {count} records fit, and a next page would "
            f"skip the rest. Ask for {smaller} or fewer fields."
        )
    if isinstance(around, dict) and "next" in around:
        query = parse_qsl(urlsplit(str(around["next"] or "")).query)
        steps = ", ".join(f"{name}={text}" for name, text in query if _PAGING.fullmatch(name))
        if steps or not around["next"]:
            return steps and f"For the next page, repeat this call with {steps}."
    return paging and f"Any further records are reached with {paging}."


def _brief(value: Any) -> Any:
    """Returns a field with any record in it cut down to what names that record."""
    if isinstance(value, list):
        return [_brief(item) for item in value]
    return {field: value[field] for field in naming_fields(value)} if is_record(value) else value


def _clipped(value: Any) -> Any:
    is_prose = isinstance(value, str) and len(value) > _NAME_CHARS and " " in value
    return f"{value[: _NAME_CHARS - 1]}…" if is_prose else value


def _noted(value: Any, notes: list[str], total: int | None = None) -> Any:
    """Adds notes to a result. A bare list is wrapped, to give them a place."""
    if not (note := " ".join(filter(None, notes))):
        return value
    if isinstance(value, list):
        value = {"count": len(value) if total is None else total, "results": value}
    return {NOTE: note} | value


def _at(value: Any, place: list[str]) -> Any:
    return _at(value[place[0]], place[1:]) if place else value


def _replaced(value: Any, place: list[str], records: Any) -> Any:
    if not place:
        return records
    return {**value, place[0]: _replaced(value[place[0]], place[1:], records)}
