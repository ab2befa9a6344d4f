"""Shortens an operation's declaration for a prompt.

Only the model sees the short form. A call is checked against the whole schema, so an argument that
is not spelled out here can still be used.
"""

import re
from dataclasses import replace

from ..articles.search.word_index import words
from ..core.contract import FIND_TOOLS, Declaration, dumps
from ..core.operations import FIELDS
from .reading.document import Json, prose

# These arguments page, search, sort or name records in most APIs, so they come before others.
_USUAL = re.compile(
    rf"{FIELDS}|q|query|search|limit|offset|skip|page|page_?size|per_page|cursor|order_?by|"
    r"ordering|sort|id|name|title|status",
    re.IGNORECASE,
)
_KEPT = ("type", "required", "default")
_ABOUT_CHARS, _ENUM_CHARS, _ARGUMENT_CHARS = 100, 200, 260
_SHORTENED = f"This is shortened. Call {FIND_TOOLS} with this tool's name to see more of it."
_OTHERS = "It also takes"


def size_of(tool: Declaration) -> int:
    return len(tool.name + tool.description + dumps(tool.parameters))


def brief(tool: Declaration, query: str, room: int) -> Declaration:
    """Returns the tool in about `room` characters, with the arguments that suit `query` first."""
    if size_of(tool) <= room:
        return tool
    share = room // 6
    description = "\n".join(prose(line, share) for line in tool.description.splitlines())
    fields: dict[str, Json] = tool.parameters["properties"]
    required = tool.parameters.get("required", [])
    ranks = _ranks(tool, query)
    # Among equals, a plain name such as `site` is likelier to be wanted than `rear_port_count`.
    order = sorted(fields, key=lambda name: (ranks[name], name.count("_")))
    room -= len(tool.name + description + dumps(required) + _SHORTENED + _OTHERS) + 100
    # Names are the cheapest way to tell of an argument, so up to half the room is held for them.
    for_names = min(len(", ".join(order)), room // 2)
    left, shown = room - for_names, {}
    for name in order:
        is_wanted = ranks[name] < 2
        most = min(left, room // 2 if is_wanted else max(_ARGUMENT_CHARS, room // 20))
        forms = (fields[name], *(_lean(fields[name], levels) for levels in (3, 2, 1, 0)))
        form = next((form for form in forms if len(name + dumps(form)) + 4 <= most), None)
        if form is not None or name in required:
            shown[name] = forms[-1] if form is None else form
            left -= len(name + dumps(shown[name])) + 4
    others = _named([name for name in order if name not in shown], for_names + left)
    schema = {"type": "object", "properties": shown, **({"required": required} if required else {})}
    description = "\n".join(filter(None, [description, others, _SHORTENED]))
    return replace(tool, description=description, parameters=schema)


def _ranks(tool: Declaration, query: str) -> dict[str, int]:
    """Returns how soon each argument is spelled out. The lowest rank comes first."""
    required = tool.parameters.get("required", [])
    # The words that found the tool, such as "device", say nothing about its arguments.
    said = set(words(query)).difference(words(tool.name))
    spelled = {term.strip(".") for term in re.split(r"[\s,=?`]+", query)}

    def rank(name: str) -> int:
        if name in required or name in spelled:
            return 0 if name in required else 1
        # Django's filters come with variants, such as name__icontains beside name.
        is_variant = "__" in name
        if not is_variant and said.issuperset(words(name)):
            return 2
        if _USUAL.fullmatch(name):
            return 3
        return (4 if said.intersection(words(name)) else 5) + 2 * is_variant

    return {name: rank(name) for name in tool.parameters["properties"]}


def _lean(schema: Json, levels: int, *, described: bool = True) -> Json:
    """Returns a schema without its finer rules, and with only `levels` levels of its fields."""
    lean = {keyword: schema[keyword] for keyword in _KEPT if keyword in schema}
    if "enum" in schema and len(dumps(schema["enum"])) <= _ENUM_CHARS:
        lean["enum"] = schema["enum"]
    elif described and levels and "description" in schema:
        lean["description"] = prose(schema["description"], _ABOUT_CHARS)
    if "items" in schema:
        lean["items"] = _lean(schema["items"], levels, described=False)
    if "anyOf" in schema and levels:
        lean["anyOf"] = [_lean(branch, levels, described=False) for branch in schema["anyOf"]]
    if "properties" in schema and levels:
        fields = schema["properties"].items()
        lean["properties"] = {n: _lean(field, levels - 1, described=False) for n, field in fields}
    else:
        lean.pop("required", None)
    return lean


def _named(names: list[str], room: int) -> str:
    """Returns a sentence with as many of the names as fit."""
    kept = []
    for name in names:
        if (room := room - len(name) - 2) < 0:
            break
        kept.append(name)
    if more := len(names) - len(kept):
        kept.append(f"{more} more arguments")
    return f"{_OTHERS}: {', '.join(kept)}." if kept else ""
