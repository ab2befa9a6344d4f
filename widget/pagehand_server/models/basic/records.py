"""Which record a request points at: "it", "the second one", "my last order", "the blue mug"."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any, NamedTuple

from .acts import act_of
from .arguments import free_text
from .english import split_name, stems
from .fit import is_count
from .mentions import Reading
from .messages import Message, Tool, ToolUse
from .numerals import DATE, parse_date
from .plan import CallPlan
from .results import LINK_KEYS, TITLE_KEYS
from .schema import Field

_ANOTHER = frozenset({"another", "other", "different", "a", "an"})
_POINTING = frozenset({"it", "that", "this", "them", "those", "these", "one", "him", "her"})
RECENT_CALLS = 6
_ORDINALS = {"first": 0, "second": 1, "third": 2, "fourth": 3, "fifth": 4, "last": -1}
_ORDINALS |= {"1st": 0, "2nd": 1, "3rd": 2, "4th": 3, "5th": 4}
_BY_DATE = dict.fromkeys(("last", "latest", "newest", "recent"), max)
_BY_DATE |= dict.fromkeys(("first", "oldest", "earliest"), min)
_ORDINAL_OF = r"(?i)\b(?:first|last) (?!one|please)\w"
_GOODS = stems("product item sku catalog catalogue")
_GENERIC = stems("id number no code name title ref reference")


class Candidate(NamedTuple):
    value: Any
    title: str
    day: date | None = None


def recent_candidates(field: Field, history: Sequence[Message]) -> Iterator[list[Candidate]]:
    """For each recent call, newest first, the values for this field that it dealt with."""
    calls = [call for message in history for call in message.calls][-RECENT_CALLS:]
    for call in reversed(calls):
        given = call.arguments.get(field.path[-1])
        found = candidates(field, call) if call.state == "succeeded" else []
        if (value := _typed(field, given)) is not None and call.state != "failed":
            yield [c for c in found if c.value == value] or [Candidate(value, str(value))]
        if found:
            yield found


def candidates(field: Field, call: ToolUse) -> list[Candidate]:
    """The values for this field among the records of a call's result."""
    thing = field.name_stems - _GENERIC
    found: dict[Any, Candidate] = {}
    for holder, record in _records(call.result, call.name, 0):
        keys = [key for key in record if split_name(key) == field.words]
        if field.kind == "id":
            keys += [k for k in record if stems(k) == thing and re.search(r"\d", str(record[k]))]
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
            texts = [text[:80] for text in record.values() if isinstance(text, str)]
            # A record with no name is known by its id and what follows it.
            summary = " · ".join([*dict.fromkeys([str(value), *texts])][:3])
            title = next((record[k] for k in TITLE_KEYS if isinstance(record.get(k), str)), summary)
            days = (parse_date(day[0]) for text in texts if (day := re.match(DATE, text, re.I)))
            found.setdefault(value, Candidate(value, title, next(days, None)))
    return list(found.values())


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


def _is_position(phrase: str) -> bool:
    return phrase.casefold() in _ORDINALS | _BY_DATE


def narrow(found: Sequence[Candidate], phrase: str, said: str) -> list[Candidate]:
    """The candidates that a phrase of the message can mean."""
    if not _is_position(phrase):
        named = stems(phrase)
        exact = [c for c in found if named in (stems(c.title), stems(str(c.value)))]
        return exact or [c for c in found if named and named <= stems(c.title)]
    word = phrase.casefold()
    placed = list(found[_ORDINALS[word] :][:1]) if word in _ORDINALS else []
    days = [candidate.day for candidate in found if candidate.day]
    wanted = _BY_DATE[word](days) if word in _BY_DATE and len(days) == len(found) > 0 else None
    dated = [candidate for candidate in found if candidate.day == wanted]
    # "My last order" is the newest, wherever it stands; "the last one" may also end the list.
    if word in _ORDINALS and (word not in _BY_DATE or not re.search(_ORDINAL_OF, said)):
        return [c for c in found if c in placed or (wanted and word == "last" and c in dated)]
    return dated if wanted else list(found)


def resolve(
    plan: CallPlan, field: Field, reading: Reading, history: Sequence[Message]
) -> list[Candidate]:
    """The recent records that a field could mean. If there is only one, the field gets it."""
    value, words = plan.get(field), set(reading.words)
    pointed = field.kind in ("id", "name", "enum", "path") and field != free_text(plan)
    if not pointed or not field.required or (value is None and field in plan.doubts):
        return []
    # A name is a value in itself, unless it is that of "the blue one".
    pointing = isinstance(value, str) and (_is_position(value) or f"{value} one" in reading.text)
    if value is not None and not (field.kind == "name" and pointing):
        return []
    for found in recent_candidates(field, history):
        matches = narrow(found, value, reading.text) if value else []
        for phrase in plan.spare if not value else ():
            if not matches and (matches := narrow(found, phrase.text, reading.text)):
                plan.taken.append(phrase.span)
        # With "it", a spare word is an aside, such as the "mind" of a change of mind.
        if not (matches or value or words & _ANOTHER) and (not plan.spare or "it" in words):
            # "Add two" is about what was just shown, but "pay 20" names nobody.
            implied = field.kind == "id" or any(map(is_count, plan.fields))
            matches = found if implied or words & _POINTING else []
        if len(matches) == 1:
            plan.put(field, matches[0].value)
        if matches:
            return matches
    if value and _is_position(value):
        plan.doubts.append(field)
    return []


def look_up(
    plan: CallPlan, field: Field, phrase: str, tools: Sequence[Tool], listing: str | None
) -> ToolUse | None:
    """The read that finds a missing id, by searching for the visitor's phrase or by listing.

    `listing` names the read that lists the records, where the site's API says which that is.
    """
    if field.kind != "id" or field not in plan.missing:
        return None
    thing = field.name_stems - _GENERIC
    for tool in sorted(tools, key=lambda tool: act_of(tool) != "search"):
        known = stems(f"{tool.name} {tool.description[:1000]}")
        is_related = thing & known or (thing & _GOODS and known & _GOODS)
        if tool.read_only and (tool.name == listing if listing else is_related):
            search = CallPlan.start(tool)
            queries = [other for other in search.fields if other.kind == "query"]
            if queries and phrase and not _is_position(phrase):
                search.put(queries[0], phrase)
            if not search.missing and (queries or listing or tool.name.startswith(("list", "my"))):
                return ToolUse(tool.name, search.arguments)
    return None
