"""What runs and routes need of a site's API. `openapi/catalog.py` provides it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Protocol

from .contract import Declaration
from .conversation import Message

#: The argument by which a model chooses the fields of an operation's result.
FIELDS = "_fields"
#: What a page's console is told while the OpenAPI file's address has not answered.
WAITING = "The assistant is still waiting for the site's OpenAPI file. Its log says why."


def for_card(operation: Declaration, given: dict[str, Any]) -> Declaration:
    """Takes `_fields`, which means nothing to a visitor, off a card's form, unless it is given."""
    fields = operation.parameters["properties"]
    kept = {name: schema for name, schema in fields.items() if name != FIELDS or name in given}
    return replace(operation, parameters=operation.parameters | {"properties": kept})


class Operations(Protocol):
    """The operations that a site's config lists. No method tells of any other."""

    def declaration(self, name: str) -> Declaration | None:
        """Returns an operation as a tool with its whole schema, or a large API's `find_tools`."""

    def offered(self, history: Sequence[Message], *, with_code: bool) -> list[Declaration]:
        """Returns the tools that a model is shown.

        For a small API they are its operations. For a large one they are `find_tools` and what the
        history has found, in brief. `with_code` says whether the model also has `run_python`.
        """

    def find(self, query: str) -> list[str]:
        """Returns the names of the operations that suit a query, the best first."""

    def for_page(self, name: str) -> dict[str, Any] | None:
        """Returns an operation's declaration, and the plan by which a page makes its request."""
