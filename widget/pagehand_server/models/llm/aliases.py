"""Renames properties for Anthropic, which refuses a request with a name like `filter[status]`."""

import copy
import hashlib
import json
import re
from typing import Any

from pydantic_ai.models import Model
from referencing.jsonschema import DRAFT202012

from .providers import is_claude

_ALLOWED = re.compile(r"[a-zA-Z0-9_.-]{1,64}")


class Aliases:
    """The aliases of one request. They go into its schemas, and come out of the model's calls."""

    def __init__(self, model: Model) -> None:
        self._needed = is_claude(model)
        self._names: dict[str, str] = {}

    def schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        if self._needed:
            self._rename(schema := copy.deepcopy(schema))
        return schema

    def restored(self, arguments: str) -> str:
        """Returns the arguments with each alias replaced by the property's own name.

        An alias ends in a hash, so replacing it in the JSON text cannot touch any other key.
        """
        if not self._names:
            return arguments

        def own(match: re.Match[str]) -> str:
            return json.dumps(self._names.get(match[1], match[1]))

        return re.sub(rf'(?<!\\)"({_ALLOWED.pattern})"(?=\s*:)', own, arguments)

    def _rename(self, schema: Any) -> None:
        if not isinstance(schema, dict):
            return
        for inner in DRAFT202012.subresources_of(schema):
            self._rename(inner)
        if isinstance(properties := schema.get("properties"), dict):
            schema["properties"] = {self._alias(name): item for name, item in properties.items()}
            for name, item in properties.items():
                if isinstance(item, dict) and not _ALLOWED.fullmatch(name):
                    item.setdefault("title", name)
        if isinstance(required := schema.get("required"), list):
            schema["required"] = [self._alias(str(name)) for name in required]

    def _alias(self, name: str) -> str:
        if _ALLOWED.fullmatch(name):
            return name
        digest = hashlib.sha256(name.encode()).hexdigest()[:8]
        alias = "_".join([*_ALLOWED.findall(name), ""])[:56] + digest
        self._names[alias] = name
        return alias
