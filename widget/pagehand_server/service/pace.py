"""Keeps heavy requests from one address to a small share of this process's time.

Each request is within the limits or is refused, but Python runs one thing at a time, so a loop of
large requests would still slow every visitor. So would a model that writes as fast as it can be
read. Ordinary requests and answers never wait here.

A heavy request puts its address in debt by its processor time divided by the share. The debt runs
down with the clock.
"""

from collections import Counter
from collections.abc import AsyncGenerator
from contextlib import aclosing
from time import monotonic

from anyio import sleep

from ..core.errors import Refusal
from ..core.model import StepEvent

#: A request is heavy if it exceeds either of these.
LARGE_BYTES = 32_000
COSTLY_SECONDS = 0.02

#: The seconds of debt above which an address's heavy requests wait, and above which its large ones
#: are refused.
_FREE_SECONDS = 1
_MOST_SECONDS = 20
#: Roughly the processor time that each byte of a body costs, even if the body is refused unread.
_SECONDS_A_BYTE = 2e-9
_ADDRESSES = 10_000

#: Roughly the processor time that it costs to read one event of a model's step and send it on.
_SECONDS_AN_EVENT = 3e-4
#: How many events may pass before a step's first pause, and between two of its pauses.
_BURST, _BATCH = 60, 8
#: A step is slowed only for this long after another request has come, and no pause is longer.
_BUSY_SECONDS = 1


class Pace:
    def __init__(self, share: float) -> None:
        self._share = share
        #: When each address's debt will have run out. The most recently charged address comes last.
        self._paid_at: dict[str, float] = {}
        #: How many steps of each address are pausing now.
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
        """Charges a finished request for `seconds` of processor time, if that makes it heavy."""
        if seconds > COSTLY_SECONDS:
            await self._pay(address, seconds)

    async def step(
        self, address: str, events: AsyncGenerator[StepEvent]
    ) -> AsyncGenerator[StepEvent]:
        """Passes a step's events on, and slows a fast step while other requests are coming."""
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
        """Pauses a step. The steps of one address split its share, so each pauses longer."""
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
        # A request waits only for the debt of earlier ones. A lone request is answered at once,
        # whatever it cost.
        if owed > _FREE_SECONDS:
            await sleep(min(owed, _MOST_SECONDS) - _FREE_SECONDS)
