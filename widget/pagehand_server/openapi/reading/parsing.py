"""Parses an OpenAPI file, in JSON or YAML, within limits on its size and nesting."""

import json
import math
import re
from dataclasses import dataclass
from typing import Any

import yaml

from ...core.errors import SetupError
from ...core.text import depth, has_more_items

MAX_BYTES = 50_000_000
MAX_DEPTH = 100
#: The most values in a file. A YAML alias counts as all the values that it stands for.
MAX_VALUES = 5_000_000

# A long text counts as several values, since aliases can multiply it too.
_CHARS_A_VALUE = 40
_TOO_DEEP = f"is nested more than {MAX_DEPTH} levels deep, which is the limit"
_TOO_MANY = f"holds more than {MAX_VALUES:,} values, which is the limit"
# OpenAPI asks for YAML 1.2, in which `no`, `on` and 2026-01-31 are text.
_CONSTANTS = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_NUMBER = re.compile(r"[-+]?(0|[1-9]\d{0,30})(?P<fraction>(\.\d*)?([eE][-+]?\d{1,2})?)", re.ASCII)
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class _Refused(Exception):
    """The file cannot be used. The message continues a sentence that begins with its name."""


def parse(data: bytes, source: str) -> dict[str, Any]:
    """Returns the file as JSON data. Raises SetupError, whose message names `source`."""
    try:
        check_size(len(data), source)
        return _checked(_json_or_yaml(data))
    except _Refused as error:
        raise SetupError(f"The OpenAPI file {source} {error}.") from None


def check_size(size: int, source: str) -> None:
    if size > MAX_BYTES:
        raise SetupError(
            f"The OpenAPI file {source} is larger than {MAX_BYTES // 10**6} MB, which is the "
            "limit. Have your framework write only the operations that you list."
        )


def _json_or_yaml(data: bytes) -> Any:
    if has_more_items(data, MAX_VALUES):
        raise _Refused(_TOO_MANY)
    try:
        document = json.loads(data, parse_constant=_finite, parse_float=_finite)
    except RecursionError:
        raise _Refused(_TOO_DEEP) from None
    except ValueError:
        try:
            return _from_yaml(data)
        except yaml.YAMLError as error:
            problem = " ".join(str(error).replace('in "<byte string>",', "at").split())
            raise _Refused(f"is not valid JSON or YAML in UTF-8: {problem}") from None
    if depth(document) > MAX_DEPTH:
        raise _Refused(_TOO_DEEP)
    return document


def _finite(text: str) -> float | None:
    return number if math.isfinite(number := float(text)) else None


def _checked(document: Any) -> dict[str, Any]:
    if isinstance(document, dict) and "swagger" in document:
        raise _Refused(
            "is Swagger 2.0, but OpenAPI 3.0 or 3.1 is needed. Convert it with "
            "`npx swagger2openapi FILE --outfile openapi.json`, and name the new file"
        )
    if not isinstance(document, dict) or "openapi" not in document:
        raise _Refused(
            'has no "openapi" field. Name the JSON or YAML that describes your API, such as '
            "/openapi.json, and not a page that shows it or a login page"
        )
    if not re.match(r"3\.[01](\.|$)", version := str(document["openapi"])):
        raise _Refused(f"is OpenAPI {version[:20]}, but 3.0 or 3.1 is needed")
    return document


@dataclass(slots=True)
class _Open:
    """A list or a mapping whose end has not been read yet."""

    value: Any
    anchor: str | None = None
    #: How many values had been read before it began.
    start: int = 0
    #: How many levels of lists and mappings it has so far, counting itself.
    levels: int = 1
    #: In a mapping, the key whose value comes next.
    key: str | None = None

    def add(self, item: Any) -> None:
        if type(self.value) is list:
            self.value.append(item)
        elif self.key is None:
            self.key = str(item)
        elif self.key == "<<":
            for merged in item if isinstance(item, list) else [item]:
                if isinstance(merged, dict):
                    self.value = merged | self.value
            self.key = None
        else:
            self.value[self.key], self.key = item, None


def _from_yaml(data: bytes) -> Any:
    """Builds the data from the events of PyYAML's parser.

    PyYAML's own loader cannot stop at a limit, crashes on deep nesting, and is several times
    slower.
    """
    stack, count = [_Open([])], 0
    #: The value, the number of values and the levels that each anchor stands for.
    anchors: dict[str, tuple[Any, int, int]] = {}
    event: Any
    for event in yaml.parse(data, _LOADER):
        kind, parent = type(event), stack[-1]
        if kind is yaml.ScalarEvent:
            is_key = parent.key is None and type(parent.value) is dict
            value = _scalar(event.value) if event.implicit[0] and not is_key else event.value
            anchor, size, levels = event.anchor, 1 + len(event.value) // _CHARS_A_VALUE, 0
            count += size
        elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
            if len(stack) > MAX_DEPTH:
                raise _Refused(_TOO_DEEP)
            stack.append(_Open({} if kind is yaml.MappingStartEvent else [], event.anchor, count))
            count += 1
            continue
        elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            ended, parent = stack.pop(), stack[-1]
            value, anchor = ended.value, ended.anchor
            size, levels = count - ended.start, ended.levels
        elif kind is yaml.AliasEvent:
            if event.anchor not in anchors:
                raise _Refused(
                    f"has the alias *{event.anchor[:40]} before the end of its anchor, at line "
                    f"{event.start_mark.line + 1}. Use $ref for a schema that contains itself"
                )
            anchor, (value, size, levels) = None, anchors[event.anchor]
            count += size
            if len(stack) - 1 + levels > MAX_DEPTH:
                raise _Refused(f"{_TOO_DEEP}, once its aliases are written out")
        else:
            continue
        if count > MAX_VALUES:
            raise _Refused(f"{_TOO_MANY}, once its aliases are written out")
        if anchor:
            anchors[anchor] = value, size, levels
        if levels >= parent.levels:
            parent.levels = levels + 1
        parent.add(value)
    return next(iter(stack[0].value), None)


def _scalar(text: str) -> Any:
    if number := _NUMBER.fullmatch(text):
        return float(text) if number["fraction"] else int(text)
    return _CONSTANTS.get(text, text)
