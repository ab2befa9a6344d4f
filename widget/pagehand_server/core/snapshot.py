"""A conversation as the frame sees it. `widget/web/protocol/types.js` reads this."""

import json
from collections.abc import Iterator
from typing import Any

from .calls import CallRecord
from .citations import resolve
from .conversation import Conversation


def snapshot(conversation: Conversation) -> dict[str, Any]:
    return {
        "id": conversation.id,
        "version": conversation.version,
        "turn": conversation.turn,
        "messages": list(_messages(conversation)),
    }


def _messages(conversation: Conversation) -> Iterator[dict[str, Any]]:
    retrieved: dict[str, dict[str, Any]] = {}
    for message in conversation.messages:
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
            "rating": message.rating,
        }
        retrieved |= {s["id"]: s for call in message.calls for s in call.sources or ()}


def _call(call: CallRecord) -> dict[str, Any]:
    if call.by_agent:
        bare = CallRecord(call.id, call.name, call.label, {}, False, 0, 0, 0, call.state)
        return _call(bare) | {"byAgent": True}
    result = json.loads(call.result) if call.result and call.state != "succeeded" else None
    return {
        "id": call.id,
        "name": call.name,
        "label": call.label,
        "arguments": call.arguments,
        "state": call.state,
        "readOnly": call.read_only,
        "timeout": call.timeout,
        "approval": call.approval,
        "error": result.get("error") if isinstance(result, dict) else None,
        "reason": call.reason,
        "notice": call.notice,
        **({"displays": call.displays} if call.displays else {}),
        "durationMs": call.duration_ms,
    }
