"""What a run needs from the program around it: the server, or a static site's worker.

A run, and all that it imports, keeps to the standard library and the SDK, so that both share it.
"""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Protocol, TypeVar

from ..articles.search.library import Library
from .conversation import Conversation
from .model import Model

if TYPE_CHECKING:
    from .config import Limits, Site

Result = TypeVar("Result")


class Host(Protocol):
    model: Model
    limits: "Limits"

    @property
    def libraries(self) -> Mapping[str, Library]:
        """By site, for those that have articles."""
        ...

    def site(self, key: str) -> "Site": ...

    async def change(
        self, token: str, change: Callable[[Conversation], Result]
    ) -> tuple[Conversation, Result]:
        """Apply `change` with nobody else in between. If it raises, nothing is stored."""
        ...

    async def work(self, task: Callable[[], Result]) -> Result:
        """Run something that may embed text, or take a while."""
        ...

    async def charge(self, site: str, tokens: int, *, check: bool) -> None:
        """Count a model's tokens. With `check`, raises Refusal if the site has none left."""
        ...
