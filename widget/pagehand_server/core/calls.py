"""A call, and the states that it may pass through."""

import json
from dataclasses import dataclass
from typing import Any

from . import approval as cards
from .citations import without_markers
from .contract import Outcome, dumps, failure, unfinished
from .text import storable

_NOT_RUN = {"declined", "cancelled", "expired"}

#: The states that may follow each open state. Only "claimed" leads to a handler, and no state leads
#: back to it, so a write runs at most once. A call can fail before any claim: the server fails it
#: if its tool or its arguments are wrong, and the page may fail it instead of asking the visitor.
TRANSITIONS: dict[str, set[str]] = {
    "pending": {"awaiting_approval", "claimed", "failed", *_NOT_RUN},
    "awaiting_approval": {"claimed", "failed", *_NOT_RUN},
    "claimed": {"succeeded", "failed", "unknown", "cancelled"},
}
#: The further moves of an agent's own call. It is stored as claimed when the agent announces it,
#: and only later may the agent say that it is waiting for approval. Once allowed, the call is
#: pending until a step claims it, which is what sends the agent the answer.
_AGENT_TRANSITIONS = {("claimed", "awaiting_approval"), ("awaiting_approval", "pending")}

#: How many seconds a call waits to be approved and claimed.
WAIT = 3600
#: How many seconds a result gets to reach the server, on top of the handler's timeout.
GRACE = 30
# The server's own errors are short, but they need a limit because they may quote the arguments.
_ERROR_CHARS = 2000
_REASON_CHARS, _NOTICE_CHARS = 40, 500
# A visitor who typed "yes" believes that the action was done, so the model must say it was not.
_BY_MESSAGE = " by sending a message instead of pressing Allow. Tell them that nothing was done"
_EDITED = "The visitor changed the arguments on the card. The call ran with `arguments`."
_SHOWN = (
    "The visitor sees these `displays` above your answer. You cannot read them. Refer to them, and "
    "do not write them out or make up a link to them."
)


@dataclass
class CallRecord:
    id: str
    name: str
    label: str
    arguments: dict[str, Any]
    read_only: bool
    timeout: float
    created_at: float
    #: The time at which the call expires, if it is still open.
    deadline: float
    state: str = "pending"
    #: The approval card: its `question`, `form` and `files`; `preview` if the page must make one;
    #: and `repeat` if the call may repeat a write whose outcome is unknown.
    approval: dict[str, Any] | None = None
    #: The arguments that the visitor approved, if they differ from the model's.
    edited: dict[str, Any] | None = None
    claimant: str | None = None
    #: The JSON that the model gets. Every closed call has one, and it never changes.
    result: str | None = None
    late_result: str | None = None
    duration_ms: float | None = None
    #: The articles that the server retrieved for this call. An answer can cite only retrieved
    #: articles.
    sources: list[dict[str, Any]] | None = None
    #: The `reason` and `notice` of the call's Outcome. A client may leave both out.
    reason: str | None = None
    notice: str | None = None
    #: The kind of each display that the handler showed. The content stays in the browser.
    displays: list[str] | None = None
    #: Whether the site's agent runs the call. If so, no client may act on the call, or see its
    #: arguments or result, except to answer a card that the agent has asked for.
    by_agent: bool = False
    #: Data that an agent gets back with later history, such as its own ids.
    memo: dict[str, Any] | None = None
    #: The form that the model was shown when it made the call, as `Declaration.target` names it.
    target: str | None = None

    @property
    def is_open(self) -> bool:
        return self.state in TRANSITIONS

    @property
    def awaits_client(self) -> bool:
        """Whether the turn waits for the page to run this call, or the visitor to allow it."""
        return self.state == "awaiting_approval" if self.by_agent else self.is_open

    @property
    def is_held(self) -> bool:
        """Whether the agent ended a run without this call's result, and has not run since."""
        return self.by_agent and bool(self.memo and self.memo.get("held"))

    @property
    def final_arguments(self) -> dict[str, Any]:
        return self.arguments if self.edited is None else self.edited

    @property
    def tool_message(self) -> str:
        """The result as a model gets it, with the visitor's edits and the kinds of its displays.

        The history repeats the call with the model's original arguments, so the edits have to be
        reported here.
        """
        return self._message_with(self.result or "null")

    def _message_with(self, result: str) -> str:
        notes: dict[str, Any] = {}
        if self.edited is not None:
            notes |= {"edited": _EDITED, "arguments": self.edited}
        if self.displays:
            notes |= {"shown": _SHOWN, "displays": self.displays}
        return dumps(notes | {"result": json.loads(result)}) if notes else result

    def approve(self, given: dict[str, Any] | None) -> bool:
        """Records the visitor's edits, and returns whether the call may run with `given`.

        None stands for the call's current arguments. Arguments can change only while the card is
        waiting; after that, `given` must match them. Raises ArgumentError if they do not fit the
        tool's schema.
        """
        given = self.final_arguments if given is None else given
        if self.state == "awaiting_approval" and self.approval and "form" in self.approval:
            form = self.approval["form"]
            self.approval = cards.approved(self.approval, given)
            if "label" in form:
                self.label = cards.label(form["label"], form["parameters"], given)
            self.edited = None if _same(given, self.arguments) else given
        return _same(given, self.final_arguments)

    def ask(self, **approval: Any) -> None:
        self.approval = {**(self.approval or {}), **approval}
        if self.state != "awaiting_approval":
            self._move("awaiting_approval")

    def leave_to_agent(self) -> None:
        """Records the visitor's Allow for a call that the agent will run in its next step."""
        self._move("pending")
        self.claimant = "agent"

    def claim(self, claimant: str, now: float) -> None:
        if self.state != "claimed":
            self._move("claimed")
        # A read keeps its first deadline. Otherwise one that crashes its page would be claimed
        # again for ever.
        if self.claimant is None or not self.read_only:
            self.deadline = now + self.timeout + GRACE
        self.claimant = claimant

    def end_with(self, outcome: Outcome, limit: int = _ERROR_CHARS) -> None:
        """Ends the call, and stores the outcome as its result.

        If the call has already ended, the outcome is only noted as `late_result`.
        """
        text = storable(outcome.text(limit))
        if self.is_open:
            self._move("failed" if outcome.state == "unknown" and self.read_only else outcome.state)
            self.result = text
            self.reason = storable(outcome.reason or "")[:_REASON_CHARS] or None
            self.notice = without_markers(storable(outcome.notice or "")[:_NOTICE_CHARS]) or None
        elif self.late_result is None and text != self.result:
            self.late_result = text

    def cut_short(self, why: str) -> None:
        """Ends an open call because the visitor has pressed Stop or sent another message."""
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
        """Ends a claimed call whose result will not come."""
        self.end_with(unfinished("interrupted", self.name, why, read_only=self.read_only))

    def expire(self) -> None:
        if self.state == "claimed" and self.by_agent:
            self.lose("the agent was not asked to go on in time")
        elif self.state == "claimed":
            seconds = f"{self.timeout:g}"
            self.end_with(unfinished("timedOut", self.name, seconds, read_only=self.read_only))
        else:
            self.end_with(failure("notRun", self.name, "it expired before it started", "expired"))

    def _move(self, state: str) -> None:
        is_agents_move = self.by_agent and (self.state, state) in _AGENT_TRANSITIONS
        if state not in TRANSITIONS.get(self.state, ()) and not is_agents_move:
            raise AssertionError(f"A call cannot go from {self.state} to {state}.")
        self.state = state


def _same(one: dict[str, Any], other: dict[str, Any]) -> bool:
    """Compares two sets of arguments as JSON, because `==` takes 1 and True to be equal."""
    return json.dumps(one, sort_keys=True) == json.dumps(other, sort_keys=True)
