"""Values that the visitor points at rather than says: "it", "the second one", "the blue mug"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from .messages import Message, Tool, ToolUse
from .results import LINK_KEYS, TITLE_KEYS
from .schema import Field
from .words import split, split_name, stems

RECENT_CALLS = 6
_ORDINALS = {"first": 0, "second": 1, "third": 2, "fourth": 3, "fifth": 4, "last": -1}
_ORDINALS |= {"1st": 0, "2nd": 1, "3rd": 2, "4th": 3, "5th": 4}
_GOODS = stems("product item sku catalog catalogue")
_GENERIC = stems("id number no code name title ref reference")


@dataclass(frozen=True)
class Candidate:
    value: Any
    title: str


def recent_candidates(field: Field, history: Sequence[Message]) -> Iterator[list[Candidate]]:
    """For each recent call, newest first, the values for this field that it dealt with."""
    calls = [call for message in history for call in message.calls][-RECENT_CALLS:]
    for call in reversed(calls):
        given = call.arguments.get(field.path[-1])
        found = candidates(field, call) if call.state == "succeeded" else []
        if (value := _typed(field, given)) is not None and call.state != "failed":
            yield [candidate for candidate in found if candidate.value == value] or [
                Candidate(value, str(value))
            ]
        if found:
            yield found


def candidates(field: Field, call: ToolUse) -> list[Candidate]:
    """The values for this field among the records of a call's result."""
    thing = field.name_stems - _GENERIC
    found: dict[Any, Candidate] = {}
    for holder, record in _records(call.result, call.name, 0):
        keys = [key for key in record if split_name(key) == field.words]
        if field.kind == "id":
            keys += [key for key in record if stems(key) == thing and _has_digit(record[key])]
        elif field.kind == "path":
            keys += LINK_KEYS
        # A bare "id" is an order's only in a result about orders.
        about = thing <= stems(holder) or (thing <= _GOODS and "price" in record)
        if about and field.kind == "id":
            keys += ["id", "number", *field.words[-1:]]
        elif about and field.kind != "path":
            keys += TITLE_KEYS
        values = (_typed(field, record.get(key)) for key in keys)
        value = next((value for value in values if value is not None), None)
        if value is not None:
            title = next((record[k] for k in TITLE_KEYS if isinstance(record.get(k), str)), value)
            found.setdefault(value, Candidate(value, str(title)))
    return list(found.values())


def is_about(field: Field, tool: Tool) -> bool:
    """Whether the tool deals with the kind of thing that the field identifies."""
    thing = field.name_stems - _GENERIC
    known = stems(f"{tool.name} {tool.description[:1000]}")
    return bool(thing & known or (thing & _GOODS and known & _GOODS))


def _records(value: Any, holder: str, depth: int) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each record, with the name of the tool or key that says what it is."""
    if depth > 3:
        return
    if isinstance(value, list):
        for item in value:
            yield from _records(item, holder, depth + 1)
    elif isinstance(value, dict):
        yield holder, value
        # The items of a search are its results, but the items of an order are not orders.
        wraps = depth == 0 and "id" not in value
        wraps = wraps and not any(isinstance(item, str) for item in value.values())
        for key, item in value.items():
            yield from _records(item, f"{holder} {key}" if wraps else key, depth + 1)


def _has_digit(value: Any) -> bool:
    return isinstance(value, str | int) and any(letter.isdigit() for letter in str(value))


def _typed(field: Field, value: Any) -> Any:
    if isinstance(value, bool) or not isinstance(value, str | int) or value == "":
        return None
    if field.kind == "enum":
        return value if value in field.options else None
    if field.type == "string":
        return str(value)
    return int(value) if re.fullmatch(r"[0-9]{1,18}", str(value)) else None


def alternatives(question: str) -> list[Candidate]:
    """The choices in a question such as "Which size: small, medium or large?"."""
    listed = question.rstrip("?").rpartition(": ")[2] if ": " in question else ""
    names = re.split(r",? or |, ", listed)
    return [Candidate(name, name) for name in names] if " or " in listed else []


def by_position(text: str, found: Sequence[Candidate]) -> Candidate | None:
    index = next((_ORDINALS[word] for word in split(text) if word in _ORDINALS), None)
    return found[index] if index is not None and found and index < len(found) else None


def is_position(phrase: str) -> bool:
    return all(word in _ORDINALS for word in split(phrase))


def by_title(phrase: str, found: Sequence[Candidate]) -> list[Candidate]:
    """The candidates whose title has every word of the phrase; an exact title wins alone."""
    said = stems(phrase)
    exact = [c for c in found if said and said in (stems(c.title), stems(str(c.value)))]
    return exact or [c for c in found if said and said <= stems(c.title)]
