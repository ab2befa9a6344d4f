"""Runs a tools.py on plain CPython, with no browser, for a site's own tests."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urljoin, urlsplit

from .._contract.rules import MAX_RESULT_CHARS, MAX_TOOLS, TIMEOUT
from .._contract.truncate import MIN_LIMIT
from ._api import Request, Response
from ._fake_page import FakePage, Result
from ._memory import MemoryPage

__all__ = ["FakePage", "Request", "Response", "Result", "load"]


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
    """Run the file in a new page, which shares nothing with any other.

    Args:
        api: Answers by route, as in {"GET /api/order": {"status": "Shipped"}}. An answer is JSON
            data, bytes, a `Response`, `ConnectionError`, or a function from the `Request` to one
            of those.
        js: JavaScript globals, as in {"shop": FakeShop(), "document.title": "Cart"}.
        url: The page's address, by default on https://site.example.
        cookies: The visitor's cookies, where `pagehand.request` looks for a CSRF token.
        timeout, max_result_chars, max_tools: As in the site's table in pagehand.toml.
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
