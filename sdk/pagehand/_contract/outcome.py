"""How a call ended, and the exact JSON that the model gets for it."""

from dataclasses import dataclass
from typing import Any, Literal

from .rules import ERRORS
from .truncate import truncate

State = Literal["succeeded", "failed", "unknown", "declined", "cancelled", "expired"]


@dataclass(frozen=True)
class Outcome:
    state: State
    value: Any

    def text(self, limit: int) -> str:
        return truncate(self.value, limit)


def returned(value: Any) -> Outcome:
    error = value.get("error") if isinstance(value, dict) else None
    return Outcome("succeeded" if error is None or error is False else "failed", value)


def failure(kind: str, name: str, detail: object = "", state: State = "failed") -> Outcome:
    """`kind` is one of the errors in rules.json."""
    return Outcome(state, {"error": ERRORS[kind].format(name=name, detail=detail)})


def unfinished(kind: str, name: str, detail: object, *, read_only: bool) -> Outcome:
    """A handler started and was cut short. For a write, nobody knows how far it got."""
    outcome = failure(kind, name, detail)
    if read_only:
        return outcome
    message = ERRORS["unknown"].format(detail=outcome.value["error"])
    return Outcome("unknown", {"error": message, "outcome": "unknown"})
