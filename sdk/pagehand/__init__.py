"""Lets a site's chat assistant call Python functions that run in the visitor's own page."""

import functools
import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, Unpack

from ._chat import Chat
from ._contract.errors import RegistrationError, RequestError, ToolError
from ._options import InitOptions, spelled_out
from ._runtime.page import Page
from ._runtime.tool import unmirrored
from ._signature.call import Call

if TYPE_CHECKING:
    from ._contract.displays import Cards, Chart, File, Table

__all__ = [
    "Call",
    "Cards",
    "Chart",
    "Chat",
    "File",
    "RegistrationError",
    "RequestError",
    "Table",
    "ToolError",
    "getInstance",
    "get_instance",
    "init",
    "request",
]

_OPTIONS = ("key", "tools", "built_in_tools", "on_navigate", "mask_errors")
_MIRRORS = {
    "apiKey": "key",
    "builtInTools": "built_in_tools",
    "onNavigate": "on_navigate",
    "maskErrors": "mask_errors",
}

if not TYPE_CHECKING:  # Or a type checker would take any misspelt name for one of these.

    def __getattr__(name: str) -> Any:
        """A page that shows nothing does not wait for the displays' module."""
        if name not in __all__:
            raise AttributeError(f"module 'pagehand' has no attribute {name!r}")
        from ._contract import displays

        return getattr(displays, name)


@functools.cache
def _page() -> Page:
    if sys.platform != "emscripten":
        return Page()
    from ._host.browser import BrowserPage

    return BrowserPage()


@functools.cache
def _chat() -> Chat:
    return Chat(_page())


def get_instance(key: str | None = None) -> Chat:
    """The page's chat. `key` is needed only where the script tag has no `data-key`."""
    if key is not None:
        _page().command("init", {"apiKey": key})
    return _chat()


getInstance = get_instance


@spelled_out(InitOptions)
def init(options: Mapping[str, Any] | None = None, /, **keywords: Unpack[InitOptions]) -> Chat:
    """Set up the page's chat in one call, from one dict or keywords.

    Options:
        key: The site's public key.
        tools: Dicts for `register_tool`, or functions for `tool`.
        built_in_tools: Switches for "catalog", which is on by default, "navigate" and "analysis".
        on_navigate: A single-page app's router, sync or async. `navigate` calls it with the path,
            query and fragment instead of loading the page.
        mask_errors: Let only the message of a ToolError leave the page, not any exception's.
    """
    given = unmirrored({**(options or {}), **keywords}, _MIRRORS)
    if unknown := [name for name in given if name not in _OPTIONS]:
        raise TypeError(f"init has no option {unknown[0]!r}; use {', '.join(_OPTIONS)}.")
    chat = get_instance(given.pop("key", None))
    tools = given.pop("tools", ())
    chat._configure(**given)
    chat._add_all(tools)
    return chat


async def request(
    method: str,
    path: str,
    *,
    params: Mapping[str, Any] | None = None,
    json: Any = None,
    data: Mapping[str, Any] | None = None,
    files: "Mapping[str, File | list[File] | None] | None" = None,
    headers: Mapping[str, str] | None = None,
    returns: Literal["json", "text", "bytes"] = "json",
) -> Any:
    """Call the page's own site with the visitor's cookies and CSRF token.

    The body is `json`, or a form of `data` and `files`. The answer comes as `returns` says; empty
    JSON is None. Raises a RequestError, whose `status` is the HTTP status, for a bad status or a
    redirect to the login page.
    """
    from ._host import bodies
    from ._host.request import send

    body = bodies.encode(_page(), json, data, files)
    return await send(_page(), method, path, params, body, headers or {}, returns)
