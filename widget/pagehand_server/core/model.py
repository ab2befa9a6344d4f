"""What the server asks of a model, whether `basic` or a language model."""

from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from .contract import ArgumentError, Declaration, dumps
from .conversation import Message
from .text import parse_json, storable

BASIC = "basic"


@dataclass(frozen=True)
class Prompt:
    instructions: str
    #: Starts with a visitor's message, and every call in it has its result.
    history: Sequence[Message]
    tools: Sequence[Declaration]
    #: Both are in `instructions` too. They stand apart for a model that cannot read those.
    page: dict[str, str] | None = None
    context: str | None = None


@dataclass(frozen=True)
class TextDelta:
    text: str


@dataclass(frozen=True)
class CallRequest:
    """A call as the model wrote it: nothing about it has been checked."""

    name: str
    arguments: str

    def parsed(self) -> dict[str, Any]:
        """Raises ArgumentError."""
        try:
            value = parse_json(storable(dumps(parse_json(self.arguments.strip() or "{}"))))
        except ValueError as error:
            raise ArgumentError(f"they are not valid JSON ({error})") from None
        if value is not None and not isinstance(value, dict):
            raise ArgumentError("they must be a JSON object")
        return value or {}


@dataclass(frozen=True)
class StepEnd:
    memo: dict[str, Any] | None = None
    #: As the provider counted them, if it did.
    tokens: int = 0


StepEvent = TextDelta | CallRequest | StepEnd


class Model(Protocol):
    #: A model that can pick the wrong tool asks before any write.
    asks_before_writes: bool

    def step(self, prompt: Prompt) -> AsyncGenerator[StepEvent]:
        """Yields text and calls, then one StepEnd. Raises ModelFailure."""

    async def close(self) -> None: ...
