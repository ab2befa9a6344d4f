"""A tool's JSON Schema as a flat list of fields. The schema is untrusted and may be anything."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from itertools import islice
from operator import ge, gt, le, lt
from typing import Any

from .english import split_name, stems, wordset
from .numerals import Number

MAX_FIELDS = 48
MAX_OPTIONS = 300
MAX_OPTIONS_IN_ALL = 1500
MAX_DEPTH = 3
# References can fan out, so the work for one schema is counted, not only its depth.
MAX_STEPS = 2000

_KINDS_BY_LAST_WORD = {
    "id": wordset("id ids sku skus code ref reference uuid isbn key slug handle no number"),
    "email": wordset("email mail"),
    "url": wordset("url uri link website"),
    "path": wordset("path pathname href"),
    "phone": wordset("phone telephone mobile tel"),
    "date": wordset("date day birthday dob"),
    "time": wordset("time"),
    "number": wordset("price amount cost total budget"),  # A decimal travels as a string.
    "query": wordset("query q search keyword keywords term terms"),
    "prose": wordset(
        "message text body comment note notes feedback reason description content question review"
    ),
}
_KINDS_BY_FORMAT = {"email": "email", "uri": "url", "date": "date", "time": "time", "uuid": "id"}
_BOUNDS = {"minimum": ge, "maximum": le, "exclusiveMinimum": gt, "exclusiveMaximum": lt}
_DESCRIBES_ID = re.compile(r"(?i)^(the )?(\w+ )?(id|number|code)\b(?! of| or)|\bdigits\b")


@dataclass(frozen=True)
class Field:
    path: tuple[str, ...]
    schema: dict[str, Any]  # For a list, that of one item.
    description: str
    required: bool
    is_list: bool = False

    @cached_property
    def words(self) -> list[str]:
        return split_name(self.path[-1][:80])

    @property
    def label(self) -> str:
        return " ".join(self.words) or "value"

    @cached_property
    def name_stems(self) -> frozenset[str]:
        return stems(" ".join(self.words))

    @cached_property
    def type(self) -> str:
        return _type(self.schema)

    @cached_property
    def options(self) -> list[Any]:
        values = [self.schema["const"]] if "const" in self.schema else self.schema.get("enum")
        if not isinstance(values, list):
            return []
        return [value for value in values[:MAX_OPTIONS] if isinstance(value, str | int | float)]

    @cached_property
    def kind(self) -> str:
        """enum, name, a kind listed above, or else its type. An object or array is the form's."""
        if self.options:
            return "enum"
        last = "".join(self.words[-1:])
        if self.type in ("number", "integer"):
            names_one = last in ("id", "ids") or (last == "number" and len(self.words) > 1)
            return "id" if names_one else "number"
        if self.type != "string":
            return self.type
        if declared := self.schema.get("format"):
            return _KINDS_BY_FORMAT.get(
                str(declared), "date" if declared == "date-time" else "name"
            )
        kinds: list[str] = [kind for kind in ("phone", "email", "date") if kind in self.words]
        kinds += ["query"] * ("search" in self.words)
        kinds += [kind for kind, words in _KINDS_BY_LAST_WORD.items() if last in words]
        kinds += ["id"] * bool(_DESCRIBES_ID.search(self.description))
        return kinds[0] if kinds else "name"

    @property
    def takes_words(self) -> bool:
        """Whether plain words are a value, as they are for a path that may be a link's name."""
        is_link = self.kind == "path" and stems("name") <= stems(self.description)
        return is_link or self.kind in ("name", "query")

    def allows(self, number: Number) -> bool:
        bounds = ((self.schema.get(keyword), holds) for keyword, holds in _BOUNDS.items())
        return (
            (self.type != "integer" or number == int(number))
            and (self.type == "string" or not isinstance(number, Decimal))
            and all(holds(number, end) for end, holds in bounds if isinstance(end, int | float))
        )


def fields_of(parameters: Any) -> list[Field]:
    """The fields in declared order. Those of a nested object have a longer path."""
    reader = _Reader(parameters)
    fields, room = [], MAX_OPTIONS_IN_ALL
    for field in islice(reader.fields(reader.resolve(parameters), (), True), MAX_FIELDS):
        # References can give every field the same long enum. Each keeps a few values.
        if len(field.options) > (most := max(room, 12)):
            field = replace(field, schema=field.schema | {"enum": field.options[:most]})
        room -= len(field.options)
        fields.append(field)
    return fields


class _Reader:
    def __init__(self, root: Any) -> None:
        self.root = root
        self.steps = MAX_STEPS

    def fields(
        self, schema: dict[str, Any], path: tuple[str, ...], required: bool
    ) -> Iterator[Field]:
        properties = _as(dict, schema.get("properties"))
        listed = _as(list, schema.get("required"))[:MAX_OPTIONS]
        needed = [name for name in listed if isinstance(name, str)]
        for name in islice({**properties, **dict.fromkeys(needed)}, MAX_FIELDS):
            child = self.resolve(properties.get(name))
            here, wanted = (*path, str(name)), required and name in needed
            description = _as(str, child.get("description"))[:400]
            if _as(dict, child.get("properties")) and len(here) < MAX_DEPTH:
                # Half of an optional object would be invalid, so one with needs is left out.
                if wanted or not child.get("required"):
                    yield from self.fields(child, here, wanted)
            elif _type(child) == "array":
                yield Field(here, self.resolve(child.get("items")), description, wanted, True)
            else:
                yield Field(here, child, description, wanted)

    def resolve(self, schema: Any, depth: int = 0) -> dict[str, Any]:
        """One plain schema, with references followed."""
        self.steps -= 1
        if not isinstance(schema, dict) or depth > 8 or self.steps < 0:
            return {}
        if schema.keys().isdisjoint(("$ref", "allOf", "anyOf", "oneOf")):
            return schema
        # Only the form takes the second of two shapes, but every shape's constants count.
        listed = _as(list, schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf"))
        parts = [self.follow(schema.get("$ref")), *listed[:MAX_OPTIONS]]
        parts = [self.resolve(part, depth + 1) for part in parts]
        parts = [part for part in parts if part and part.get("type") != "null"]
        options = [Field(("",), part, "", False).options for part in parts]
        joined = {"enum": [value for values in options for value in values]}
        return (joined if all(options) else parts[0]) | schema

    def follow(self, reference: Any) -> Any:
        if not isinstance(reference, str) or reference.partition("/")[0] != "#":
            return None
        target = self.root
        for step in reference.split("/")[1:]:
            target = _as(dict, target).get(step.replace("~1", "/").replace("~0", "~"))
        return target


def _type(schema: dict[str, Any]) -> str:
    declared = schema.get("type")
    names = declared if isinstance(declared, list) else [declared]
    known = ("string", "number", "integer", "boolean", "object", "array")
    return next((name for name in known if name in names), "string")


def _as(kind: type, value: Any) -> Any:
    """The value if it is of this type, else an empty one."""
    return value if isinstance(value, kind) else kind()
