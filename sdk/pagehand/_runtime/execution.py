"""Runs one call: validation, the handler under its deadline, and exactly one outcome."""

import asyncio
import inspect
import traceback
from collections.abc import Callable
from dataclasses import replace
from types import AsyncGeneratorType, FrameType, GeneratorType
from typing import Any

from .._contract.errors import (
    ArgumentError,
    CutShortError,
    RequestError,
    ToolError,
    UnansweredWriteError,
)
from .._contract.json_data import UnserializableError, plain
from .._contract.outcome import Outcome, failure, returned, unfinished
from .._contract.rules import ERRORS
from .._signature.call import Call
from .deadline import Deadline
from .page import Page
from .running import Running, running
from .tool import Tool

_NOTICE_CHARS = 500


class Execution:
    """One call in progress. After `start`, it calls `finish` once, unless it is cancelled."""

    def __init__(
        self,
        page: Page,
        tool: Tool,
        *,
        timeout: float,
        max_chars: int,
        max_yielded: float,
        mask_errors: bool,
        finish: Callable[[Outcome], None],
    ) -> None:
        self._page = page
        self._tool = tool
        self._name = tool.declaration.name
        self._timeout = timeout
        self._max_chars = max_chars
        self._max_yielded = max_yielded
        self._mask_errors = mask_errors
        self._finish: Callable[[Outcome], None] | None = finish
        self._deadline = Deadline(timeout)
        self._started = False
        self._running = Running(tool.declaration.read_only)
        #: Where the handler raised or was interrupted. This is never sent to the server.
        self.traceback: str | None = None
        self._task: asyncio.Task[None] | None = None

    def start(self, arguments: Any, call: Call) -> None:
        """Starts the call, which may already have finished when this returns."""
        self._page.start(self._run(arguments, call))

    def cancel(self) -> None:
        self._finish = None
        self._deadline.end()
        if self._task:
            self._task.cancel()

    async def _run(self, arguments: Any, call: Call) -> None:
        if not self._finish:
            return
        self._task = asyncio.current_task()
        # This may import jsonschema, which must not count against the handler's timeout.
        check = self._tool.check_for(arguments)
        # The clock starts now: another handler may have held up the page since the call came.
        self._deadline = Deadline(self._timeout)
        # A timer is used, not `asyncio.timeout`, so that the call gets an outcome even if its
        # handler ignores cancellation.
        stop_timer = self._page.after(self._timeout, self._time_out)
        running.set(self._running)
        may_have_written = self._page.watch_requests()
        self._page.count_handlers(+1)
        try:
            with self._deadline:
                check()
                self._started = True
                value = self._tool.run(arguments, call)
                while inspect.isawaitable(value):
                    value = await value
                if isinstance(value, GeneratorType | AsyncGeneratorType):
                    value = await self._collect(value)
        except BaseException as error:  # Even a handler that calls `sys.exit()` gets an outcome.
            if self._started and not isinstance(error, ArgumentError):
                self.traceback = _trace(error)
            if self._deadline.passed:
                outcome = self._timed_out()
            else:
                outcome = self._raised(error, may_have_written)
                outcome = replace(outcome, notice=notice_of(cause_of(error)))
        else:
            outcome = self._returned(value)
        finally:
            self._page.count_handlers(-1)
        stop_timer()
        # Nothing is awaited before the report, because the handler's last act may have been to
        # leave the page.
        self._report_once(outcome)

    async def _collect(self, generator: Any) -> list[Any]:
        from .generators import collect

        read_only = self._tool.declaration.read_only
        limits = self._max_chars, self._max_yielded
        return await collect(generator, self._page.foreign, *limits, read_only=read_only)

    def _time_out(self) -> None:
        self._report_once(self._timed_out())
        self.cancel()

    def _report_once(self, outcome: Outcome) -> None:
        finish, self._finish = self._finish, None
        if finish:
            finish(outcome)

    def _timed_out(self) -> Outcome:
        if not self._started:
            return failure("notRun", self._name, "checking its arguments timed out")
        return self._unfinished("timedOut", f"{self._timeout:g}")

    def _unfinished(self, kind: str, detail: str) -> Outcome:
        return unfinished(kind, self._name, detail, read_only=self._tool.declaration.read_only)

    def _raised(self, error: BaseException, may_have_written: Callable[[], bool]) -> Outcome:
        if isinstance(error, ArgumentError):
            return replace(failure("invalid", self._name, error), problems=error.problems)
        self._log("raised", error)
        if isinstance(error, CutShortError):
            return self._unfinished("interrupted", str(error))
        cause = cause_of(error)
        masked = self._mask_errors and not isinstance(cause, ToolError)
        detail = ERRORS["masked"] if masked else str(cause) or type(cause).__name__
        # A handler's own ToolError states that the write failed. A RequestError does not: it comes
        # from one request, and earlier ones may have taken effect.
        says_it_failed = isinstance(error, ToolError) and not isinstance(error, RequestError)
        if not (says_it_failed or self._running.read_only):
            if isinstance(cause, UnansweredWriteError) or may_have_written():
                return self._unfinished("raised", detail)
            self._running.changed_nothing = True
        return failure("raised", self._name, detail)

    def _returned(self, value: object) -> Outcome:
        try:
            return returned(plain(value, self._page.foreign))
        except Exception as error:  # Converting runs the site's own code, such as properties.
            self._log("returned a value that is not JSON", error)
            masked = self._mask_errors and not isinstance(error, UnserializableError | ToolError)
            return self._unfinished("unserializable", ERRORS["masked"] if masked else str(error))

    def _log(self, what: str, error: BaseException) -> None:
        self.traceback = self.traceback or _trace(error)
        self._page.log_error(f'Pagehand: tool "{self._name}" {what}\n{self.traceback}')


def cause_of(error: BaseException) -> BaseException:
    """Returns the first error in an exception group, since the group's message only counts them."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error


def notice_of(error: BaseException) -> str | None:
    """Returns what the visitor may be told of an error. Only a ToolError is written for them."""
    if not isinstance(error, ToolError):
        return None
    return (error.notice if isinstance(error, RequestError) else str(error))[:_NOTICE_CHARS] or None


def _trace(error: BaseException) -> str:
    """Formats a traceback, without the SDK's own frames at the top, which never vary."""
    step = error.__traceback__
    while step and step.tb_next and _is_in_sdk(step.tb_frame):
        step = step.tb_next
    return "".join(traceback.format_exception(type(error), error, step))


def _is_in_sdk(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).partition(".")[0] == "pagehand"
