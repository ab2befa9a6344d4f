"""One AG-UI run: the model takes steps until it has answered, or must wait for the page.

Each step is stored before the client hears of its calls, so nothing waits in memory, and any
replica can take the next run.

A model's step has no side effects, so two runs may take the same step, and the first to finish is
kept. An agent's step may run tools. A run therefore takes the conversation's lease before it starts
the agent, and stores each of the agent's calls as soon as it is seen.
"""

import logging
import secrets
import time
from collections.abc import AsyncGenerator, Callable, Iterable, Iterator, Mapping
from contextlib import aclosing, suppress
from typing import Any, cast

from . import lease, turns
from .backend import Backend, Result
from .calls import CallRecord
from .context import read_context
from .contract import dumps
from .conversation import Conversation, Message
from .errors import ModelFailure, Refusal
from .intake import forwarded
from .model import Agent, AgentCall, CallRequest, Prompt, Pulse, StepEvent
from .offer import Offer
from .prompt import CHARS_PER_TOKEN, aside, estimated_tokens, instructions
from .rounds import Rounds
from .snapshot import snapshot
from .step import Event
from .trimming import trimmed
from .visitor import Visitor

logger = logging.getLogger("pagehand")

Events = AsyncGenerator[Event]


class _Overtaken(Exception):
    """The step is no longer wanted: a Stop, a message, another run or another tab came first."""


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
        operations = backend.operations(conversation.site)
        self.offer = Offer(given.get("tools") or [], site, limits, articles, operations)
        told = given.get("context") or []
        self._context = read_context(told, limits, with_page=site.page_context)
        #: `turns.may_commit` checks both of these: in whose name the run stores its step, and which
        #: message the step follows.
        self._holder = secrets.token_hex(12) if site.agent else tab
        self._after = ""

    async def events(self) -> Events:
        yield {"type": "RUN_STARTED", **self._ids}
        for warning in (*self.offer.warnings, *self.offer.api_warnings()):
            yield {"type": "CUSTOM", "name": "warning", "value": warning}
        yield self._snapshot()
        try:
            async with aclosing(self._steps()) as events:
                async for event in events:
                    yield event
        except Refusal as refusal:
            # While the database is down the stream just ends, and the frame tries again.
            if refusal.code != "unavailable":
                yield {"type": "RUN_ERROR", "code": refusal.code, "message": str(refusal)}
            return
        pending = [call.id for call in self.conversation.awaited_calls()]
        outcome = {"type": "success", **({"pendingToolCallIds": pending} if pending else {})}
        yield {"type": "RUN_FINISHED", **self._ids, "outcome": outcome}

    async def _steps(self) -> Events:
        """Takes steps for as long as the turn needs the model and this tab owns the turn.

        On an error it stores the turn as failed, if it can, and then raises Refusal.
        """
        try:
            while self.conversation.needs_model and self.conversation.owner == self._tab:
                with suppress(_Overtaken):
                    if await self._begin():
                        async with aclosing(self._step()) as events:
                            async for event in events:
                                yield event
                yield self._snapshot()
        except Exception as error:
            refusal = self._explain(error)
            if refusal.code in ("unavailable", "no_conversation"):
                raise
            try:
                await self._commit(_fail)
            except _Overtaken:
                # The turn has moved on, so the failure is no longer the visitor's concern.
                yield self._snapshot()
                return
            yield self._snapshot()
            raise refusal from None
        finally:
            if self.conversation.lease:
                # The client may have hung up mid-step. If the database is down, the lease expires.
                with suppress(_Overtaken, Refusal):
                    await self._commit(lambda c: c.break_off("the chat's connection closed"))

    async def _begin(self) -> bool:
        """Returns whether this run may take the next step. For an agent, it takes the lease."""

        def take_lease(conversation: Conversation) -> bool:
            is_ours = conversation.owner == self._tab
            return is_ours and lease.take(conversation, self._holder, time.time())

        if self._site.agent and not await self._change(take_lease):
            await self._wait()
            return False
        self._after = self.conversation.messages[-1].id
        return True

    async def _wait(self) -> None:
        """Waits until the agent's step that another run is taking changes the conversation."""
        version = self.conversation.version
        while self.conversation.lease and self.conversation.version == version:
            await cast(Agent, self._model).pause()
            await self._change(lambda conversation: conversation.expire(time.time()))

    async def _step(self) -> Events:
        prompt, site = self._prompt(), self.conversation.site
        rounds = Rounds(self._limits, prompt.history)
        #: The estimated tokens that have been charged so far in this step.
        self._charged = 0
        await self._charge_for(prompt)
        try:
            async with aclosing(self._model.step(prompt)) as events:
                async for event in events:
                    for told in await self._take(rounds, event):
                        yield told
                    if rounds.current.message.ending:
                        break
        except ModelFailure as failure:
            if failure.unbilled:
                await self._backend.charge(site, -self._charged, check=False)
            raise
        step = rounds.current
        rest = step.tokens - self._charged if step.tokens else rounds.written // CHARS_PER_TOKEN
        await self._backend.charge(site, rest, check=False, usage=step.usage)
        for told in step.close_text():
            yield told
        await self._finish(rounds)
        for told in _call_events(step.message):
            yield told

    async def _charge_for(self, prompt: Prompt) -> None:
        """Charges a prompt's estimated tokens before the model is asked.

        A client that hangs up during the answer would otherwise pay nothing.
        """
        estimate = estimated_tokens(prompt)
        await self._backend.charge(self.conversation.site, estimate, check=True)
        self._charged += estimate

    async def _take(self, rounds: Rounds, event: StepEvent) -> Iterable[Event]:
        now = time.time()
        if isinstance(event, Pulse):
            acted, unseen = event.may_have_acted, event.may_act_unseen
            await self._commit(lambda c: lease.renew(c, now, acted=acted, unseen=unseen))
            return ()
        if not isinstance(event, AgentCall):
            return rounds.current.take(event)
        news = rounds.take(event, now)
        await self._commit(lambda c: lease.record(c, news.message, now, acted=not event.record))
        told = [*news.events, self._snapshot()] if news.is_visible else news.events
        if news.ends_round:
            await self._charge_for(self._prompt())
        return told

    async def _finish(self, rounds: Rounds) -> None:
        if rounds.needs_another_step:
            await self._commit(_release)
            return
        message, requests = rounds.current.message, rounds.current.requests
        if requests:
            message.calls = await self._backend.work(lambda: self._calls(requests))
        if rounds.holds_calls and not message.ending:
            await self._commit(lambda c: c.pause_agent(message.calls, time.time()))
            return
        if not (requests or message.text or message.ending or self.conversation.may_end_in_silence):
            raise ModelFailure("The model answered with neither text nor a call.")

        def answer(conversation: Conversation) -> None:
            _release(conversation)
            conversation.answer(message)

        await self._commit(answer)

    def _prompt(self) -> Prompt:
        limits, conversation = self._limits, self.conversation
        if sum(m.ending != "interrupted" for m in conversation.current_turn()) >= limits.steps:
            raise Refusal(429, "too_many_steps", f"The turn reached limits.steps, {limits.steps}.")
        return Prompt(
            instructions(self._site, self._context),
            trimmed(conversation.messages, limits.history_chars),
            self.offer.shown(conversation.messages),
            self._context.page,
            self._context.extra,
            Visitor(conversation.site, conversation.id, conversation.subject),
            aside(self._context, conversation.current_turn()),
        )

    def _calls(self, requests: list[CallRequest]) -> list[CallRecord]:
        ask = self._model.asks_before_writes
        return [self.offer.call(r, time.time(), ask_before_writes=ask) for r in requests]

    async def _commit(self, change: Callable[[Conversation], None]) -> None:
        """Stores a part of the step. Raises _Overtaken, and stores nothing, if it is too late."""

        def guarded(conversation: Conversation) -> bool:
            if allowed := turns.may_commit(conversation, self._holder, self._after):
                change(conversation)
            return allowed

        if not await self._change(guarded):
            raise _Overtaken
        self._after = self.conversation.messages[-1].id

    async def _change(self, change: Callable[[Conversation], Result]) -> Result:
        self.conversation, result = await self._backend.change(self._token, change)
        return result

    def _snapshot(self) -> Event:
        return {"type": "STATE_SNAPSHOT", "snapshot": snapshot(self.conversation, self._since)}

    def _explain(self, error: Exception) -> Refusal:
        """Returns the Refusal for the client. The cause goes only to the operator's log."""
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


def _release(conversation: Conversation) -> None:
    conversation.end_lease("the agent reached a limit")


def _fail(conversation: Conversation) -> None:
    conversation.break_off("the agent's run failed", has_failed=True)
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
