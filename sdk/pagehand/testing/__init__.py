"""Runs a tools.py on plain CPython, with no browser, server or model, for a site's own tests.

Installing Pagehand also gives pytest the fixture `load_tools`. It takes the arguments of `load`,
starts paths at pytest's rootdir, and closes its pages when the test ends.
"""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urljoin, urlsplit

from .._contract.rules import MAX_RESULT_CHARS, MAX_TOOLS, TIMEOUT
from .._contract.truncate import MIN_LIMIT
from ._api import Request, Response, Unrouted
from ._fake_page import FakePage, Preview, Result
from ._memory import MemoryPage

__all__ = ["FakePage", "Preview", "Request", "Response", "Result", "load"]

# `pagehand eval` words this error for a file of cases. To a test it is an AssertionError.
_Unrouted = Unrouted


def load(
    path: str | os.PathLike[str],
    *,
    api: Mapping[str, Any] | None = None,
    js: Mapping[str, Any] | None = None,
    url: str = "/",
    cookies: Mapping[str, str] | None = None,
    timeout: float = TIMEOUT,
    max_result_chars: int = MAX_RESULT_CHARS,
    max_tools: int = MAX_TOOLS,
) -> FakePage:
    """Run a file of tools in a new page, which shares nothing with any other.

    The file runs as PyScript runs it: as `__main__`, with top-level `await`. An error in it is
    raised as it is. It can open the files that its script tag lists under `files`.

    Args:
        path: The file, such as `"static/tools.py"`.
        api: Your site's answers, by route, such as `"GET /api/order"`. In a route, `*` matches any
            text. An answer is JSON data, bytes, a `Response`, `ConnectionError`, or a function from
            the `Request` to one of those. A request with no route fails the test.
        js: JavaScript globals, as in `{"shop": FakeShop(), "document.title": "Cart"}`.
        url: The page's address. A path alone is on `https://site.example`.
        cookies: The visitor's cookies, where `pagehand.request` looks for a CSRF token.
        timeout: Seconds for a handler that sets none, as in `pagehand.toml`.
        max_result_chars: The length at which a result is cut, as in `pagehand.toml`.
        max_tools: How many tools the page may register, as in `pagehand.toml`.

    Returns:
        The page. Use it in a `with` block, or call its `close`.

    Examples:
        ```python
        from pagehand.testing import load

        with load("tools.py", api={"GET /api/order": {"status": "Shipped"}}) as page:
            assert page.call("get_order_status", order_id="1042").value == {"status": "Shipped"}
        ```
    """
    if not timeout > 0:
        raise ValueError(f"timeout must be above 0; got {timeout!r}.")
    if max_result_chars < MIN_LIMIT:
        raise ValueError(f"max_result_chars must be {MIN_LIMIT} or more; got {max_result_chars!r}.")
    parts = urlsplit(urljoin("https://site.example/", url))
    memory = MemoryPage(parts._replace(path=parts.path or "/").geturl(), cookies or {}, max_tools)
    limits = {"timeout": timeout, "maxResultChars": max_result_chars}
    page = FakePage(Path(path).resolve(), memory, api or {}, limits)
    try:
        page.js.configure_mock(**(js or {}))
        page._execute()
    except BaseException:
        page.close()
        raise
    return page
