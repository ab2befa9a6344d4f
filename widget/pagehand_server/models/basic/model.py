"""Runs the `basic` model on the server, or in a static site's worker."""

import asyncio
import json
from collections.abc import AsyncGenerator, Awaitable, Callable
from typing import Any

from ...core.calls import CallRecord
from ...core.conversation import Message
from ...core.model import CallRequest, Prompt, StepEnd, StepEvent, TextDelta
from .. import basic

#: Runs a task that embeds text.
Work = Callable[[Callable[[], basic.Message]], Awaitable[basic.Message]]


class BasicModel:
    asks_before_writes = True

    def __init__(self, embed: basic.Embed, work: Work = asyncio.to_thread) -> None:
        self.embed = embed
        self._work = work

    async def step(self, prompt: Prompt) -> AsyncGenerator[StepEvent]:
        history = [_message(message) for message in prompt.history if not message.ending]
        reply = await self._work(
            lambda: basic.respond(history, prompt.tools, self.embed, prompt.page, prompt.context)
        )
        yield TextDelta(reply.text)
        for call in reply.calls:
            yield CallRequest(call.name, json.dumps(call.arguments), asks=call.asks)
        memo = {"basic": reply.memo} if reply.memo else None
        yield StepEnd(memo, gave_up=reply.gave_up, choices=reply.choices)

    async def close(self) -> None:
        pass


def intention(end: StepEnd) -> tuple[str, dict[str, Any]] | None:
    """The tool and the arguments so far, where the model must first ask for or look up a value."""
    memo = (end.memo or {}).get("basic", {})
    return (memo["tool"], memo["arguments"]) if "tool" in memo else None


def _message(message: Message) -> basic.Message:
    calls = [_call(call) for call in message.calls]
    return basic.Message(message.role, message.text, calls, (message.memo or {}).get("basic"))


def _call(call: CallRecord) -> basic.ToolUse:
    ended = call.state, json.loads(call.result or "null"), call.reason, call.notice
    return basic.ToolUse(call.name, call.final_arguments, *ended, displays=call.displays or ())
