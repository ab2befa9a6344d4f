"""What a frame can do to a call, by the last part of its route."""

import time
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from .conversation import Conversation
from .intake import outcome

if TYPE_CHECKING:
    from .config import Site


def act(
    conversation: Conversation, site: "Site", id: str, action: str, body: Mapping[str, Any]
) -> bool:
    """Returns whether it was accepted."""
    if action == "claim":
        conversation.expire(now := time.time())
        return conversation.claim(id, body["claimant"], bool(body.get("approved")), now)
    if action == "result":
        # Nothing expires here: a result that an outage held up is better than "unknown".
        result = outcome(body["result"], body["state"])
        return conversation.report(id, result, site.max_result_chars, body.get("durationMs"))
    return {"decline": conversation.decline, "abandon": conversation.abandon}[action](id)
