"""Leaves out the reasoning that a model would refuse because what came before it has changed.

Current Claude models bind each block of reasoning to the tools, the instructions and the messages
before it, and answer 400 if any of those differ later. They do differ: the next turn has no copy
of this turn's page, a page can offer other tools, and old results are shortened. So each response
is stored with a checksum of its request, and keeps its reasoning only while that still matches.
"""

import hashlib
import json
from collections.abc import Sequence

from pydantic_ai.messages import (
    ModelMessage,
    ModelResponse,
    ThinkingPart,
    ToolCallPart,
    UserPromptPart,
)
from pydantic_ai.models import Model
from pydantic_ai.tools import ToolDefinition

_KEY = "request_checksum"


class Binding:
    """The checksum of one request. It does nothing for a model that does not bind its reasoning."""

    def __init__(self, model: Model, tools: Sequence[ToolDefinition]) -> None:
        self._binds = bool(model.profile.get("anthropic_binds_thinking_blocks"))
        self._tools = tools
        self._hash = hashlib.sha256()

    def drop_stale_reasoning(self, messages: Sequence[ModelMessage]) -> None:
        """Removes, in place, the reasoning of each response whose request has since changed."""
        if not self._binds:
            return
        self._add([[t.name, t.description, t.parameters_json_schema] for t in self._tools])
        for message in messages:
            if isinstance(message, ModelResponse) and not self._matches(message):
                message.parts = [p for p in message.parts if not isinstance(p, ThinkingPart)]
            # The reasoning that stays counts too, since a gap between two blocks is also refused.
            self._add([_content(part) for part in message.parts])

    def stamp(self, response: ModelResponse) -> None:
        """Notes on a response which request it answers."""
        if self._binds:
            response.metadata = {**(response.metadata or {}), _KEY: self._checksum}

    def _matches(self, response: ModelResponse) -> bool:
        return (response.metadata or {}).get(_KEY) == self._checksum

    def _add(self, value: object) -> None:
        self._hash.update(json.dumps(value, default=repr).encode())

    @property
    def _checksum(self) -> str:
        # A part of the hash is enough to notice a change, and gives away less of the page's text.
        return self._hash.hexdigest()[:8]


def _content(part: object) -> object:
    """Returns what a provider compares of a part. A cache marker may come and go."""
    match part:
        case UserPromptPart(content=[*_, text]):
            return text
        case ToolCallPart():
            return part.tool_call_id, part.tool_name, part.args
        case ThinkingPart():
            return part.signature
    return getattr(part, "content", None)
