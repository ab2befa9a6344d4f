"""Writes a value into a path, a query or a form, in each `style` and `explode` of OpenAPI."""

from collections.abc import Callable, Iterator, Mapping
from itertools import chain
from typing import Any
from urllib.parse import quote

from .._contract.json_data import dumps

Pair = tuple[str, str]

_DELIMITERS = {"spaceDelimited": " ", "pipeDelimited": "|"}


def in_path(parameter: Mapping[str, Any], value: Any) -> str:
    if parameter.get("json"):
        return _escaped(dumps(value))
    style, explode = parameter["style"], parameter["explode"]
    if style == "matrix":
        pairs = _pairs(parameter["name"], value, "form", explode, _escaped)
        return "".join(f";{name}={text}" if text else f";{name}" for name, text in pairs)
    if explode and isinstance(value, dict):
        items = [f"{_escaped(key)}={_escaped(_text(item))}" for key, item in value.items()]
    else:
        items = [_escaped(_text(item)) for item in _flat(value)]
    return "." + ("." if explode else ",").join(items) if style == "label" else ",".join(items)


def in_query(parameter: Mapping[str, Any], value: Any) -> str:
    name = parameter["name"]
    if parameter.get("json"):
        return f"{_escaped(name)}={_escaped(dumps(value))}"
    pairs = _pairs(name, value, parameter["style"], parameter["explode"], _escaped)
    return "&".join(f"{key}={text}" for key, text in pairs)


def in_form(styles: Mapping[str, Mapping[str, Any]], fields: Mapping[str, Any]) -> list[Pair]:
    """Returns a form's fields. Without a style, a list repeats its name and an object is JSON."""
    pairs: list[Pair] = []
    for name, value in fields.items():
        if name in styles and value is not None:
            pairs += _pairs(name, value, styles[name]["style"], styles[name]["explode"], str)
        else:
            pairs += [(name, _text(item)) for item in (value if type(value) is list else [value])]
    return pairs


def _pairs(
    name: str, value: Any, style: str, explode: bool, escape: Callable[[str], str]
) -> Iterator[Pair]:
    if style == "deepObject" and isinstance(value, dict):
        for key, item in value.items():
            yield from _pairs(f"{name}[{key}]", item, style, True, escape)
    elif explode and isinstance(value, dict):
        for key, item in value.items():
            yield from ((escape(key), escape(_text(each))) for each in _listed(item))
    elif explode:
        yield from ((escape(name), escape(_text(item))) for item in _listed(value))
    elif value != []:
        # A comma between values stays as it is, to differ from one within a value.
        delimiter = escape(_DELIMITERS[style]) if style in _DELIMITERS else ","
        yield escape(name), delimiter.join(escape(_text(item)) for item in _flat(value))


def _listed(value: Any) -> list[Any]:
    return [item for item in (value if isinstance(value, list) else [value]) if item is not None]


def _flat(value: Any) -> list[Any]:
    return list(chain.from_iterable(value.items())) if isinstance(value, dict) else _listed(value)


def _text(value: Any) -> str:
    return value if isinstance(value, str) else "" if value is None else dumps(value)


def _escaped(text: str) -> str:
    return quote(text, safe="", errors="replace")
