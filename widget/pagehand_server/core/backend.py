"""What routes and runs need from the program around them: the server, or a static site's worker."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from .conversation import Conversation
from .model import Model
from .offer import Articles
from .operations import Operations
from .usage import Usage

if TYPE_CHECKING:
    from .config import Limits, Site

Result = TypeVar("Result")


class History(Protocol):
    """Lists and deletes the conversations of signed-in users."""

    def page(self, site: str, subject: str, before: str = "") -> dict[str, Any]:
        """Returns one page of a user's `conversations`, and the cursor of the `next` page.

        `before` is the cursor that the previous page gave.
        """

    def delete(self, site: str, subject: str, id: str) -> None: ...


class Backend(Protocol):
    @property
    def model(self) -> Model:
        """The model of the site whose conversation is being served."""

    limits: "Limits"
    #: The article tools by site key. A site without articles has no entry.
    articles: dict[str, Articles]

    def site(self, key: str) -> "Site": ...

    def operations(self, site: str) -> Operations | None:
        """Returns the site's API, or None if it has none or its OpenAPI file has yet to come."""

    def history(self, site: str) -> History | None:
        """Returns the site's history, or None if the site keeps none."""

    async def create(self, site: str, subject: str | None) -> tuple[str, Conversation]:
        """Starts a conversation, and returns the token that opens it and the conversation."""

    async def change(
        self, token: str, change: Callable[[Conversation], Result]
    ) -> tuple[Conversation, Result]:
        """Applies `change` to the conversation atomically. If it raises, nothing is stored."""

    async def work(self, task: Callable[[], Result]) -> Result:
        """Runs a task that may be slow, such as embedding text, and returns its result."""

    async def charge(
        self, site: str, tokens: int, *, check: bool, usage: Usage | None = None
    ) -> None:
        """Counts a model's tokens. With `check`, raises Refusal if a daily quota is used up.

        A step's last charge has its `usage`, if the provider gave counts.
        """
