"""Gives a page its own modules, working directory, event loop and deadline signal.

They are in place only while the page's code runs, so pages share nothing and leave nothing behind.
"""

import asyncio
import importlib
import inspect
import os
import signal
import sys
import threading
import time
import weakref
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import FrameType
from typing import Any
from unittest.mock import patch

import pagehand

from .._chat import Chat
from .._runtime.deadline import Deadline, Overdue, interrupt_if_overdue, interruptible
from .._runtime.page import Page

_TICK_SECONDS = 0.02
# How many turns of the event loop are given to tasks that the page's code has started.
_TURNS_FOR_TASKS = 100


class Interpreter:
    def __init__(
        self, folder: Path, home: Path, page: Page, chat: Chat, modules: Mapping[str, Any]
    ) -> None:
        """`folder` holds the script, and `home` is the page's working directory."""
        # A module is imported from the script's folder if it can be, and not from its copy, so
        # that tracebacks and coverage name the real file.
        self._folders = [str(folder), str(home)]
        #: The working directory that is not in use.
        self._other_directory = home
        self._page, self._chat = page, chat
        self._names = _importable(folder) | _importable(home)
        self._names |= {name.partition(".")[0] for name in modules}
        #: The modules that are not in use: the page's while the test runs, and the test's while the
        #: page runs.
        self._set_aside = dict(modules)
        self.loop = asyncio.new_event_loop()
        weakref.finalize(self, self.loop.close)
        importlib.invalidate_caches()

    def run(self, work: Callable[[], Any], seconds: float | None = None) -> Any:
        """Calls `work` in the page, awaits its result, and lets the tasks it started run."""
        if self.loop.is_closed():
            raise RuntimeError("This page is closed; load it again.")
        if self.loop.is_running():
            raise RuntimeError("The page is running already: a fake cannot call a tool or run().")
        with self._entered():
            try:
                return self.loop.run_until_complete(_within(seconds, work))
            finally:
                self.loop.run_until_complete(_let_tasks_run())

    def soon(self, work: Callable[[], Any], seconds: float) -> None:
        """Runs `work` now, or schedules it if the page is running, as it is inside a fake."""
        if self.loop.is_running():
            self.loop.call_soon(work)
        else:
            self.run(work, seconds)

    def close(self) -> None:
        if not self.loop.is_closed():
            for task in asyncio.all_tasks(self.loop):
                task.cancel()
            self.run(self.loop.shutdown_asyncgens)
            self.loop.close()

    @contextmanager
    def outside(self) -> Iterator[None]:
        """Steps out of the page: restores the test's modules and directory, and hides the loop.

        A fake that calls Django needs both.
        """
        with self._swapped(), _no_running_loop():
            yield

    @contextmanager
    def _entered(self) -> Iterator[None]:
        with (
            _no_running_loop(),
            self._swapped(),
            patch.multiple(pagehand, _page=lambda: self._page, _chat=lambda: self._chat),
            # The folder is usually a public one, which should get no __pycache__.
            patch.multiple(sys, path=[*self._folders, *sys.path], dont_write_bytecode=True),
            patch.object(time, "sleep", interruptible(time.sleep)),
            _ticking(),
        ):
            yield

    @contextmanager
    def _swapped(self) -> Iterator[None]:
        self._swap()
        try:
            yield
        finally:
            self._swap()

    def _swap(self) -> None:
        names = [name for name in list(sys.modules) if name.partition(".")[0] in self._names]
        taken = {name: sys.modules.pop(name) for name in names}
        sys.modules.update(self._set_aside)
        self._set_aside = taken
        directory, self._other_directory = self._other_directory, Path.cwd()
        os.chdir(directory)


def _importable(folder: Path) -> set[str]:
    """Returns the names of a folder's modules and packages, except those that the SDK runs on."""
    names = {path.stem for path in folder.glob("*.py")}
    names |= {path.parent.name for path in folder.glob("*/*.py")}
    return names - sys.stdlib_module_names - {"pagehand"}


async def _within(seconds: float | None, work: Callable[[], Any]) -> Any:
    with ExitStack() as stack:
        if seconds:
            stack.enter_context(Deadline(seconds))
        try:
            async with asyncio.timeout(seconds) as timer:
                value = work()
                return await value if inspect.isawaitable(value) else value
        except (Overdue, TimeoutError) as error:
            if isinstance(error, TimeoutError) and not timer.expired():
                raise
            late = TimeoutError(f"The page's code was still running after {seconds:g} s.")
            raise late.with_traceback((error.__cause__ or error).__traceback__) from None


async def _let_tasks_run() -> None:
    for _ in range(_TURNS_FOR_TASKS):
        await asyncio.sleep(0)


@contextmanager
def _no_running_loop() -> Iterator[None]:
    """Hides an async test's running loop, so that the page can run its own.

    A thread would do that too, but the deadline's signal reaches only the main thread.
    """
    loop = asyncio._get_running_loop()
    task = asyncio.current_task(loop) if loop else None
    if loop and task:
        asyncio._leave_task(loop, task)
    asyncio._set_running_loop(None)
    try:
        yield
    finally:
        asyncio._set_running_loop(loop)
        if loop and task:
            asyncio._enter_task(loop, task)


@contextmanager
def _ticking() -> Iterator[None]:
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return
    # This uses the timer of processor time, since pytest-timeout uses the one of real time.
    handler = signal.signal(signal.SIGVTALRM, _tick)
    timer = signal.setitimer(signal.ITIMER_VIRTUAL, _TICK_SECONDS, _TICK_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, *timer)
        signal.signal(signal.SIGVTALRM, handler)


def _tick(number: int, frame: FrameType | None) -> None:
    # The search stops at the page's loop. An async test's coroutine lies below that, and must not
    # be taken for a handler.
    while frame and frame.f_code is not asyncio.Handle._run.__code__:
        if frame.f_code.co_flags & inspect.CO_COROUTINE:
            interrupt_if_overdue(number, frame)
            return
        frame = frame.f_back
