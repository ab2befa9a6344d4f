"""What the SDK needs from the page around it.

`Page` is also what plain CPython gets: a page with no chat frame, where tools register and
nothing calls them. `_host.browser.BrowserPage` is the real one.
"""

import asyncio
import inspect
import logging
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from dataclasses import dataclass, field
from typing import Any

from .._contract.json_data import refuse
from .._contract.rules import MAX_TOOLS

Send = Callable[[str], None]


@dataclass(frozen=True)
class Response:
    status: int
    url: str
    redirected: bool
    text: str
    #: The headers by name, in lower case.
    headers: Mapping[str, str] = field(default_factory=dict)
    #: The bytes that `text` was read from, if they are not simply its UTF-8.
    content: bytes | None = None


class Page:
    url = "http://localhost/"
    #: A single-page app's router, which the site may have given in Python or in JavaScript.
    on_navigate: Callable[[str], object] | None = None
    #: The site's source of headers for the operations of its API, also from either language.
    api_headers: Callable[[], object] | None = None

    def __init__(self) -> None:
        self._names: set[str] = set()

    # Tool names. Python and JavaScript share one set of them.

    def claim(self, name: str) -> str | None:
        """Reserves `name` for a Python tool. Returns the reason if there is no room, else None."""
        if name not in self._names and len(self._names) >= MAX_TOOLS:
            return f"A page can have at most {MAX_TOOLS} tools; unregister one first."
        self._names.add(name)
        return None

    def release(self, name: str) -> bool:
        existed = name in self._names
        self._names.discard(name)
        return existed

    def owner(self, name: str) -> str | None:
        return "python" if name in self._names else None

    # The chat.

    def command(self, name: str, *arguments: object) -> Any:
        """Calls a method of `window.Pagehand` with JSON data."""
        return "sent" if name == "sendMessage" else None

    def identify_by(self, source: Callable[[], Awaitable[str | None]]) -> None:
        """Gives the chat the site's source of identity tokens."""

    def set_context_by(self, source: Callable[[], Awaitable[Any]]) -> None:
        """Gives the chat the function that returns each message's context, as JSON data."""

    def conversation(self) -> list[dict[str, str]]:
        return []

    def state(self) -> dict[str, Any]:
        """Returns the loader's `status`, `ready` and options, and a shop's `store`."""
        return {"status": "loading", "ready": False}

    def attach(self, connect: Callable[[Send], Send], emit: Callable[[str, Any], None]) -> None:
        """Connects the SDK to the page's host.

        `connect` is given the function that sends to the host, and returns the function that sends
        to the SDK. `emit` is called for each of the chat's events.
        """

    # A running call.

    def start(self, work: Coroutine[Any, Any, None]) -> None:
        """Runs `work` as a task, which may start before this returns."""
        asyncio.Task(work)

    def count_handlers(self, change: int) -> None:
        """Counts running handlers. While there are any, the page sends `deadline.py` its signal."""

    def after(self, seconds: float, callback: Callable[[], None]) -> Callable[[], None]:
        """Starts a timer, and returns the function that stops it."""
        return asyncio.get_running_loop().call_later(seconds, callback).cancel

    def watch_requests(self) -> Callable[[], bool]:
        """Starts watching the requests of a write.

        The returned function tells whether a request that may change something, such as a POST, has
        been sent since then without being plainly refused.
        """
        return lambda: False

    def presume(self, call_id: str, result: str) -> None:
        """Sets the result that the call gets if the page unloads before the handler returns."""

    def foreign(self, value: object) -> Any:
        """Converts a JavaScript value to JSON data."""
        return refuse(value)

    def log_error(self, text: str) -> None:
        logging.getLogger("pagehand").error("%s", text)

    # The site.

    def cookie(self, name: str) -> str | None:
        return None

    def attribute(self, selector: str, name: str) -> str | None:
        """Returns an attribute of the first element that matches the selector."""
        return None

    def resolve(self, url: str) -> tuple[str, bool]:
        """Returns `url` made absolute, and whether it is on the page's origin.

        Raises ValueError.
        """
        raise RuntimeError("pagehand.request works only in a page, under PyScript.")

    def links(self) -> list[tuple[str, str]]:
        """Returns the text and the address of each link in the page."""
        return []

    def visible_links(self) -> list[tuple[str, str]]:
        """As `links`, with only the text that the visitor can read and the site does not ignore."""
        return self.links()

    async def go(self, url: str, path: str) -> None:
        """Opens a page of the site, through the site's router if it has one."""
        if not self.on_navigate:
            self.load(url)
        elif inspect.isawaitable(routing := self.on_navigate(path)):
            await routing

    def load(self, url: str) -> None:
        raise NotImplementedError

    async def fetch(
        self, method: str, url: str, headers: dict[str, str], body: str | bytes | None
    ) -> Response:
        """Sends a request. Raises ConnectionError if no response comes."""
        raise NotImplementedError
