"""Builds shapes. A shape is a JSON Schema with a function that turns its JSON into Python."""

import dataclasses
import json
import math
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from enum import Enum
from typing import Any
from uuid import UUID

from .._contract.errors import ArgumentError, problems_of

Schema = dict[str, Any]


class HintError(Exception):
    """A hint cannot be turned into a shape. The message continues "Parameter x of f …"."""


@dataclass(frozen=True)
class Shape:
    """A JSON Schema, and the function that converts a value which fits it.

    `convert(value, path)` raises ValueError for a value of any other shape. A union relies on that:
    it tries its members from the least `breadth` up, so that "2026-01-31" is a date for `str |
    date`, and 2 an int for `float | int`.
    """

    schema: Schema
    convert: Callable[[Any, str], Any]
    breadth: int = 1
    #: The types that `convert` may return. They decide which limits can apply to the shape.
    kinds: frozenset[type] = frozenset([object])
    #: For a field of a record, `alias` is its name in JSON, and `fill` makes its value if it is
    #: left out.
    alias: str | None = None
    fill: Callable[[], Any] | None = None


def annotate(shape: Shape, **keywords: Any) -> Shape:
    return dataclasses.replace(shape, schema={**shape.schema, **keywords})


def to_json(value: Any) -> Any:
    """Returns a default or a choice as JSON data, or raises ValueError if it has no such form."""
    if isinstance(value, Enum):
        return to_json(value.value)
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float) and math.isfinite(value):
        return value
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, Decimal | UUID):
        return str(value)
    if isinstance(value, list | tuple):
        return [to_json(item) for item in value]
    if isinstance(value, set | frozenset):
        return sorted(map(to_json, value), key=json.dumps)
    if isinstance(value, Mapping):
        return {str(to_json(key)): to_json(item) for key, item in value.items()}
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        fields = dataclasses.fields(value)
        return {field.name: to_json(getattr(value, field.name)) for field in fields if field.init}
    raise ValueError(f"{value!r} has no JSON form")


def mismatch(path: str, expected: str, value: Any) -> ValueError:
    shown = json.dumps(value, ensure_ascii=False)
    shown = shown if len(shown) <= 60 else shown[:60] + "…"
    return ArgumentError(f"{path}: expected {expected}, got {shown}", [{"path": path}])


def _scalar(
    schema: Schema,
    expected: str,
    types: Collection[type],
    parse: Callable[[Any], Any] = lambda value: value,
    *,
    start: str = "",
    breadth: int = 1,
) -> Shape:
    def convert(value: Any, path: str) -> Any:
        if type(value) not in types or (start and not re.match(start, value)):
            raise mismatch(path, expected, value)
        try:
            return parse(value)
        except (ValueError, ArithmeticError):
            raise mismatch(path, expected, value) from None

    return Shape(schema, convert, breadth)


def _whole(value: float) -> int:
    # The value goes through `str`, because int(1e23) is 99999999999999991611392.
    written = Decimal(str(value))
    if written != int(written):
        raise ValueError
    return int(written)


def fits_float(number: float) -> bool:
    """Returns whether a float keeps every digit of the number as it was written."""
    nearest = float(str(number))
    return math.isfinite(nearest) and number in (nearest, Decimal(repr(nearest)))


def _float(value: float) -> float:
    if not fits_float(value):
        raise ValueError
    return float(value)


def _decimal(value: float | str) -> Decimal:
    # The value goes through `str`, so that 19.99 does not become the nearest binary fraction.
    number = Decimal(str(value))
    if not number.is_finite():
        raise ValueError
    return number


def _text(format: str, expected: str, parse: Callable[[str], Any], **options: Any) -> Shape:
    return _scalar({"type": "string", "format": format}, expected, [str], parse, **options)


# `fromisoformat` alone would read an order number such as "1042" as a time, so each of these texts
# must also begin with the pattern `start`.
_DAY = r"\d{4}-\d\d-\d\d"
_SCALARS: dict[type, Shape] = {
    type(None): _scalar({"type": "null"}, "null", [type(None)], breadth=-1),
    object: Shape({}, lambda value, path: value, breadth=4),
    str: _scalar({"type": "string"}, "a string", [str], breadth=3),
    bool: _scalar({"type": "boolean"}, "true or false", [bool]),
    int: _scalar({"type": "integer"}, "a whole number", [int, float], _whole),
    float: _scalar(
        {"type": "number"}, "a number that a float holds exactly", [int, float], _float, breadth=2
    ),
    Decimal: _scalar(
        {"type": ["number", "string"]},
        'a decimal number such as "19.99"',
        [int, float, str],
        _decimal,
        breadth=2,
    ),
    date: _text("date", 'a date such as "2026-01-31"', date.fromisoformat, start=_DAY),
    datetime: _text(
        "date-time",
        'a date and time such as "2026-01-31T14:30:00Z"',
        lambda text: datetime.fromisoformat(text.upper()),
        start=_DAY,
        breadth=2,
    ),
    time: _text(
        "time",
        'a time such as "14:30:00"',
        lambda text: time.fromisoformat(text.upper()),
        start=r"\d\d:\d\d",
    ),
    UUID: _text("uuid", "a UUID of 32 hexadecimal digits", UUID),
}
SCALARS = {k: dataclasses.replace(s, kinds=frozenset([k])) for k, s in _SCALARS.items()}
ANY, NULL = SCALARS[object], SCALARS[type(None)]
_JSON_TYPES = {str: "string", bool: "boolean", int: "integer", float: "number", type(None): "null"}


def _type_keyword(names: Sequence[str]) -> str | list[str]:
    distinct = list(dict.fromkeys(names))
    return distinct[0] if len(distinct) == 1 else distinct


def choice(options: Sequence[Any]) -> Shape:
    """Returns the shape of a choice among a Literal's values or an enum's members."""
    values = [to_json(option) for option in options]
    if not values or any(type(value) not in _JSON_TYPES for value in values):
        raise ValueError("the choices are not plain values")

    def convert(value: Any, path: str) -> Any:
        for known, option in zip(values, options, strict=True):
            # In Python, though not in JSON, True equals 1.
            if known == value and isinstance(known, bool) == isinstance(value, bool):
                return option
        raise mismatch(path, f"one of {json.dumps(values, ensure_ascii=False)}", value)

    types = _type_keyword([_JSON_TYPES[type(value)] for value in values])
    return Shape({"type": types, "enum": values}, convert, 0, frozenset(map(type, options)))


def union(members: Sequence[Shape]) -> Shape:
    narrowest_first = sorted(members, key=lambda member: member.breadth)

    def convert(value: Any, path: str) -> Any:
        reasons = []
        for member in narrowest_first:
            try:
                return member.convert(value, path)
            except ValueError as error:
                if member is not NULL:
                    reasons.append(error)
        problems = (problem for reason in reasons for problem in problems_of(reason))
        raise ArgumentError("; or ".join(map(str, reasons)), problems)

    kinds = frozenset(kind for member in members for kind in member.kinds)
    return Shape(either([m.schema for m in members]), convert, narrowest_first[-1].breadth, kinds)


def either(schemas: Sequence[Schema]) -> Schema:
    schemas = [schema for at, schema in enumerate(schemas) if schema not in schemas[:at]]
    if {} in schemas:
        return {}
    if len(schemas) == 1:
        return schemas[0]
    others = [schema for schema in schemas if schema != NULL.schema]
    plain = all(schema.keys() == {"type"} for schema in schemas)
    if not plain and not (len(others) == 1 and "type" in others[0]):
        return {"anyOf": schemas}
    names: list[str] = []
    for schema in schemas:
        names += [schema["type"]] if isinstance(schema["type"], str) else schema["type"]
    merged = {**others[0], "type": _type_keyword(names)}
    if "enum" in merged and None not in merged["enum"]:
        merged["enum"] = [*merged["enum"], None]
    return merged


def array(item: Shape, container: type) -> Shape:
    def convert(value: Any, path: str) -> Any:
        if not isinstance(value, list):
            raise mismatch(path, "an array", value)
        items = [item.convert(each, f"{path}[{at}]") for at, each in enumerate(value)]
        try:
            return container(items)
        except TypeError:
            raise mismatch(path, "an array of plain values", value) from None

    # `items` is there even when empty: some providers refuse an array without it.
    schema = {"type": "array", "items": item.schema}
    unique = {"uniqueItems": True} if container in (set, frozenset) else {}
    return Shape(schema | unique, convert, item.breadth, frozenset([container]))


def fixed_tuple(items: Sequence[Shape]) -> Shape:
    def convert(value: Any, path: str) -> tuple[Any, ...]:
        if not isinstance(value, list) or len(value) != len(items):
            raise mismatch(path, f"an array of {len(items)} items", value)
        return tuple(item.convert(value[at], f"{path}[{at}]") for at, item in enumerate(items))

    schemas = [item.schema for item in items]
    schema: Schema = {"type": "array", "items": either(schemas or [{}])}
    if any(each != schemas[0] for each in schemas):
        schema["prefixItems"] = schemas
    schema |= {"minItems": len(items), "maxItems": len(items)}
    return Shape(schema, convert, kinds=frozenset([tuple]))


def mapping(key: Shape, item: Shape) -> Shape:
    """Returns the shape of an object with any keys.

    Raises ValueError if a value of the shape `key` cannot be read from a JSON key.
    """
    if key.kinds == {int}:
        number = key.convert
        text = _scalar({"type": "string", "pattern": r"^-?\d+$"}, "a whole number", [str], int)
        key = Shape(text.schema, lambda name, path: number(text.convert(name, path), path))
    if key is not ANY and key.schema.get("type") != "string":
        raise ValueError("the keys are not strings")

    def convert(value: Any, path: str) -> dict[Any, Any]:
        if not isinstance(value, dict):
            raise mismatch(path, "an object", value)
        return {
            key.convert(name, f"{path}.{name}"): item.convert(each, f"{path}.{name}")
            for name, each in value.items()
        }

    schema: Schema = {"type": "object"}
    if key.schema.keys() - {"type"}:
        schema["propertyNames"] = key.schema
    if item.schema:
        schema["additionalProperties"] = item.schema
    return Shape(schema, convert, max(item.breadth, 2), frozenset([dict]))


def record(
    fields: Mapping[str, Shape],
    required: Sequence[str],
    build: type = dict,
    extra: Shape | None = None,
) -> Shape:
    """Returns the shape of an object with named fields.

    Other fields are allowed only if `extra` gives their shape.
    """
    names = {shape.alias or name: name for name, shape in fields.items()}
    if len(names) < len(fields):
        raise HintError("has an alias that is the name of another field. Rename one")
    required = [fields[name].alias or name for name in required if not fields[name].fill]
    fills = {name: shape.fill for name, shape in fields.items() if shape.fill}

    def convert(value: Any, path: str) -> Any:
        if not isinstance(value, dict):
            raise mismatch(path, "an object", value)
        prefix = f"{path}." if path else ""
        for name in required:
            if name not in value:
                raise ValueError(f"{prefix}{name}: this field is required")
        keywords = {}
        for name, each in value.items():
            if name in names:
                keywords[names[name]] = fields[names[name]].convert(each, prefix + name)
            elif extra and name not in fields:
                keywords[name] = extra.convert(each, prefix + name)
            else:
                raise ValueError(f"{prefix}{name}: unknown field; expected one of {list(names)}")
        keywords |= {name: fill() for name, fill in fills.items() if name not in keywords}
        try:
            return build(**keywords)
        except ValueError as error:
            problem = {"path": path, "message": str(error)}
            raise ArgumentError(f"{path}: {error}", [problem]) from error

    schema: Schema = {
        "type": "object",
        "properties": {k: fields[v].schema for k, v in names.items()},
    }
    if required:
        schema["required"] = list(required)
    schema["additionalProperties"] = False if extra is None else extra.schema or True
    return Shape(schema, convert, kinds=frozenset([build]))
