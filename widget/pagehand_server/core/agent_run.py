"""A run on a site that has its own agent.

A model's step does nothing, so it can be taken twice. An agent's may run tools. So it holds the
conversation's lease, and each call of the agent's is stored as soon as it is seen. The agent's own
rounds of calls are stored as one message each, and count against the limits as a model's steps do.
"""

import secrets
import time
from collections.abc import Callable, Iterable
from contextlib import aclosing, suppress
from dataclasses import replace
from typing import cast

from . import lease
from .calls import CallRecord
from .citations import without_markers
from .contract import dumps, failure, returned
from .conversation import Conversation, Message
from .errors import Refusal
from .model import Agent, AgentCall, Pulse, StepEvent
from .run import Events, Run
from .step import Event, Step
from .text import parse_json, storable

_NAME_CHARS = 200


class _Overtaken(Exception):
    """The lease has gone: to a Stop, to a new message, or by expiring."""


class AgentRun(Run):
    async def _step(self) -> Events:
        self._holder = holder = secrets.token_hex(12)
        #: By the position of each of the agent's calls, the message that holds it and its record.
        self._own: dict[int, tuple[Message, CallRecord]] = {}
        self._round: Message | None = None
        self._abandoned = False
        try:
            if await self._change(
                lambda c: c.owner == self._tab and lease.take(c, holder, time.time())
            ):
                async with aclosing(super()._step()) as events:
                    async for event in events:
                        yield event
            else:
                await self._wait()
        except _Overtaken:
            pass
        except Exception as error:
            # A run that has lost its lease must not fail the turn of the one that has it.
            with suppress(_Overtaken):
                if lease.is_held_by(self.conversation, holder):
                    await self._as_holder(_fail)
                raise error
        finally:
            if lease.is_held_by(self.conversation, holder):
                # The client has hung up. If the database is down too, the lease expires.
                with suppress(_Overtaken, Refusal):
                    await self._as_holder(lambda c: c.break_off("the chat's connection closed"))

    async def _wait(self) -> None:
        """Until there is news of the step that another run is taking."""
        version = self.conversation.version
        while self.conversation.lease and self.conversation.version == version:
            await cast(Agent, self._model).pause()
            await self._change(lambda conversation: conversation.expire(time.time()))

    async def _take(self, event: StepEvent) -> Iterable[Event]:
        if isinstance(event, Pulse):
            await self._renew(event)
            return ()
        if not isinstance(event, AgentCall):
            return await super()._take(event)
        told, is_new = [], event.position not in self._own
        was_calling = is_new or self._is_calling()
        if is_new and not self._is_calling():
            told, self._round = list(self._current.close_text()), self._current.message
            self._written += self._current.written
            self._current = Step(self._limits)
        self._abandoned |= event.abandoned
        if await self._store(event):
            told.append(self._snapshot())
        if self._round and len(self._round.calls) > self._limits.calls_per_step:
            self._current.message.ending, self._current.requests = "cut", []
        if was_calling and not self._is_calling() and not self._abandoned:
            # The agent goes back to its model, with all of the history.
            await self._charge_for(self._prompt())
        return told

    async def _finish(self, step: Step) -> bool:
        if self._abandoned and not (step.message.text or step.message.ending or step.requests):
            # The agent asked for a tool that nobody has, and is waiting to be told so.
            await self._as_holder(_release)
            return False
        return await super()._finish(step)

    async def _answer(self, message: Message) -> bool:
        def answer(conversation: Conversation) -> None:
            _release(conversation)
            conversation.answer(message)

        await self._as_holder(answer)
        return True

    def _is_calling(self) -> bool:
        return self._round is not None and any(call.is_open for call in self._round.calls)

    async def _store(self, event: AgentCall) -> bool:
        """Returns whether the visitor would see a change."""
        now, before = time.time(), None
        if event.position in self._own:
            message, call = self._own[event.position]
            before = call.state
        else:
            assert self._round is not None
            message, call = self._own[event.position] = self._round, _begun(event, now)
            message.calls.append(call)
        call.arguments, call.memo = _arguments(event.arguments), event.memo
        if call.is_open and event.abandoned:
            call.settle(failure("notFound", call.name))
        elif call.is_open and event.result is not None:
            outcome = returned(without_markers(_parsed(event.result)))
            call.settle(outcome, self._limits.history_chars)
            call.duration_ms = (now - call.created_at) * 1000
        if event.failed and call.state == "succeeded":
            call.state = "failed"  # An agent may say so only after the result.

        def record(conversation: Conversation) -> None:
            lease.record(conversation, replace(message, calls=[replace(c) for c in message.calls]))
            lease.renew(conversation, now, acted=True)

        await self._as_holder(record)
        return call.state != before

    async def _renew(self, pulse: Pulse) -> None:
        await self._as_holder(lambda c: lease.renew(c, time.time(), acted=pulse.may_have_acted))

    async def _as_holder(self, change: Callable[[Conversation], None]) -> None:
        def if_held(conversation: Conversation) -> bool:
            if held := lease.is_held_by(conversation, self._holder):
                change(conversation)
            return held

        if not await self._change(if_held):
            raise _Overtaken


def _release(conversation: Conversation) -> None:
    conversation.end_lease("the agent reached a limit")


def _fail(conversation: Conversation) -> None:
    conversation.break_off("the agent's run failed")
    conversation.turn = "failed"


def _begun(event: AgentCall, now: float) -> CallRecord:
    """Nobody has said that the agent's tool only reads."""
    name, id = storable(event.name)[:_NAME_CHARS], f"call_{secrets.token_hex(12)}"
    call = CallRecord(id, name, name, {}, False, 0, now, now, by_agent=True)
    call.claim("agent", now)
    return call


def _parsed(text: str) -> object:
    """It has been run already, so a number that cannot be held is kept as its text."""
    try:
        return parse_json(storable(dumps(parse_json(text, inexact=str))))
    except ValueError:
        return storable(text)


def _arguments(text: str) -> dict[str, object]:
    return value if isinstance(value := _parsed(text), dict) else {}
