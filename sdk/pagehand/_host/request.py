"""Calls the site's own JSON API as the visitor."""

import json
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode, urlsplit, urlunsplit

from .._contract.errors import RequestError, UnansweredWriteError
from .._contract.json_data import dumps, plain
from .._runtime.page import Page, Response

_SAFE_METHODS = ("GET", "HEAD", "OPTIONS")
_DETAIL_CHARS = 300
_SIGN_IN = "The visitor is not signed in, or the login has expired"
# A proxy gave up on the site, which may well have gone on.
_GATEWAY_STATUSES = (502, 504)
_LOGIN_URL = re.compile(r"\b(log[_-]?[io]n|sign[_-]?in|o?auth|sso)\b|[?&]next=", re.IGNORECASE)
# The word as an error page has it, and not as part of a header's or a field's name.
_CSRF = re.compile(r"(?<![\w-])CSRF\b")


async def send(
    page: Page, method: str, path: str, params: Mapping[str, Any] | None, body: Any
) -> Any:
    method = method.upper()
    url, same_origin = page.resolve(path)
    if not same_origin:
        raise ValueError(
            f"pagehand.request only calls the page's own origin; got {path!r}. "
            "Use pyscript.fetch for other hosts."
        )
    if body is not None and method in ("GET", "HEAD"):
        raise ValueError(f"A {method} request has no body; pass params= instead of json=.")
    headers = {"Accept": "application/json", "X-Requested-With": "XMLHttpRequest"}
    if body is not None:
        headers["Content-Type"] = "application/json"
    content = None if body is None else dumps(plain(body, page.foreign))
    query = plain(params or {}, page.foreign)
    what = f"{method} {urlsplit(url).path}"
    url = _with_query(url, query)
    try:
        for csrf in [{}] if method in _SAFE_METHODS else _csrf_headers(page):
            response = await page.fetch(method, url, headers | csrf, content)
            if not _refuses_token(response):
                break
    except ConnectionError:
        kind = RequestError if method in _SAFE_METHODS else UnansweredWriteError
        raise kind(
            f"{what} got no answer: the connection failed, or the site redirected to another "
            "origin, such as its login page."
        ) from None
    if method not in _SAFE_METHODS and (doubt := _doubt(response)):
        raise UnansweredWriteError(f"{what} {doubt}.", response.status)
    return _read(what, response)


def _with_query(url: str, params: Mapping[str, Any]) -> str:
    pairs = [
        (name, item if isinstance(item, str) else dumps(item))
        for name, value in params.items()
        for item in (value if isinstance(value, list) else [value])
        if item is not None
    ]
    parts = urlsplit(url)
    return urlunsplit(parts._replace(query="&".join(filter(None, [parts.query, urlencode(pairs)]))))


def _csrf_headers(page: Page) -> list[dict[str, str]]:
    """The token from wherever Django, Flask-WTF and their kin put it, in the headers they read.

    Where both a cookie and the page have one, there are two to try. The cookie comes first because
    a login renews it, while the page keeps the old token. But under Django's CSRF_USE_SESSIONS only
    the page is right, and a cookie from before that setting stays for a year.
    """
    in_page = (
        page.attribute('meta[name="csrf-token"]', "content")
        or page.attribute('input[name="csrfmiddlewaretoken"], input[name="csrf_token"]', "value")
        or page.cookie("csrf_token")
    )
    xsrf = page.cookie("XSRF-TOKEN")
    always = {"X-XSRF-TOKEN": xsrf} if xsrf else {}
    tokens = dict.fromkeys(filter(None, [page.cookie("csrftoken"), in_page]))
    return [{"X-CSRFToken": token, "X-CSRF-Token": token, **always} for token in tokens] or [always]


def _refuses_token(response: Response) -> bool:
    """Whether the site's CSRF check turned the request away, which it does before the view runs."""
    return response.status == 403 and not response.redirected and bool(_CSRF.search(response.text))


def _doubt(response: Response) -> str | None:
    """Why this answer to a write is neither its result nor proof that it did not happen."""
    if response.status in _GATEWAY_STATUSES:
        return f"answered {response.status}"
    if _parsed(response)[1] or response.status == 401:
        return None
    if response.redirected:
        # A view written for forms redirects once it has done its work.
        url = urlsplit(response.url)
        login = _LOGIN_URL.search(f"{url.path}?{url.query}")
        return None if login else f"was redirected to {url.path}, which is not JSON"
    if response.status < 400 and response.text.strip():
        return f"answered {response.status}, but not with JSON"
    return None


def _parsed(response: Response) -> tuple[Any, bool]:
    try:
        return json.loads(response.text), True
    except ValueError:
        return None, False


def _read(what: str, response: Response) -> Any:
    status = response.status
    data, is_json = _parsed(response)
    if status == 401:
        raise RequestError(f"{_SIGN_IN} ({what} answered 401).", status)
    if _refuses_token(response) and not is_json:
        # Where the token lives in the session, this is how an expired login looks to a write.
        raise RequestError(
            f"The login may have expired; reload the page ({what} failed the CSRF check).", status
        )
    if status >= 400:
        raise RequestError(f"{what} answered {status}{_detail(data)}", status)
    if response.redirected and not is_json:
        target = urlsplit(response.url).path
        raise RequestError(f"{_SIGN_IN} ({what} was redirected to {target}).", status)
    if not is_json and response.text.strip():
        raise RequestError(f"{what} answered {status}, but not with JSON.", status)
    return data


def _detail(data: object) -> str:
    """The site's own explanation. An HTML error page has none that the model should see."""
    if isinstance(data, dict):
        data = data.get("detail") or data.get("error") or data.get("message") or data
    if not data:
        return "."
    return f": {(data if isinstance(data, str) else dumps(data))[:_DETAIL_CHARS]}"
