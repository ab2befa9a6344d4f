"""Turns a schema of a request into a JSON Schema that has no references and that providers accept.

The site checks every request itself. So where a rule cannot be kept, the result allows more than
the file does, and never less.
"""

import json
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from .document import Document, Json, Unusable, flag, mapping, prose, sequence

#: How many levels of objects and arrays are written out. Below them, any value is allowed. The
#: next number is tried if the schema would have too many parts.
_LEVELS = (8, 4, 2, 1)
_MAX_PARTS, _CHARS_A_PART = 4000, 100
_MAX_REFERENCES = 40
_DESCRIPTION_CHARS = 600
_TYPES = ("string", "integer", "number", "boolean", "array", "object", "null")
_COUNTS = ("minLength", "maxLength", "minItems", "maxItems")
_NOTES = ("description", "default")


class _TooLarge(Exception):
    pass


def convert(document: Document, schema: Any) -> Json:
    """Returns the schema of what a request may send. Raises Unusable."""
    key = json.dumps(schema)
    if key not in document.converted:
        document.converted[key] = _deepest_that_fits(document, schema)
    if (converted := document.converted[key]) is None:
        raise Unusable(f"one of its schemas has more than {_MAX_PARTS:,} parts")
    return dict(converted)


def _deepest_that_fits(document: Document, schema: Any) -> Json | None:
    for levels in _LEVELS:
        with suppress(_TooLarge):
            return _without_unknown_required(_Converter(document).convert(schema, levels, ()))
    return None


def types_of(schema: Json) -> list[str]:
    """Returns the types that a converted schema names, which may be none."""
    named = schema.get("type", [])
    return [named] if isinstance(named, str) else named


def is_file(schema: Json) -> bool:
    """Whether a converted schema stands for a file, or for a list of them."""
    inner = [schema.get("items", {}), *schema.get("anyOf", ())]
    return schema.get("format") == "binary" or any(is_file(part) for part in inner if part)


class _Converter:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._parts = 0

    def convert(self, node: Any, levels: int, within: tuple[str, ...]) -> Json:
        """`within` has the references that led here, by which a cycle is noticed."""
        node = mapping(node)
        schema = _plain_rules(node)
        # A long enum counts as several parts, since references can multiply it too.
        size = len(repr(schema)) + sum(map(len, mapping(node.get("properties"))))
        self._parts += 1 + size // _CHARS_A_PART
        if self._parts > _MAX_PARTS:
            raise _TooLarge
        if levels > 0:
            schema |= self._members(node, levels - 1, within)
        for part in self._parts_to_merge(node, levels, within):
            schema = _merged(schema, part)
        if flag(node.get("nullable")):
            schema = _nullable(schema)
        return schema

    def _parts_to_merge(self, node: Json, levels: int, within: tuple[str, ...]) -> Iterator[Json]:
        if isinstance(reference := node.get("$ref"), str):
            target = mapping(self._document.lookup(reference))
            if reference in within or len(within) > _MAX_REFERENCES:
                # A schema that contains itself is written out once, and is only named within that.
                about = prose(f"A {reference.rpartition('/')[2]}, as described above.", 200)
                yield _plain_rules(target) | {"description": about}
            else:
                yield self.convert(target, levels, (*within, reference))
        for part in sequence(node.get("allOf")):
            yield self.convert(part, levels, within)
        # The branches of a real file's `oneOf` often overlap, and it would then refuse every value.
        for keyword in ("oneOf", "anyOf"):
            if branches := sequence(node.get(keyword)):
                yield _union([self.convert(branch, levels, within) for branch in branches])

    def _members(self, node: Json, levels: int, within: tuple[str, ...]) -> Json:
        members: Json = {}
        fields = mapping(node.get("properties"))
        hidden = {name for name, field in fields.items() if self._is_read_only(field)}
        if fields:
            members["properties"] = {
                name: self.convert(field, levels, within)
                for name, field in fields.items()
                if name not in hidden
            }
        required = [name for name in sequence(node.get("required")) if isinstance(name, str)]
        if required:
            members["required"] = list(dict.fromkeys(required))
        if isinstance(extra := node.get("additionalProperties"), dict) or flag(extra):
            members["additionalProperties"] = self.convert(extra, levels, within)
        if isinstance(node.get("items"), dict) and "prefixItems" not in node:
            members["items"] = self.convert(node["items"], levels, within)
        return members

    def _is_read_only(self, field: Any) -> bool:
        field = mapping(field)
        if flag(field.get("readOnly")):
            return True
        parts = map(self._document.follow, [field, *sequence(field.get("allOf"))])
        return any(flag(mapping(part).get("readOnly")) for part in parts)


def _without_unknown_required(schema: Json) -> Json:
    """Takes read-only fields, which have been left out, from every `required` of a schema.

    This comes last, because one part of an `allOf` may require a field that another describes.
    """
    if "required" in schema and "properties" in schema:
        schema["required"] = [name for name in schema["required"] if name in schema["properties"]]
    inner = [schema.get("items"), schema.get("additionalProperties"), *schema.get("anyOf", ())]
    for part in filter(None, [*inner, *schema.get("properties", {}).values()]):
        _without_unknown_required(part)
    return schema


def _plain_rules(node: Json) -> Json:
    """Returns the keywords of a schema that hold no other schema, if their values make sense."""
    rules: Json = {}
    named = node.get("type")
    listed = named if isinstance(named, list) else [named] if named else []
    # In YAML, an unquoted null in a list of types is not the text "null".
    types = [name for name in _TYPES if name in listed or (name == "null" and None in listed)]
    if not types and "properties" in node:
        types = ["object"]
    rules |= _typed(types)
    if text := prose(node.get("description"), _DESCRIPTION_CHARS):
        rules["description"] = text
    if isinstance(node.get("format"), str):
        rules["format"] = node["format"]
    elif "json" not in str(node.get("contentMediaType", "json")) and "contentEncoding" not in node:
        # This is how OpenAPI 3.1 marks a file. JSON or base64 in a string is not one.
        rules["format"] = "binary"
    if options := [node["const"]] if "const" in node else sequence(node.get("enum")):
        rules["enum"] = options
    if isinstance(node.get("default"), str | int | float):
        rules["default"] = node["default"]
    if _is_pattern(node.get("pattern")):
        rules["pattern"] = node["pattern"]
    rules |= {key: node[key] for key in _COUNTS if type(node.get(key)) is int and node[key] >= 0}
    for bound, exclusive in (("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")):
        if _is_number(node.get(exclusive)):
            rules[exclusive] = node[exclusive]
        if _is_number(node.get(bound)):
            # In OpenAPI 3.0, the exclusive keyword is a flag on the other.
            rules[exclusive if flag(node.get(exclusive)) else bound] = node[bound]
    return rules


def _typed(types: list[str]) -> Json:
    return {"type": types[0] if len(types) == 1 else types} if types else {}


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 1e300


def _is_pattern(pattern: Any) -> bool:
    """Whether the page's Python, which checks the arguments, can apply a pattern."""
    try:
        with warnings.catch_warnings(action="error"):
            return isinstance(pattern, str) and bool(re.compile(pattern))
    except (re.error, Warning, OverflowError, RecursionError):
        return False


def _nullable(schema: Json) -> Json:
    schema = dict(schema)
    if (types := types_of(schema)) and "null" not in types:
        schema["type"] = [*types, "null"]
    if "enum" in schema and None not in schema["enum"]:
        schema["enum"] = [*schema["enum"], None]
    if "anyOf" in schema and {"type": "null"} not in schema["anyOf"]:
        schema["anyOf"] = [*schema["anyOf"], {"type": "null"}]
    return schema


def _union(branches: list[Json]) -> Json:
    """Returns a schema for any of the branches, which is no union if it need not be."""
    others = [b for b in branches if b.get("type") != "null" and b.get("enum") != [None]]
    if not others:
        return {"type": "null"}
    if len(others) == 1:
        schema = others[0]
    elif all("enum" in branch for branch in others):
        options = [option for branch in others for option in branch["enum"]]
        schema = {key: others[0][key] for key in _NOTES if key in others[0]} | {"enum": options}
        if all(isinstance(option, str) for option in options):
            schema["type"] = "string"
    else:
        schema = {"anyOf": others}
    return _nullable(schema) if len(others) < len(branches) else schema


def _merged(own: Json, part: Json) -> Json:
    """Returns one schema for two that both apply. Where they differ, `own` counts."""
    merged = part | own
    if "properties" in own and "properties" in part:
        ours, theirs = own["properties"], part["properties"]
        merged["properties"] = {
            name: _merged(ours.get(name, {}), theirs.get(name, {})) for name in ours | theirs
        }
    if "required" in own and "required" in part:
        merged["required"] = list(dict.fromkeys(own["required"] + part["required"]))
    return merged
