"""A call, and the states that it may pass through."""

import json
from dataclasses import dataclass
from typing import Any

from . import approval as cards
from .citations import without_markers
from .contract import Outcome, dumps, failure, unfinished
from .text import storable

_NOT_RUN = {"declined", "cancelled", "expired"}

#: Only "claimed" leads to a handler, and nothing leads back to it: a write runs at most once.
#: The server fails a call before any claim if its tool or its arguments are wrong, and so
#: may the page, in place of asking the visitor.
TRANSITIONS: dict[str, set[str]] = {
    "pending": {"awaiting_approval", "claimed", "failed", *_NOT_RUN},
    "awaiting_approval": {"claimed", "failed", *_NOT_RUN},
    "claimed": {"succeeded", "failed", "unknown", "cancelled"},
}

#: Seconds that a call waits for its approval and claim.
WAIT = 3600
#: Seconds, beyond the handler's own time, for its result to reach the server.
GRACE = 30
# The server's own errors are short, but may quote the model's arguments.
_ERROR_CHARS = 2000
_REASON_CHARS, _NOTICE_CHARS = 40, 500
# A visitor who typed "yes" believes that it is done, and so would the model.
_BY_MESSAGE = " by sending a message instead of pressing Allow. Tell them that nothing was done"
_EDITED = "The visitor changed the arguments on the card. The call ran with `arguments`."


@dataclass
class CallRecord:
    id: str
    name: str
    label: str
    arguments: dict[str, Any]
    read_only: bool
    timeout: float
    created_at: float
    #: When the call ends by itself, if it is still open.
    deadline: float
    state: str = "pending"
    #: What the card says: a `question`, and its `files`, and whether it would `repeat` a write.
    approval: dict[str, Any] | None = None
    #: The arguments that the visitor allowed, if they are not the model's.
    edited: dict[str, Any] | None = None
    claimant: str | None = None
    #: The JSON that the model gets. Every closed call has one, and it never changes.
    result: str | None = None
    late_result: str | None = None
    duration_ms: float | None = None
    #: The articles that the server retrieved for this call. Only these can be cited.
    sources: list[dict[str, Any]] | None = None
    #: As in its Outcome. A client need send neither.
    reason: str | None = None
    notice: str | None = None
    #: The kind of each display that it showed. Their content stays in the visitor's browser.
    displays: list[str] | None = None
    #: The site's agent runs it. No client may act on it, or see its arguments or result.
    by_agent: bool = False
    #: Whatever an agent needs to see again, such as its own ids.
    memo: dict[str, Any] | None = None

    @property
    def is_open(self) -> bool:
        return self.state in TRANSITIONS

    @property
    def final_arguments(self) -> dict[str, Any]:
        return self.arguments if self.edited is None else self.edited

    @property
    def tool_message(self) -> str:
        """The result as a model gets it. Its call is replayed as it was made, so edits go here."""
        result = self.result or "null"
        if self.edited is None:
            return result
        return dumps({"edited": _EDITED, "arguments": self.edited, "result": json.loads(result)})

    def approve(self, given: dict[str, Any] | None) -> bool:
        """Whether it may run as the claimant has it, with `given` or else as it stands.

        Raises ArgumentError. Only a card takes other arguments, and nothing changes them again.
        """
        given = self.final_arguments if given is None else given
        if self.state == "awaiting_approval" and self.approval and "form" in self.approval:
            self.approval = cards.approved(self.approval, given)
            self.edited = None if _same(given, self.arguments) else given
        return _same(given, self.final_arguments)

    def ask(self, **approval: Any) -> None:
        self.approval = {**(self.approval or {}), **approval}
        if self.state != "awaiting_approval":
            self._move("awaiting_approval")

    def claim(self, claimant: str, now: float) -> None:
        if self.state != "claimed":
            self._move("claimed")
        # A read that takes its page down would otherwise be claimed again for ever.
        if self.claimant is None or not self.read_only:
            self.deadline = now + self.timeout + GRACE
        self.claimant = claimant

    def end_with(self, outcome: Outcome, limit: int = _ERROR_CHARS) -> None:
        """Where an outcome becomes a result. One that comes late is recorded, and no more."""
        text = storable(outcome.text(limit))
        if self.is_open:
            self._move("failed" if outcome.state == "unknown" and self.read_only else outcome.state)
            self.result = text
            self.reason = storable(outcome.reason or "")[:_REASON_CHARS] or None
            self.notice = without_markers(storable(outcome.notice or "")[:_NOTICE_CHARS]) or None
        elif self.late_result is None and text != self.result:
            self.late_result = text

    def cut_short(self, why: str) -> None:
        """End an open call because the visitor has moved on."""
        if self.state != "claimed":
            self.end_with(failure("notRun", self.name, why, "cancelled"))
        elif self.read_only:
            self.end_with(failure("interrupted", self.name, why, "cancelled"))
        else:
            self.lose(why)

    def decline(self, *, by_message: bool = False) -> None:
        why = "the visitor declined it" + (_BY_MESSAGE if by_message else "")
        self.end_with(failure("notRun", self.name, why, "declined"))

    def lose(self, why: str) -> None:
        """End a claimed call whose result will not come."""
        self.end_with(unfinished("interrupted", self.name, why, read_only=self.read_only))

    def expire(self) -> None:
        if self.state == "claimed":
            seconds = f"{self.timeout:g}"
            self.end_with(unfinished("timedOut", self.name, seconds, read_only=self.read_only))
        else:
            self.end_with(failure("notRun", self.name, "it expired before it started", "expired"))

    def _move(self, state: str) -> None:
        if state not in TRANSITIONS.get(self.state, ()):
            raise AssertionError(f"A call cannot go from {self.state} to {state}.")
        self.state = state
        if state != "awaiting_approval" and self.approval:
            self.approval = {key: value for key, value in self.approval.items() if key != "form"}


def _same(one: dict[str, Any], other: dict[str, Any]) -> bool:
    """Not `==`, to which 1 is true."""
    return json.dumps(one, sort_keys=True) == json.dumps(other, sort_keys=True)
