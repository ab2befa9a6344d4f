"""Builds the shapes that pydantic validates: its models, its types, and hints with validators."""

import dataclasses
import json
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, get_args

from .._contract.errors import ArgumentError
from .limits import divides_exactly, needs_pydantic
from .shapes import HintError, Schema, Shape, either, fits_float, mismatch

_ONE = ("items", "additionalProperties", "propertyNames", "contains", "not", "contentSchema")
_SEVERAL = ("anyOf", "oneOf", "allOf", "prefixItems")
_NAMED = ("properties", "patternProperties")
_PROBLEMS_SHOWN = 10


def validated(hint: Any, kinds: frozenset[type]) -> Shape:
    pydantic = sys.modules["pydantic"]
    try:
        adapter = pydantic.TypeAdapter(hint)
        schema = _schema_of(adapter)
    except Exception as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise HintError(f"has a hint that pydantic cannot read from JSON: {cause}") from None

    def convert(value: Any, path: str) -> Any:
        try:
            # The value is validated as JSON, because only then does a strict model accept a date as
            # text, as its schema promises.
            converted = adapter.validate_json(json.dumps(value))
        except pydantic.ValidationError as error:
            found = [(path + _place(e["loc"]), e) for e in error.errors()[:_PROBLEMS_SHOWN]]
            told = "; ".join(f"{place}: {each['msg']}" for place, each in found)
            problems = ({"path": place, "message": _own_words(each)} for place, each in found)
            raise ArgumentError(told, problems) from None
        for number in _leaves(value):
            if type(number) is int and not fits_float(number) and _rounded(number, converted):
                raise mismatch(path, "only numbers that a float holds exactly", number)
        return converted

    definitions, recursive = schema.pop("$defs", {}), set[str]()
    schema = _inlined(schema, definitions, (), recursive)
    kept: Schema = {}
    while waiting := recursive - kept.keys():
        name = min(waiting)
        kept[name] = _inlined(definitions[name], definitions, (name,), recursive)
    return Shape(schema | ({"$defs": kept} if kept else {}), convert, kinds=kinds)


def _schema_of(adapter: Any) -> Schema:
    """Returns pydantic's schema with only those titles that the site gave to fields.

    A card uses a title as a field's label. The titles that pydantic makes up only repeat a name.
    """
    from pydantic.json_schema import GenerateJsonSchema

    class OwnTitles(GenerateJsonSchema):
        def field_title_should_be_set(self, schema: Any) -> bool:
            return False

    schema: Schema = adapter.json_schema(schema_generator=OwnTitles)
    for model in (schema, *schema.get("$defs", {}).values()):
        model.pop("title", None)
    return schema


def _own_words(error: Mapping[str, Any]) -> str:
    """Returns a validator's message as it was raised, without pydantic's "Value error, "."""
    is_raised = error["type"] in ("value_error", "assertion_error")
    return str(error.get("ctx", {}).get("error", error["msg"]) if is_raised else error["msg"])


def rivals(members: Sequence[Any]) -> list[int]:
    """Returns the positions of the members of a union among which pydantic must choose.

    They are the members that hold a model or a dataclass, if there are several and one has a model.
    """
    records = {at: found for at, member in enumerate(members) if (found := _records(member))}
    has_model = any(needs_pydantic(record) for found in records.values() for record in found)
    return list(records) if has_model and len(records) > 1 else []


def _records(hint: Any) -> list[type]:
    if isinstance(hint, type) and (hasattr(hint, "model_fields") or dataclasses.is_dataclass(hint)):
        return [hint]
    parts = [hint.__value__] if type(hint).__name__ == "TypeAliasType" else get_args(hint)
    return [record for part in parts for record in _records(part)]


def _place(steps: tuple[str | int, ...]) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)


def _rounded(number: int, converted: object) -> bool:
    # Going through `str` gives infinity for a number too large for a float, rather than an error.
    nearest = float(str(number))
    return any(type(leaf) is float and leaf == nearest for leaf in _leaves(converted))


def _leaves(value: Any) -> Iterator[Any]:
    if hasattr(type(value), "model_fields") or dataclasses.is_dataclass(value):
        value = getattr(value, "__dict__", {})
    if isinstance(value, Mapping | list | tuple | set | frozenset):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _leaves(item)
    else:
        yield value


def _inlined(schema: Any, definitions: Schema, around: tuple[str, ...], recursive: set[str]) -> Any:
    """Returns pydantic's schema with its references inlined, as plain as that of any other hint.

    Only a type that contains itself keeps its `$ref`, and its name is added to `recursive`.
    """
    if not isinstance(schema, dict):
        return schema
    if name := schema.get("$ref", "").removeprefix("#/$defs/"):
        if name in around:
            recursive.add(name)
            return schema
        if name in definitions:
            whole = definitions[name] | {k: v for k, v in schema.items() if k != "$ref"}
            return _inlined(whole, definitions, (*around, name), recursive)

    def inner(part: Any) -> Any:
        return _inlined(part, definitions, around, recursive)

    result: Schema = {}
    unchecked = []
    for keyword, given in schema.items():
        if keyword in _ONE:
            result[keyword] = inner(given)
        elif keyword == "anyOf":
            result = either([inner(part) for part in given]) | result
        elif keyword == "oneOf" and "type" not in schema:
            # A value may fit several members of a tagged union, since the tag decides among them.
            tag = schema.get("discriminator", {}).get("propertyName")
            result["anyOf"] = [_requiring(tag, inner(part)) for part in given]
        elif keyword in _SEVERAL:
            result[keyword] = [inner(part) for part in given]
        elif keyword in _NAMED:
            result[keyword] = {key: inner(part) for key, part in given.items()}
        elif keyword == "const":
            result["enum"] = [given]
        elif keyword == "multipleOf" and not divides_exactly(given):
            unchecked.append(f"Give a multiple of {given}.")
        elif keyword == "pattern" and not _compiles(given):
            unchecked.append(f"Give text that matches {given}")
        elif keyword != "discriminator":
            result[keyword] = given
    if unchecked:  # pydantic still enforces the rules that were moved into the description.
        result["description"] = " ".join([result.get("description", ""), *unchecked]).strip()
    return result


def _requiring(tag: str | None, member: Schema) -> Schema:
    """Marks a union's tag as required. pydantic needs it even where the field has a default."""
    if tag is None:
        return member
    return member | {"required": list(dict.fromkeys([tag, *member.get("required", [])]))}


def _compiles(pattern: str) -> bool:
    """Returns whether Python can compile a pattern.

    pydantic uses Rust's regular expressions, which have character classes that Python lacks.
    """
    try:
        re.compile(pattern)
    except re.error:
        return False
    return True


def lift_definitions(schema: Schema) -> None:
    """Moves each `$defs` to the root of a tool's schema, which is where a `$ref` looks."""
    lifted: Schema = {}
    pending: list[Any] = [schema]
    while pending:
        if isinstance(part := pending.pop(), dict):
            for name, definition in part.pop("$defs", {}).items():
                if lifted.setdefault(name, definition) != definition:
                    raise HintError(f"uses two models named {name}. Rename one")
            pending += part.values()
        elif isinstance(part, list):
            pending += part
    if lifted:
        schema["$defs"] = lifted
