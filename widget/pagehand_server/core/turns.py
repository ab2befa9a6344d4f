"""Which tab carries the turn, and what the other tabs may do meanwhile.

Only the owner has the model take steps, runs calls and stops the turn. Another tab becomes the
owner by what its visitor does: a message, a retry, or an answer to a card. It cannot while the
owner runs a write, whose outcome would be lost. A turn with no owner goes to whoever acts.
"""

from collections.abc import Callable, Iterator
from typing import Any

from .calls import CallRecord
from .conversation import Conversation
from .errors import Refusal


def may_carry(conversation: Conversation, tab: str) -> bool:
    return conversation.owner in (None, tab)


def may_commit(conversation: Conversation, holder: str, after: str) -> bool:
    """Whether a step that follows the message `after` may still be stored.

    The turn must still wait for a step at that place, and from this holder: the run that has an
    agent's lease, or else the owning tab. Nothing else that changes meanwhile, such as the
    conversation's user, a rating or a late result, is part of what the step answers.
    """
    entitled = conversation.lease["holder"] if conversation.lease else conversation.owner
    is_next = conversation.turn == "open" and conversation.messages[-1].id == after
    return is_next and holder == entitled


def go_on(conversation: Conversation, tab: str) -> None:
    """For a run that brings nothing of the visitor's. It takes only a turn that nobody has."""
    if conversation.owner is None and conversation.turn == "open":
        conversation.owner = tab


def take(conversation: Conversation, tab: str, now: float) -> None:
    """For a run with a new message or a retry."""
    if _is_busy_for(conversation, tab, now):
        raise Refusal(
            409, "busy", "A write is running in another tab. Try again when it has ended."
        )
    conversation.owner = tab


def inherit(conversation: Conversation, tab: str, gone: str | None) -> bool:
    """Take the turn from a tab that is gone. The write that it was running has no result."""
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
    """Do to a call what only the owner may. Returns whether it was accepted."""
    conversation.call(id)  # An unknown call is refused alike for every tab.
    return may_carry(conversation, tab) and _taking(conversation, tab, act)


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

    if conversation.call(id).state == "awaiting_approval":
        return _answer_card(conversation, tab, now, act)
    return as_owner(conversation, tab, id, act)


def decline(conversation: Conversation, tab: str, id: str, now: float) -> bool:
    conversation.call(id)  # An unknown call is refused alike for every tab.
    return _answer_card(conversation, tab, now, lambda: conversation.decline(id))


def _answer_card(conversation: Conversation, tab: str, now: float, act: Callable[[], bool]) -> bool:
    return not _is_busy_for(conversation, tab, now) and _taking(conversation, tab, act)


def _taking(conversation: Conversation, tab: str, act: Callable[[], bool]) -> bool:
    if accepted := act():
        conversation.owner = tab
    return accepted


def _is_busy_for(conversation: Conversation, tab: str, now: float) -> bool:
    """Whether another tab runs a write, which still has time to finish."""
    running = any(now < call.deadline for call in _claimed_writes(conversation))
    return running and not may_carry(conversation, tab)


def _claimed_writes(conversation: Conversation) -> Iterator[CallRecord]:
    for call in conversation.open_calls():
        if call.state == "claimed" and not call.read_only and not call.by_agent:
            yield call
