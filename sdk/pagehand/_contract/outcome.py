"""How a call ended, and the exact JSON that the model gets for it."""

from dataclasses import dataclass
from typing import Any, Literal

from .errors import Problem
from .rules import ERRORS
from .truncate import truncate

State = Literal["succeeded", "failed", "unknown", "declined", "cancelled", "expired"]


@dataclass(frozen=True)
class Outcome:
    state: State
    value: Any
    #: Why the call did not succeed, as a key of the errors in rules.json. Code decides on this.
    reason: str | None = None
    #: What the visitor may be told of a failure. The error in `value` is for the model and the
    #: console.
    notice: str | None = None
    #: If the arguments were refused, what is wrong with each field. These stay in the browser.
    problems: tuple[Problem, ...] = ()

    def text(self, limit: int) -> str:
        return truncate(self.value, limit)


def returned(value: Any) -> Outcome:
    error = value.get("error") if isinstance(value, dict) else None
    return Outcome("succeeded" if error is None or error is False else "failed", value)


def failure(reason: str, name: str, detail: object = "", state: State = "failed") -> Outcome:
    return Outcome(state, {"error": ERRORS[reason].format(name=name, detail=detail)}, reason)


def unfinished(reason: str, name: str, detail: object, *, read_only: bool) -> Outcome:
    """Returns the outcome of a handler that started but gave no result.

    A read has simply failed. A write's outcome is "unknown", since it may have taken effect.
    """
    outcome = failure(reason, name, detail)
    if read_only:
        return outcome
    cause = outcome.value["error"]
    message = ERRORS["unknown"].format(detail=cause if cause[-1] in ".!?" else f"{cause}.")
    return Outcome("unknown", {"error": message, "outcome": "unknown"}, reason)
