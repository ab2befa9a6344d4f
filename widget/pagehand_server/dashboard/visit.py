"""One request to the dashboard, as its view gets it."""

from dataclasses import dataclass, field
from typing import Any

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from ..core.text import storable
from .filters import Filters
from .pages import render

COOKIE = "pagehand_dashboard"


@dataclass
class Visit:
    request: Request
    #: The route's own path, and the relative address from it to the dashboard's first page.
    path: str
    root: str
    form: dict[str, str] = field(default_factory=dict)
    #: The token that the page's forms must send. It is empty until the session has been checked.
    form_token: str = ""

    @property
    def session(self) -> str:
        return self.request.cookies.get(COOKIE, "")

    @property
    def id(self) -> str:
        return storable(self.request.path_params["id"])

    @property
    def filters(self) -> Filters:
        return Filters.read(self.request.query_params)

    @property
    def place(self) -> dict[str, str]:
        """The query parameters that say which page of a list the operator is on, or came from.

        `from` is set if they came from a row of the Questions page. `all` names a question there
        whose group is shown in full.
        """
        query = self.request.query_params
        return {name: query[name] for name in ("before", "after", "from", "all") if name in query}

    def page(self, template: str, status: int = 200, **context: Any) -> Response:
        return render(template, status, root=self.root, form_token=self.form_token, **context)

    def redirect(self, path: str) -> Response:
        return RedirectResponse(self.root + path, 303)
