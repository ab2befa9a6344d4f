"""Runs the model's code, with variables that last from one run to the next.

The model's code can tamper with anything in this module. So the limits here only give it clear
errors: `gate.js` and the host enforce them.
"""

import ast
import asyncio
import base64
import inspect
import io
import itertools
import json
import linecache
import os
import sys
import traceback
import types
from collections.abc import Awaitable, Callable
from contextlib import redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import Any

from pagehand import ToolError
from pagehand._contract import displays
from pagehand._contract.json_data import dumps, plain
from pagehand._contract.rules import MAX_DISPLAY_CHARS, MAX_DISPLAYS

_CODE = "<code "
_FRAMES_SHOWN = 4
_LINE_CHARS = 200
# This much memory is freed after an exception, so that even a full heap has room to report it.
_SPARE_BYTES = 4 * 2**20
_USAGE = {
    "Table.__init__": "Table(rows, title=)",
    "Chart.__init__": "Chart(rows, x=, y=, series=, kind=, stacked=, title=)",
    "File.__init__": "File(name, data, type=)",
    "Notebook._show": "show(display), with one display",
}


class _Output(io.TextIOBase):
    """Keeps the start of what is written, so that printing in a loop cannot fill the heap."""

    encoding = "utf-8"

    def __init__(self, room: int) -> None:
        self._room = room
        self._kept = io.StringIO()

    def take(self) -> str:
        text, self._kept = self._kept.getvalue(), io.StringIO()
        return text

    def write(self, text: str) -> int:
        self._kept.write(text[: self._room - self._kept.tell()])
        return len(text)


class Notebook:
    """Runs code for `runner.js`, and reports back through `send` in messages of JSON."""

    def __init__(self, send: Callable[[str], object], text_chars: int, argument_chars: int) -> None:
        self._send = send
        self._text_chars = text_chars
        self._argument_chars = argument_chars
        self._runs = itertools.count(1)
        self._calls = itertools.count(1)
        self._waiting: dict[str, asyncio.Future[tuple[bool, str]]] = {}
        self._shown: list[int] = []
        # All runs share one stream, because a logging handler keeps the stream that it was given.
        self._output = _Output(text_chars)
        self._spare = b""
        main = sys.modules["__main__"] = types.ModuleType("__main__")
        self._variables = vars(main)
        self._variables |= {
            "tools": _tools(self._call),
            "show": self._show,
            "Table": displays.Table,
            "Chart": displays.Chart,
            "File": displays.File,
            "ToolError": ToolError,
        }
        # matplotlib's default backend needs a document, which a worker lacks.
        os.environ["MPLBACKEND"] = "agg"
        os.chdir("/files")

    def start(self, code: str) -> None:
        """Start a run, which ends by sending the message "done" or "crashed"."""
        self._task = asyncio.ensure_future(self._run(code))
        self._task.add_done_callback(self._ended)

    def _ended(self, task: asyncio.Future[None]) -> None:
        if task.cancelled() or task.exception():
            self._send('{"type": "crashed"}')

    def answer(self, id: str, succeeded: bool, result: str) -> None:
        if (waiting := self._waiting.pop(id, None)) and not waiting.done():
            waiting.set_result((succeeded, result))

    def write(self, path: str, data: str, first: bool) -> None:
        """Add a part of an attached file."""
        with Path(path).open("wb" if first else "ab") as file:
            file.write(base64.b64decode(data))

    async def _run(self, code: str) -> None:
        name, output, error = f"{_CODE}{next(self._runs)}>", self._output, ""
        linecache.cache[name] = (len(code), None, code.splitlines(keepends=True), name)
        self._shown, earlier = [], asyncio.all_tasks()
        with redirect_stdout(output), redirect_stderr(output):
            try:
                with suppress(MemoryError):
                    self._spare = self._spare or bytes(_SPARE_BYTES)
                compiled = compile(code, name, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, True)
                if inspect.iscoroutine(running := eval(compiled, self._variables)):
                    await running
            except BaseException as raised:
                self._spare = b""
                if not isinstance(raised, SystemExit) or raised.code:
                    error = _described(raised)[: self._text_chars]
        # Tasks that the code left behind would have no deadline, and print into the next run.
        for task in asyncio.all_tasks() - earlier:
            task.cancel()
        self._waiting.clear()
        self._post(type="done", output=output.take(), error=error)

    async def _call(self, name: str, arguments: dict[str, Any]) -> Any:
        text = dumps(plain(arguments))
        if len(text) > self._argument_chars:
            raise ValueError(f"A call's arguments can have {self._argument_chars:,} characters.")
        id = str(next(self._calls))
        answered = self._waiting[id] = asyncio.get_running_loop().create_future()
        self._post(type="call", id=id, name=name[:100], json=text)
        succeeded, result = await answered
        value = json.loads(result)
        if not succeeded:
            raise ToolError(value["error"] if value.keys() == {"error"} else result)
        return value

    def _show(self, display: object) -> None:
        if isinstance(display, displays.Cards):
            raise TypeError("Cards cannot be shown from here; use a Table.")
        if isinstance(display, displays.Table) and "links" in display._wire:
            raise TypeError("A Table cannot have links here; leave out link=.")
        encoded = displays.encode(display)
        if len(self._shown) >= MAX_DISPLAYS or sum(self._shown) + len(encoded) > MAX_DISPLAY_CHARS:
            raise ValueError(
                f"One run can show {MAX_DISPLAYS} displays, of {MAX_DISPLAY_CHARS:,} characters "
                "in all."
            )
        self._shown.append(len(encoded))
        self._post(type="show", json=encoded)

    def _post(self, **message: str) -> None:
        self._send(json.dumps(message))


def _tools(call: Callable[[str, dict[str, Any]], Awaitable[Any]]) -> object:
    """Build `tools`. It accepts any name, since only the host knows the page's current tools."""

    class Tools:
        def __getattr__(self, name: str) -> Callable[..., Awaitable[Any]]:
            if name.startswith("__") and name.endswith("__"):
                raise AttributeError(name)

            async def tool(**arguments: Any) -> Any:
                return await call(name, arguments)

            tool.__qualname__ = f"tools.{name}"
            return tool

    return Tools()


def _described(error: BaseException) -> str:
    """Format an error with the code's own lines first, so that truncation keeps them."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename.startswith(_CODE)]
    if len(frames) > _FRAMES_SHOWN:
        frames = [frames[0], *frames[1 - _FRAMES_SHOWN :]]
    lines = [
        f'  File "{f.filename}", line {f.lineno}\n    {(f.line or "")[:_LINE_CHARS]}\n'
        for f in frames
    ]
    return "".join([*lines, *traceback.format_exception_only(error), _usage(error)]).strip()


def _usage(error: BaseException) -> str:
    """Says how to call one of the given names, if the error is about a wrong call of it."""
    # Python starts such a message with the function's qualified name.
    called = str(error).partition("() ")[0] if type(error) is TypeError else ""
    if called.startswith("tools."):
        return f"Give its arguments by name: await {called}(name=value)."
    return f"Call it as {_USAGE[called]}." if called in _USAGE else ""
