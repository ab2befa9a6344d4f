"""The rounds within one step, in which a site's agent runs tools of its own.

Each round of the agent's calls is one message, and counts against the limits as a model's step
does. A model runs no tools, so its step has just one round.
"""

import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from .calls import CallRecord
from .citations import without_markers
from .contract import dumps, failure, returned
from .conversation import Message
from .model import AgentCall
from .step import Event, Step
from .text import parse_json, storable

if TYPE_CHECKING:
    from .config import Limits

_NAME_CHARS = 200


@dataclass(frozen=True)
class News:
    """What a run must store and send after an event about one of the agent's own calls."""

    #: A copy of the call's message as it now stands, to be stored.
    message: Message
    #: The events to send to the client.
    events: list[Event]
    #: Whether the visitor would see a change.
    is_visible: bool
    #: Whether the round's calls have all ended. The agent then sends the whole history to its model
    #: again, which the run must charge for.
    ends_round: bool


class Rounds:
    def __init__(self, limits: "Limits", history: Sequence[Message] = ()) -> None:
        self._limits = limits
        #: Gathers what the model has written since the agent's last calls.
        self.current = Step(limits)
        self._written_earlier = 0
        #: The message and the record of each of the agent's calls, by the call's position.
        self._own: dict[int, tuple[Message, CallRecord]] = {}
        #: Copies of the calls that an earlier step held, with their messages, by id.
        self._held: dict[str, tuple[Message, CallRecord]] = {}
        self._calling: Message | None = None
        self._abandoned = False
        for message in history:
            if any(call.is_held for call in message.calls):
                self._calling = copy = _copy(message)
                self._held |= {call.id: (copy, call) for call in copy.calls}
        for _, call in self._held.values():
            if call.state == "pending":
                call.claim("agent", time.time())  # The step's first pulse claims the stored call.

    @property
    def written(self) -> int:
        """How many characters the model has written in all rounds."""
        return self._written_earlier + self.current.written

    @property
    def needs_another_step(self) -> bool:
        """Whether the agent has given the chat nothing to do, and has something yet to be told.

        That may be that a tool does not exist, that a call was withdrawn, or part of the history.
        """
        step = self.current
        has_answered = step.message.text or step.message.ending or step.requests or self.holds_calls
        return (self._abandoned or step.is_behind) and not has_answered

    @property
    def holds_calls(self) -> bool:
        """Whether the agent has left calls of its own open for its next step."""
        return any(call.is_open and call.is_held for _, call in self._own.values())

    def take(self, event: AgentCall, now: float) -> News:
        events: list[Event] = []
        if event.record:
            self._own[event.position] = self._held[event.record]
        if is_new := event.position not in self._own:
            events = self._add(event, now)
        message, call = self._own[event.position]
        state, was_calling = call.state, self._is_calling()
        self._update(call, event, now)
        self._abandoned |= event.abandoned or bool(event.withdrawn)
        if is_new and len(message.calls) > self._limits.calls_per_step:
            self.current.message.ending, self.current.requests = "cut", []
        return News(
            _copy(message),
            events,
            is_visible=is_new or call.state != state,
            ends_round=was_calling and not self._is_calling() and not self._abandoned,
        )

    def _add(self, event: AgentCall, now: float) -> list[Event]:
        """Adds a new call of the agent's to its round, and returns the events for the client.

        The first call of a round ends the text before it, and joins that text's message.
        """
        events: list[Event] = []
        if self._calling is None or not self._is_calling():
            events, self._calling = list(self.current.close_text()), self.current.message
            self._written_earlier += self.current.written
            self.current = Step(self._limits)
        self._calling.calls.append(call := _new_record(event, now))
        self._own[event.position] = self._calling, call
        return events

    def _update(self, call: CallRecord, event: AgentCall, now: float) -> None:
        call.arguments, call.memo = _arguments(event.arguments), event.memo
        was_given_up = event.record and call.state == "unknown" and not call.approval
        if was_given_up and event.result is not None:
            # The visitor moved on while the call was held, but the agent has now run it after all.
            call.state = "claimed"
        if call.is_open and event.card is not None:
            call.ask(**event.card)
            call.claimant = None
        if call.is_open and event.withdrawn:
            call.end_with(failure("notRun", call.name, event.withdrawn, "cancelled"))
        elif call.is_open and event.abandoned:
            call.end_with(failure("notFound", call.name))
        elif call.is_open and event.result is not None:
            outcome = returned(without_markers(_parsed(event.result)))
            call.end_with(outcome, self._limits.history_chars)
            call.duration_ms = (now - call.created_at) * 1000
        if event.failed and call.state == "succeeded":
            call.state = "failed"  # An agent may report the failure only after the result.

    def _is_calling(self) -> bool:
        return self._calling is not None and any(call.is_open for call in self._calling.calls)


def _copy(message: Message) -> Message:
    return replace(message, calls=[replace(call) for call in message.calls])


def _new_record(event: AgentCall, now: float) -> CallRecord:
    """Returns the record of a call that the agent has begun.

    The call counts as a write, because an agent does not declare which of its tools only read.
    """
    name, id = storable(event.name)[:_NAME_CHARS], f"call_{secrets.token_hex(12)}"
    label = "" if event.is_question else name
    call = CallRecord(id, name, label, {}, False, 0, now, now, by_agent=True)
    call.claim("agent", now)
    return call


def _parsed(text: str) -> object:
    """Parses an agent's arguments or result, or returns the text if it is not JSON.

    The call has already run, so a number that a float cannot hold is kept as a string rather than
    refused.
    """
    try:
        return parse_json(storable(dumps(parse_json(text, inexact=str))))
    except ValueError:
        return storable(text)


def _arguments(text: str) -> dict[str, object]:
    return value if isinstance(value := _parsed(text), dict) else {}
