"""What the server asks of a model, whether `basic` or a language model."""

from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

from pagehand._contract.declaration import Declaration

from .conversation import Message

if TYPE_CHECKING:
    from ..articles.search.embedder import Embedder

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
class Request:
    """A call as the model wrote it: nothing about it has been checked."""

    name: str
    arguments: str


@dataclass(frozen=True)
class Reply:
    requests: Sequence[Request] = ()
    memo: dict[str, Any] | None = None
    #: As the provider counted them, if it did.
    tokens: int = 0


class Model(Protocol):
    #: A model that can pick the wrong tool asks before any write.
    asks_before_writes: bool

    def step(self, prompt: Prompt) -> AsyncGenerator[str | Reply]:
        """Yields pieces of text, then one Reply. Raises ModelFailure."""
        ...

    async def close(self) -> None: ...


def build_model(name: str, base_url: str | None, embedder: "Embedder | None" = None) -> Model:
    # Each kind of model takes a second to import, so only the one in use is.
    if name != BASIC:
        from ..models.llm.model import LanguageModel

        return LanguageModel(name, base_url)

    from ..articles.search.embedder import Embedder
    from ..models.basic.model import BasicModel

    return BasicModel(embedder or Embedder.load())
