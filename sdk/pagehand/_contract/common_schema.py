"""Validates the usual schemas without jsonschema, which is slow to import and run in a page.

This shortcut can only confirm that a schema is valid or that arguments fit. Every doubtful case
goes to jsonschema, which therefore words every error.
"""

import operator
from collections.abc import Callable
from typing import Any

Fits = Callable[[Any], bool]

_MAX_DEPTH = 12
_NUMBERS = (int, float)
_TYPES: dict[str, tuple[type, ...]] = {
    "null": (type(None),),
    "boolean": (bool,),
    "integer": (int,),
    "number": _NUMBERS,
    "string": (str,),
    "array": (list,),
    "object": (dict,),
}
_KINDS = frozenset(kind for kinds in _TYPES.values() for kind in kinds)
_NOTES = {"title": str, "description": str, "format": str, "examples": list, "default": object}
_BOUNDS = {
    "minimum": operator.ge,
    "maximum": operator.le,
    "exclusiveMinimum": operator.gt,
    "exclusiveMaximum": operator.lt,
}
_LENGTHS = {
    "minLength": (str, operator.ge),
    "maxLength": (str, operator.le),
    "minItems": (list, operator.ge),
    "maxItems": (list, operator.le),
}


class _UncommonError(Exception):
    pass


def shortcut(schema: Any) -> Fits | None:
    """Returns a test for values, or None if the schema is not plainly valid.

    A value that passes the test fits the schema. One that fails must be checked by jsonschema.
    """
    try:
        return _compile(schema, 0)
    except _UncommonError:
        return None


def _compile(schema: Any, depth: int) -> Fits:
    if isinstance(schema, bool):
        return lambda value: schema
    if not isinstance(schema, dict) or depth > _MAX_DEPTH:
        raise _UncommonError
    rules = [
        _rule(keyword, given, schema, depth + 1)
        for keyword, given in schema.items()
        if not isinstance(given, _NOTES.get(keyword, ()))
    ]

    def fits(value: Any) -> bool:
        for rule in rules:  # Every call runs this loop, and `all` with a generator is slower.
            if not rule(value):
                return False
        return type(value) in _KINDS

    return fits


def _rule(keyword: str, given: Any, schema: dict[str, Any], depth: int) -> Fits:
    match keyword, given:
        case "type", str() | [_, *_]:
            names = [given] if isinstance(given, str) else given
            if _distinct_texts(names) and all(name in _TYPES for name in names):
                kinds = {kind for name in names for kind in _TYPES[name]}
                return lambda value: type(value) in kinds
        case ("enum", list()) | ("const", _):
            # Types are compared too, since 1 == True in Python but not in JSON.
            options = [given] if keyword == "const" else given
            typed = [(type(o), o) for o in options if not isinstance(o, list | dict)]
            return lambda value: (type(value), value) in typed
        case "anyOf", [_, *_]:
            branches = [_compile(branch, depth) for branch in given]
            return lambda value: any(fits(value) for fits in branches)
        case "required", list() if _distinct_texts(given):
            required = set(given)
            return _for(dict, lambda value: value.keys() >= required)
        case "properties", dict():
            fields = {name: _compile(field, depth) for name, field in given.items()}
            return _for(dict, lambda v: all(fields[k](v[k]) for k in v if k in fields))
        case "additionalProperties", _:
            extra, known = _compile(given, depth), schema.get("properties", {})
            return _for(dict, lambda v: all(k in known or extra(v[k]) for k in v))
        case "items", _:
            item = _compile(given, depth)
            return _for(list, lambda value: all(map(item, value)))
        case "uniqueItems", bool():
            return _for(list, lambda value: not given or _distinct_texts(value))
        case _ if keyword in _BOUNDS and type(given) in _NUMBERS:
            within = _BOUNDS[keyword]
            return lambda value: type(value) not in _NUMBERS or within(value, given)
        case _ if keyword in _LENGTHS and type(given) is int and given >= 0:
            kind, within = _LENGTHS[keyword]
            return _for(kind, lambda value: within(len(value), given))
    raise _UncommonError


def _for(kind: type, fits: Fits) -> Fits:
    """Applies `fits` only to values of type `kind`, as a schema's keyword ignores other types."""
    return lambda value: type(value) is not kind or fits(value)


def _distinct_texts(items: list[Any]) -> bool:
    return all(type(item) is str for item in items) and len(set(items)) == len(items)
