"""Takes a step with a site's agent.

An endpoint and an agent in this process both get one AG-UI input, and answer with AG-UI events.
"""

import asyncio
import secrets
import time
from collections.abc import AsyncGenerator, Iterable
from contextlib import aclosing
from pathlib import Path
from typing import Protocol

from anyio import CancelScope

from ...core.errors import ModelFailure
from ...core.model import Prompt, Pulse, StepEnd, StepEvent
from ..llm.providers import ENDPOINT_TIMEOUT, describe_error
from .fields import Json
from .interrupts import held_calls
from .reader import NothingDone, Reader
from .request import asked_again, run_input

#: The time between pulses, which is how soon a step hears of a Stop from another tab or replica.
PULSE_SECONDS = 1.0
#: How long an agent may go without sending an event. It is long because an agent's tool may be
#: slow.
SILENCE_SECONDS = ENDPOINT_TIMEOUT
# Most kinds of event are ignored, so no other limit would end a flood of them.
_MOST_EVENTS = 200_000
# How long a step waits for the agent to close. A tool that runs in a thread cannot be cancelled,
# and must not hold up the step's end.
_CLOSING_SECONDS = 1.0
_LULL, _LULL_SECONDS = object(), 0.2


class Peer(Protocol):
    #: Whether the agent is another program. It may then keep a thread of its own, and may run a
    #: tool before the server has heard of the call.
    is_remote: bool

    def run(self, given: Json, prompt: Prompt) -> AsyncGenerator[object]:
        """Runs the agent on a RunAgentInput, and yields its events as parsed JSON."""

    async def close(self) -> None: ...


class SiteAgent:
    asks_before_writes = False

    def __init__(self, site: str, name: str, folder: Path) -> None:
        """`name` is the value of the site's `agent`. Raises SetupError if it cannot be used."""
        self._peer: Peer
        if "://" in name:
            from .endpoint import Endpoint

            self._peer = Endpoint(site, name)
        else:
            from .in_process import InProcess

            self._peer = InProcess(site, name, folder)

    async def step(self, prompt: Prompt) -> AsyncGenerator[StepEvent]:
        given = run_input(prompt, f"run_{secrets.token_hex(12)}")
        # This pulse is stored before the agent starts. It claims the calls that the visitor has
        # allowed, so that no later step can send the same Allow again.
        goes_on = any(call.is_open for call in held_calls(prompt.history))
        if goes_on or self._peer.is_remote:
            yield Pulse(may_have_acted=goes_on, may_act_unseen=self._peer.is_remote)
        # An agent that keeps a thread may ignore a history that it has seen, or refuse it. On a
        # Retry, such an agent gets a second run, in which the visitor's message is new.
        question = next(m for m in reversed(prompt.history) if m.role == "user")
        may_ask_again = self._peer.is_remote and question.mishap and not held_calls(prompt.history)
        try:
            async with aclosing(self._run(given, prompt)) as events:
                async for event in events:
                    yield event
        except NothingDone:
            if not may_ask_again:
                raise
            async with aclosing(self._run(asked_again(given, prompt.history), prompt)) as events:
                async for event in events:
                    yield event

    async def _run(self, given: Json, prompt: Prompt) -> AsyncGenerator[StepEvent]:
        reader = Reader(given, prompt.history)
        try:
            async with aclosing(_with_pulse(self._peer.run(given, prompt))) as events:
                async for event in events:
                    for ours in _translated(event, reader):
                        yield ours
                        if isinstance(ours, StepEnd):
                            return
            failure = ModelFailure("The agent's stream ended before RUN_FINISHED.")
        except ModelFailure as error:
            failure = error
        except Exception as error:
            failure = ModelFailure(f"The agent failed. {describe_error(error)}")
        for ours in reader.release_results():
            yield ours
        raise failure

    async def pause(self) -> None:
        await asyncio.sleep(PULSE_SECONDS / 4)

    async def close(self) -> None:
        await self._peer.close()


def _translated(event: object, reader: Reader) -> Iterable[StepEvent]:
    if event is _LULL:
        return reader.release_results()
    return [event] if isinstance(event, Pulse) else reader.take(event)


async def _with_pulse(source: AsyncGenerator[object]) -> AsyncGenerator[object]:
    """Yields the source's events, _LULL whenever they pause, and a Pulse at intervals.

    The next event is fetched only once the last has been handled, which holds an agent in this
    process back until its call is stored. The source runs in a task of its own, so that the timeout
    which detects a lull does not cancel it.
    """
    queue: asyncio.Queue[object] = asyncio.Queue()

    async def fetch() -> None:
        async with aclosing(source):
            async for event in source:
                queue.put_nowait(event)
                await queue.join()

    task = asyncio.create_task(fetch())
    task.add_done_callback(queue.put_nowait)
    heard = pulsed = time.monotonic()
    count = 0
    try:
        while count < _MOST_EVENTS:
            if time.monotonic() - pulsed >= PULSE_SECONDS:
                yield Pulse()
                pulsed = time.monotonic()
            try:
                async with asyncio.timeout(_LULL_SECONDS):
                    event = await queue.get()
            except TimeoutError:
                if time.monotonic() - heard > SILENCE_SECONDS:
                    raise ModelFailure(f"The agent was silent for {SILENCE_SECONDS} s.") from None
                yield _LULL
                continue
            if event is task:
                if not task.cancelled():
                    task.result()
                return
            yield event
            queue.task_done()
            heard, count = time.monotonic(), count + 1
        raise ModelFailure(f"The agent sent over {_MOST_EVENTS} events in one run.")
    finally:
        task.cancel()
        task.add_done_callback(lambda _: task.cancelled() or task.exception())
        with CancelScope(shield=True):
            await asyncio.wait([task], timeout=_CLOSING_SECONDS)
