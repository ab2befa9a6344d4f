"""Stand-ins for `js`, `pyscript` and `pyodide`.

They are mocks, except for the few parts that must work.
"""

import functools
import json
from collections.abc import Awaitable, Callable, Generator
from typing import Any
from unittest.mock import MagicMock
from urllib.parse import urljoin, urlsplit

from .._runtime.page import Response
from ._api import Request

Listener = Callable[..., object]
Send = Callable[[Request], Awaitable[Response]]

_MODULES = (
    *("pyodide.code", "pyodide.ffi", "pyodide.ffi.wrappers", "pyodide.http"),
    *("pyscript.events", "pyscript.ffi", "pyscript.media", "pyscript.util", "pyscript.web"),
)


class JsException(Exception):
    pass


class JsNull:
    """As in Pyodide, JavaScript's null is false, and is not None."""

    def __bool__(self) -> bool:
        return False


jsnull = JsNull()


class Storage:
    def __init__(self) -> None:
        self._items: dict[str, str] = {}
        self.clear = self._items.clear

    def getItem(self, key: str) -> str | JsNull:
        return self._items.get(key, jsnull)

    def setItem(self, key: str, value: object) -> None:
        self._items[key] = str(value)

    def removeItem(self, key: str) -> None:
        self._items.pop(key, None)


class Fetched:
    """The response of `pyscript.fetch`, `pyfetch` or `js.fetch`."""

    def __init__(self, response: Response) -> None:
        self.status, self.url, self.redirected = response.status, response.url, response.redirected
        self.ok = 200 <= response.status < 300
        self._text = response.text

    async def text(self) -> str:
        return self._text

    string = text

    async def json(self) -> Any:
        return json.loads(self._text)

    def raise_for_status(self) -> None:
        if self.status >= 400:
            raise OSError(f"{self.url} answered {self.status}")


class Fetching:
    """A fetch under way. As in PyScript, both `await fetch(url)` and `.json()` on it work."""

    def __init__(self, start: Callable[[], Awaitable[Fetched]]) -> None:
        self._start = start

    def __await__(self) -> Generator[Any, None, Fetched]:
        return self._start().__await__()

    async def text(self) -> str:
        return await (await self).text()

    async def json(self) -> Any:
        return await (await self).json()


class StandIns:
    def __init__(self, url: str, send: Send) -> None:
        self._url, self._send = url, send
        self._listeners: list[tuple[object, str, Listener]] = []
        stub = self._stub_class()
        self.modules: dict[str, Any] = {
            name: stub(name=name) for name in ("js", "pyodide", "pyodide_js", "pyscript")
        }
        for name in _MODULES:
            parent, _, child = name.rpartition(".")
            self.modules[name] = getattr(self.modules[parent], child)
        js, pyodide, pyscript = (self.modules[name] for name in ("js", "pyodide", "pyscript"))

        js.window = js.self = js.globalThis = pyscript.window = js
        pyscript.document = js.document
        js.localStorage, js.sessionStorage = Storage(), Storage()
        parts = urlsplit(url)
        origin = f"{parts.scheme}://{parts.netloc}"
        search = parts.query and f"?{parts.query}"
        js.location.configure_mock(href=url, origin=origin, pathname=parts.path, search=search)

        js.fetch = pyscript.fetch = functools.partial(self._fetch, JsException)
        pyodide.http.pyfetch = functools.partial(self._fetch, OSError)
        for ffi in (pyodide.ffi, pyscript.ffi):
            ffi.create_proxy = ffi.create_once_callable = _proxy
            ffi.to_js = lambda value, **options: value
            ffi.jsnull = jsnull
        pyodide.ffi.JsException = JsException
        pyodide.ffi.JsProxy = stub
        pyodide.ffi.wrappers.add_event_listener = self._listen
        pyodide.ffi.wrappers.remove_event_listener = self._forget
        pyscript.when = pyscript.events.when = self._when

    def listeners(self, event: str, target: object) -> list[Listener]:
        return [
            listener
            for where, kind, listener in self._listeners
            if kind == event and target in (None, where)
        ]

    def _stub_class(self) -> type[MagicMock]:
        methods = {"addEventListener": self._listen, "removeEventListener": self._forget}

        class StandIn(MagicMock):
            def __getattr__(self, name: str) -> Any:
                if name in methods:
                    return functools.partial(methods[name], self)
                return super().__getattr__(name)

            def __await__(self) -> Generator[Any, None, MagicMock]:
                """Makes every mock awaitable, since any JavaScript value might be a Promise.

                The result is a plain mock that is not awaitable, or a loop that awaits results
                would never end.
                """
                yield from ()
                return MagicMock()

        return StandIn

    def _listen(self, target: object, event: str, listener: Listener, *options: object) -> None:
        if (target, event, listener) not in self._listeners:
            self._listeners.append((target, event, listener))

    def _forget(self, target: object, event: str, listener: Listener, *options: object) -> None:
        self._listeners = [entry for entry in self._listeners if entry != (target, event, listener)]

    def _when(self, event: str, selector: object = None) -> Callable[[Listener], Listener]:
        def listen(listener: Listener) -> Listener:
            self._listen(selector, event, listener)
            return listener

        return listen

    def _fetch(
        self, failure: type[Exception], url: str, options: Any = None, **keywords: Any
    ) -> Fetching:
        given = dict(options or {}) | keywords
        method, headers = given.get("method", "GET").upper(), dict(given.get("headers") or {})
        request = Request(method, urljoin(self._url, url), headers, given.get("body"))

        async def start() -> Fetched:
            try:
                return Fetched(await self._send(request))
            except ConnectionError as error:
                raise failure("Failed to fetch") from error

        return Fetching(start)


def _proxy(value: Any, **options: object) -> Any:
    if not callable(value):
        return value
    proxy: Any = functools.partial(value)
    proxy.destroy = lambda: None
    return proxy
