"""The templates of `confirm` and `label`, such as "Post on ticket {reply.ticket}?".

A field names a parameter, and each dot reaches one level into it. `protocol/templates.js` has the
same rules for the page, and `tests/support/templates.json` holds both to the same cases.
"""

import re
from collections.abc import Mapping
from typing import Any

from .errors import RegistrationError
from .json_data import dumps
from .rules import TEMPLATE_FIELD

Schema = dict[str, Any]

_FIELD = re.compile(TEMPLATE_FIELD)
#: Stands for a field that the call leaves out, and that has no default.
_MISSING = "…"


def check_template(option: str, template: str, parameters: Schema) -> None:
    """Raise a RegistrationError if a field of the template is not in the tool's schema."""
    for field in _FIELD.findall(template):
        schemas, names = [parameters], field.split(".")
        for depth, name in enumerate(names):
            known = _properties(schemas, parameters)
            if name not in known:
                owner = f"the fields of {'.'.join(names[:depth])}" if depth else "the parameters"
                raise RegistrationError(
                    f"{option} uses {{{field}}}, but {owner} are: {', '.join(known) or 'none'}"
                )
            schemas = known[name]


def fill_template(template: str, parameters: Schema, arguments: Mapping[str, Any]) -> str:
    """Return the template with each field replaced by its argument, or else by its default."""

    def text_of(match: re.Match[str]) -> str:
        schemas: list[Any] = [parameters]
        value: Any = arguments
        for name in match[1].split("."):
            if not isinstance(value, Mapping):
                return _MISSING
            schemas = _properties(schemas, parameters).get(name, [])
            defaults = (s["default"] for s in schemas if isinstance(s, dict) and "default" in s)
            value = value[name] if name in value else next(defaults, _MISSING)
        return _text(value)

    return _FIELD.sub(text_of, template)


def _text(value: object) -> str:
    if isinstance(value, list) and value:
        return ", ".join(item if isinstance(item, str) else dumps(item) for item in value)
    return value if isinstance(value, str) else dumps(value)


def _properties(schemas: list[Any], root: Schema) -> dict[str, list[Any]]:
    """Return the schemas of each property, looking through references and alternatives."""
    found: dict[str, list[Any]] = {}
    waiting, seen = list(schemas), set()
    for schema in waiting:
        # A schema may refer to itself.
        if not isinstance(schema, dict) or id(schema) in seen:
            continue
        seen.add(id(schema))
        waiting.append(_target(schema.get("$ref"), root))
        for keyword in ("anyOf", "oneOf", "allOf"):
            waiting += schema.get(keyword, [])
        for name, inner in schema.get("properties", {}).items():
            found.setdefault(name, []).append(inner)
    return found


def _target(reference: object, root: Schema) -> object:
    """Return the part of `root` that a reference such as "#/$defs/Reply" points to."""
    if not isinstance(reference, str):
        return None
    target: object = root
    for key in reference.split("/")[1:]:
        target = target.get(key) if isinstance(target, dict) else None
    return target
