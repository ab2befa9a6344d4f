"""Reads the lists of messages that an agent sends, for what its stream has left out.

LangGraph streams nothing of a model that does not stream, no arguments that came in a call's first
chunk, and no tool's error. It also gives a result one id in the stream, and another in its thread.
"""

import json
from collections.abc import Iterator
from typing import Any

from .fields import Json


def messages_in_state(state: Any) -> Iterator[Json]:
    """Yields the messages in a LangGraph state, in AG-UI's shape.

    A call that was not streamed shows here before it runs, and nowhere else. Text with no call is
    left out, since it may be a node's internal note rather than an answer.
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
    """Returns the messages that follow the last one that the agent was sent.

    The agent's thread may begin with older messages that the server no longer sends.
    """
    ids = {message["id"] for message in sent}
    asked = max(i for i, message in enumerate(sent) if message["role"] == "user")
    # Calls are also recognized by their own ids, so that one which has run never looks new, even if
    # the agent has changed the ids of the messages.
    answered = {message["toolCallId"] for message in sent[asked:] if message["role"] == "tool"}

    def is_known(message: Json) -> bool:
        calls = [message.get("toolCallId"), *(c["id"] for c in message.get("toolCalls") or ())]
        return message["role"] == "user" or message.get("id") in ids or bool(answered & {*calls})

    last = max((i for i, message in enumerate(messages) if is_known(message)), default=-1)
    return messages[last + 1 :]


def _arguments(call: Json) -> str:
    return call["args"] if isinstance(call["args"], str) else json.dumps(call["args"])
