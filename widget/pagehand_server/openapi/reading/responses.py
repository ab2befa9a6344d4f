"""Reads what an operation answers when it succeeds. A fault here never leaves an operation out."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from .arguments import is_json
from .document import Document, Json, Unusable, flag, mapping, prose, sequence

_SKETCH_CHARS = 1200
_MAX_PARTS = 5000
_TEXT = re.compile(r"text/|.*[/+](xml|yaml|x-ndjson)")


@dataclass(frozen=True)
class Response:
    #: How the page reads the answer, as in `pagehand.request`.
    returns: Literal["json", "text", "bytes"] = "json"
    media_type: str = ""
    #: The result's fields in brief, such as "{count, results: [{id, name}]}".
    sketch: str = ""
    #: The names of its fields, including those of the records within it.
    fields: tuple[str, ...] = ()


def read_response(document: Document, operation: Json) -> Response:
    responses = mapping(operation.get("responses"))
    for status in sorted(code for code in responses if code.startswith("2")):
        with suppress(Unusable):
            if content := mapping(mapping(document.follow(responses[status])).get("content")):
                return _response(document, content)
    return Response()


def _response(document: Document, content: Json) -> Response:
    if (json_type := next(filter(is_json, content), None)) is None:
        media_type = next(iter(content))
        return Response("text" if _TEXT.match(media_type) else "bytes", media_type)
    sketcher = _Sketcher(document)
    sketch = sketcher.sketch(mapping(content[json_type]).get("schema"), 3)
    return Response("json", json_type, prose(sketch, _SKETCH_CHARS), tuple(sketcher.names))


class _Sketcher:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._parts = 0
        self.names: dict[str, None] = {}

    def sketch(self, schema: Any, levels: int, *, in_list: bool = False) -> str:
        """Names the fields of `levels` levels of objects. Returns "" for a plain value."""
        parts = list(self._flattened(schema))
        if items := next((part["items"] for part in parts if "items" in part), None):
            # A list of lists uses up a level, since a list may contain itself.
            return f"[{self.sketch(items, levels - in_list, in_list=True)}]" if levels else "[…]"
        fields = {
            name: field
            for part in parts
            for name, field in mapping(part.get("properties")).items()
            if not flag(mapping(field).get("writeOnly"))
        }
        if not fields or levels == 0:
            return "{…}" if fields else ""
        self.names |= dict.fromkeys(fields)
        deeper = min(levels - 1, 1) if "id" in fields else levels - 1
        inner = {name: self.sketch(field, deeper) for name, field in fields.items()}
        # Within a record that has an id, other records are not spelled out.
        if "id" in fields:
            inner = {name: re.sub(r"\{.*\}", "{…}", text) for name, text in inner.items()}
        return "{" + ", ".join(f"{n}: {text}" if text else n for n, text in inner.items()) + "}"

    def _flattened(self, schema: Any) -> Iterator[Json]:
        """Yields a schema, and the parts of its unions and of its `allOf`."""
        waiting = [schema]
        while waiting and self._parts < _MAX_PARTS:
            self._parts += 1
            with suppress(Unusable):
                yield (part := mapping(self._document.follow(waiting.pop(0))))
                for keyword in ("allOf", "oneOf", "anyOf"):
                    waiting += sequence(part.get(keyword))
