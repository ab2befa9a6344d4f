"""One AG-UI run: the model takes steps until it has answered, or must wait for the page.

Each step is stored before the client hears of its calls, so nothing waits in memory, and any
replica can take the next run.
"""

import logging
import time
from collections.abc import AsyncGenerator, Callable, Iterable, Iterator, Mapping
from contextlib import aclosing
from typing import Any

from .backend import Backend, Result
from .calls import CallRecord
from .context import read_context
from .contract import dumps
from .conversation import Conversation, Message
from .errors import ModelFailure, Refusal
from .intake import forwarded
from .model import CallRequest, Prompt, StepEvent
from .offer import Offer
from .prompt import CHARS_PER_TOKEN, aside, estimated_tokens, instructions, trimmed
from .snapshot import snapshot
from .step import Event, Step
from .visitor import Visitor

logger = logging.getLogger("pagehand")

Events = AsyncGenerator[Event]


class Run:
    def __init__(
        self,
        backend: Backend,
        token: str,
        tab: str,
        conversation: Conversation,
        given: Mapping[str, Any],
    ) -> None:
        """`given` is a RunAgentInput that `intake.accept` has taken into the conversation."""
        self._backend = backend
        self._model = backend.model
        self._token, self._tab = token, tab
        self.conversation = conversation
        self._ids = {"threadId": given["threadId"], "runId": given["runId"]}
        self._since = forwarded(given).get("since")
        self._site = site = backend.site(conversation.site)
        self._limits = limits = backend.limits
        articles = backend.articles.get(conversation.site)
        self.offer = Offer(given.get("tools") or [], site, limits, articles)
        told = given.get("context") or []
        self._context = read_context(told, limits, with_page=site.page_context)

    async def events(self) -> Events:
        yield {"type": "RUN_STARTED", **self._ids}
        for warning in self.offer.warnings:
            yield {"type": "CUSTOM", "name": "warning", "value": warning}
        yield self._snapshot()
        try:
            while self.conversation.needs_model and self.conversation.owner == self._tab:
                async with aclosing(self._step()) as events:
                    async for event in events:
                        yield event
                yield self._snapshot()
        except Exception as error:
            refusal = self._explain(error)
            if refusal.code == "unavailable":
                # The database is down. The frame tries again after a stream that just ends.
                return
            if refusal.code != "no_conversation":
                await self._commit(_fail)
                yield self._snapshot()
            yield {"type": "RUN_ERROR", "code": refusal.code, "message": str(refusal)}
            return
        pending = [call.id for call in self.conversation.open_calls()]
        outcome = {"type": "success", **({"pendingToolCallIds": pending} if pending else {})}
        yield {"type": "RUN_FINISHED", **self._ids, "outcome": outcome}

    async def _step(self) -> Events:
        """Every step, whoever takes it. `AgentRun` adds to `_take`, `_finish` and `_answer`."""
        self._current, prompt, site = Step(self._limits), self._prompt(), self.conversation.site
        #: Tokens by estimate so far, and characters in an agent's earlier rounds.
        self._charged = self._written = 0
        await self._charge_for(prompt)
        try:
            async with aclosing(self._model.step(prompt)) as events:
                async for event in events:
                    for told in await self._take(event):
                        yield told
                    if self._current.message.ending:
                        break
        except ModelFailure as failure:
            if failure.unbilled:
                await self._backend.charge(site, -self._charged, check=False)
            raise
        step, written = self._current, self._written + self._current.written
        rest = step.tokens - self._charged if step.tokens else written // CHARS_PER_TOKEN
        await self._backend.charge(site, rest, check=False)
        for told in step.close_text():
            yield told
        if await self._finish(step):
            for told in _call_events(step.message):
                yield told

    async def _charge_for(self, prompt: Prompt) -> None:
        """Charged first, since a client that hangs up would otherwise pay nothing."""
        estimate = estimated_tokens(prompt)
        await self._backend.charge(self.conversation.site, estimate, check=True)
        self._charged += estimate

    async def _take(self, event: StepEvent) -> Iterable[Event]:
        return self._current.take(event)

    async def _finish(self, step: Step) -> bool:
        """Returns whether the step's message was stored."""
        message = step.message
        if step.requests:
            message.calls = await self._backend.work(lambda: self._calls(step.requests))
        elif not (message.text or message.ending or self.conversation.may_end_in_silence):
            raise ModelFailure("The model answered with neither text nor a call.")
        return await self._answer(message)

    async def _answer(self, message: Message) -> bool:
        return await self._commit(lambda conversation: conversation.answer(message))

    def _prompt(self) -> Prompt:
        limits, conversation = self._limits, self.conversation
        if sum(m.ending != "interrupted" for m in conversation.current_turn()) >= limits.steps:
            raise Refusal(429, "too_many_steps", f"The turn reached limits.steps, {limits.steps}.")
        return Prompt(
            instructions(self._site, self._context),
            trimmed(conversation.messages, limits.history_chars),
            list(self.offer.tools.values()),
            self._context.page,
            self._context.extra,
            Visitor(conversation.site, conversation.id, conversation.subject),
            aside(self._context, conversation.current_turn()),
        )

    def _calls(self, requests: list[CallRequest]) -> list[CallRecord]:
        ask = self._model.asks_before_writes
        return [self.offer.call(r, time.time(), ask_before_writes=ask) for r in requests]

    async def _commit(self, change: Callable[[Conversation], None]) -> bool:
        """Store `change`, unless a Stop or another tab's run got there first."""
        version = self.conversation.version

        def if_unchanged(conversation: Conversation) -> bool:
            if unchanged := conversation.version == version:
                change(conversation)
            return unchanged

        return await self._change(if_unchanged)

    async def _change(self, change: Callable[[Conversation], Result]) -> Result:
        self.conversation, result = await self._backend.change(self._token, change)
        return result

    def _snapshot(self) -> Event:
        return {"type": "STATE_SNAPSHOT", "snapshot": snapshot(self.conversation, self._since)}

    def _explain(self, error: Exception) -> Refusal:
        """The cause goes to the operator's log, and only a plain message to the client."""
        if isinstance(error, Refusal):
            return error
        where = f"Site {self.conversation.site}, conversation {self.conversation.id}"
        if isinstance(error, ModelFailure):
            logger.error("%s: %s", where, error)
        else:
            logger.error("%s: the run failed.", where, exc_info=error)
        return Refusal(500, "model", "The assistant could not answer. The server's log says why.")


def event_line(event: Event) -> str:
    return f"data: {dumps(event)}\n\n"


def _fail(conversation: Conversation) -> None:
    conversation.turn = "failed"


def _call_events(message: Message) -> Iterator[Event]:
    for call in message.calls:
        about = {"toolCallId": call.id}
        names = {"toolCallName": call.name, "parentMessageId": message.id}
        yield {"type": "TOOL_CALL_START", **about, **names}
        yield {"type": "TOOL_CALL_ARGS", **about, "delta": dumps(call.arguments)}
        yield {"type": "TOOL_CALL_END", **about}
    for call in message.calls:
        if call.result is not None:
            about = {"toolCallId": call.id, "messageId": f"result_{call.id}"}
            yield {"type": "TOOL_CALL_RESULT", **about, "content": call.result}
