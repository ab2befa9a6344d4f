"""What answers the frame on a static site: a run's `Host`, and the routes of `api.py`."""

import json
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, Protocol, cast

from pagehand._contract.json_data import dumps

from ..core import intake
from ..core.actions import act
from ..core.conversation import Conversation
from ..core.errors import Refusal
from ..core.model import Model
from ..core.run import Run
from ..core.snapshot import snapshot
from ..core.text import parse_json, storable
from ..models.basic.model import BasicModel
from .library import read_library
from .store import Storage, Store
from .vectors import Vectors

if TYPE_CHECKING:
    from ..core.config import Limits, Site

logger = logging.getLogger("pagehand")


class Browser(Storage, Protocol):
    """What `widget/web/static/worker.js` lends."""

    async def embed(self, text: str) -> str:
        """A unit vector, as JSON."""
        ...


def start(
    browser: Browser, settings: str, key: str, library: str
) -> Callable[[str, str, str], Awaitable[str]]:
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
        # The export has checked these, and pydantic does not run here.
        self.limits = cast("Limits", SimpleNamespace(**settings["limits"]))
        self._site = cast("Site", SimpleNamespace(**settings["sites"][key]["config"]))
        self._key = key
        self.libraries = {key: found} if (found := read_library(library, vectors)) else {}
        self._store = Store(browser, settings["release"])
        self.change = self._store.change

    def site(self, key: str) -> "Site":
        return self._site

    async def charge(self, site: str, tokens: int, *, check: bool) -> None:
        """The visitor's own machine does the work, so there is nothing to pay."""

    async def answer(self, path: str, token: str, body: str) -> str:
        """The status, type and body of the response, as JSON."""
        status, kind = 200, "application/json"
        try:
            if path == "runs":
                kind, text = "text/event-stream", await self._run(token, self._parsed(body))
            else:
                text = dumps(await self._route(path, token, self._parsed(body)))
        except Refusal as error:
            status, text = error.status, dumps({"code": error.code, "error": str(error)})
        except Exception as error:
            logger.exception("api/%s failed.", path)
            status, text = 500, dumps({"code": "server", "error": f"api/{path} failed: {error}"})
        return json.dumps({"status": status, "type": kind, "body": text})

    async def _route(self, path: str, token: str, body: dict[str, Any]) -> dict[str, Any]:
        match path.split("/"):
            case ["conversations"]:
                token, conversation = await self._store.create(self._key)
                return {"token": token, "snapshot": snapshot(conversation)}
            case ["conversation"]:
                return snapshot((await self.change(token, lambda c: c.expire(time.time())))[0])
            case ["conversation", "stop"]:
                return snapshot((await self.change(token, Conversation.stop))[0])
            case ["calls", id, action]:
                conversation, accepted = await self.change(
                    token, lambda c: act(c, self._site, id, action, body)
                )
                return {"accepted": accepted, "snapshot": snapshot(conversation)}
        raise Refusal(404, "no_route", f"A static export does not answer api/{path}.")

    async def _run(self, token: str, given: dict[str, Any]) -> str:
        """The whole stream at once: the `basic` model does not write piece by piece."""
        conversation, _ = await self.change(
            token, lambda c: intake.accept(c, given, self._site, self.limits)
        )
        events = Run(self, token, conversation, given).events()
        return "".join([f"data: {dumps(event)}\n\n" async for event in events])

    def _parsed(self, body: str) -> dict[str, Any]:
        if len(body.encode()) > (limit := self.limits.body_bytes):
            raise Refusal(413, "too_large", f"The body is over limits.body_bytes, {limit}.")
        try:
            parsed: dict[str, Any] = json.loads(storable(dumps(parse_json(body))))
        except ValueError as error:
            raise Refusal(400, "bad_request", f"The body is not JSON: {error}") from None
        return parsed
