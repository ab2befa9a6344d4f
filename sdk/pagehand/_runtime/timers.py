"""Runs any number of timers on a single timer of the event loop.

In Pyodide, each of the loop's timers is costly to start, and holds its memory for the full time
even if it is cancelled. A call's timer is nearly always stopped within moments.
"""

import asyncio
import math
import time
from collections.abc import Callable

Callback = Callable[[], None]


class Timers:
    def __init__(self) -> None:
        self._due: dict[Callback, float] = {}
        self._alarm: asyncio.Handle | None = None
        self._alarm_at = math.inf

    def after(self, seconds: float, callback: Callback) -> Callback:
        """Calls `callback` after `seconds`, and returns the function that stops the timer."""

        def stop() -> None:
            self._due.pop(callback, None)

        self._due[callback] = time.monotonic() + seconds
        self._wake_by(self._due[callback])
        return stop

    def _wake_by(self, at: float) -> None:
        if at < self._alarm_at:
            if self._alarm:
                self._alarm.cancel()
            self._alarm_at = at
            self._alarm = asyncio.get_running_loop().call_later(at - time.monotonic(), self._ring)

    def _ring(self) -> None:
        self._alarm_at = math.inf
        try:
            for callback, at in list(self._due.items()):
                if at <= time.monotonic() and callback in self._due:
                    del self._due[callback]
                    callback()
        finally:
            self._wake_by(min(self._due.values(), default=math.inf))
