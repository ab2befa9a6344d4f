"""One conversation in several browsers. None of them may end a write that another is running.

The tab that began a conversation holds its secret token, and so do that tab's duplicates. Any other
opens it from the history, with the user's identity and the token `ID.OPENING`: the conversation's
id, and a name that the tab makes up. A claim is marked with the opening that made it.
"""

import re

from .conversation import Conversation
from .errors import Refusal

_BY_ID = re.compile(r"(\w{1,100})\.([\w-]{1,100})", re.ASCII)


def read_token(token: str) -> tuple[str, str]:
    """The conversation's id and the opening. Both are empty for a secret token."""
    found = _BY_ID.fullmatch(token)
    return (found[1], found[2]) if found else ("", "")


def marked(claimant: str, token: str) -> str:
    opening = read_token(token)[1]
    return f"{claimant}@{opening}" if opening else claimant


def writes_elsewhere(conversation: Conversation, token: str, now: float) -> bool:
    """Whether another opening has claimed a write, which still has time to finish."""
    own = read_token(token)[1]
    return any(
        call.claimant is not None and call.claimant.partition("@")[2] != own
        for call in conversation.open_calls()
        if not call.read_only and not call.by_agent and now < call.deadline
    )


def check_free(conversation: Conversation, token: str, now: float) -> None:
    """Before a new message, which would leave a running write's outcome unknown."""
    if writes_elsewhere(conversation, token, now):
        reason = "A write is running in another browser. Send the message when it has ended."
        raise Refusal(409, "busy", reason)


def stop(conversation: Conversation, token: str, now: float) -> None:
    """Not while another opening's write runs: the turn is then that one's to stop."""
    if not writes_elsewhere(conversation, token, now):
        conversation.stop()
