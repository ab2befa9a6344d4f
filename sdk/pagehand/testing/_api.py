"""Fakes the site's API from a table of routes, and records the requests that it gets."""

import email.policy
import inspect
import json
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Any
from urllib.parse import parse_qsl, urljoin, urlsplit

from .._contract.displays import File
from .._contract.json_data import dumps, plain
from .._contract.refusals import SAFE_METHODS, is_refusal
from .._runtime.page import Response as Answer
from .._runtime.running import in_read


@dataclass(frozen=True)
class Request:
    """What a tool asked of the site.

    `FakePage.requests` lists these, and a route's function gets one. In `params`, `data` and
    `files`, a name that is repeated has a list of values.

    Attributes:
        method: The HTTP method, in capitals.
        url: The whole address, with its query.
        headers: The headers, including any CSRF token.
        body: The body as it was sent.

    Examples:
        ```python
        page.call("get_order_status", order_id="1042")
        assert page.requests[-1].params == {"id": "1042"}
        ```
    """

    method: str
    url: str
    headers: Mapping[str, str]
    body: str | bytes | None

    @property
    def path(self) -> str:
        """The address's path, without the query."""
        return urlsplit(self.url).path

    @property
    def params(self) -> dict[str, Any]:
        """The query's fields."""
        return _grouped(parse_qsl(urlsplit(self.url).query, keep_blank_values=True))

    @property
    def json(self) -> Any:
        """The body, parsed as JSON, or `None` if there is no body."""
        return json.loads(self.body) if self.body else None

    @property
    def data(self) -> dict[str, Any]:
        """A form's fields, other than its files."""
        return _grouped(pair for pair in self._form() if isinstance(pair[1], str))

    @property
    def files(self) -> dict[str, Any]:
        """A form's files, each as a `pagehand.File`."""
        return _grouped(pair for pair in self._form() if isinstance(pair[1], File))

    def _form(self) -> Iterable[tuple[str, str | File]]:
        kind = next((v for k, v in self.headers.items() if k.lower() == "content-type"), "")
        if isinstance(self.body, str) and kind.startswith("application/x-www-form-urlencoded"):
            yield from parse_qsl(self.body, keep_blank_values=True)
        elif isinstance(self.body, bytes):
            whole = f"Content-Type: {kind}\r\n\r\n".encode() + self.body
            message: Any = email.message_from_bytes(whole, policy=email.policy.HTTP)
            for part in message.iter_parts():
                name = part.get_param("name", header="content-disposition")
                content, file = part.get_payload(decode=True), part.get_filename()
                yield (
                    name,
                    File(file, content, part.get_content_type()) if file else content.decode(),
                )


def _grouped(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, list[Any]] = {}
    for name, value in pairs:
        found.setdefault(name, []).append(value)
    return {name: values[0] if len(values) == 1 else values for name, values in found.items()}


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except ValueError:
        return False
    return True


@dataclass(frozen=True)
class Response:
    """A route's answer, where that is something other than status 200 with JSON.

    Attributes:
        status: The HTTP status.
        json: A JSON body.
        text: A body of text, such as a page.
        redirect: The address at which the request ended, if it was redirected.

    Examples:
        ```python
        from pagehand.testing import Response

        page.api["GET /api/order"] = Response(404, json={"detail": "No such order"})
        assert page.call("get_order_status", order_id="7").state == "failed"
        ```
    """

    status: int = 200
    json: Any = field(default=None, kw_only=True)
    text: str = field(default="", kw_only=True)
    redirect: str | None = field(default=None, kw_only=True)


class Unrouted(AssertionError):
    """A tool made a request that no route answers."""

    def __init__(self, route: str, faked: Iterable[str]) -> None:
        super().__init__(
            f'Nothing fakes "{route}". Give load() api={{"{route}": …}}, or set it in page.api. '
            f"Faked: {', '.join(faked) or 'nothing'}."
        )
        self.route = route


class Api:
    def __init__(
        self,
        routes: Mapping[str, Any],
        url: str,
        outside: Callable[[], AbstractContextManager[None]],
    ) -> None:
        self.routes = dict(routes)
        self.requests: list[Request] = []
        #: Errors in the test's own fakes. A handler may swallow one, but the test must still see
        #: it.
        self.faults: list[Exception] = []
        #: One marker for each request of the running write that may have changed something.
        self._unrefused: set[object] = set()
        self._url = url
        self._outside = outside

    def watch(self) -> Callable[[], bool]:
        """Starts watching a write's requests, as `page/host/requests.js` does in a browser."""
        unrefused = self._unrefused = set()
        return lambda: bool(unrefused)

    async def send(self, request: Request) -> Answer:
        self.requests.append(request)
        token = object()
        if request.method not in SAFE_METHODS and not in_read():
            self._unrefused.add(token)
        try:
            answer = await self._answer(request)
        except ConnectionError:
            raise
        except Exception as fault:
            self.faults.append(fault)
            raise
        redirected_to = answer.url if answer.redirected else None
        if is_refusal(request.url, answer.status, redirected_to, is_json=_is_json(answer.text)):
            self._unrefused.discard(token)
        return answer

    async def _answer(self, request: Request) -> Answer:
        answer = self._route(request)
        if callable(answer) and not isinstance(answer, type):
            with self._outside():
                answer = answer(request)
        if inspect.isawaitable(answer):
            answer = await answer
        if answer is ConnectionError or isinstance(answer, Exception):
            raise answer
        if isinstance(answer, bytes):
            return Answer(
                200, request.url, False, answer.decode("utf-8-sig", "replace"), {}, answer
            )
        if not isinstance(answer, Response):
            answer = Response(text=dumps(plain(answer)))
        text = answer.text if answer.json is None else dumps(plain(answer.json))
        url = urljoin(request.url, answer.redirect or "")
        return Answer(answer.status, url, answer.redirect is not None, text)

    def _route(self, request: Request) -> Any:
        parts = urlsplit(request.url)
        address = f"{parts.scheme}://{parts.netloc}{parts.path}"
        patterns = {self._pattern(key): answer for key, answer in self.routes.items()}
        # The most specific route wins: those with no wildcard come first, and then longer ones.
        for pattern in sorted(patterns, key=lambda text: ("*" in text, -len(text))):
            if fnmatchcase(f"{request.method} {address}", pattern):
                return patterns[pattern]
        own = parts.netloc == urlsplit(self._url).netloc
        wanted = f"{request.method} {parts.path if own else address}"
        raise Unrouted(wanted, self.routes)

    def _pattern(self, key: str) -> str:
        if key == "*":
            return key
        words = key.split()
        if len(words) != 2 or "?" in key:
            raise ValueError(
                f'A route is a method and a path with no query, like "GET /api/cart"; got {key!r}. '
                "To answer by the query, give a function and read request.params."
            )
        return f"{words[0].upper()} {urljoin(self._url, words[1]).replace('[', '[[]')}"
