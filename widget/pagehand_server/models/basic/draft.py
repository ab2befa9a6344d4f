"""A call while its arguments are being gathered."""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from .mentions import Mention, Span
from .messages import Tool
from .schema import Field, fields_of


@dataclass
class Draft:
    """A call that may still lack values."""

    tool: Tool
    fields: list[Field]
    arguments: dict[str, Any]
    refused: list[Field]
    """Fields for which the visitor gave a value that the schema does not allow."""
    taken: list[Span]
    spare: list[Mention]
    """Phrases that no field took."""

    @classmethod
    def start(cls, tool: Tool, arguments: dict[str, Any] | None = None) -> "Draft":
        return cls(tool, fields_of(tool.parameters), deepcopy(arguments or {}), [], [], [])

    @property
    def missing(self) -> list[Field]:
        wanted = (field for field in self.fields if field.required or field in self.refused)
        return [field for field in wanted if self.get(field) is None]

    def get(self, field: Field) -> Any:
        value: Any = self.arguments
        for name in field.path:
            value = value.get(name) if isinstance(value, dict) else None
        return value

    def put(self, field: Field, value: Any) -> None:
        holder = self.arguments
        for name in field.path[:-1]:
            if not isinstance(holder.get(name), dict):
                holder[name] = {}
            holder = holder[name]
        holder[field.path[-1]] = [value] if field.is_list and not isinstance(value, list) else value

    def clear(self, field: Field) -> None:
        holder = self.arguments
        for name in field.path[:-1]:
            holder = holder[name]
        del holder[field.path[-1]]
