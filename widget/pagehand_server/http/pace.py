"""Keeps heavy requests from one address to a small part of this process's time.

Each request is within the limits or is refused, but Python runs one thing at a time, so a loop of
large ones would still slow every visitor. Ordinary requests never wait here.
"""

from time import monotonic

from anyio import sleep

from ..core.errors import Refusal

#: A request is heavy past either of these.
LARGE_BYTES = 32_000
COSTLY_SECONDS = 0.02

#: What an address may owe before its heavy requests wait, and before they are refused.
_FREE_SECONDS = 1
_MOST_SECONDS = 20
#: About what it costs to receive a body, even one that is refused unread.
_SECONDS_A_BYTE = 2e-9
_ADDRESSES = 10_000


class Pace:
    def __init__(self, share: float) -> None:
        self._share = share
        #: By address: when its heavy requests so far are paid for. The latest comes last.
        self._paid_at: dict[str, float] = {}

    async def before(self, address: str, size: int) -> None:
        if size > LARGE_BYTES:
            if self._owed(address) > _MOST_SECONDS:
                reason = "This address's large requests are over limits.heavy_share."
                raise Refusal(429, "rate_limited", reason)
            await self._pay(address, size * _SECONDS_A_BYTE)

    async def after(self, address: str, seconds: float) -> None:
        """`seconds` is the processor time that the request took."""
        if seconds > COSTLY_SECONDS:
            await self._pay(address, seconds)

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
