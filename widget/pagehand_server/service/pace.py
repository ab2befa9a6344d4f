"""Keeps heavy requests from one address to a small part of this process's time.

Each request is within the limits or is refused, but Python runs one thing at a time, so a loop of
large ones would still slow every visitor. So would a model that writes as fast as it can be read.
Ordinary requests and answers never wait here.
"""

from collections import Counter
from collections.abc import AsyncGenerator
from contextlib import aclosing
from time import monotonic

from anyio import sleep

from ..core.errors import Refusal
from ..core.model import StepEvent

#: A request is heavy past either of these.
LARGE_BYTES = 32_000
COSTLY_SECONDS = 0.02

#: What an address may owe before its heavy requests wait, and before they are refused.
_FREE_SECONDS = 1
_MOST_SECONDS = 20
#: About what it costs to receive a body, even one that is refused unread.
_SECONDS_A_BYTE = 2e-9
_ADDRESSES = 10_000

#: About what it costs to read one piece of a model's step, and to send it on.
_SECONDS_AN_EVENT = 3e-4
#: How many may come at once: before a step first gives way, and between two pauses.
_BURST, _BATCH = 60, 8
#: A step is slowed only for this long after another request, and no pause is longer.
_BUSY_SECONDS = 1


class Pace:
    def __init__(self, share: float) -> None:
        self._share = share
        #: By address: when its heavy requests so far are paid for. The latest comes last.
        self._paid_at: dict[str, float] = {}
        #: By address: its steps that are pausing now.
        self._pausing: Counter[str] = Counter()
        self._asked_at = 0.0

    async def before(self, address: str, size: int) -> None:
        self._asked_at = monotonic()
        if size > LARGE_BYTES:
            if self._owed(address) > _MOST_SECONDS:
                reason = "This address's large requests are over limits.heavy_share."
                raise Refusal(429, "rate_limited", reason)
            await self._pay(address, size * _SECONDS_A_BYTE)

    async def after(self, address: str, seconds: float) -> None:
        """`seconds` is the processor time that the request took."""
        if seconds > COSTLY_SECONDS:
            await self._pay(address, seconds)

    async def step(
        self, address: str, events: AsyncGenerator[StepEvent]
    ) -> AsyncGenerator[StepEvent]:
        """Events that come faster than the share pays for give way to other requests."""
        rate, credit = self._share / _SECONDS_AN_EVENT, float(_BURST)
        started = last = monotonic()
        async with aclosing(events):
            async for event in events:
                yield event
                now = monotonic()
                credit, last = min(_BURST, credit + (now - last) * rate) - 1, now
                if credit < 0:
                    busy = self._asked_at > max(started, now - _BUSY_SECONDS)
                    await self._pause(address, _BATCH / rate if busy else 0)
                    credit, last = _BATCH, monotonic()

    async def _pause(self, address: str, seconds: float) -> None:
        """The steps of one address divide its share."""
        self._pausing[address] += 1
        try:
            await sleep(min(seconds * self._pausing[address], _BUSY_SECONDS))
        finally:
            self._pausing -= Counter([address])

    def _owed(self, address: str) -> float:
        return max(0, self._paid_at.get(address, 0) - monotonic())

    async def _pay(self, address: str, seconds: float) -> None:
        owed = self._owed(address)
        self._paid_at.pop(address, None)
        self._paid_at[address] = monotonic() + owed + seconds / self._share
        if len(self._paid_at) > _ADDRESSES:
            del self._paid_at[next(iter(self._paid_at))]
        # Only for earlier requests: one on its own is answered at once, whatever it cost.
        if owed > _FREE_SECONDS:
            await sleep(min(owed, _MOST_SECONDS) - _FREE_SECONDS)
