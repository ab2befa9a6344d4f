"""The Page that the SDK uses in a test. It keeps in memory what a browser would hold."""

import traceback
from collections.abc import Awaitable, Callable, Mapping
from typing import Any
from urllib.parse import urljoin, urlsplit

from .._runtime.page import Page, Response, Send
from ._api import Api, Request
from ._standins import jsnull


class MemoryPage(Page):
    api: Api

    def __init__(self, url: str, cookies: Mapping[str, str], max_tools: int) -> None:
        super().__init__()
        self.url = url
        self.cookies = dict(cookies)
        self.status = "idle"
        self.messages: list[str] = []
        self.errors: list[str] = []
        self.context: Any = None
        self.identity: Any = None
        #: The payloads of the "message" events so far.
        self.said: list[dict[str, str]] = []
        #: The files and lines that led to each tool's registration, innermost first.
        self.stacks: dict[str, list[tuple[str, int]]] = {}
        self._max_tools = max_tools
        #: The switches that the file has given as `built_in_tools`.
        self.switched: dict[str, bool] = {}

    def claim(self, name: str) -> str | None:
        if name not in self._names and len(self._names) >= self._max_tools:
            return f"A page can have at most {self._max_tools} tools; unregister one first."
        self._names.add(name)
        stack = traceback.walk_stack(None)
        self.stacks[name] = [(frame.f_code.co_filename, line) for frame, line in stack]
        return None

    def command(self, name: str, *arguments: Any) -> Any:
        if name == "sendMessage":
            return self._send_message(*arguments)
        if name == "init":
            self.switched |= arguments[0].get("builtInTools", {})
        elif name == "setContext":
            (self.context,) = arguments
        elif name == "identify":
            (self.identity,) = arguments
        elif name == "reset":
            self.context = self.identity = None
            self.said = []
        return None

    def identify_by(self, source: Callable[[], Awaitable[str | None]]) -> None:
        self.identity = source

    def set_context_by(self, source: Callable[[], Awaitable[Any]]) -> None:
        self.context = source

    def conversation(self) -> list[dict[str, str]]:
        return [dict(message) for message in self.said]

    def _send_message(self, text: object) -> str:
        if not isinstance(text, str) or not text.strip():
            raise ValueError("A message needs text.")
        if self.status in ("thinking", "answering"):
            return "busy"
        self.messages.append(text.strip())
        self.status = "thinking"
        self.emit("status", self.status)
        return "sent"

    def state(self) -> dict[str, Any]:
        on = {"catalog": True, "navigate": False} | self.switched
        return {"status": self.status, "ready": True, "builtInTools": on}

    def attach(self, connect: Callable[[Send], Send], emit: Callable[[str, Any], None]) -> None:
        self.connect, self.emit = connect, emit

    def watch_requests(self) -> Callable[[], bool]:
        return self.api.watch()

    def foreign(self, value: object) -> Any:
        return None if value is jsnull else super().foreign(value)

    def log_error(self, text: str) -> None:
        self.errors.append(text)
        super().log_error(text)  # pytest shows the log beside a failure.

    def cookie(self, name: str) -> str | None:
        return self.cookies.get(name)

    def resolve(self, url: str) -> tuple[str, bool]:
        url = urljoin(self.url, url.replace("\\", "/"))
        return url, urlsplit(url)[:2] == urlsplit(self.url)[:2]

    def load(self, url: str) -> None:
        self.url = url

    async def fetch(
        self, method: str, url: str, headers: dict[str, str], body: str | bytes | None
    ) -> Response:
        return await self.api.send(Request(method, url, headers, body))
