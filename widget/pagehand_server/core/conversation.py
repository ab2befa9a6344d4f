"""A conversation and all that can happen to it. No I/O: the store makes each change atomic."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from .calls import CallRecord
from .citations import without_markers
from .contract import Outcome
from .errors import Refusal
from .text import storable

#: "open" until the model has answered the last visitor message without calling anything.
Turn = Literal["closed", "open", "stopped", "failed"]
#: How a step ended, if the model did not finish it.
Ending = Literal["cut", "refused", "filtered"]


@dataclass
class Message:
    id: str
    role: Literal["user", "assistant"]
    text: str
    created_at: float
    #: Whatever the model needs to see again, such as a provider's signatures.
    memo: dict[str, Any] | None = None
    calls: list[CallRecord] = field(default_factory=list)
    ending: Ending | None = None


@dataclass
class Conversation:
    id: str
    site: str
    created_at: float
    updated_at: float
    #: The signed-in user, if the site has named one. Then it opens for nobody else.
    subject: str | None = None
    turn: Turn = "closed"
    #: Grows with each stored change. An answer to an older version is thrown away.
    version: int = 0
    messages: list[Message] = field(default_factory=list)

    def admit(self, subject: str | None) -> None:
        """A visitor who signs in keeps the conversation, and from then on it is theirs alone."""
        if self.subject not in (None, subject):
            raise Refusal(403, "other_user", "This conversation belongs to another user.")
        self.subject = subject

    def calls(self) -> Iterator[CallRecord]:
        return (call for message in self.messages for call in message.calls)

    def open_calls(self) -> list[CallRecord]:
        """Only the last message can have any: each call has its result before the next."""
        return [call for message in self.messages[-1:] for call in message.calls if call.is_open]

    def call(self, id: str) -> CallRecord:
        for call in self.calls():
            if call.id == id:
                return call
        raise Refusal(404, "no_call", "This conversation has no such call.")

    @property
    def needs_model(self) -> bool:
        return self.turn == "open" and not self.open_calls()

    @property
    def may_end_in_silence(self) -> bool:
        """Whether the turn has something to show already: a write that succeeded, or cut text."""
        steps = self.current_turn()
        calls = (call for step in steps for call in step.calls)
        wrote = any(call.state == "succeeded" and not call.read_only for call in calls)
        return wrote or any(step.ending == "cut" and step.text for step in steps[-1:])

    def current_turn(self) -> list[Message]:
        """The assistant's steps since the visitor last wrote."""
        asked = [i for i, message in enumerate(self.messages) if message.role == "user"]
        return self.messages[asked[-1] + 1 :] if asked else []

    def ask(self, id: str, text: str, now: float) -> None:
        for call in self.open_calls():
            if call.state == "awaiting_approval":
                call.decline(by_message=True)
            else:
                call.cut_short("the visitor sent another message")
        self.messages.append(Message(id, "user", storable(text), now))
        self.turn = "open"

    def answer(self, message: Message) -> None:
        self.messages.append(message)
        self.turn = "open" if message.calls else "closed"
        self._guard_repeats()

    def stop(self) -> None:
        for call in self.open_calls():
            call.cut_short("the visitor pressed Stop")
        if self.turn == "open":
            self.turn = "stopped"

    def retry(self) -> None:
        cut = any(message.ending == "cut" for message in self.messages[-1:])
        if cut or self.turn in ("stopped", "failed"):
            self.turn = "open"

    def expire(self, now: float) -> None:
        for call in self.open_calls():
            if now >= call.deadline:
                call.expire()
        self._guard_repeats()

    def claim(self, id: str, claimant: str, approved: bool, now: float) -> bool:
        """Whether the claimant may now run the call."""
        call = self.call(id)
        if not call.is_open or (call.state == "awaiting_approval" and not approved):
            return False
        if not call.read_only:
            next_write = next(other for other in self.open_calls() if not other.read_only)
            if call is not next_write or call.claimant not in (None, claimant):
                return False
        call.claim(claimant, now)
        return True

    def decline(self, id: str) -> bool:
        call = self.call(id)
        if waiting := call.state == "awaiting_approval":
            call.decline()
        return waiting

    def abandon(self, id: str) -> bool:
        """The page that claimed the call is gone, or has stopped answering."""
        call = self.call(id)
        if claimed := call.state == "claimed":
            call.lose("its page closed or stopped answering")
            self._guard_repeats()
        return claimed

    def report(self, id: str, outcome: Outcome, limit: int, duration_ms: float | None) -> bool:
        """Take a handler's result. One that comes too late is recorded, and changes nothing."""
        call = self.call(id)
        if call.claimant is None:
            raise Refusal(409, "not_claimed", "A call must be claimed before it has a result.")
        in_time = call.is_open
        call.settle(replace(outcome, value=without_markers(outcome.value)), limit)
        if in_time:
            call.duration_ms = duration_ms
            self._guard_repeats()
        return in_time

    def _guard_repeats(self) -> None:
        """After an unknown outcome a tool needs approval, until a call of it has succeeded."""
        doubtful: set[str] = set()
        for call in self.calls():
            if call.state == "unknown":
                doubtful.add(call.name)
            elif call.state == "succeeded":
                doubtful.discard(call.name)
            elif call.name in doubtful and call.state in ("pending", "awaiting_approval"):
                call.ask(repeat=True)
