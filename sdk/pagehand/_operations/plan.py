"""Makes an operation's request, by the plan that the server wrote from the OpenAPI file."""

import re
from collections.abc import Mapping
from typing import Any, NotRequired, TypedDict
from urllib.parse import unquote, urlencode

from .._contract.displays import File
from .._contract.errors import ArgumentError
from .._contract.json_data import dumps
from .._host import bodies
from .._host.paths import has_dot_segment
from .._runtime.page import Page
from .._runtime.tool import Arguments
from . import styles

FIELDS = "_fields"

#: Where an argument goes: `argument`, `name` and `in`, with `style` and `explode` or else `json`.
Parameter = dict[str, Any]

Body = TypedDict(
    "Body",
    {
        # One of "json", "form", "multipart", "text" and "file".
        "as": str,
        "type": NotRequired[str],
        "required": bool,
        # The argument that is the whole body. Without one, each other argument is a field.
        "argument": NotRequired[str],
        # The `style` and `explode` of those fields of a form that have them.
        "styles": NotRequired[dict[str, dict[str, Any]]],
        # Whether the site also takes JSON, which keeps types and nulls, when there is no file.
        "orJson": NotRequired[bool],
    },
)


class Plan(TypedDict):
    method: str
    base: str
    path: str
    parameters: list[Parameter]
    body: Body | None
    #: For each other path that this one could turn into, the segments that would make it so, as
    #: pairs of a position and a regular expression.
    neighbours: list[list[tuple[int, str]]]
    #: How to read the answer, as in `pagehand.request`, and its media type.
    returns: str
    mediaType: str
    #: Whether the card may read the record, with a GET of the same path.
    readsFirst: bool


def path_of(plan: Plan, arguments: Arguments) -> str:
    """Returns the path with its values. Raises ArgumentError if one would leave its place."""
    given = {p["name"]: p for p in plan["parameters"] if p["in"] == "path"}

    def fill(match: re.Match[str]) -> str:
        parameter = given[match[1]]
        value = arguments[parameter["argument"]]
        text = "" if value is None else styles.in_path(parameter, value)
        # Python's servers decode a path before they route it, so an escaped slash is still one.
        if not text or has_dot_segment(text) or re.search(r"[/\\\x00-\x1f]", _decoded(text)):
            raise ArgumentError(
                f"{parameter['argument']} is one part of a path, so it cannot be empty, "
                '"." or "..", or hold a slash or a control character'
            )
        return text

    path = re.sub(r"\{([^{}/]+)\}", fill, plan["path"])
    segments = _decoded(path).split("/")
    for neighbour in plan["neighbours"]:
        if all(re.fullmatch(pattern, segments[at]) for at, pattern in neighbour):
            taken = segments[neighbour[0][0]]
            raise ArgumentError(f"{taken!r} in the path would name another operation, not a record")
    return plan["base"] + path


def query_of(plan: Plan, arguments: Arguments) -> str:
    pieces = (
        styles.in_query(parameter, arguments[parameter["argument"]])
        for parameter in plan["parameters"]
        if parameter["in"] == "query" and arguments.get(parameter["argument"]) is not None
    )
    return "&".join(filter(None, pieces))


def body_value(plan: Plan, arguments: Arguments) -> Any:
    """Returns the body as JSON data, or None if the call gives none."""
    if not (body := plan["body"]):
        return None
    if "argument" in body:
        return arguments.get(body["argument"])
    elsewhere = {FIELDS, *(parameter["argument"] for parameter in plan["parameters"])}
    fields = {name: value for name, value in arguments.items() if name not in elsewhere}
    return fields if fields or body["required"] else None


def body_of(
    page: Page, plan: Plan, arguments: Arguments, files: Mapping[str, File]
) -> tuple[str, str | bytes] | None:
    """Returns the request's content type and body, or None if it has no body."""
    body, value = plan["body"], body_value(plan, arguments)
    if not body or (value is None and not files):
        return None
    match body["as"]:
        case "file":
            (file,) = files.values()
            return file.type if "*" in body["type"] else body["type"], file.data
        case "text":
            return body["type"], value
        case "json":
            return body["type"], dumps(value)
    if body.get("orJson") and not files:
        return "application/json", dumps(value)
    if not isinstance(value or {}, dict):
        raise ArgumentError("body is sent as a form, so it must be an object")
    pairs = styles.in_form(body["styles"], value or {})
    if body["as"] == "form":
        return "application/x-www-form-urlencoded", urlencode(pairs)
    return bodies.multipart(pairs, files)


def _decoded(text: str) -> str:
    # Each proxy on the way may decode a path once more.
    while text != (text := unquote(text)):
        pass
    return text
