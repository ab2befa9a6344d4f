"""Takes and renews the lease, which lets only one run at a time take an agent's step."""

from .conversation import Conversation, Message

#: How many seconds a lease lasts. A run that does not renew it in that time is taken for dead.
LEASE = 10.0


def take(conversation: Conversation, holder: str, now: float) -> bool:
    """Takes the lease if it is free, and returns whether the holder may now start the agent."""
    conversation.expire(now)
    if free := conversation.needs_model and conversation.lease is None:
        conversation.lease = {"holder": holder, "since": now, "until": now + LEASE, "acted": False}
    return free


def renew(conversation: Conversation, now: float, *, acted: bool, unseen: bool = False) -> None:
    """Extends the lease. If the agent may have `acted`, its allowed calls are claimed."""
    assert conversation.lease is not None
    # Each extension is a write to the database, so it waits until a quarter of the lease is used.
    until = (
        now + LEASE
        if conversation.lease["until"] - now < 0.75 * LEASE
        else conversation.lease["until"]
    )
    conversation.lease = conversation.lease | {
        "until": until,
        "acted": acted or conversation.lease["acted"],
        "unseen": unseen or conversation.lease.get("unseen", False),
    }
    for call in conversation.open_calls():
        if acted and call.state == "pending":
            call.claim("agent", now)
        call.deadline = until


def record(conversation: Conversation, message: Message, now: float, *, acted: bool) -> None:
    """Adds or updates a message that holds an agent's own calls, and renews the lease."""
    ids = [other.id for other in conversation.messages]
    at = ids.index(message.id) if message.id in ids else len(ids)
    conversation.messages[at : at + 1] = [message]
    renew(conversation, now, acted=acted)
