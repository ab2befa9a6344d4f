"""Judges how each question fared, by the rules for "answered" in docs/reference/dashboard.md."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import sqlalchemy as sa

from ..core.contract import FIND_TOOLS, RESERVED_NAMES

#: The states that count as a failed call. The others mean that it succeeded, is still open, or
#: certainly did not run.
FAILURES = ("failed", "unknown")

Verdict = Literal["answered", "no_answer", "no_source", "tools_failed", "refused", "failed"]


@dataclass
class Entry:
    """A message, without its memo and its calls' results."""

    position: int
    role: str
    #: The text without its citation markers. `sources` holds what they named.
    text: str
    sources: list[dict[str, Any]]
    created_at: float
    calls: list[sa.Row[Any]]
    #: Whether the model said that it had no answer. None if the model does not report this.
    gave_up: bool | None
    ending: str | None
    mishap: str | None
    rating: str | None
    comment: str | None


@dataclass
class Turn:
    question: Entry
    steps: list[Entry] = field(default_factory=list)
    #: "failed" or "stopped" if that ever happened to the turn, even if Retry then brought an
    #: answer.
    mishap: str | None = None

    @property
    def answer(self) -> Entry | None:
        ended = (s for s in self.steps[-1:] if not s.calls and s.ending != "interrupted")
        return next(ended, None)

    @property
    def rating(self) -> str | None:
        return self.answer.rating if self.answer else None

    @property
    def verdict(self) -> Verdict | None:
        """How the turn ended.

        None while it is under way, or if the visitor stopped it or moved on.
        """
        if (answer := self.answer) is None:
            return "failed" if self.mishap == "failed" else None
        if answer.ending in ("refused", "filtered"):
            return "refused"
        if answer.gave_up:
            return "no_answer"
        # A search of the site's API always succeeds, and by itself answers nothing.
        calls = [call for step in self.steps for call in step.calls if call.name != FIND_TOOLS]
        states = {call.state for call in calls if call.name not in RESERVED_NAMES}
        if "succeeded" in states or any(step.sources for step in self.steps):
            return "answered"
        if states.intersection(FAILURES):
            return "tools_failed"
        only_searched = calls and not states
        return "no_source" if only_searched and answer.gave_up is None else "answered"

    @property
    def unanswered(self) -> bool:
        return self.verdict not in ("answered", None)


def turns_of(entries: Sequence[Entry], last: str) -> list[Turn]:
    """Groups messages into turns.

    `last` is the conversation's `turn`. It gives the last turn's mishap, which is not stored on the
    question until the visitor goes on.
    """
    turns: list[Turn] = []
    for entry in entries:
        if entry.role == "user":
            turns.append(Turn(entry, mishap=entry.mishap))
        elif turns:
            turns[-1].steps.append(entry)
    if turns and last in ("failed", "stopped") and turns[-1].mishap != "failed":
        turns[-1].mishap = last
    return turns
