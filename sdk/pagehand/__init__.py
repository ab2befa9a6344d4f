"""Lets a site's chat assistant call Python functions that run in the visitor's own page.

Import it in the file that your page's `<script type="py">` names. `get_instance` gives the page's
chat, `Chat.tool` offers a function to the assistant, and `request` calls your site's API.
"""

import functools
import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, Unpack

from ._chat import Chat
from ._contract.confirm import Confirm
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
    "Confirm",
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

_OPTIONS = ("key", "tools", "built_in_tools", "on_navigate", "mask_errors", "api_headers")
_MIRRORS = {
    "apiKey": "key",
    "builtInTools": "built_in_tools",
    "onNavigate": "on_navigate",
    "maskErrors": "mask_errors",
    "apiHeaders": "api_headers",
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
    """Return the page's chat. A page has one, so every call returns the same object.

    `getInstance` is another name for this function.

    Args:
        key: The site's key in `pagehand.toml`. It is needed only where the script tag has no
            `data-key`.

    Examples:
        ```python
        import pagehand

        chat = pagehand.get_instance()
        ```
    """
    if key is not None:
        _page().command("init", {"apiKey": key})
    return _chat()


getInstance = get_instance


@spelled_out(InitOptions)
def init(options: Mapping[str, Any] | None = None, /, **keywords: Unpack[InitOptions]) -> Chat:
    """Set up the page's chat in one call, and return it. A second call adds to the first.

    Args:
        options: The keywords below as one dict. Each may also be written in camelCase, with
            `apiKey` for `key`.

    Keyword Args:
        key (str): The site's key, if the script tag has no `data-key`.
        tools (list): Functions, as for `Chat.tool`, or dicts, as for `Chat.register_tool`.
        built_in_tools (dict[str, bool]): Switches for `"catalog"`, which is on by default, and for
            `"navigate"` and `"analysis"`, which are off.
        on_navigate (Callable): A single-page app's router, sync or async. The tool `navigate` calls
            it with the path, query and fragment, instead of loading the page.
        mask_errors (bool): If true, only the message of a `ToolError` leaves the page. By default
            the model also gets the message of any other exception.
        api_headers (Callable): A function, sync or async, that returns a dict of headers, such as
            a bearer token. It is called for each request of an operation of the site's API.

    Raises:
        TypeError: An option is unknown, or has the wrong type.

    Examples:
        ```python
        chat = pagehand.init(built_in_tools={"navigate": True}, mask_errors=True)
        ```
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
    returns: Literal["json", "text", "bytes", "response"] = "json",
) -> Any:
    """Call the page's own site, with the visitor's cookies and CSRF token.

    For another host, use `pyscript.fetch`.

    Args:
        method: The HTTP method, such as `"GET"` or `"POST"`.
        path: A path on the page's own origin, such as `"/api/orders"`.
        params: The query. A list repeats its name, and `None` leaves it out.
        json: A JSON body, made from anything that a tool could return.
        data: The fields of a form, written as in `params`.
        files: A `File`, or a list of them, for each name. The form is then sent as multipart.
        headers: Headers such as a bearer token. They replace the usual ones of the same name.
        returns: How to read the answer. Use `"response"` to post a form, since a view may answer
            one that it rejects with status 200.

    Returns:
        The parsed JSON, which is `None` for an empty answer; or the text; or the bytes. For
        `"response"`, an object with `status`, `url`, `redirected` and `text`.

    Raises:
        RequestError: The site answered with a bad status, redirected to its login page, or did not
            answer. With `"response"`, a bad status raises only if the login or the CSRF token was
            refused, or if a write may have happened.
        ValueError: The path has `.` or `..` as a segment. Nothing is sent.

    Examples:
        ```python
        order = await pagehand.request("GET", "/api/order", params={"id": "1042"})
        await pagehand.request("POST", "/api/cancel", json={"id": order["id"]})
        ```
    """
    from ._host import bodies
    from ._host.request import send

    body = bodies.encode(_page(), json, data, files)
    return await send(_page(), method, path, params, body, headers or {}, returns)
