"""A call while its arguments are being gathered, and whether it accounts for its message."""

import re
from copy import deepcopy
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from .acts import Span, may_write, order_for, overlaps
from .english import QUALIFIERS, SMALL_WORDS, root, split, stems, usual
from .mentions import Mention, Reading
from .messages import Tool, examples_of
from .schema import Field, fields_of

_ASKING = stems("check view list look search display read page number new stock todo")
_VAGUE = frozenset({"some", "few", "many", "or", "when", "while", "instead", "maybe"})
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


def is_asked_for(tool: Tool, reading: Reading) -> bool:
    """Whether the message has the tool's own verb, or is an example but for its numbers."""
    verb = order_for(tool, reading.speech)
    return bool(verb) or _gist(reading.text) in map(_gist, examples_of(tool))


@lru_cache(maxsize=1024)
def _gist(text: str) -> set[str]:
    return {usual(word) for word in split(text) if not word[-1].isdigit()} - {"please", "the", "my"}


def vocabulary(plan: CallPlan, *, examples: bool) -> frozenset[str]:
    texts = [plan.tool.name, plan.tool.description[:1000]]
    texts += [f"{field.label} {field.description}" for field in plan.fields]
    texts += examples_of(plan.tool) if examples else []
    return frozenset(root(word) for text in texts for word in stems(text) | {*split(text)})


def unused(plan: CallPlan, reading: Reading) -> list[str]:
    """The parts of the message that gave the call nothing, as they were written."""
    writes, speech = may_write(plan.tool), reading.speech
    verb = order_for(plan.tool, speech)
    # An example's values would hide the same words in a request for a write.
    known = vocabulary(plan, examples=not (writes and verb)) | _ASKING
    used = [*plan.taken, verb or (0, 0)]
    used += [span for _, span in speech.verbs if not writes or overlaps(span, used)]
    spans = [*plan.refused, *(m.span for m in reading.mentions if not overlaps(m.span, used))]
    spans += [span for span in speech.denials if verb and not overlaps(span, used)]
    # A read of one record by its id has nothing to filter.
    filters = writes or not any(field.kind == "id" for field in plan.filled)
    searches = any(field.kind == "query" for field in plan.fields)
    for token, word in zip(reading.tokens, reading.words, strict=True) if filters else ():
        following = "".join(reading.after(token.end())[:1])
        if overlaps(token.span(), used) or following == "than":
            continue
        strange = word not in SMALL_WORDS and root(word) not in known
        # A word that a read does not know may only be how it was asked for: "am I overdrawn?".
        narrows = _introduction(reading, token.start()) or stems(usual(following)) & known
        vague = word in QUALIFIERS or (writes and word in _VAGUE)
        if vague or (strange and (writes or searches or narrows)):
            spans.append(token.span())
    parts: list[Span] = []
    for start, end in sorted(spans):
        start -= len(_introduction(reading, start))
        if parts and reading.text[parts[-1][1] : start].strip() in ("", "and", "the", "of", "my"):
            start, last = parts.pop()
            end = max(end, last)
        parts.append((start, end))
    return [reading.text[start:end] for start, end in parts]


def _introduction(reading: Reading, position: int) -> str:
    lead = _PREPOSITION.search(reading.text, max(0, position - 20), position)
    return lead[0] if lead else ""
