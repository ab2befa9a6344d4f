"""What the model is given and what it returns."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from math import dist
from typing import Any

from ...core.contract import Declaration

MAX_EXAMPLES = 12
MAX_CHOICES = 8
MAX_LABEL = 70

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
    asks: tuple[str, ...] = ()  # The missing or doubtful arguments, for which the form opens.
    displays: Sequence[str] = ()


@dataclass(frozen=True)
class Message:
    role: str
    text: str = ""
    calls: Sequence[ToolUse] = ()
    memo: dict[str, Any] | None = None  # JSON that comes back with this message in later history.
    gave_up: bool = False  # It says that the model has no answer, or cannot do what was asked.
    choices: tuple[str, ...] = ()  # Buttons, each of which sends its label as the next message.


def examples_of(tool: Tool) -> list[str]:
    return [example[:300] for example in tool.examples[:MAX_EXAMPLES]]


def similarity(embed: Embed, first: str, second: str) -> float:
    """The cosine of two texts. For unit vectors the distance gives it, in one loop in C."""
    return 1 - dist(embed(first), embed(second)) ** 2 / 2


def labelled_choices(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """What each button means, by a label that is short, on one line and unlike the others."""
    meanings: dict[str, Any] = {}
    for number, (text, meaning) in enumerate(islice(pairs, MAX_CHOICES), 1):
        label = " ".join(text.split())[:MAX_LABEL].strip()
        label = label if label and label not in meanings else f"{label} ({number})".strip()
        meanings[label] = meaning
    return meanings
