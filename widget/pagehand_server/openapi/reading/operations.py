"""Reads every operation of an OpenAPI file. One that cannot be used never affects another."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ...core.contract import dumps
from ...core.errors import SetupError
from ...core.text import storable
from .arguments import PLACEHOLDER, read_arguments
from .document import Document, Json, Unusable, mapping, prose, sequence, server_path
from .names import spaced, tool_names
from .neighbours import Neighbours
from .parsing import parse
from .responses import read_response

MAX_OPERATIONS = 10_000
#: The most characters of one operation's schema, as JSON.
MAX_SCHEMA_CHARS = 200_000

_METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace")
_LABEL_CHARS, _DESCRIPTION_CHARS = 100, 1000


@dataclass(frozen=True)
class Operation:
    """Its schema and plan are held as JSON, which takes a tenth of the memory."""

    name: str
    method: str
    #: The path as the file has it, and the path of the server that comes before it.
    path: str
    base_path: str = ""
    #: Why the operation cannot be a tool. If there is a reason, the fields below are empty.
    fault: str = ""
    label: str = ""
    description: str = ""
    tags: str = ""
    schema: str = "{}"
    #: What `pagehand/_operations/plan.py` describes, less what depends on the site's config.
    plan: str = "{}"
    #: The result's fields in brief, and all their names, with spaces between them.
    sketch: str = ""
    result_fields: str = ""
    #: The headers that it requires, with spaces between them.
    headers: str = ""
    #: Whether it needs nothing but its path, and answers with JSON.
    is_plain: bool = False

    @property
    def route(self) -> str:
        """The path with its parameters unnamed, which is alike for all methods of one record."""
        return PLACEHOLDER.sub("{}", self.path)


def read_operations(data: bytes, source: str) -> list[Operation]:
    """Returns the file's operations, in its order. Raises SetupError for a fault of the whole."""
    document = Document(parse(data, source))
    found = list(_entries(document))
    if len(found) > MAX_OPERATIONS:
        raise SetupError(
            f"The OpenAPI file {source} has {len(found):,} operations, and the limit is "
            f"{MAX_OPERATIONS:,}. Have your framework write only those that you list."
        )
    names = tool_names([(mapping(o).get("operationId"), m, path) for m, path, _, o in found])
    neighbours = Neighbours({path for _, path, _, _ in found})
    operations = []
    for name, (method, path, item, given) in zip(names, found, strict=True):
        try:
            operations.append(_operation(document, name, method, path, item, given, neighbours))
        except Unusable as error:
            operations.append(Operation(name, method, path, fault=storable(str(error))))
        except RecursionError:
            operations.append(Operation(name, method, path, fault="it is nested too deeply"))
    return operations


def _entries(document: Document) -> Iterator[tuple[str, str, Json, Any]]:
    """Yields each operation's method, path and path item, and the operation itself."""
    for key, given in mapping(document.root.get("paths")).items():
        if key.startswith("x-"):
            continue
        # Some files add a fragment to a path, to describe it twice. No request has a fragment.
        path = storable(key.partition("#")[0])
        try:
            item = mapping(document.follow(given))
        except Unusable:
            # Its methods are unknown, so it is reported once. Reading it raises the error again.
            yield "GET", path, {}, given
            continue
        yield from ((m.upper(), path, item, item[m]) for m in item if m in _METHODS)


def _operation(
    document: Document,
    name: str,
    method: str,
    path: str,
    item: Json,
    given: Any,
    neighbours: Neighbours,
) -> Operation:
    if not isinstance(given := document.follow(given), dict):
        raise Unusable("it is not an object")
    if method == "TRACE":
        raise Unusable("a browser cannot send TRACE")
    filled = PLACEHOLDER.sub("x", path)
    if not re.fullmatch(r"/(?!/)[^?\\{}\x00-\x1f]*", filled) or {".", ".."} & {*filled.split("/")}:
        raise Unusable('its path must start with one slash, and have no "..", query or stray brace')
    arguments = read_arguments(document, method, path, item, given)
    schema = storable(dumps(arguments.schema()))
    if len(schema) > MAX_SCHEMA_CHARS:
        raise Unusable(f"its arguments take more than {MAX_SCHEMA_CHARS:,} characters to describe")
    response = read_response(document, given)
    plan = {
        "parameters": arguments.parameters,
        "body": arguments.body,
        "files": arguments.files,
        "neighbours": neighbours.of(path),
        "returns": response.returns,
        "mediaType": response.media_type,
    }
    summary = prose(given.get("summary") or item.get("summary"), _LABEL_CHARS)
    servers = (server_path(part.get("servers")) for part in (given, item, document.root))
    in_path = {p["argument"] for p in arguments.parameters if p["in"] == "path"}
    return Operation(
        name,
        method,
        path,
        base_path=next((base for base in servers if base is not None), ""),
        # A label is a template, in which braces would name an argument.
        label=re.sub("[{}]", "", summary) or spaced(name).capitalize(),
        description=prose(given.get("description"), _DESCRIPTION_CHARS),
        tags=" ".join(prose(tag, _LABEL_CHARS) for tag in sequence(given.get("tags"))[:10]),
        schema=schema,
        plan=storable(dumps(plan)),
        sketch=response.sketch,
        result_fields=storable(" ".join(response.fields)),
        headers=storable(" ".join(arguments.headers)),
        is_plain=response.returns == "json" and in_path.issuperset(arguments.required),
    )
