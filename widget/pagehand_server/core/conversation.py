"""A conversation and every change that can happen to it.

This module does no I/O. The store makes each change atomic.
"""

import secrets
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from .calls import WAIT, CallRecord
from .citations import without_markers
from .contract import Outcome
from .errors import Refusal
from .text import storable

#: A turn is "open" until the model has answered the visitor's last message without making a call.
Turn = Literal["closed", "open", "stopped", "failed"]
#: How a step ended, if the model did not finish it. "interrupted" marks an agent's step that was
#: broken off after the agent may have acted.
Ending = Literal["cut", "refused", "filtered", "interrupted"]
Rating = Literal["helpful", "unhelpful"]


@dataclass
class Message:
    id: str
    role: Literal["user", "assistant"]
    text: str
    created_at: float
    #: Data that the model gets back with later history, such as a provider's signatures.
    memo: Mapping[str, Any] | None = None
    calls: list[CallRecord] = field(default_factory=list)
    ending: Ending | None = None
    #: Replies that the frame offers to the visitor as buttons.
    choices: list[str] | None = None
    #: Whether the model had no answer. None if the model does not report this.
    gave_up: bool | None = None
    #: Set on a visitor's message whose turn had failed or been stopped when the visitor went on.
    mishap: Literal["stopped", "failed"] | None = None
    #: The visitor's feedback on an answer. No model is told of it.
    rating: Rating | None = None
    comment: str | None = None


@dataclass
class Conversation:
    id: str
    site: str
    created_at: float
    updated_at: float
    #: The signed-in user, if the site has named one. Nobody else can then open the conversation.
    subject: str | None = None
    turn: Turn = "closed"
    #: Lets a client tell which of two snapshots is later. `versions.py` says what raises it.
    version: int = 0
    messages: list[Message] = field(default_factory=list)
    #: Set while an agent takes a step. It has the run that is its `holder`, the times `since` and
    #: `until`, whether the agent may have `acted`, and whether it could act `unseen`.
    lease: dict[str, Any] | None = None
    #: The tab that carries the turn, or None. `turns.py` has the rules.
    owner: str | None = None

    def admit(self, subject: str | None) -> None:
        """Raises Refusal if the conversation belongs to a user other than `subject`.

        An anonymous visitor who signs in keeps the conversation, and from then on it is theirs
        alone.
        """
        if self.subject not in (None, subject):
            raise Refusal(403, "other_user", "This conversation belongs to another user.")
        self.subject = subject

    def calls(self) -> Iterator[CallRecord]:
        return (call for message in self.messages for call in message.calls)

    def open_calls(self) -> list[CallRecord]:
        """Returns the calls that have not ended.

        Only the last message can have any, since every call ends before another message is added.
        """
        return [call for message in self.messages[-1:] for call in message.calls if call.is_open]

    def awaited_calls(self) -> list[CallRecord]:
        """Returns the open calls that the next step must wait for."""
        return [call for call in self.open_calls() if call.awaits_client]

    def call(self, id: str, *, for_card: bool = False) -> CallRecord:
        """Returns a call that a client may act on, or raises Refusal.

        Of an agent's own calls, a client may only answer a card.
        """
        for call in self.calls():
            if call.id == id and (not call.by_agent or (for_card and call.approval)):
                return call
        raise Refusal(404, "no_call", "This conversation has no such call.")

    @property
    def needs_model(self) -> bool:
        return self.turn == "open" and (self.lease is not None or not self.awaited_calls())

    @property
    def may_end_in_silence(self) -> bool:
        """Whether the model may end the turn with an empty answer.

        It may if the visitor already has something to see: a write that succeeded, an agent's card
        that they declined, or text that was cut.
        """
        steps = self.current_turn()
        calls = [call for step in steps for call in step.calls]
        wrote = any(call.state == "succeeded" and not call.read_only for call in calls)
        declined = any(call.state == "declined" and call.by_agent for call in calls)
        return wrote or declined or any(step.ending == "cut" and step.text for step in steps[-1:])

    def current_turn(self) -> list[Message]:
        """Returns the assistant's steps since the visitor last wrote."""
        asked = [i for i, message in enumerate(self.messages) if message.role == "user"]
        return self.messages[asked[-1] + 1 :] if asked else []

    @property
    def is_interrupted(self) -> bool:
        return any(message.ending == "interrupted" for message in self.messages[-1:])

    def ask(self, id: str, text: str, now: float) -> None:
        self.break_off("the visitor sent another message")
        for call in self.open_calls():
            if call.state == "awaiting_approval" and not call.by_agent:
                call.decline(by_message=True)
            else:
                call.cut_short("the visitor sent another message")
        self._note_mishap()
        self.messages.append(Message(id, "user", storable(text), now))
        self.turn = "open"

    def answer(self, message: Message) -> None:
        self.messages.append(message)
        self.turn = "open" if message.calls else "closed"
        self._guard_repeats()

    def pause_agent(self, calls: list[CallRecord], now: float) -> None:
        """Ends an agent's step that leaves calls of its own open for its next step.

        `calls` are the step's calls of the page's tools. They join the same message, since only
        the last message can have open calls.
        """
        self.lease = None
        for call in self.open_calls():
            call.deadline = now + WAIT
        self.messages[-1].calls.extend(calls)
        self._guard_repeats()

    def stop(self) -> None:
        self.break_off("the visitor pressed Stop")
        for call in self.open_calls():
            call.cut_short("the visitor pressed Stop")
        # The frame hangs up before it sends Stop, so an agent's step may be interrupted already.
        if self.turn == "open" or self.is_interrupted:
            self.turn = "stopped"

    def retry(self, after: object = None) -> None:
        """Reopens a turn that was stopped, cut or failed.

        `after` is the id of the last message that the visitor saw. It keeps a request that is sent
        twice from restarting an interrupted agent twice.
        """
        if self.is_interrupted and after not in (None, self.messages[-1].id):
            return
        cut = any(message.ending == "cut" for message in self.messages[-1:])
        if cut or self.turn in ("stopped", "failed"):
            self._note_mishap()
            self.turn = "open"

    def rate(self, id: str, rating: Rating | None, comment: str | None) -> None:
        """Replaces the visitor's feedback on an answer. A rating of None withdraws it.

        Repeating a rating without a comment keeps the earlier comment, because a second device that
        sends the rating has not seen that comment.
        """
        for message in self.messages:
            finished = message.text and not message.calls and message.ending != "cut"
            if message.id == id and message.role == "assistant" and finished:
                kept = message.comment if rating == message.rating else None
                message.rating = rating
                message.comment = (storable(comment or "").strip() or kept) if rating else None
                return
        raise Refusal(404, "no_answer", "This conversation has no finished answer with this id.")

    def expire(self, now: float) -> None:
        if self.lease and now >= self.lease["until"]:
            self.break_off("the server stopped answering")
        for call in self.open_calls():
            if now >= call.deadline:
                call.expire()
        self._guard_repeats()

    def claim(
        self,
        id: str,
        claimant: str,
        approved: bool,
        now: float,
        given: dict[str, Any] | None = None,
    ) -> bool:
        """Claims a call, and returns whether the claimant may now run it.

        `given` holds the arguments from the card's form.
        """
        call = self.call(id, for_card=True)
        if not call.awaits_client or (call.state == "awaiting_approval" and not approved):
            return False
        if not call.read_only:
            next_write = next(other for other in self.awaited_calls() if not other.read_only)
            if call is not next_write or call.claimant not in (None, claimant):
                return False
        if call.by_agent:
            # The agent runs the arguments that it has, so an Allow for any others does not count.
            if allowed := given is None:
                call.leave_to_agent()
            return allowed
        if allowed := call.approve(given):
            call.claim(claimant, now)
        return allowed

    def decline(self, id: str) -> bool:
        call = self.call(id, for_card=True)
        if waiting := call.state == "awaiting_approval":
            call.decline()
        return waiting

    def refuse(self, id: str, outcome: Outcome, limit: int) -> bool:
        """Fails a call that awaits approval, and returns whether it was still waiting.

        The page does this instead of asking the visitor when it finds that the call would fail.
        """
        call = self.call(id)
        if waiting := call.state == "awaiting_approval":
            value = without_markers(outcome.value)
            call.end_with(Outcome("failed", value, outcome.reason, outcome.notice), limit)
        return waiting

    def abandon(self, id: str) -> bool:
        """Ends a claimed call whose page is gone or silent. Returns whether it was claimed."""
        call = self.call(id)
        if claimed := call.state == "claimed":
            call.lose("its page closed or stopped answering")
            self._guard_repeats()
        return claimed

    def report(
        self,
        id: str,
        outcome: Outcome,
        limit: int,
        duration_ms: float | None,
        displays: list[str] | None = None,
    ) -> bool:
        """Stores a handler's result, and returns whether it came in time.

        A late result is noted, but does not change how the call ended.
        """
        call = self.call(id)
        if call.claimant is None:
            raise Refusal(409, "not_claimed", "A call must be claimed before it has a result.")
        in_time = call.is_open
        call.end_with(replace(outcome, value=without_markers(outcome.value)), limit)
        if in_time:
            call.duration_ms, call.displays = duration_ms, displays or None
            self._guard_repeats()
        return in_time

    def end_lease(self, why: str) -> None:
        self.lease = None
        for call in self.open_calls():
            call.cut_short(why)

    def break_off(self, why: str, *, has_failed: bool = False) -> None:
        """Ends an agent's step early.

        If the agent may have acted, the turn fails, so that only the visitor can start the agent
        again. An agent that could act unseen counts as having acted if its step is cut. It does not
        if the step has failed by itself, since a failed turn waits for the visitor anyway.
        """
        if lease := self.lease:
            self.end_lease(why)
            if lease["acted"] or (lease.get("unseen") and not has_failed):
                mark = Message(f"msg_{secrets.token_hex(12)}", "assistant", "", self.updated_at)
                self.messages.append(replace(mark, ending="interrupted"))
                self.turn = "failed"

    def _note_mishap(self) -> None:
        question = next((m for m in reversed(self.messages) if m.role == "user"), None)
        if question and question.mishap != "failed" and self.turn in ("stopped", "failed"):
            question.mishap = "failed" if self.turn == "failed" else "stopped"

    def _guard_repeats(self) -> None:
        """Asks for approval of any call that may repeat a write whose outcome is unknown.

        The tool keeps needing approval until one of its calls succeeds.
        """
        doubtful: set[str] = set()
        for call in self.calls():
            # An agent's own call can only be warned of, on a card that the agent has asked for.
            if call.by_agent and (not call.approval or call.state == "pending"):
                continue
            if call.state == "unknown":
                doubtful.add(call.name)
            elif call.state == "succeeded":
                doubtful.discard(call.name)
            elif call.name in doubtful and call.state in ("pending", "awaiting_approval"):
                call.ask(repeat=True)
