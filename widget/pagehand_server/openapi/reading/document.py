"""Reads the parts of a parsed OpenAPI file, which may well break the standard."""

import re
from typing import Any
from urllib.parse import unquote, urlsplit

from ...core.text import storable

Json = dict[str, Any]

_MAX_HOPS = 32


class Unusable(Exception):
    """An operation cannot become a tool. The message says why, as the end of a sentence."""


class Document:
    def __init__(self, root: Json) -> None:
        self.root = root
        #: What `schemas.convert` has made of each schema, since many operations share one.
        self.converted: dict[str, Json | None] = {}

    def follow(self, node: Any) -> Any:
        """Returns what a node refers to, or the node itself if it is no reference.

        Fields beside a `$ref`, such as a description, replace those of its target.
        """
        for _ in range(_MAX_HOPS):
            if not (isinstance(node, dict) and isinstance(node.get("$ref"), str)):
                return node
            target = self.lookup(node["$ref"])
            beside = {key: value for key, value in node.items() if key != "$ref"}
            node = target | beside if beside and isinstance(target, dict) else target
        raise Unusable("one of its $refs leads only to other $refs")

    def lookup(self, reference: str) -> Any:
        if not reference.startswith("#/"):
            raise Unusable(
                f"its $ref {reference[:100]!r} is no path within this file, and other files are "
                "never fetched. Bundle them into one"
            )
        node: Any = self.root
        try:
            for step in unquote(reference).split("/")[1:]:
                key = step.replace("~1", "/").replace("~0", "~")
                node = node[int(key) if isinstance(node, list) else key]
        except (LookupError, TypeError, ValueError):
            raise Unusable(f"its $ref {reference[:100]!r} points at nothing") from None
        return node


def mapping(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def sequence(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def flag(value: Any) -> bool:
    """Reads a boolean, which some files write as text."""
    return value is True or (isinstance(value, str) and value.lower() in ("true", "yes"))


def prose(value: Any, limit: int) -> str:
    """Returns a summary or a description as one line of at most `limit` characters."""
    line = storable(" ".join(value[: limit * 4].split())) if isinstance(value, str) else ""
    return line if len(line) <= limit else f"{line[: limit - 1]}…"


def server_path(servers: Any) -> str | None:
    """Returns the path of the first server's address, or None if there is no server."""
    server = mapping(next(iter(sequence(servers)), None))
    if not isinstance(server.get("url"), str):
        return None

    def default(match: re.Match[str]) -> str:
        return str(mapping(mapping(server.get("variables")).get(match[1])).get("default", ""))

    try:
        path = urlsplit(re.sub(r"\{([^{}]*)\}", default, server["url"])).path
    except ValueError:
        return None
    return "".join(f"/{segment}" for segment in path.split("/") if segment.strip("."))
