"""Decides which tab carries the turn, and what the other tabs may do meanwhile.

Only the owning tab asks the model for steps, runs calls and stops the turn. Another tab becomes the
owner when its visitor sends a message, retries, or answers a card. That is refused while the owner
runs a write, whose outcome would be lost. A turn with no owner goes to the first tab to act.
"""

from collections.abc import Callable, Iterator
from typing import Any

from .calls import CallRecord
from .conversation import Conversation
from .errors import Refusal


def may_carry(conversation: Conversation, tab: str) -> bool:
    return conversation.owner in (None, tab)


def may_commit(conversation: Conversation, holder: str, after: str) -> bool:
    """Returns whether a step that follows the message `after` may still be stored.

    The turn must still wait for a step at that place, and from this holder: the run that has an
    agent's lease, or else the owning tab. Nothing else that changes meanwhile, such as the
    conversation's user, a rating or a late result, is part of what the step answers.
    """
    entitled = conversation.lease["holder"] if conversation.lease else conversation.owner
    is_next = conversation.turn == "open" and conversation.messages[-1].id == after
    return is_next and holder == entitled


def go_on(conversation: Conversation, tab: str) -> None:
    """Gives an open turn to the tab, but only if no tab owns it.

    This is for a request that brings neither a new message nor a retry.
    """
    if conversation.owner is None and conversation.turn == "open":
        conversation.owner = tab


def take(conversation: Conversation, tab: str, now: float) -> None:
    """Gives the turn to a tab that sends a message or a retry, unless another runs a write."""
    if _is_busy_for(conversation, tab, now):
        raise Refusal(
            409, "busy", "A write is running in another tab. Try again when it has ended."
        )
    conversation.owner = tab


def inherit(conversation: Conversation, tab: str, gone: str | None) -> bool:
    """Takes the turn from the tab `gone`, and returns whether that tab was still the owner.

    A write that it was running ends with an unknown outcome.
    """
    if conversation.owner != gone:
        return False
    conversation.owner = tab
    for call in list(_claimed_writes(conversation)):
        conversation.abandon(call.id)
    return True


def stop(conversation: Conversation, tab: str) -> None:
    go_on(conversation, tab)
    if may_carry(conversation, tab):
        conversation.stop()


def as_owner(conversation: Conversation, tab: str, id: str, act: Callable[[], bool]) -> bool:
    """Runs `act` on a call if the tab may carry the turn, and returns whether it was accepted."""
    conversation.call(id)  # This raises for an unknown call, whichever tab asks.
    return may_carry(conversation, tab) and _act_and_own(conversation, tab, act)


def claim(
    conversation: Conversation,
    tab: str,
    id: str,
    claimant: str,
    approved: bool,
    now: float,
    given: dict[str, Any] | None = None,
) -> bool:
    def act() -> bool:
        return conversation.claim(id, claimant, approved, now, given)

    call = conversation.call(id, for_card=True)
    if call.state == "awaiting_approval" or call.by_agent:
        return _answer_card(conversation, tab, now, act)
    return as_owner(conversation, tab, id, act)


def decline(conversation: Conversation, tab: str, id: str, now: float) -> bool:
    conversation.call(id, for_card=True)  # This raises for an unknown call, whichever tab asks.
    return _answer_card(conversation, tab, now, lambda: conversation.decline(id))


def _answer_card(conversation: Conversation, tab: str, now: float, act: Callable[[], bool]) -> bool:
    return not _is_busy_for(conversation, tab, now) and _act_and_own(conversation, tab, act)


def _act_and_own(conversation: Conversation, tab: str, act: Callable[[], bool]) -> bool:
    if accepted := act():
        conversation.owner = tab
    return accepted


def _is_busy_for(conversation: Conversation, tab: str, now: float) -> bool:
    """Returns whether another tab is running a write that has not reached its deadline."""
    running = any(now < call.deadline for call in _claimed_writes(conversation))
    return running and not may_carry(conversation, tab)


def _claimed_writes(conversation: Conversation) -> Iterator[CallRecord]:
    for call in conversation.open_calls():
        if call.state == "claimed" and not call.read_only and not call.by_agent:
            yield call
