"""Runs the `basic` model on the server, or in a static site's worker."""

import asyncio
import json
from collections.abc import AsyncGenerator, Awaitable, Callable
from typing import Any

from ...core.conversation import Message
from ...core.model import Prompt, Reply, Request
from .. import basic

#: Runs a task that embeds text.
Work = Callable[[Callable[[], basic.Message]], Awaitable[basic.Message]]


class BasicModel:
    asks_before_writes = True

    def __init__(self, embed: basic.Embed, work: Work = asyncio.to_thread) -> None:
        self._embed = embed
        self._work = work

    async def step(self, prompt: Prompt) -> AsyncGenerator[str | Reply]:
        history = [_message(message) for message in prompt.history]
        tools = [
            basic.Tool(t.name, t.description, t.parameters, t.examples, t.label, t.read_only)
            for t in prompt.tools
        ]
        reply = await self._work(
            lambda: basic.respond(history, tools, self._embed, prompt.page, prompt.context)
        )
        yield reply.text
        requests = [Request(call.name, json.dumps(call.arguments)) for call in reply.calls]
        yield Reply(requests, {"basic": reply.memo} if reply.memo else None)

    async def close(self) -> None:
        pass


def intention(reply: Reply) -> tuple[str, dict[str, Any]] | None:
    """The tool and the arguments so far, where the model must first ask for or look up a value."""
    memo = (reply.memo or {}).get("basic")
    return (memo["tool"], memo["arguments"]) if memo else None


def _message(message: Message) -> basic.Message:
    calls = tuple(
        basic.Call(call.name, call.arguments, call.state, json.loads(call.result or "null"))
        for call in message.calls
    )
    return basic.Message(message.role, message.text, calls, (message.memo or {}).get("basic"))
