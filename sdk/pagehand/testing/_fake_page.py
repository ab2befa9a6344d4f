"""The page that `load` returns. Through it, a test takes the place of the chat frame."""

import ast
import asyncio
import base64
import json
import secrets
import shutil
import tempfile
import traceback
import weakref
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
from .._contract.schema import decode_structures, validator
from .._runtime.events import EVENTS
from ._api import Api, Request
from ._home import fill_home
from ._interpreter import Interpreter
from ._memory import MemoryPage
from ._standins import StandIns
from ._tag import find_tag

#: The time limit for code that is not a handler, such as the file's top level.
SCRIPT_SECONDS = TIMEOUT


@dataclass(frozen=True)
class Preview:
    """What a tool's `confirm` function put on the card. `FakePage.preview` returns one.

    Attributes:
        question: What the card asks, or `None` if the preview could not be made.
        show: The card's display, as a dict like those of `Result.displays`.
        danger: Whether the card is marked as dangerous, as it also is after an `error`.
        error: Why the preview could not be made.
    """

    question: str | None = None
    show: dict[str, Any] | None = None
    danger: bool = False
    error: str | None = None


@dataclass(frozen=True)
class Result:
    """How a call ended. `FakePage.call` returns one.

    Attributes:
        state: `"succeeded"`, `"failed"`, or `"unknown"` for a write that may have happened.
        text: The message that the model gets, as JSON.
        progress: Each text that the handler gave to `call.progress`.
        call_id: The `call.id` that the handler saw.
        displays: A dict for each `call.show`, whose `kind` is `"table"`, `"chart"`, `"cards"`,
            `"file"` or `"image"`. A file's or an image's `data` is bytes.
        preview: What the card showed before the call, if the tool's `confirm` is a function.
    """

    state: str
    text: str
    progress: list[str]
    call_id: str
    displays: list[dict[str, Any]] = field(default_factory=list)
    preview: Preview | None = None

    @property
    def value(self) -> Any:
        """`text`, parsed: what the handler returned, or a dict with `error`."""
        return json.loads(self.text)


def _sent(file: File) -> dict[str, str]:
    return {"name": file.name, "type": file.type, "data": base64.b64encode(file.data).decode()}


def _shown(text: str) -> dict[str, Any]:
    display: dict[str, Any] = json.loads(text)
    return display | ({"data": base64.b64decode(display["data"])} if "data" in display else {})


def _preview_in(answer: Mapping[str, Any]) -> Preview:
    if made := answer.get("preview"):
        show = _shown(made["display"]) if "display" in made else None
        return Preview(made["question"], show, made["danger"])
    error = answer.get("fault") or json.loads(answer["refusal"]["result"])["error"]
    return Preview(danger=True, error=error)


class FakePage:
    """A page in which your tools.py has run. Get one from `load`, or the fixture `load_tools`.

    Its methods are plain functions, in an async test too, since each page has its own event loop.
    """

    def __init__(
        self, path: Path, page: MemoryPage, api: Mapping[str, Any], limits: Mapping[str, float]
    ) -> None:
        self._path, self._page, self._limits = path, page, limits
        self._chat = Chat(page)
        page.api = Api(api, page.url, lambda: self._interpreter.outside())
        self._stand_ins = StandIns(page.url, page.api.send)
        self.module = ModuleType("__main__")
        """The file's globals. Patch through this, since each page has its own modules."""
        modules = self._stand_ins.modules | {"__main__": self.module}
        self._tag = find_tag(path)
        # With no tag to say which files the page has, it gets all those beside the script.
        self._home = path.parent
        if self._tag:
            self._home = Path(tempfile.mkdtemp(prefix="pagehand-")).resolve()
            weakref.finalize(self, shutil.rmtree, self._home, ignore_errors=True)
            fill_home(self._home, self._tag)
        self._interpreter: Interpreter = Interpreter(
            path.parent, self._home, page, self._chat, modules
        )
        self._interpreter.loop.set_exception_handler(self._task_failed)
        self.js = modules["js"]
        """The `MagicMock` that stands in for `js` and `window`."""
        self.api: dict[str, Any] = page.api.routes
        """The routes given to `load`. A test may change them between calls."""
        self.requests: list[Request] = page.api.requests
        """Every request that the page has made, in order."""
        self.cookies = page.cookies
        """The visitor's cookies, which a test may change."""
        self.messages = page.messages
        """Each text that the file has given to `chat.send_message`."""
        self.errors = page.errors
        """What the console would show: the tracebacks of handlers, listeners and tasks."""

    @property
    def tools(self) -> dict[str, Declaration]:
        """The tools that the model is offered now, by name.

        Each has `description`, `parameters`, its options, and `needs_approval`, which says whether
        the visitor would be asked.
        """
        return {tool.declaration.name: tool.declaration for tool in self._chat._registry.offered()}

    @property
    def url(self) -> str:
        """The page's address, which the built-in tool `navigate` changes."""
        return self._page.url

    @property
    def context(self) -> Any:
        """What the file last gave to `chat.set_context`. If a function, each look calls it."""
        given = self._page.context
        return self.run(given) if callable(given) else given

    @property
    def identity(self) -> Any:
        """The token given to `chat.identify`. If that was a function, each look calls it."""
        given = self._page.identity
        return self.run(given) if callable(given) else given

    def call(
        self, name: str, arguments: Mapping[str, Any] | None = None, /, **keywords: Any
    ) -> Result:
        """Call a tool as the model would, as if the visitor had allowed it.

        The call is validated, timed and truncated by the code that does so in a browser. If the
        tool's `confirm` is a function, that runs first, as it does in the chat.

        Args:
            name: The tool's name.
            arguments: Its arguments as one dict.
            **keywords: Or its arguments as keywords. A `pagehand.File` is the file that the visitor
                chose.

        Returns:
            How the call ended. A handler that raises gives a result too, and no exception.

        Examples:
            ```python
            result = page.call("get_order_status", order_id="1042")
            assert result.state == "succeeded"
            ```
        """
        call_id = f"call_{secrets.token_hex(12)}"
        params = self._params(call_id, name, {**(arguments or {}), **keywords})
        preview = None
        if name in self.tools and self.tools[name].preview:
            answer, _, _ = self._request("pagehand/preview", params)
            # A tool with a file has its card before its preview, and the card stays.
            if "refusal" in answer and not self.tools[name].files:
                return Result("failed", answer["refusal"]["result"], [], call_id)
            preview = _preview_in(answer)
        result, progress, displays = self._request("tools/call", params)
        state = result["_meta"]["pagehand"]["state"]
        return Result(state, result["content"][0]["text"], progress, call_id, displays, preview)

    def preview(
        self, name: str, arguments: Mapping[str, Any] | None = None, /, **keywords: Any
    ) -> Preview:
        """Run a tool's `confirm` function as its card would, and leave the handler alone.

        Args:
            name: The tool's name.
            arguments: Its arguments as one dict.
            **keywords: Or its arguments as keywords, as for `call`.

        Returns:
            What the card would show. A function that raises gives a preview with an `error`.
        """
        if name not in self.tools or not self.tools[name].preview:
            raise ValueError(f"The page has no tool {name!r} whose confirm is a function.")
        call_id = f"call_{secrets.token_hex(12)}"
        params = self._params(call_id, name, {**(arguments or {}), **keywords})
        return _preview_in(self._request("pagehand/preview", params)[0])

    def _params(self, call_id: str, name: str, given: dict[str, Any]) -> dict[str, Any]:
        asked = [file["name"] for file in self.tools[name].files] if name in self.tools else []
        files = {key: _sent(given.pop(key)) for key in asked if isinstance(given.get(key), File)}
        ours = {"callId": call_id, "files": files, **self._limits}
        arguments = plain(given)
        if name in self.tools:  # The server does the same to a model's arguments.
            checker = validator(self.tools[name].parameters)
            arguments = decode_structures(checker, arguments, json.loads)
        return {
            "name": name,
            "arguments": arguments,
            "_meta": {"progressToken": call_id, "pagehand": ours},
        }

    def _request(
        self, method: str, params: dict[str, Any]
    ) -> tuple[Any, list[str], list[dict[str, Any]]]:
        """Ask the SDK's session. Returns its answer, and the progress and displays before that."""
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

            request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            self._page.connect(hear)(json.dumps(request))
            return answer

        # A call is part of an answer, so a handler's own `send_message` finds the chat busy.
        before, self._page.status = self._page.status, "thinking"
        try:
            result = self._checked(self._interpreter.run, start, None)
        finally:
            self._page.status = before
        return result, progress, displays

    def dispatch(self, event: str, on: object = None, /, **fields: Any) -> None:
        """Fire a DOM event at the listeners that the file has added.

        Args:
            event: The event's type, such as `"click"`.
            on: The object or `@when` selector whose listeners get it. By default, all of them do.
            **fields: Attributes of the event object.

        Examples:
            ```python
            page.dispatch("keydown", "#search", key="Enter")
            ```
        """
        payload = SimpleNamespace(type=event, **fields)

        def fire() -> None:
            for listener in self._stand_ins.listeners(event, on):
                self._chat._events.deliver(listener, payload)

        self._checked(self._interpreter.soon, fire, SCRIPT_SECONDS)

    def emit(self, event: str, payload: Any = None) -> None:
        """Fire one of the chat's events at the callbacks given to `chat.on`.

        Args:
            event: `"ready"`, `"status"`, `"message"`, `"call"` or `"error"`. A status also becomes
                `chat.status`, and a message joins `chat.get_messages()`.
            payload: What the callbacks get.

        Examples:
            ```python
            page.emit("message", {"id": "1", "role": "user", "text": "Hello"})
            ```
        """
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
        """Call any function within the page, where it can use `pagehand.request` and `js`.

        Args:
            function: A function, sync or async, such as one of `module`.
            *arguments: Passed to the function.
            **keywords: Passed to the function.

        Returns:
            What the function returns.

        Examples:
            ```python
            assert page.run(page.module.get_order_status, "1042") == {"status": "Shipped"}
            ```
        """
        return self._checked(
            self._interpreter.run, lambda: function(*arguments, **keywords), SCRIPT_SECONDS
        )

    def close(self) -> None:
        """Cancel the tasks that the page still has. The fixture and `with` do this for you."""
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
