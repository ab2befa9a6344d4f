"""The page that `load` returns. Through it, a test takes the place of the chat frame."""

import ast
import asyncio
import base64
import json
import secrets
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any, Self

from .._chat import Chat
from .._contract.declaration import Declaration
from .._contract.displays import File
from .._contract.json_data import plain
from .._contract.rules import TIMEOUT
from .._runtime.events import EVENTS
from ._api import Api, Request
from ._interpreter import Interpreter
from ._memory import MemoryPage
from ._standins import StandIns

#: The time limit for code that is not a handler, such as the file's top level.
SCRIPT_SECONDS = TIMEOUT


@dataclass(frozen=True)
class Result:
    """How a call ended: "succeeded", "failed" or "unknown". `text` is what the model gets."""

    state: str
    text: str
    progress: list[str]
    call_id: str
    #: What `call.show` sent to the chat, with a file's or an image's `data` as bytes.
    displays: list[dict[str, Any]] = field(default_factory=list)

    @property
    def value(self) -> Any:
        return json.loads(self.text)


def _sent(file: File) -> dict[str, str]:
    return {"name": file.name, "type": file.type, "data": base64.b64encode(file.data).decode()}


def _shown(text: str) -> dict[str, Any]:
    display: dict[str, Any] = json.loads(text)
    return display | ({"data": base64.b64decode(display["data"])} if "data" in display else {})


class FakePage:
    """Get one from `load`. Its methods are plain functions, in an async test too."""

    def __init__(
        self, path: Path, page: MemoryPage, api: Mapping[str, Any], limits: Mapping[str, float]
    ) -> None:
        self._path, self._page, self._limits = path, page, limits
        self._chat = Chat(page)
        page.api = Api(api, page.url, lambda: self._interpreter.outside())
        self._stand_ins = StandIns(page.url, page.api.send)
        #: The file's globals. As under PyScript, it runs as `__main__`.
        self.module = ModuleType("__main__")
        modules = self._stand_ins.modules | {"__main__": self.module}
        self._interpreter: Interpreter = Interpreter(path.parent, page, self._chat, modules)
        self._interpreter.loop.set_exception_handler(self._task_failed)
        self.js = modules["js"]
        self.api: dict[str, Any] = page.api.routes
        self.requests: list[Request] = page.api.requests
        self.cookies = page.cookies
        self.messages = page.messages
        self.errors = page.errors

    @property
    def tools(self) -> dict[str, Declaration]:
        """What the model is offered now, by name."""
        return {tool.declaration.name: tool.declaration for tool in self._chat._registry.offered()}

    @property
    def url(self) -> str:
        return self._page.url

    @property
    def context(self) -> Any:
        return self._page.context

    @property
    def identity(self) -> Any:
        """The token. If the file gave `identify` a function, each look calls it for a fresh one."""
        given = self._page.identity
        return self.run(given) if callable(given) else given

    def call(
        self, name: str, arguments: Mapping[str, Any] | None = None, /, **keywords: Any
    ) -> Result:
        """Call a tool as the model would, with the visitor's approval if it needs that.

        A `pagehand.File` among the arguments is the file that the visitor chose.
        """
        call_id = f"call_{secrets.token_hex(12)}"
        given = {**(arguments or {}), **keywords}
        asked = [file["name"] for file in self.tools[name].files] if name in self.tools else []
        files = {key: _sent(given.pop(key)) for key in asked if isinstance(given.get(key), File)}
        ours = {"callId": call_id, "files": files, **self._limits}
        params = {
            "name": name,
            "arguments": plain(given),
            "_meta": {"progressToken": call_id, "pagehand": ours},
        }
        progress: list[str] = []
        displays: list[dict[str, Any]] = []

        def start() -> asyncio.Future[Any]:
            answer = asyncio.get_running_loop().create_future()

            def hear(text: str) -> None:
                message = json.loads(text)
                if "result" in message:
                    answer.set_result(message["result"])
                elif "error" in message:
                    answer.set_exception(TypeError(message["error"]["message"]))
                elif message["method"] == "notifications/progress":
                    progress.append(message["params"]["message"])
                elif message["method"] == "pagehand/display":
                    displays.append(_shown(message["params"]["display"]))

            request = {"jsonrpc": "2.0", "id": call_id, "method": "tools/call", "params": params}
            self._page.connect(hear)(json.dumps(request))
            return answer

        # A call is part of an answer, so a handler's own `send_message` finds the chat busy.
        before, self._page.status = self._page.status, "thinking"
        try:
            result = self._checked(self._interpreter.run, start, None)
        finally:
            self._page.status = before
        state = result["_meta"]["pagehand"]["state"]
        return Result(state, result["content"][0]["text"], progress, call_id, displays)

    def dispatch(self, event: str, on: object = None, /, **fields: Any) -> None:
        """Fire a DOM event at its listeners: all of them, or those `on` one object or selector."""
        payload = SimpleNamespace(type=event, **fields)

        def fire() -> None:
            for listener in self._stand_ins.listeners(event, on):
                self._chat._events.deliver(listener, payload)

        self._checked(self._interpreter.soon, fire, SCRIPT_SECONDS)

    def emit(self, event: str, payload: Any = None) -> None:
        """Fire one of the chat's events at the callbacks given to `chat.on`."""
        if event not in EVENTS:
            raise ValueError(f"The chat has no event {event!r}; use one of {', '.join(EVENTS)}.")
        if event == "status":
            self._page.status = payload
        elif event == "message":
            self._page.said.append(payload)
        self._checked(
            self._interpreter.soon, lambda: self._page.emit(event, payload), SCRIPT_SECONDS
        )

    def run(self, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
        """Call a function, sync or async, within the page, and return its value."""
        return self._checked(
            self._interpreter.run, lambda: function(*arguments, **keywords), SCRIPT_SECONDS
        )

    def close(self) -> None:
        """Cancel the tasks that the page still has."""
        self._interpreter.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _execute(self) -> None:
        source = self._path.read_text(encoding="utf-8-sig")
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        code = compile(source, self._path, "exec", flags, dont_inherit=True)
        self.run(eval, code, vars(self.module))

    def _checked(self, run: Callable[..., Any], work: object, seconds: float | None) -> Any:
        """Runs `work`, then raises any error of a fake's, even one that the page caught."""
        faults = self._page.api.faults
        try:
            return run(work, seconds)
        finally:
            if faults and not self._interpreter.loop.is_running():
                first = faults[0]
                faults.clear()
                raise first

    def _task_failed(self, _loop: object, context: dict[str, Any]) -> None:
        error = context.get("exception")
        trace = "".join(traceback.format_exception(error)) if error else ""
        self._page.log_error(f"{context['message']}\n{trace}")
