"""Sketches the JSON that a return hint promises, for a model that writes code against it.

The sketch follows the conversions in `_contract/json_data.py`. A return hint is never enforced, so
any part of it that cannot be read is sketched as Any.
"""

import dataclasses
import datetime
import inspect
import json
import types
import typing
from collections import abc, deque
from decimal import Decimal
from enum import Enum
from typing import Annotated, Any, Literal, get_args, get_origin
from uuid import UUID

from .function import unwrap
from .scope import Scope, names_seen_by, own_hints, signature_of

_UNKNOWN = "Any"
_MAX_DEPTH = 8
# The first match counts, so a subclass must come before its base.
_SCALARS = {
    type(None): "None",
    bool: "bool",
    int: "int",
    float: "float",
    str: "str",
    Decimal: "str (decimal)",
    UUID: "str",
    datetime.datetime: "str (ISO datetime)",
    datetime.date: "str (ISO date)",
    datetime.time: "str (ISO time)",
    datetime.timedelta: "str (ISO duration)",
}
_LISTS = (list, tuple, set, frozenset, deque)
_WRAPPERS = (Annotated, typing.Required, typing.NotRequired, getattr(typing, "ReadOnly", Annotated))


def sketch_result(handler: Any) -> str | None:
    """Returns a sketch of the handler's result, or None if its return hint says nothing.

    A sketch looks like `[{"day": str (ISO date), "total": float}]`.
    """
    function = getattr(handler, "__dict__", {}).get("function", handler)
    try:
        hint = signature_of(function).return_annotation
    except (TypeError, ValueError):  # A function written in C or JavaScript has no signature.
        return None
    if hint is inspect.Signature.empty:
        return None
    sketch = _sketch(hint, Scope(unwrap(function)[3]))
    return None if sketch == _UNKNOWN else sketch


def _sketch(hint: Any, scope: Scope) -> str:
    if len(scope.around) > _MAX_DEPTH:
        return _UNKNOWN
    try:
        return _read(scope.resolve(hint), scope)
    except Exception:  # Reading a hint runs the site's code, which may raise anything.
        return _UNKNOWN


def _read(hint: Any, scope: Scope) -> str:
    origin, args = get_origin(hint) or hint, get_args(hint)
    deeper = Scope(scope.names, (*scope.around, None))

    def inner(at: int) -> str:
        return _sketch(args[at], deeper) if args else _UNKNOWN

    if origin in _WRAPPERS:
        return _sketch(args[0], scope)
    if isinstance(hint, typing.NewType):
        return _sketch(hint.__supertype__, scope)
    if type(hint).__name__ == "TypeAliasType":
        return _sketch(hint.__value__, scope.enter(hint))
    if origin in (typing.Union, types.UnionType):
        return " | ".join(dict.fromkeys(_sketch(member, scope) for member in args))
    if origin is Literal or issubclass(origin, Enum):
        values = (getattr(value, "value", value) for value in args or hint)
        return " | ".join(json.dumps(value, ensure_ascii=False) for value in values)
    if (fields := _fields(origin)) is not None:
        inside = scope.enter(origin)
        pairs = (
            f'"{name}": {_sketch(field, Scope(names_seen_by(owner, inside.names), inside.around))}'
            for name, (owner, field) in fields.items()
        )
        return f"{{{', '.join(pairs)}}}"
    if scalar := next((kind for kind in _SCALARS if issubclass(origin, kind)), None):
        return _SCALARS[scalar]
    if issubclass(origin, abc.Awaitable):
        return inner(-1)
    if issubclass(origin, abc.Mapping):
        return f"{{str: {inner(-1)}}}"
    if issubclass(origin, tuple) and hasattr(origin, "_fields"):
        origin, args = tuple, tuple(own_hints(origin).values())
    if origin is tuple and args and args[-1] is not ...:
        return f"[{', '.join(map(inner, range(len(args))))}]"
    if hasattr(origin, "columns") and hasattr(origin, "to_dict"):  # This is a data frame.
        return f"[{{str: {_UNKNOWN}}}]"
    listed = origin.__module__ == "collections.abc" or issubclass(origin, _LISTS)
    return f"[{inner(0)}]" if listed else _UNKNOWN


def _fields(cls: Any) -> dict[str, tuple[type, Any]] | None:
    """Returns the fields of a model, a dataclass or a TypedDict, or None for any other class.

    Each field's name in JSON maps to the class that wrote its hint, and the hint.
    """
    if hasattr(cls, "model_fields"):
        stored = {
            field.serialization_alias or name: (cls, field.annotation)
            for name, field in cls.model_fields.items()
            if not field.exclude
        }
        computed = cls.model_computed_fields.items()
        return stored | {field.alias or name: (cls, field.return_type) for name, field in computed}
    if not dataclasses.is_dataclass(cls) and not hasattr(cls, "__required_keys__"):
        return None
    hints = {k: (base, v) for base in reversed(cls.__mro__) for k, v in own_hints(base).items()}
    if dataclasses.is_dataclass(cls):
        return {field.name: hints[field.name] for field in dataclasses.fields(cls)}
    return hints
