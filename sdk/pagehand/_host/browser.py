"""The real page: the one module that touches JavaScript.

Data crosses the boundary as JSON strings, so no proxy is left to leak.
"""

import asyncio
import json
import signal
import sys
import time
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any
from urllib.parse import unquote

import js
import pyodide_js
from pyodide.ffi import JsException, JsProxy, create_proxy, jsnull, to_js

from .._contract.json_data import UnserializableError, refuse
from .._runtime.deadline import interrupt_if_overdue, interruptible
from .._runtime.page import Page, Response, Send
from .._runtime.running import in_read
from .._runtime.timers import Timers

_LINKS = "a[href]:not([href='#'], [href=''], [download])"


class BrowserPage(Page):
    def __init__(self) -> None:
        self._loader: Any = getattr(js, "__pagehand", None)
        if self._loader is None:
            raise RuntimeError(
                "This page has no Pagehand chat. Add "
                '<script src="https://YOUR-ASSISTANT/pagehand.js" data-key="…" defer></script> '
                "to it, and run tools.py on the main thread, not in a worker."
            )
        # Each look-up in a JavaScript object makes a proxy, so the functions that every call uses
        # are looked up once.
        self._owner = self._loader.registry.tools.get
        self._set_interrupt_buffer = pyodide_js.setInterruptBuffer
        # `page/python/provider.js` supplies these helpers once it has loaded.
        self._helpers: Any = None
        self._ticker: Any = None
        self._running = 0
        self._timers = Timers()
        signal.signal(signal.SIGALRM, interrupt_if_overdue)
        _make_sleep_interruptible()

    @property
    def url(self) -> str:  # type: ignore[override]
        return str(js.location.href)

    @property
    def on_navigate(self) -> Callable[[str], object] | None:
        router: Callable[[str], object] | None = getattr(self._loader, "onNavigate", None)
        return router or None

    @on_navigate.setter
    def on_navigate(self, router: Callable[[str], object] | None) -> None:
        # With roundtrip=False the getter returns the Python function itself, so its errors stay
        # Python's own.
        self._loader.onNavigate = router and create_proxy(router, roundtrip=False)

    @property
    def api_headers(self) -> Callable[[], object] | None:
        source: Callable[[], object] | None = getattr(self._loader, "apiHeaders", None)
        return source or None

    @api_headers.setter
    def api_headers(self, source: Callable[[], object] | None) -> None:
        self._loader.apiHeaders = source and create_proxy(source, roundtrip=False)

    def claim(self, name: str) -> str | None:
        return str(self._loader.registry.claim(name, "python")) or None

    def release(self, name: str) -> bool:
        return bool(self._loader.registry.release(name))

    def owner(self, name: str) -> str | None:
        if not (owner := self._owner(name)):
            return None
        return "python" if owner == "python" else "javascript"

    def command(self, name: str, *arguments: object) -> Any:
        try:
            return getattr(js.Pagehand, name)(*js.JSON.parse(json.dumps(arguments)))
        except JsException as error:
            raise ValueError(error.message) from None

    def identify_by(self, source: Callable[[], Awaitable[str | None]]) -> None:
        # Each source gets a proxy of its own, so that the loader can tell an earlier source's late
        # token from the current one's.
        js.Pagehand.identify(create_proxy(lambda *_: asyncio.ensure_future(source())))

    def set_context_by(self, source: Callable[[], Awaitable[Any]]) -> None:
        async def fresh() -> Any:
            return js.JSON.parse(json.dumps(await source()))

        js.Pagehand.setContext(create_proxy(lambda *_: asyncio.ensure_future(fresh())))

    def conversation(self) -> list[dict[str, str]]:
        return list(json.loads(js.JSON.stringify(js.Pagehand.getMessages())))

    def state(self) -> dict[str, Any]:
        return dict(json.loads(js.JSON.stringify(self._loader.state)))

    def attach(self, connect: Callable[[Send], Send], emit: Callable[[str, Any], None]) -> None:
        def on_port(port: Any, helpers: Any) -> None:
            self._helpers = helpers
            self._ticker = helpers.ticker(int(signal.SIGALRM))
            helpers.listen(port, create_proxy(connect(port.postMessage)), pyodide_js)

        self._loader.provide(create_proxy(on_port))
        self._loader.listen(create_proxy(lambda event, text: emit(event, json.loads(text))))

    def start(self, work: Coroutine[Any, Any, None]) -> None:
        # The task starts eagerly, because a turn of Pyodide's loop costs two messages, which is
        # more than the rest of a call.
        asyncio.Task(work, loop=asyncio.get_event_loop(), eager_start=True)  # type: ignore[call-arg]

    def count_handlers(self, change: int) -> None:
        self._running += change
        # Polling the clock slows Python down, so it is on only while a handler runs.
        self._set_interrupt_buffer(self._ticker if self._running else None)

    def after(self, seconds: float, callback: Callable[[], None]) -> Callable[[], None]:
        return self._timers.after(seconds, callback)

    def watch_requests(self) -> Callable[[], bool]:
        # The host has already begun to watch, and it sees JavaScript's requests too.
        return lambda: bool(self._helpers.mayHaveWritten())

    def presume(self, call_id: str, result: str) -> None:
        self._helpers.presume(call_id, result)

    def foreign(self, value: object) -> Any:
        if value is jsnull:
            return None
        if not isinstance(value, JsProxy):
            return refuse(value)
        try:
            return json.loads(self._helpers.serialize(value))
        except JsException as error:
            raise UnserializableError(error.message) from None

    def log_error(self, text: str) -> None:
        js.console.error("%s", text)

    def cookie(self, name: str) -> str | None:
        try:
            cookies = str(js.document.cookie).split("; ")
        except JsException:  # The visitor blocks cookies.
            return None
        found = (cookie.partition("=") for cookie in cookies)
        return next((unquote(value) for key, _, value in found if key == name), None)

    def attribute(self, selector: str, name: str) -> str | None:
        element = js.document.querySelector(selector)
        return (element and element.getAttribute(name)) or None

    def resolve(self, url: str) -> tuple[str, bool]:
        try:
            parsed = js.URL.new(url, js.document.baseURI)
        except JsException:
            raise ValueError(f"{url!r} is not a URL or a path.") from None
        # A blob: URL has the page's origin too, so the scheme is compared as well.
        same = parsed.origin == js.location.origin and parsed.protocol == js.location.protocol
        return parsed.href, same

    def links(self) -> list[tuple[str, str]]:
        found = js.document.querySelectorAll(_LINKS)
        named = ((a.textContent.strip() or a.ariaLabel or "", a) for a in found)
        return [(" ".join(text.split()), a.getAttribute("href")) for text, a in named]

    def visible_links(self) -> list[tuple[str, str]]:
        found = js.document.querySelectorAll(_LINKS)
        named = zip(self._helpers.visibleLinkTexts(found), found, strict=True)
        return [(" ".join(text.split()), a.getAttribute("href")) for text, a in named]

    def load(self, url: str) -> None:
        js.location.assign(url)

    async def fetch(
        self, method: str, url: str, headers: dict[str, str], body: str | bytes | None
    ) -> Response:
        # With "same-origin", a redirect cannot take the CSRF token to another host.
        given = {"method": method, "headers": headers, "mode": "same-origin"}
        options = js.JSON.parse(json.dumps(given))
        if body is not None:
            options.body = to_js(body)
        controller = js.AbortController.new()
        options.signal = controller.signal
        # A bad header raises here, outside the `try`, so it is not mistaken for a lost connection.
        options.headers = js.Headers.new(options.headers)
        # A read's POST, such as a search, must not be attributed to a write that runs at the same
        # time.
        fetch = self._helpers.fetchForRead if in_read() else js.fetch
        try:
            response = await fetch(url, options)
            content = (await response.arrayBuffer()).to_bytes()
        except JsException as error:
            raise ConnectionError(error.message) from None
        except BaseException:
            controller.abort()
            raise
        received = json.loads(js.JSON.stringify(js.Object.fromEntries(response.headers)))
        text = content.decode("utf-8-sig", "replace")
        return Response(response.status, response.url, response.redirected, text, received, content)


def _make_sleep_interruptible() -> None:
    original = time.sleep
    bounded = interruptible(original)
    # `from time import sleep` may have run before `import pagehand`.
    for module in list(sys.modules.values()):
        names = getattr(module, "__dict__", {})
        if names.get("sleep") is original:
            names["sleep"] = bounded
