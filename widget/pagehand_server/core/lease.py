"""What a run does with the lease that lets it, and no other, take an agent's step."""

from .conversation import Conversation, Message

#: Seconds without a sign of life, after which the run that has the agent is taken for dead.
LEASE = 10.0


def take(conversation: Conversation, holder: str, now: float) -> bool:
    """Whether the holder may now start the agent."""
    conversation.expire(now)
    if free := conversation.needs_model and conversation.lease is None:
        conversation.lease = {"holder": holder, "since": now, "until": now + LEASE, "acted": False}
    return free


def renew(conversation: Conversation, now: float, *, acted: bool) -> None:
    assert conversation.lease is not None
    # Not at every pulse, since each renewal is a write.
    until = (
        now + LEASE
        if conversation.lease["until"] - now < 0.75 * LEASE
        else conversation.lease["until"]
    )
    conversation.lease = conversation.lease | {
        "until": until,
        "acted": acted or conversation.lease["acted"],
    }
    for call in conversation.open_calls():
        call.deadline = until


def record(conversation: Conversation, message: Message, now: float) -> None:
    """Add a message that has an agent's own calls, or bring it up to date."""
    ids = [other.id for other in conversation.messages]
    at = ids.index(message.id) if message.id in ids else len(ids)
    conversation.messages[at : at + 1] = [message]
    renew(conversation, now, acted=True)
