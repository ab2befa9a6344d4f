"""A call while its arguments are being gathered, and whether it accounts for its message."""

import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from .acts import Span, act_of, may_write, order_for, overlaps
from .english import HARMLESS, QUALIFIERS, SMALL_WORDS, WORD, fold, root, split, stems, usual
from .mentions import Mention, Reading
from .messages import Tool, examples_of
from .schema import Field, fields_of

_ASKING = stems("check view list look search display read page number new stock todo")
# A word stands by a number if no more than this is between them: "2 and a half", "a pair of 3".
_BESIDE = re.compile(r"(?i)[ -]?(?:(?:and|of|an?) ){0,2}")
# The words next to an example's numbers, such as the "more" of "Add 2 more", are the tool's own.
_BY_DIGITS = re.compile(r"[a-z]+(?= \d)|(?<=\d )[a-z]+")
_PREPOSITION = re.compile(
    r"(?i)\b(?:over|under|above|below|\w+ than|at least|at most|up to|between|for|from|in|on|by"
    r"|with|without|since) (?:(?:my|the|an?|this) )?$"
)


@dataclass
class CallPlan:
    """A call that may still lack values."""

    tool: Tool
    fields: list[Field]
    arguments: dict[str, Any]
    doubts: list[Field]  # Those whose value is a guess, or was said but does not fit the schema.
    taken: list[Span]  # The parts of the message that are accounted for.
    refused: list[Span]  # Those of them that do not fit the schema.
    spare: list[Mention]  # Phrases that no field took.

    @classmethod
    def start(cls, tool: Tool, arguments: dict[str, Any] | None = None) -> "CallPlan":
        return cls(tool, fields_of(tool.parameters), deepcopy(arguments or {}), [], [], [], [])

    @property
    def missing(self) -> list[Field]:
        return [field for field in self.fields if field.required and self.get(field) is None]

    @property
    def filled(self) -> list[Field]:
        return [field for field in self.fields if self.get(field) is not None]

    def get(self, field: Field) -> Any:
        value: Any = self.arguments
        for name in field.path:
            value = value.get(name) if isinstance(value, dict) else None
        return value

    def put(self, field: Field, value: Any) -> None:
        holder = self.arguments
        for name in field.path[:-1]:
            if not isinstance(holder.get(name), dict):
                holder[name] = {}
            holder = holder[name]
        holder[field.path[-1]] = [value] if field.is_list and not isinstance(value, list) else value


def vocabulary(plan: CallPlan, *, examples: bool) -> frozenset[str]:
    """The roots of the words in which the site has described the tool."""
    texts = [plan.tool.name, plan.tool.description[:1000]]
    texts += [f"{field.label} {field.description}" for field in plan.fields]
    texts += examples_of(plan.tool) if examples else []
    return frozenset(root(word) for text in texts for word in stems(text) | {*split(text)})


def unused(plan: CallPlan, reading: Reading) -> list[str]:
    """The parts of the message that gave the call nothing, as they were written."""
    parts: list[Span] = []
    for start, end in sorted(_unused_spans(plan, reading)):
        start -= len(_introduction(reading, start))
        if parts and reading.text[parts[-1][1] : start].strip() in ("", "and", "the", "of", "my"):
            start, last = parts.pop()
            end = max(end, last)
        parts.append((start, end))
    return [reading.text[start:end] for start, end in parts]


def doubts_a_number(plan: CallPlan, reading: Reading) -> bool:
    """Whether an unused part is a number or stands by one, as the "g" of "500 g" does."""
    return any(_is_by_amount(span, plan, reading) for span in _unused_spans(plan, reading))


def _unused_spans(plan: CallPlan, reading: Reading) -> Iterator[Span]:
    writes, speech = may_write(plan.tool), reading.speech
    verb = order_for(plan.tool, speech)
    # An example's values would hide the same words in a request for a write.
    known = vocabulary(plan, examples=not (writes and verb)) | _ASKING
    used = [*plan.taken, verb or (0, 0)]
    used += [span for _, span in speech.verbs if not writes or overlaps(span, used)]
    yield from plan.refused
    yield from (m.span for m in reading.mentions if not overlaps(m.span, used))
    yield from (span for span in speech.denials if verb and not overlaps(span, used))
    # A read of one record by its id has nothing to filter.
    if not writes and any(field.kind == "id" for field in plan.filled):
        return
    searches = any(field.kind == "query" for field in plan.fields)
    # Blanking out the used parts leaves the unit of "500g" as a word of its own.
    rest = "".join(" " if overlaps((at, at + 1), used) else c for at, c in enumerate(reading.text))
    numbers = {m.start for m in reading.mentions if m.kind == "number"}
    shown = {w for text in examples_of(plan.tool) for w in _BY_DIGITS.findall(text.casefold())}
    for token in WORD.finditer(rest):
        word, following = fold(token[0]), "".join(reading.after(token.end())[:1])
        by_amount = _is_by_amount(token.span(), plan, reading)
        if writes:
            doubtful = word not in HARMLESS and (root(word) not in known or word in SMALL_WORDS)
            # "To 3" is an amount to end up with, so only a tool that sets one accounts for it.
            doubtful |= (
                word == "to" and token.end() + 1 in numbers and act_of(plan.tool) != "change"
            )
            doubtful &= not (by_amount and word in shown)
        else:
            # A word that a read does not know may only be how it was asked for: "am I overdrawn?".
            narrows = _introduction(reading, token.start()) or stems(usual(following)) & known
            strange = word not in SMALL_WORDS and root(word) not in known
            doubtful = word in QUALIFIERS or (strange and bool(searches or narrows or by_amount))
        if doubtful and (writes or following != "than"):
            yield token.span()


def _is_by_amount(span: Span, plan: CallPlan, reading: Reading) -> bool:
    """Whether the span is a number or stands by one, in a call that takes an amount."""
    numbers = [m for m in reading.mentions if m.kind == "number"]
    gaps = (reading.text[min(span[1], m.end) : max(span[0], m.start)] for m in numbers)
    takes_amount = any(field.kind == "number" for field in plan.fields)
    return takes_amount and any(_BESIDE.fullmatch(gap) for gap in gaps)


def _introduction(reading: Reading, position: int) -> str:
    """The preposition, with its article, that leads up to a position in the message."""
    lead = _PREPOSITION.search(reading.text, max(0, position - 20), position)
    return lead[0] if lead else ""
