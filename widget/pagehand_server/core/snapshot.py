"""A conversation as the frame sees it. `widget/web/protocol/types.js` has the same shape."""

import json
from collections.abc import Iterator
from typing import Any

from .calls import CallRecord
from .citations import resolve
from .conversation import Conversation, Message


def snapshot(conversation: Conversation, since: object = None) -> dict[str, Any]:
    """Returns the conversation as JSON data for the frame.

    `since` is the id of a visitor's message that the client already has. The messages up to it can
    no longer change, so they are left out.
    """
    asked = (
        n for n, m in enumerate(conversation.messages, 1) if m.id == since and m.role == "user"
    )
    known = next(asked, 0)
    return {
        "id": conversation.id,
        "version": conversation.version,
        "turn": conversation.turn,
        "owner": conversation.owner,
        **({"since": since} if known else {}),
        "messages": list(_messages(conversation, known)),
    }


def _messages(conversation: Conversation, known: int) -> Iterator[dict[str, Any]]:
    retrieved = _sources(conversation.messages[:known])
    for message in conversation.messages[known:]:
        text, sources = (
            resolve(message.text, retrieved) if message.role == "assistant" else (message.text, [])
        )
        calls = [_call(call) for call in message.calls]
        yield {
            "id": message.id,
            "role": message.role,
            "text": text,
            "sources": sources,
            "calls": calls,
            "ending": message.ending,
            **({"choices": message.choices} if message.choices else {}),
            "rating": message.rating,
        }
        retrieved |= _sources([message])


def _sources(messages: list[Message]) -> dict[str, dict[str, Any]]:
    return {
        s["id"]: s for message in messages for call in message.calls for s in call.sources or ()
    }


def _card(call: CallRecord) -> dict[str, Any]:
    """Returns a call's card. Once that is closed, its form serves only to word the receipt."""
    if call.state == "awaiting_approval" or not call.approval or "form" not in call.approval:
        return {"approval": call.approval}
    approval = dict(call.approval)
    return {"answeredForm": approval.pop("form"), "approval": approval}


def _call(call: CallRecord) -> dict[str, Any]:
    if call.by_agent:
        bare = CallRecord(call.id, call.name, call.label, {}, False, 0, 0, 0, call.state)
        if call.approval:
            # The visitor must see what they are asked to allow. The result stays private.
            bare.approval, bare.claimant = dict(call.approval), call.claimant
            bare.arguments = call.arguments | bare.approval.pop("details", {})
        return _call(bare) | {"byAgent": True}
    result = json.loads(call.result) if call.result and call.state != "succeeded" else None
    return {
        "id": call.id,
        "name": call.name,
        "label": call.label,
        "arguments": call.final_arguments,
        "state": call.state,
        "readOnly": call.read_only,
        "timeout": call.timeout,
        **_card(call),
        # A call that has a card is claimed only with the visitor's Allow.
        **({"allowed": True} if call.approval and call.claimant is not None else {}),
        "error": result.get("error") if isinstance(result, dict) else None,
        "reason": call.reason,
        "notice": call.notice,
        **({"displays": call.displays} if call.displays else {}),
        **({"target": call.target} if call.target else {}),
        "durationMs": call.duration_ms,
    }
