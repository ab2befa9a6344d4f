"""The shape of each route's body, or of its query if the method is GET.

The shapes are plain data, since pydantic does not run in a static site's worker. The server makes
pydantic's models from them, in `http/bodies.py`.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from .contract import MAX_DISPLAYS
from .conversation import Rating


@dataclass(frozen=True)
class Field:
    kind: object
    #: The keyword arguments for `pydantic.Field`. A field without a `default` is required.
    rules: Mapping[str, Any]


def _field(kind: object, **rules: Any) -> Field:
    return Field(kind, rules)


#: A body is described by its fields, or by the name of a model in AG-UI's own package.
Body = Mapping[str, Field] | Literal["RunAgentInput"]

_TEXT = _field(str)
_OPTIONAL_TEXT = _field(str | None, default=None)
_DisplayKind = Literal["table", "chart", "cards", "file", "image"]

RUN: Body = "RunAgentInput"
SITE = {"site": _TEXT}
SINCE = {"since": _OPTIONAL_TEXT}
TAKE = SINCE | {"from": _field(str | None)}
CLAIM = SINCE | {
    "claimant": _field(str, pattern=r"^[\w-]{1,100}$"),
    "approved": _field(bool, default=False),
    "arguments": _OPTIONAL_TEXT,
}
REPORT = SINCE | {
    "state": _field(Literal["succeeded", "failed", "unknown"]),
    "result": _TEXT,
    "reason": _OPTIONAL_TEXT,
    "notice": _OPTIONAL_TEXT,
    "displays": _field(list[_DisplayKind] | None, default=None, max_length=MAX_DISPLAYS),
    "durationMs": _field(float | None, default=None, ge=0, le=1e9),
}
FEEDBACK = {
    "messageId": _TEXT,
    "rating": _field(Rating | None),
    "comment": _field(str | None, default=None, max_length=1000),
}
LISTING = SITE | {"before": _OPTIONAL_TEXT}
OPERATION = SITE | {"name": _field(str, default="")}
SEARCH = SITE | {"query": _field(str, default="", max_length=500)}
DELETION = SITE | {"id": _TEXT}
