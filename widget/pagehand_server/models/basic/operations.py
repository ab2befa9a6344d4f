"""Makes the operations of a site's API look like the tools that a site writes by hand.

Their declarations and results are worded for a language model. This model reads a tool's first
word as its act, and shows a result to the visitor as it stands.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ...core.contract import FIND_TOOLS
from ...core.operations import FIELDS
from .english import split_name
from .mentions import Reading
from .messages import Message, Tool, ToolUse
from .schema import fields_of

# `openapi/catalog.py` starts an operation's description with its method and path.
_HEAD = re.compile(r"([A-Z]+) (/\S*): ")
_VERBS = {"GET": "Get", "POST": "Create", "PUT": "Change", "PATCH": "Change", "DELETE": "Delete"}
_FOR_MODELS = ("Returns {", "Returns [", "It also takes:", "This is shortened.")
# A visitor's number is never meant for one of these, and Django's name__gt is no word of theirs.
_UNSAID = re.compile(rf"{FIELDS}|limit|offset|skip|page|page_size|cursor|ordering|order_by|.+__.+")
_NAMING = ("name", "title", "display", "label", "value", "id")
_PARTIAL = "There is more than is shown here."


class Api(NamedTuple):
    """What the tools of a step tell of the site's API."""

    #: Whether it must be searched, and whether it has been for the visitor's latest message.
    is_large: bool
    is_searched: bool
    names: Collection[str]
    #: For each operation on one record, the name of the read that lists such records.
    lists: dict[str, str]

    @classmethod
    def of(cls, tools: Sequence[Tool], *, is_searched: bool) -> "Api":
        routes = _routes(tools)
        reads = {path: name for name, (method, path) in routes.items() if method == "GET"}
        parents = {name: path.rpartition("/{")[0] for name, (_, path) in routes.items()}
        lists = {name: reads[parent] for name, parent in parents.items() if parent in reads}
        is_large = any(tool.name == FIND_TOOLS for tool in tools)
        return cls(is_large, is_searched, routes.keys(), lists)


def find(reading: Reading) -> Message:
    """The call that adds the operations nearest to a message to the model's tools."""
    return Message("assistant", calls=(ToolUse(FIND_TOOLS, {"query": reading.text}),))


def is_find(message: Message) -> bool:
    return bool(message.calls) and all(call.name == FIND_TOOLS for call in message.calls)


def plain_tools(tools: Sequence[Tool]) -> list[Tool]:
    """The tools without `find_tools`, and without operations that another one does better."""
    routes = _routes(tools)
    patched = {path for method, path in routes.values() if method == "PATCH"}
    kept = []
    for tool in tools:
        if tool.name not in routes:
            kept += [tool] if tool.name != FIND_TOOLS else []
            continue
        method, path = routes[tool.name]
        # A form cannot hold a list of whole records, and a PUT asks again for every field.
        in_bulk = any(f.path == ("body",) and f.is_list for f in fields_of(tool.parameters))
        if not (in_bulk or (method == "PUT" and path in patched)):
            kept.append(_plain(tool, method, path))
    return kept


def plain_history(history: Sequence[Message], tools: Sequence[Tool]) -> list[Message]:
    names = _routes(tools).keys()

    def plain(call: ToolUse) -> ToolUse:
        is_shown = call.name in names and call.state == "succeeded"
        return replace(call, result=_plain_result(call.result)) if is_shown else call

    return [replace(message, calls=[*map(plain, message.calls)]) for message in history]


def _routes(tools: Sequence[Tool]) -> dict[str, tuple[str, str]]:
    """The method and the path of each tool that is an operation."""
    routes = {}
    for tool in tools:
        match _HEAD.match(tool.description), tool.parameters:
            case re.Match() as head, {"properties": dict(fields)} if FIELDS in fields:
                routes[tool.name] = head[1], head[2].rstrip("/")
    return routes


def _plain(tool: Tool, method: str, path: str) -> Tool:
    lines = [line for line in tool.description.splitlines()[1:] if not line.startswith(_FOR_MODELS)]
    last = path.rpartition("/")[2]
    subject = " ".join(split_name(re.sub(r"/\{.*?\}", "", path).rpartition("/")[2]))
    verb = "List" if method == "GET" and "{" not in last else _VERBS.get(method, "")
    # A POST may do anything, so its own summary comes first.
    texts = [tool.label, *lines] if method == "POST" else [f"{verb} {subject}", tool.label, *lines]
    required = tool.parameters.get("required", ())
    fields = {
        name: schema
        for name, schema in tool.parameters["properties"].items()
        if name in required or not _UNSAID.fullmatch(name)
    }
    description = ". ".join(text.rstrip(".") for text in texts if text)
    return replace(
        tool, description=description, parameters={**tool.parameters, "properties": fields}
    )


def _plain_result(result: Any) -> Any:
    if result == {"done": True}:
        return True
    if not isinstance(result, dict) or "id" in result:
        return _flat(result)
    is_partial = result.get("_note") or result.get("next")
    shown = {key: _flat(result[key]) for key in result if key not in ("_note", "next", "previous")}
    return shown | ({"truncated": _PARTIAL} if is_partial else {})


def _flat(value: Any) -> Any:
    """Turns each record within a record into its name, so that their ids are never confused."""
    if isinstance(value, list):
        return [*map(_flat, value)]
    if not isinstance(value, dict) or "id" not in value:
        return value
    # A record's `url` is its address in the API, which is no page for a visitor.
    return {key: _named(item) for key, item in value.items() if key not in ("_note", "url")}


def _named(value: Any) -> Any:
    if isinstance(value, list):
        return [*map(_named, value)]
    if isinstance(value, dict):
        return next((value[key] for key in _NAMING if value.get(key)), value)
    return value
