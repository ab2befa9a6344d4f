"""What the server asks of a model, whether `basic`, a language model or a site's agent."""

from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from .contract import ArgumentError, Declaration
from .conversation import Ending, Message
from .text import parse_storable
from .usage import Usage
from .visitor import Visitor

BASIC = "basic"


@dataclass(frozen=True)
class Prompt:
    instructions: str
    #: The history starts with a visitor's message, and every call in it has its result.
    history: Sequence[Message]
    tools: Sequence[Declaration]
    #: `aside` includes the page and the context as prose. They are also given here as data, for a
    #: model that cannot read prose.
    page: dict[str, Any] | None = None
    context: str | None = None
    visitor: Visitor | None = None
    #: What the model is told for this step only, such as the page's text.
    aside: str = ""


@dataclass(frozen=True)
class TextDelta:
    text: str


@dataclass(frozen=True)
class TextReset:
    """The text so far has turned out to be reasoning, and is no part of the answer."""


@dataclass(frozen=True)
class Unseen:
    """Output that the visitor does not see: reasoning, or a piece of a call.

    A model reports it only so that the run can stop an endless step.
    """

    chars: int
    starts_call: bool = False


@dataclass(frozen=True)
class CallRequest:
    """A call as the model wrote it: nothing about it has been checked."""

    name: str
    arguments: str
    #: Why the arguments cannot be trusted, if the model's adapter has found a reason.
    fault: str | None = None
    memo: dict[str, Any] | None = None
    #: The names of arguments that are missing or in doubt. A form asks the visitor for them.
    asks: Sequence[str] = ()

    def parsed(self) -> dict[str, Any]:
        """Returns the arguments as a dict. Raises ArgumentError if they are not a JSON object."""
        if self.fault:
            raise ArgumentError(self.fault)
        try:
            value = parse_storable(self.arguments.strip() or "{}")
            if isinstance(value, str) and value.lstrip().startswith("{"):
                value = parse_storable(value)  # The model has encoded its arguments twice.
        except ValueError as error:
            raise ArgumentError(f"they are not valid JSON ({error})") from None
        if value is not None and not isinstance(value, dict):
            raise ArgumentError("they must be a JSON object")
        return value or {}


@dataclass(frozen=True)
class AgentCall:
    """A call that an agent runs itself.

    The event is repeated whenever more is known of the call.
    """

    #: The call's index among the agent's calls in this step.
    position: int
    name: str
    arguments: str
    memo: dict[str, Any]
    result: str | None = None
    failed: bool = False
    #: Whether the agent ended its run without running the call.
    abandoned: bool = False
    #: The id of the stored call that this one goes on with, if an earlier step held it.
    record: str | None = None
    #: The approval card, if the agent waits for the visitor's answer.
    card: dict[str, Any] | None = None
    #: Why the call is ended without being run or asked about, if it is.
    withdrawn: str | None = None
    #: Whether this is only a question that names no tool. It then has no line of activity.
    is_question: bool = False


@dataclass(frozen=True)
class Pulse:
    """A sign that an agent is still at work, on which the run renews its lease."""

    may_have_acted: bool = False
    #: Whether the agent may from now on run a tool before the server hears of it.
    may_act_unseen: bool = False


@dataclass(frozen=True)
class StepEnd:
    memo: dict[str, Any] | None = None
    #: The step's cost from `usage.charged_tokens`, or 0 if the provider reported no counts.
    tokens: int = 0
    ending: Ending | None = None
    #: Whether the model had no answer. None if the model does not report this.
    gave_up: bool | None = None
    #: Replies that the frame offers to the visitor as buttons.
    choices: Sequence[str] = ()
    #: Whether an agent has yet to read part of the history, and needs another step for it.
    is_behind: bool = False
    #: The counts that the provider reported, for traces and the dashboard.
    usage: Usage | None = None


StepEvent = TextDelta | TextReset | Unseen | CallRequest | AgentCall | Pulse | StepEnd


class Model(Protocol):
    #: Whether every write needs approval, because this model may well pick the wrong tool.
    asks_before_writes: bool

    def step(self, prompt: Prompt) -> AsyncGenerator[StepEvent]:
        """Yields text and calls, then one StepEnd. Raises ModelFailure."""

    async def close(self) -> None: ...


class Agent(Model, Protocol):
    """A model that runs tools of its own.

    Only an agent's step yields AgentCall and Pulse, and it yields a Pulse at least once a second.
    """

    async def pause(self) -> None:
        """Sleeps briefly. A run calls this while it waits for another run's lease to end."""
