"""Turns an operation's parameters and body into a tool's arguments, side by side.

Beside their schema it writes the plan, which says where each argument goes in the request.
`pagehand/_operations/plan.py` describes the plan, and carries it out in the page.
"""

import re
from dataclasses import dataclass, field
from typing import Any

from ...core.operations import FIELDS
from .document import Document, Json, Unusable, flag, mapping, prose, sequence
from .schemas import convert, is_file, types_of

PLACEHOLDER = re.compile(r"\{([^{}/]+)\}")

_BODY = "body"
_FORM, _MULTIPART = "application/x-www-form-urlencoded", "multipart/form-data"
#: The styles that each place allows. The first is the default.
_STYLES = {
    "path": ("simple", "label", "matrix"),
    "query": ("form", "spaceDelimited", "pipeDelimited", "deepObject"),
}
_STYLED = {"style", "explode"}
# The browser or `pagehand.request` sends these, or else the standard says to ignore them.
_SUPPLIED_HEADER = re.compile(r"accept|content-type|authorization|user-agent|.*[cx]srf.*", re.I)


@dataclass
class Arguments:
    properties: dict[str, Json] = field(default_factory=dict)
    required: list[str] = field(default_factory=list)
    #: The schema of other arguments, if the body takes fields that it does not name.
    others: Json | None = None
    #: The files that the visitor chooses, as in `Declaration.files`.
    files: list[Json] = field(default_factory=list)
    #: The parts of the plan for the parameters and for the body.
    parameters: list[Json] = field(default_factory=list)
    body: Json | None = None
    #: The required headers, which only `api_headers` can supply.
    headers: list[str] = field(default_factory=list)

    def add(self, name: str, schema: Json, required: bool) -> None:
        self.properties[name] = schema
        if required:
            self.required.append(name)

    def schema(self) -> Json:
        fields = {"type": "array", "items": {"type": "string"}}
        about = 'Cuts the result down to these fields of each record, as in ["id", "owner.name"].'
        return {
            "type": "object",
            "properties": self.properties | {FIELDS: fields | {"description": about}},
            **({"required": self.required} if self.required else {}),
            # Sites ignore a filter that they do not know, and the answer would look filtered.
            "additionalProperties": False if self.others is None else self.others,
        }


def read_arguments(
    document: Document, method: str, path: str, item: Json, operation: Json
) -> Arguments:
    """Reads one operation of the path item `item`. Raises Unusable."""
    arguments = Arguments()
    body = mapping(document.follow(operation.get("requestBody")))
    if method in ("GET", "HEAD"):
        if flag(body.get("required")):
            raise Unusable(f"it needs a body, which a browser cannot send with {method}")
        body = {}
    reserved = {FIELDS, _BODY} if body else {FIELDS}
    for parameter in _parameters(document, path, item, operation):
        _add_parameter(arguments, document, parameter, reserved)
    if content := mapping(body.get("content")):
        _add_body(arguments, document, content, flag(body.get("required")), method)
    return arguments


def is_json(media_type: str) -> bool:
    return bool(re.fullmatch(r"\*/\*|application/\*|[^;]*[/+]json\s*(;.*)?", media_type, re.I))


def _parameters(document: Document, path: str, item: Json, operation: Json) -> list[Json]:
    """Returns the path's parameters, then the others. An operation's own replace shared ones."""
    placeholders = PLACEHOLDER.findall(path)
    # Some files leave a path's parameter undescribed, or describe one that it does not have.
    found: dict[tuple[str, str], Json] = {
        ("path", name): {"name": name, "in": "path"} for name in placeholders
    }
    for given in [*sequence(item.get("parameters")), *sequence(operation.get("parameters"))]:
        parameter = mapping(document.follow(given))
        place, name = parameter.get("in"), parameter.get("name")
        if place not in ("path", "query", "header", "cookie") or not isinstance(name, str):
            raise Unusable('one of its parameters lacks a name, or a valid "in"')
        if place != "path" or name in placeholders:
            found[place, name] = parameter
    return list(found.values())


def _add_parameter(
    arguments: Arguments, document: Document, parameter: Json, reserved: set[str]
) -> None:
    name, place = parameter["name"], parameter["in"]
    required = place == "path" or flag(parameter.get("required"))
    if place not in _STYLES:
        if place == "header" and required and not _SUPPLIED_HEADER.fullmatch(name):
            arguments.headers.append(name)
        return
    media_type, media = next(iter(mapping(parameter.get("content")).items()), ("", parameter))
    schema = convert(document, mapping(media).get("schema"))
    if place == "path" and not schema.keys() & {"type", "enum", "anyOf"}:
        schema["type"] = ["string", "integer"]
    if text := prose(parameter.get("description"), 600):
        schema["description"] = text
    argument = name
    while argument in reserved or argument in arguments.properties:
        argument += f"_{place}"
    arguments.add(argument, schema, required)
    how = {"json": True} if is_json(media_type) else _style(parameter, place)
    arguments.parameters.append({"argument": argument, "name": name, "in": place, **how})


def _style(given: Json, place: str) -> Json:
    style = given.get("style") or _STYLES[place][0]
    if style not in _STYLES[place]:
        raise Unusable(f"it has the style {str(style)[:40]!r}, which a {place} cannot have")
    return {"style": style, "explode": flag(given.get("explode", style == "form"))}


def _add_body(
    arguments: Arguments, document: Document, content: Json, required: bool, method: str
) -> None:
    plan, schema = _choose_media(document, content)
    arguments.body = plan | {"required": required, "isList": "array" in types_of(schema)}
    if plan["as"] == "file":
        name = "file" if "file" not in arguments.properties else _BODY
        arguments.files.append({"name": name, "required": True})
        return
    if plan["as"] == "multipart":
        schema = _take_files(arguments, schema)
    fields = schema.get("properties", {})
    clashes = fields.keys() & {FIELDS, *arguments.properties}
    is_optional = not required and "null" in types_of(schema)
    # Django REST framework's own generator gives a partial update the schema of a creation.
    if method == "PATCH" and not required:
        schema = {key: value for key, value in schema.items() if key != "required"}
    if clashes or "anyOf" in schema or not (fields or arguments.files):
        arguments.body["argument"] = _BODY
        arguments.add(_BODY, schema, required and not arguments.files)
        return
    for name, inner in fields.items():
        arguments.add(name, inner, name in schema.get("required", ()) and not is_optional)
    arguments.others = schema.get("additionalProperties")


def _choose_media(document: Document, content: Json) -> tuple[Json, Json]:
    """Returns how the body is sent, and its schema. JSON is preferred, unless there is a file."""
    media = {name.partition(";")[0].strip().lower(): mapping(m) for name, m in content.items()}
    json_type = "application/json" if "application/json" in media else None
    json_type = json_type or next(filter(is_json, media), None)

    def schema_of(media_type: str) -> Json:
        return convert(document, media[media_type].get("schema"))

    def form(kind: str, media_type: str) -> Json:
        encoding = mapping(media[media_type].get("encoding"))
        styled = {name: how for name, how in encoding.items() if mapping(how).keys() & _STYLED}
        return {"as": kind, "styles": {name: _style(styled[name], "query") for name in styled}}

    if _MULTIPART in media:
        schema = schema_of(_MULTIPART)
        if not json_type or any(map(is_file, schema.get("properties", {}).values())):
            also = {"orJson": True} if json_type == "application/json" else {}
            return form("multipart", _MULTIPART) | also, schema
    if json_type:
        sent = "application/json" if "*" in json_type else json_type
        return {"as": "json", "type": sent}, schema_of(json_type)
    if _FORM in media:
        return form("form", _FORM), schema_of(_FORM)
    media_type = next(iter(media))
    schema = schema_of(media_type)
    if is_file(schema) or not (types_of(schema) or "anyOf" in schema):
        return {"as": "file", "type": media_type}, {}
    if "string" in types_of(schema):
        return {"as": "text", "type": media_type}, schema
    raise Unusable(f"its body is {media_type[:60]}, and not JSON, a form, a file or text")


def _take_files(arguments: Arguments, schema: Json) -> Json:
    """Moves a form's files to the card, where the visitor chooses them. Returns the rest."""
    fields: dict[str, Any] = schema.get("properties", {})
    names = [name for name in fields if is_file(fields[name])]
    if not names:
        return schema
    if clashes := {FIELDS, *arguments.properties}.intersection(names):
        raise Unusable(f"its file {min(clashes)!r} has the name of one of its parameters")
    required = schema.get("required", [])
    arguments.files += [{"name": name, "required": name in required} for name in names]
    return schema | {
        "properties": {name: fields[name] for name in fields if name not in names},
        "required": [name for name in required if name not in names],
    }
