"""What the model is given and what it returns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import dist
from typing import Any

from ...core.contract import Declaration

#: Characters of a field's name, or of an enum's value.
MAX_EMBEDDED_NAME = 40

Embed = Callable[[str], Sequence[float]]
"""Turns a text into a unit vector. It should cache: a tool's texts are asked for on every turn."""
Tool = Declaration


@dataclass(frozen=True)
class ToolUse:
    """A call that the model wants, or one in the history with how it ended."""

    name: str
    arguments: dict[str, Any]
    state: str = "pending"
    result: Any = None
    reason: str | None = None
    notice: str | None = None


@dataclass(frozen=True)
class Message:
    role: str
    text: str = ""
    calls: Sequence[ToolUse] = ()
    memo: dict[str, Any] | None = None
    """JSON that the model wants back with this message in later history."""
    gave_up: bool = False
    """Whether it says that the model has no answer, or cannot do what was asked."""


def similarity(embed: Embed, first: str, second: str) -> float:
    """The cosine of two texts. For unit vectors the distance gives it, in one loop in C."""
    return 1 - dist(embed(first), embed(second)) ** 2 / 2
