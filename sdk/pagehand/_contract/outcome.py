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
    #: Why it did not succeed, for code to decide on: one of the errors in rules.json.
    reason: str | None = None
    #: What a visitor may be told of that. The error in `value` is for the model and the console.
    notice: str | None = None

    def text(self, limit: int) -> str:
        return truncate(self.value, limit)


def returned(value: Any) -> Outcome:
    error = value.get("error") if isinstance(value, dict) else None
    return Outcome("succeeded" if error is None or error is False else "failed", value)


def failure(reason: str, name: str, detail: object = "", state: State = "failed") -> Outcome:
    return Outcome(state, {"error": ERRORS[reason].format(name=name, detail=detail)}, reason)


def unfinished(reason: str, name: str, detail: object, *, read_only: bool) -> Outcome:
    """A handler started and gave no result. For a write, nobody knows how far it got."""
    outcome = failure(reason, name, detail)
    if read_only:
        return outcome
    cause = outcome.value["error"]
    message = ERRORS["unknown"].format(detail=cause if cause[-1] in ".!?" else f"{cause}.")
    return Outcome("unknown", {"error": message, "outcome": "unknown"}, reason)
