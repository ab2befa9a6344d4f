"""Stops a handler that never yields to the event loop.

A timer cannot end `while True` or `time.sleep`. While a call runs, the page therefore delivers a
signal several times a second, and `interrupt_if_overdue` raises inside the overdue handler. The
deadline lives in a context variable, so tasks that the handler starts share it, and others do not.
"""

import inspect
import time
from collections.abc import Callable
from contextvars import ContextVar
from types import FrameType

# How long `finally` and `except` blocks may run before the handler is interrupted again.
_CLEAN_UP_SECONDS = 0.25
_SLEEP_SLICE_SECONDS = 0.05


class Overdue(BaseException):
    """Raised inside a handler whose time is up.

    It is not an Exception, so that the handler's `except Exception` cannot swallow it.
    """


class Deadline:
    """A handler's time limit, which is enforced only inside its `with` block."""

    def __init__(self, seconds: float) -> None:
        self._at = time.monotonic() + seconds
        self._active = False
        #: Whether the handler has been told to stop.
        self.passed = False

    def __enter__(self) -> None:
        self._token = _current.set(self)
        self._active = True

    def __exit__(self, *raised: object) -> None:
        self._active = False
        _current.reset(self._token)

    def end(self) -> None:
        """Ends the call. The handler gets a moment to clean up before it is interrupted."""
        self.passed = True
        self._at = time.monotonic() + _CLEAN_UP_SECONDS

    def check(self) -> None:
        if self._active and time.monotonic() >= self._at:
            self.end()
            raise Overdue

    def sleep(self, seconds: float, sleep: Callable[[float], None]) -> None:
        until = time.monotonic() + seconds
        while self._active and not self.passed and (left := until - time.monotonic()) > 0:
            sleep(min(left, _SLEEP_SLICE_SECONDS))
            self.check()
        if not self._active:
            sleep(max(0, until - time.monotonic()))
        elif self.passed:
            raise Overdue


_current: ContextVar[Deadline | None] = ContextVar("pagehand_deadline", default=None)


def interrupt_if_overdue(signal: int, frame: FrameType | None) -> None:
    deadline = _current.get()
    # With no coroutine on the stack, the event loop's own code is running, and an exception would
    # break the loop.
    while deadline and frame:
        if frame.f_code.co_flags & inspect.CO_COROUTINE:
            deadline.check()
            return
        frame = frame.f_back


def interruptible(sleep: Callable[[float], None]) -> Callable[[float], None]:
    """Wraps `time.sleep`, so that a sleeping handler is interrupted at its deadline."""

    def bounded(seconds: float, /) -> None:
        deadline = _current.get()
        if not deadline or seconds < 0:
            return sleep(seconds)
        # The deadline is hidden from the signal handler during the sleep. Pyodide switches stacks
        # to sleep, and an exception raised in the midst of that is fatal.
        token = _current.set(None)
        try:
            deadline.check()
            deadline.sleep(seconds, sleep)
        finally:
            _current.reset(token)

    return bounded
