"""What a client may add to a conversation: a visitor's message, or results of open calls.

An AG-UI client sends its whole history with every run. The server holds the history itself, so
what it already has is skipped unread, and anything else that claims to be history is refused.
"""

import time
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from .contract import Outcome, State, dumps, returned
from .conversation import Conversation
from .errors import Refusal
from .offer import check_count
from .text import parse_json, storable

if TYPE_CHECKING:
    from .config import Limits, Site

#: In AG-UI's shape.
Wire = Mapping[str, Any]

_ID_CHARS = 100


def accept(conversation: Conversation, run: Wire, site: "Site", limits: "Limits") -> None:
    check_count(run.get("tools") or [], site)
    now = time.time()
    known = {message.id for message in conversation.messages}
    questions, results = [], []
    for message in run["messages"]:
        if message["role"] == "tool":
            results.append(message)
        elif message["id"] in known:
            continue
        elif message["role"] == "user":
            questions.append(message)
        else:
            reason = f"A client cannot add a message with the role {message['role']}."
            raise Refusal(400, "forged_history", reason)
    if len(questions) > 1:
        raise Refusal(400, "forged_history", "A run takes one new visitor message.")
    # Writes are claimed in the order of their calls, whatever order their results come in.
    order = {call.id: position for position, call in enumerate(conversation.calls())}
    for result in sorted(results, key=lambda result: order.get(result["toolCallId"], -1)):
        _take_result(conversation, result, site, now)
    conversation.expire(now)
    for question in questions:
        conversation.ask(question["id"], _text(question, limits), now)
    if isinstance(props := run.get("forwardedProps"), dict) and props.get("retry"):
        conversation.retry()


def body_text(data: bytes, limits: "Limits") -> str:
    """A request's body, as JSON that can be stored."""
    if len(data) > limits.body_bytes:
        raise Refusal(413, "too_large", f"The body is over limits.body_bytes, {limits.body_bytes}.")
    try:
        return storable(dumps(parse_json(data)))
    except ValueError as error:
        raise Refusal(400, "bad_request", f"The body is not JSON: {error}") from None


def outcome(
    content: str, state: State = "succeeded", reason: str | None = None, notice: str | None = None
) -> Outcome:
    """A result as a page sent it. Text that is not JSON is taken as a JSON string."""
    try:
        value = parse_json(content)
    except ValueError:
        value = content
    return returned(value) if state == "succeeded" else Outcome(state, value, reason, notice)


def _take_result(conversation: Conversation, message: Wire, site: "Site", now: float) -> None:
    """For clients that know only AG-UI, and so never claim."""
    call = conversation.call(message["toolCallId"])
    content, error = message["content"], message.get("error")
    if not call.is_open:
        return
    if not isinstance(content, str):
        raise Refusal(400, "bad_request", "A tool message's content must be a string of JSON.")
    if call.state == "pending":
        conversation.claim(call.id, "ag-ui", False, now)
    result = returned({"error": error}) if error else outcome(content)
    conversation.report(call.id, result, site.max_result_chars, None)


def _text(message: Wire, limits: "Limits") -> str:
    id, text = message["id"], message["content"]
    if not isinstance(text, str) or not storable(text).strip():
        raise Refusal(400, "bad_request", "A visitor's message must be text, and not empty.")
    if not 0 < len(id) <= _ID_CHARS or id != storable(id):
        raise Refusal(400, "bad_request", f"A message's id must be 1 to {_ID_CHARS} characters.")
    if len(text) > limits.message_chars:
        raise Refusal(
            413,
            "message_too_long",
            f"The message has {len(text)} characters; "
            f"limits.message_chars is {limits.message_chars}.",
        )
    return text
