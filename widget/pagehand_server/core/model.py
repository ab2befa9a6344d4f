"""What the server asks of a model, whether `basic`, a language model or a site's agent."""

from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from .contract import ArgumentError, Declaration, dumps
from .conversation import Ending, Message
from .text import parse_json, storable
from .visitor import Visitor

BASIC = "basic"


@dataclass(frozen=True)
class Prompt:
    instructions: str
    #: Starts with a visitor's message, and every call in it has its result.
    history: Sequence[Message]
    tools: Sequence[Declaration]
    #: Both are in `aside` too. They stand apart for a model that cannot read that.
    page: dict[str, str] | None = None
    context: str | None = None
    visitor: Visitor | None = None
    #: What holds only for this step, such as the page's text.
    aside: str = ""


@dataclass(frozen=True)
class TextDelta:
    text: str


@dataclass(frozen=True)
class TextReset:
    """The text so far has turned out to be reasoning, and is no part of the answer."""


@dataclass(frozen=True)
class Unseen:
    """Reasoning, or a piece of a call. It is told only so that a run can stop an endless step."""

    chars: int
    starts_call: bool = False


@dataclass(frozen=True)
class CallRequest:
    """A call as the model wrote it: nothing about it has been checked."""

    name: str
    arguments: str
    #: Why the arguments are not to be trusted, if the model's wire knows of a reason.
    fault: str | None = None
    memo: dict[str, Any] | None = None
    #: Arguments that are missing or in doubt. The visitor gets a form, and is asked for them.
    asks: Sequence[str] = ()

    def parsed(self) -> dict[str, Any]:
        """Raises ArgumentError."""
        if self.fault:
            raise ArgumentError(self.fault)
        try:
            value = parse_json(storable(dumps(parse_json(self.arguments.strip() or "{}"))))
        except ValueError as error:
            raise ArgumentError(f"they are not valid JSON ({error})") from None
        if value is not None and not isinstance(value, dict):
            raise ArgumentError("they must be a JSON object")
        return value or {}


@dataclass(frozen=True)
class AgentCall:
    """A call that an agent runs itself. It comes again whenever more is known of it."""

    #: Among the calls of this step.
    position: int
    name: str
    arguments: str
    memo: dict[str, Any]
    result: str | None = None
    failed: bool = False
    #: The agent has ended its run without running it.
    abandoned: bool = False


@dataclass(frozen=True)
class Pulse:
    """An agent is still at work."""

    may_have_acted: bool = False


@dataclass(frozen=True)
class StepEnd:
    memo: dict[str, Any] | None = None
    #: From `usage.charged_tokens`, if the provider counted them.
    tokens: int = 0
    ending: Ending | None = None
    #: Whether it had no answer, if the model can always tell.
    gave_up: bool | None = None
    #: What the visitor may say next, as buttons.
    choices: Sequence[str] = ()


StepEvent = TextDelta | TextReset | Unseen | CallRequest | AgentCall | Pulse | StepEnd


class Model(Protocol):
    #: A model that can pick the wrong tool asks before any write.
    asks_before_writes: bool

    def step(self, prompt: Prompt) -> AsyncGenerator[StepEvent]:
        """Yields text and calls, then one StepEnd. Raises ModelFailure."""

    async def close(self) -> None: ...


class Agent(Model, Protocol):
    """Only an agent's step yields AgentCall, and Pulse, which comes at least each second."""

    async def pause(self) -> None:
        """Let a moment pass, while another run has the agent."""
