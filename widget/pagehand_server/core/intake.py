"""What a client may add to a conversation: a visitor's message, or results of open calls.

An AG-UI client sends its whole history with every run. The server holds the history itself, so
what it already has is skipped unread, and anything else that claims to be history is refused.

Whatever costs more for a larger input is done before `accept`, which runs under the write lock.
"""

import json
import time
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from . import turns
from .contract import Outcome, dumps, returned, truncate
from .conversation import Conversation
from .errors import Refusal
from .text import MAX_DEPTH, has_more_items, parse_json, storable

if TYPE_CHECKING:
    from .config import Limits, Site

#: A JSON object as an AG-UI client sends it.
Wire = Mapping[str, Any]

_ID_CHARS = 100


def accept(
    conversation: Conversation,
    tab: str,
    run: Wire,
    outcomes: Mapping[str, Outcome | None],
    site: "Site",
    limits: "Limits",
) -> None:
    """Adds a run's new message and results to the conversation, or raises Refusal.

    `outcomes` is what `read_outcomes` returned for the same run.
    """
    now = time.time()
    known = {message.id for message in conversation.messages}
    questions = []
    for message in run["messages"]:
        if message["role"] == "tool" or message["id"] in known:
            continue
        if message["role"] != "user":
            reason = f"A client cannot add a message with the role {message['role']}."
            raise Refusal(400, "forged_history", reason)
        questions.append(message)
    if len(questions) > 1:
        raise Refusal(400, "forged_history", "A run takes one new visitor message.")
    if questions and len(conversation.messages) >= (most := limits.conversation_messages):
        reason = f"The conversation has reached limits.conversation_messages, {most}."
        raise Refusal(413, "too_large", f"{reason} Start a new one.")
    for unknown in outcomes.keys() - {call.id for call in conversation.calls()}:
        conversation.call(unknown)
    props = forwarded(run)
    if questions or props.get("retry"):
        turns.take(conversation, tab, now)
    else:
        turns.go_on(conversation, tab)
    # Writes are claimed in the order of their calls, whatever order their results come in.
    for call in conversation.open_calls():
        if call.id in outcomes:
            _take_result(conversation, tab, call.id, outcomes[call.id], site, now)
    conversation.expire(now)
    for question in questions:
        conversation.ask(question["id"], _text(question, limits), now)
    if props.get("retry"):
        conversation.retry(props.get("after"))


def forwarded(run: Wire) -> Wire:
    """Returns a run's `forwardedProps`, or {} if they are not an object, as AG-UI allows."""
    return props if isinstance(props := run.get("forwardedProps"), dict) else {}


def check_size(size: int, limits: "Limits") -> None:
    if size > limits.body_bytes:
        raise Refusal(413, "too_large", f"The body is over limits.body_bytes, {limits.body_bytes}.")


def body_text(data: bytes, limits: "Limits") -> str:
    """Returns a request's body as JSON text that can be stored. An empty body becomes {}."""
    check_size(len(data), limits)
    if has_more_items(data, limits.body_items):
        reason = f"The body has more items than limits.body_items, {limits.body_items}."
        raise Refusal(400, "bad_request", reason)
    try:
        # Rounding a number does no harm here. Arguments and results are still strings at this
        # level, and the other numbers, such as a schema's bounds, are compared with floats.
        return storable(dumps(parse_json(data.decode("utf-8-sig") or "{}", inexact=float)))
    except ValueError as error:
        raise Refusal(400, "bad_request", f"The body is not JSON: {error}") from None


def read_value(content: str, limit: int, limits: "Limits") -> Any:
    """Parses JSON from a page, for `truncate` to cut to `limit` characters.

    Returns the text itself if it is not JSON, or if it is too large or too deep to cut cheaply.
    """
    long = len(content) > limit
    if long and has_more_items(content.encode(), limits.body_items):
        return content
    try:
        # A number that no float holds keeps its digits as a string, as the SDK sends a Decimal.
        return parse_json(content, limits.result_depth if long else MAX_DEPTH, inexact=str)
    except ValueError:
        return content


def outcome(report: Wire, site: "Site", limits: "Limits") -> Outcome:
    """Returns the outcome in a page's report, with its value cut to the site's limit."""
    limit, state = site.max_result_chars, report["state"]
    value = read_value(report["result"], limit, limits)
    whole = Outcome(state, value, report.get("reason"), report.get("notice"))
    whole = returned(value) if state == "succeeded" else whole
    return replace(whole, value=json.loads(truncate(value, limit)))


def read_outcomes(run: Wire, site: "Site", limits: "Limits") -> dict[str, Outcome | None]:
    """Returns the results among a run's messages, by call id. A result that is not text is None."""

    def read(message: Wire) -> Outcome | None:
        if not isinstance(message["content"], str):
            return None
        error = message.get("error")
        result = dumps({"error": error}) if error else message["content"]
        return outcome({"state": "succeeded", "result": result}, site, limits)

    # Of two results for one call, the first counts.
    return {m["toolCallId"]: read(m) for m in reversed(run["messages"]) if m["role"] == "tool"}


def _take_result(
    conversation: Conversation, tab: str, id: str, result: Outcome | None, site: "Site", now: float
) -> None:
    """Stores a result that came as a tool message, and claims its call first if need be.

    This serves clients that know only AG-UI, which has no claims.
    """
    if result is None:
        raise Refusal(400, "bad_request", "A tool message's content must be a string of JSON.")
    if conversation.call(id).state == "pending":
        turns.claim(conversation, tab, id, "ag-ui", False, now)
    conversation.report(id, result, site.max_result_chars, None)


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
