"""What a list of messages adds to an agent's stream.

LangGraph streams nothing of a model that does not stream, no arguments that came in a call's first
chunk, and no tool's error. It also gives a result one id in the stream, and another in its thread.
"""

import json
from collections.abc import Iterator
from typing import Any

from .request import Json


def messages_in_state(state: Any) -> Iterator[Json]:
    """A LangGraph state's messages, in AG-UI's shape. Only here does such a call show in time.

    Text with no call is left out: a node may be talking to itself.
    """
    messages: Any = state.get("messages") if isinstance(state, dict) else None
    # A node may return one message in place of a list.
    for message in messages if isinstance(messages, list) else [messages]:
        match message:
            case {"type": "human"}:
                yield {"id": message.get("id"), "role": "user"}
            case {"type": "ai", "tool_calls": list(calls)}:
                asked = [
                    {"id": c["id"], "function": {"name": c["name"], "arguments": _arguments(c)}}
                    for c in calls
                ]
                about = {"id": message.get("id"), "role": "assistant", "toolCalls": asked}
                yield about | {"content": message.get("content") if asked else None}
            case {"type": "tool", "tool_call_id": str(id), "content": content}:
                about = {"id": message.get("id"), "role": "tool", "toolCallId": id}
                yield about | {"content": content, "error": message.get("status") == "error"}


def new_messages(messages: list[Json], sent: list[Json]) -> list[Json]:
    """Those after the last that the agent was sent. Its thread may hold more than we send."""
    ids = {message["id"] for message in sent}
    asked = max(i for i, message in enumerate(sent) if message["role"] == "user")
    # Whatever has become of the messages' ids, a call that has run must never look new.
    answered = {message["toolCallId"] for message in sent[asked:] if message["role"] == "tool"}

    def is_known(message: Json) -> bool:
        calls = [message.get("toolCallId"), *(c["id"] for c in message.get("toolCalls") or ())]
        return message["role"] == "user" or message.get("id") in ids or bool(answered & {*calls})

    last = max((i for i, message in enumerate(messages) if is_known(message)), default=-1)
    return messages[last + 1 :]


def _arguments(call: Json) -> str:
    return call["args"] if isinstance(call["args"], str) else json.dumps(call["args"])
