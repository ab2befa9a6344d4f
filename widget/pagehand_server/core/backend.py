"""What routes and runs need from the program around them: the server, or a static site's worker."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from .conversation import Conversation
from .model import Model
from .offer import Articles

if TYPE_CHECKING:
    from .config import Limits, Site

Result = TypeVar("Result")


class History(Protocol):
    """The conversations of signed-in users."""

    def page(self, site: str, subject: str, before: str = "") -> dict[str, Any]:
        """The `conversations` that follow the place `before`, and the place of the `next` page."""

    def delete(self, site: str, subject: str, id: str) -> None: ...


class Backend(Protocol):
    @property
    def model(self) -> Model:
        """That of the site whose conversation is being served."""

    limits: "Limits"
    #: By site, for those that have any.
    articles: dict[str, Articles]

    def site(self, key: str) -> "Site": ...

    def history(self, site: str) -> History | None:
        """None if the site keeps no history."""

    async def create(self, site: str, subject: str | None) -> tuple[str, Conversation]:
        """A new conversation, and the token that opens it."""

    async def change(
        self, token: str, change: Callable[[Conversation], Result]
    ) -> tuple[Conversation, Result]:
        """Apply `change` with nobody else in between. If it raises, nothing is stored."""

    async def work(self, task: Callable[[], Result]) -> Result:
        """Run something that may embed text, or take a while."""

    async def charge(self, site: str, tokens: int, *, check: bool) -> None:
        """Count a model's tokens. With `check`, raises Refusal if the site has none left."""
