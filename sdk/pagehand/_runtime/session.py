"""Answers the page's host, in JSON-RPC strings with MCP's shapes. It does no I/O of its own."""

import json
import math
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from .._contract.json_data import dumps
from .._contract.outcome import Outcome, failure
from .._contract.rules import MAX_RESULT_CHARS, PROTOCOL_VERSION, TIMEOUT
from .._contract.truncate import MIN_LIMIT
from .._signature.call import Call
from .execution import Execution
from .page import Page, Send
from .registry import Registry
from .tool import Tool

Id = str | int
Object = dict[str, Any]

_PARSE_ERROR = -32700
_INVALID_REQUEST = -32600
_METHOD_NOT_FOUND = -32601
_INVALID_PARAMS = -32602


class Session:
    def __init__(
        self, page: Page, registry: Registry, send: Send, operation: Callable[[Object, int], Tool]
    ) -> None:
        """`operation` makes a tool of an operation of the site's API, given a result's limit."""
        self._operation = operation
        self._page = page
        self._registry = registry
        self._send = send
        self._running: dict[Id, Execution] = {}

    def receive(self, text: str) -> None:
        try:
            message = json.loads(text)
        except (TypeError, ValueError, RecursionError):
            self._refuse(None, _PARSE_ERROR, "Expected a string of JSON")
            return
        fields = _object(message)
        if "method" not in fields and fields.keys() & {"result", "error"}:
            return  # This is a response, and answering responses could go on for ever.
        if not isinstance(message, dict) or not isinstance(message.get("id", 0), Id):
            self._refuse(None, _INVALID_REQUEST, "Expected a JSON-RPC message")
        elif "id" not in message:
            self._notified(message.get("method"), _object(message.get("params")))
        elif "method" in message:
            self._requested(message["id"], message["method"], _object(message.get("params")))

    def tools_changed(self) -> None:
        self._post(method="notifications/tools/list_changed")

    def _notified(self, method: object, params: Object) -> None:
        id = params.get("requestId")
        if method == "notifications/cancelled" and isinstance(id, Id) and id in self._running:
            self._running.pop(id).cancel()

    def _requested(self, id: Id, method: object, params: Object) -> None:
        if id in self._running:
            # The error carries no id, or it would be taken for the running call's answer.
            self._refuse(None, _INVALID_REQUEST, f"The id {id!r} is in use")
        elif method == "initialize":
            about = {
                "protocolVersion": PROTOCOL_VERSION,
                "capabilities": {"tools": {"listChanged": True}},
                "serverInfo": {"name": "pagehand-python", "version": "1"},
            }
            self._post(id=id, result=about)
        elif method == "ping":
            self._post(id=id, result={})
        elif method == "tools/list":
            self._post(id=id, result={"tools": [_listed(t) for t in self._registry.offered()]})
        elif method == "pagehand/shapes":
            self._post(id=id, result=_shapes(self._registry.tools()))
        elif method == "pagehand/preview":
            self._preview(id, params)
        elif method != "tools/call":
            self._refuse(id, _METHOD_NOT_FOUND, f"Unknown method {method!r}")
        elif not isinstance(params.get("name"), str):
            self._refuse(id, _INVALID_PARAMS, "tools/call needs the tool's name")
        else:
            self._call(id, params)

    def _call(self, id: Id, params: Object) -> None:
        meta = _object(params.get("_meta"))
        ours = _object(meta.get("pagehand"))
        limit = _result_limit(ours)
        call_id = str(ours.get("callId", id))
        started = time.monotonic()
        reports = 0

        def report(text: str) -> None:
            nonlocal reports
            if isinstance(meta.get("progressToken"), Id) and id in self._running:
                reports += 1
                progress = {"progressToken": meta["progressToken"], "progress": reports}
                self._post(method="notifications/progress", params=progress | {"message": text})

        def display(encoded: str) -> None:
            if id in self._running:
                self._post(method="pagehand/display", params={"requestId": id, "display": encoded})

        def finish(outcome: Outcome) -> None:
            execution = self._running.pop(id, None)
            took = (time.monotonic() - started) * 1000
            ending: Object = {"state": outcome.state, "reason": outcome.reason, "durationMs": took}
            if outcome.notice:
                ending["notice"] = outcome.notice
            if outcome.problems and ours.get("checkOnly") is True:
                ending["problems"] = outcome.problems
            if ours.get("debug") is True:
                ending |= _details(outcome, limit, execution)
            result = {
                "content": [{"type": "text", "text": outcome.text(limit)}],
                "isError": outcome.state != "succeeded",
                "_meta": {"pagehand": ending},
            }
            self._post(id=id, result=result)

        if isinstance(tool := self._find(params["name"], ours), Outcome):
            finish(tool)
            return
        if ours.get("checkOnly") is True:
            tool = _only_checking(tool)
        call = Call(call_id, report, _display=display, _files=_object(ours.get("files")))
        self._execute(id, tool, params, call, finish)

    def _preview(self, id: Id, params: Object) -> None:
        from . import preview  # A page whose tools have no previews does not load it.

        ours = _object(_object(params.get("_meta")).get("pagehand"))
        limit = _result_limit(ours)
        tool = self._find(str(params.get("name")), ours)
        if isinstance(tool, Outcome) or not tool.preview:
            self._post(id=id, result={"fault": "Python has no preview for this tool."})
            return

        def finish(outcome: Outcome) -> None:
            self._running.pop(id, None)
            self._post(id=id, result=preview.answer(outcome, limit))

        call = Call(str(ours.get("callId", id)), _files=_object(ours.get("files")))
        self._execute(id, preview.as_read(tool, limit), params, call, finish)

    def _find(self, name: str, ours: Object) -> Tool | Outcome:
        """Returns the tool that a request is for, or else the outcome of its call."""
        if "operation" not in ours:
            return self._registry.get(name) or failure("notFound", name)
        try:
            return self._operation(ours["operation"], _result_limit(ours))
        except ImportError as error:
            return failure("notRun", name, str(error).rstrip("."))

    def _execute(
        self, id: Id, tool: Tool, params: Object, call: Call, finish: Callable[[Outcome], None]
    ) -> None:
        ours = _object(_object(params.get("_meta")).get("pagehand"))
        execution = self._running[id] = Execution(
            self._page,
            tool,
            timeout=tool.declaration.timeout or _positive(ours.get("timeout"), TIMEOUT),
            max_chars=_result_limit(ours),
            max_yielded=_positive(ours.get("maxYieldedChars"), math.inf),
            mask_errors=self._registry.mask_errors,
            finish=finish,
        )
        arguments = params.get("arguments")
        execution.start({} if arguments is None else arguments, call)

    def _refuse(self, id: Id | None, code: int, message: str) -> None:
        self._post(id=id, error={"code": code, "message": message})

    def _post(self, **message: object) -> None:
        self._send(json.dumps({"jsonrpc": "2.0", **message}))


def _only_checking(tool: Tool) -> Tool:
    """Returns the tool with a handler that only checks the arguments, and gives no result."""

    def check(arguments: Object, call: Call) -> None:
        if tool.vet:
            tool.vet(arguments, call)

    return replace(tool, run=check)


def _listed(tool: Tool) -> Object:
    declaration = tool.declaration
    built_in = {"builtIn": True} if tool.built_in else {}
    return {
        "name": declaration.name,
        "description": declaration.description,
        "inputSchema": declaration.parameters,
        "annotations": {"readOnlyHint": declaration.read_only},
        "_meta": {"pagehand": declaration.options() | built_in},
    }


def _shapes(tools: list[Tool]) -> Object:
    from .._signature.returns import sketch_result  # Only `run_python` needs this.

    handlers = {
        t.declaration.name: t.definition.get("handler") or t.definition.get("execute")
        for t in tools
        if t.declaration.read_only
    }
    return {name: sketch for name in handlers if (sketch := sketch_result(handlers[name]))}


def _details(outcome: Outcome, limit: int, execution: Execution | None) -> Object:
    """Returns details for the inspector. The host removes them before the frame gets the result."""
    length = len(dumps(outcome.value))
    return {
        "traceback": execution and execution.traceback,
        "fullChars": length if length > limit else None,
    }


def _result_limit(settings: Object) -> int:
    return max(MIN_LIMIT, int(_positive(settings.get("maxResultChars"), MAX_RESULT_CHARS)))


def _object(value: object) -> Object:
    return value if isinstance(value, dict) else {}


def _positive(value: object, default: float) -> float:
    return value if isinstance(value, (int, float)) and 0 < value < 1e12 else default
