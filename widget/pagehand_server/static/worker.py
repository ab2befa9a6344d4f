"""Answers the frame on a static site. It is the `Backend` there, and serves the same routes."""

import json
import logging
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, Protocol, cast
from urllib.parse import parse_qsl

from ..articles.search.tools import ArticleTools
from ..core.contract import dumps
from ..core.errors import Refusal
from ..core.intake import body_text
from ..core.model import Model
from ..core.offer import Articles
from ..core.openings import read_tab
from ..core.routes import ROUTES, Incoming, Route
from ..core.run import Run, event_line
from ..core.usage import Usage
from ..models.basic.model import BasicModel
from .library import read_library
from .store import Storage, Store
from .vectors import Vectors

if TYPE_CHECKING:
    from ..core.config import Limits, Site

logger = logging.getLogger("pagehand")


class Browser(Storage, Protocol):
    """The functions that `widget/web/static/worker.js` provides to Python."""

    async def embed(self, text: str) -> str:
        """Returns the text's unit vector, as JSON."""


def start(
    browser: Browser, settings: str, key: str, library: str
) -> Callable[[str, str, str, str], Awaitable[str]]:
    return Worker(browser, json.loads(settings), key, Path(library)).answer


class Worker:
    """Serves one site. Only the frame can reach it, so the shapes of bodies go unchecked."""

    def __init__(self, browser: Browser, settings: dict[str, Any], key: str, library: Path) -> None:
        async def embed(text: str) -> Sequence[float]:
            vector: list[float] = json.loads(await browser.embed(text[: settings["maxCharacters"]]))
            return vector

        vectors = Vectors(embed, settings["dimensions"])
        self.work = vectors.work
        self.model: Model = BasicModel(vectors, vectors.work)
        # The export has already validated these settings, and pydantic does not run here.
        self.limits = cast("Limits", SimpleNamespace(**settings["limits"]))
        self._site = cast("Site", SimpleNamespace(**settings["sites"][key]["config"]))
        found = read_library(library, vectors)
        self.articles: dict[str, Articles] = {key: ArticleTools(found)} if found else {}
        store = Store(browser, settings["release"])
        self.create, self.change = store.create, store.change

    def site(self, key: str) -> "Site":
        return self._site

    def operations(self, site: str) -> None:
        """A site with an API cannot be exported."""

    def history(self, site: str) -> None:
        """A static site has no users, so it keeps no history."""

    async def charge(
        self, site: str, tokens: int, *, check: bool, usage: Usage | None = None
    ) -> None:
        """The visitor's own machine does the work, so there is nothing to pay."""

    async def answer(self, path: str, token: str, tab: str, body: str) -> str:
        """Answers a request with JSON that has the response's status, type and body.

        `path` may have a query.
        """
        kind = "application/json"
        path, _, query = path.partition("?")
        try:
            route, call_id = _find(path)
            if route.method == "GET":
                given = dict(parse_qsl(query))
            else:
                given = json.loads(body_text(body.encode(), self.limits))
            request = Incoming(self, token, read_tab(tab or None, token), given, call_id)
            status, answer = route.status, await route.handler(request)
            if isinstance(answer, Run):
                # The whole stream is sent at once, since the `basic` model does not write piece by
                # piece.
                kind = "text/event-stream"
                text = "".join([event_line(event) async for event in answer.events()])
            else:
                text = dumps(answer)
        except Refusal as error:
            status, text = error.status, dumps(error.body)
        except Exception as error:
            logger.exception("api/%s failed.", path)
            status, text = 500, dumps({"code": "server", "error": f"api/{path} failed: {error}"})
        return json.dumps({"status": status, "type": kind, "body": text})


def _find(path: str) -> tuple[Route, str]:
    """Returns the route, and the id of the call that the path names, if any."""
    pattern, call_id = path, ""
    if len(parts := path.split("/")) == 3:
        pattern, call_id = f"{parts[0]}/{{id}}/{parts[2]}", parts[1]
    if pattern not in ROUTES:
        raise Refusal(404, "no_route", f"A static export does not answer api/{path}.")
    return ROUTES[pattern], call_id
