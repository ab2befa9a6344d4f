"""Delivers the chat's events to Python callbacks."""

import asyncio
import inspect
import traceback
from collections.abc import Awaitable, Callable
from typing import Any

from .page import Page

Callback = Callable[..., object]

EVENTS = ("ready", "status", "message", "call", "error")


class Events:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._subscriptions: dict[object, tuple[str, Callback]] = {}
        self._tasks: set[asyncio.Future[None]] = set()

    def on(self, event: str, callback: Callback) -> Callable[[], None]:
        if event not in EVENTS:
            raise ValueError(f"There is no event {event!r}; use one of {', '.join(EVENTS)}.")
        if not callable(callback):
            raise TypeError(f"callback must be a function; got {callback!r}.")
        handle = object()
        self._subscriptions[handle] = (event, callback)
        if event == "ready" and self._page.state()["ready"]:
            self.deliver(callback, None)

        def unsubscribe() -> None:
            self._subscriptions.pop(handle, None)

        return unsubscribe

    def emit(self, event: str, payload: Any) -> None:
        for wanted, callback in list(self._subscriptions.values()):
            if wanted == event:
                self.deliver(callback, payload)

    def deliver(self, callback: Callback, payload: Any) -> None:
        """Calls one callback, and logs its errors so that the others still get the event."""
        try:
            result = callback(payload) if _takes_payload(callback) else callback()
        except Exception:
            self._log()
            return
        if inspect.isawaitable(result):
            task = asyncio.ensure_future(self._await(result))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    async def _await(self, result: Awaitable[object]) -> None:
        try:
            await result
        except Exception:
            self._log()

    def _log(self) -> None:
        self._page.log_error(f"Pagehand: a callback raised\n{traceback.format_exc()}")


def _takes_payload(callback: Callback) -> bool:
    try:
        inspect.signature(callback).bind(None)
    except TypeError:
        return False
    except ValueError:  # A function written in C or JavaScript has no signature.
        pass
    return True
