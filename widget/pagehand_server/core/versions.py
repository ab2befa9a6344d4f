"""Decides which changes raise a conversation's version, for every store.

Every change does, except notes on what has already ended: a message's mishap, rating and comment,
and a call's late result. No model sees those notes, and they do not make a conversation more
recent.
"""

from collections.abc import Callable
from dataclasses import fields
from operator import attrgetter

from .backend import Result
from .calls import CallRecord
from .conversation import Conversation

#: The only fields of a stored message that may change, besides its calls.
MESSAGE_NOTES = ["mishap", "rating", "comment"]

_of_head = attrgetter(*(field.name for field in fields(Conversation) if field.name != "messages"))
_of_call = attrgetter(*(field.name for field in fields(CallRecord) if field.name != "late_result"))


def apply(
    conversation: Conversation, change: Callable[[Conversation], Result], now: float
) -> Result:
    """Applies a change. If it raises the version, `now` becomes the time of the last update."""
    before = _versioned(conversation)
    result = change(conversation)
    if _versioned(conversation) != before:
        conversation.version += 1
        conversation.updated_at = now
    return result


def _versioned(conversation: Conversation) -> object:
    calls = [list(map(_of_call, message.calls)) for message in conversation.messages]
    return _of_head(conversation), calls
