"""Calls the page's own site as the visitor."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode, urlsplit, urlunsplit

from .._contract.errors import RequestError, UnansweredWriteError
from .._contract.refusals import SAFE_METHODS
from .._runtime.page import Page
from .._runtime.running import running
from . import bodies, csrf
from .answers import UNCLEAR, Answer
from .paths import has_dot_segment

_ACCEPT = {"json": "application/json", "text": "*/*", "bytes": "*/*", "response": "*/*"}
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_HEADER_VALUE = re.compile(r"[\t -~\x80-\xff]*")


async def send(
    page: Page,
    method: str,
    path: str,
    params: Mapping[str, Any] | None,
    body: tuple[str, str | bytes] | None,
    headers: Mapping[str, str],
    returns: str,
) -> Any:
    method = method.upper()
    if has_dot_segment(path):
        raise ValueError(
            f'A request\'s path cannot have "." or ".." as a segment; got {path!r}. Nothing was '
            "sent. Check the value that was put into the path, or pass it in params=. For a "
            'relative address, write the whole path, such as "/api/orders".'
        )
    url, same_origin = page.resolve(path)
    if not same_origin:
        raise ValueError(
            f"pagehand.request only calls the page's own origin; got {path!r}. "
            "Use pyscript.fetch for other hosts."
        )
    if body and method in ("GET", "HEAD"):
        raise ValueError(f"A {method} request has no body; pass params= instead.")
    if returns not in _ACCEPT:
        raise ValueError(f'returns is "json", "text", "bytes" or "response"; got {returns!r}.')
    usual = {"Accept": _ACCEPT[returns], "X-Requested-With": "XMLHttpRequest"}
    kind, content = body or (None, None)
    sent = _merged(usual | ({"Content-Type": kind} if kind else {}), headers)
    # A caller's Content-Type would lack the boundary between the parts, so it is overridden.
    if kind and isinstance(content, bytes):
        sent = _merged(sent, {"Content-Type": kind})
    parts = urlsplit(url)
    query = "&".join(filter(None, [parts.query, urlencode(bodies.pairs(page, "params", params))]))
    url = urlunsplit(parts._replace(query=query))
    what, write = f"{method} {parts.path}", method not in SAFE_METHODS
    if write and (call := running.get()) and call.changed_nothing:
        # The model has been told that the call failed, and may be repeating it.
        raise RuntimeError(f"{what} was not sent: the call that started this task has failed.")
    try:
        for token in csrf.attempts(page, headers) if write else [{}]:
            response = await page.fetch(method, url, sent | token, content)
            answer = Answer(response, method, url, returns)
            if answer.csrf != "refused":
                break
    except ConnectionError:
        message = (
            f"{what} got no answer: the connection failed, or the site redirected to another "
            "origin, such as its login page."
        )
        if write:
            raise UnansweredWriteError(message, None, UNCLEAR) from None
        raise RequestError(message, None, "The site could not be reached.") from None
    return answer.value()


def _merged(usual: Mapping[str, str], given: Mapping[str, str]) -> dict[str, str]:
    for name, value in given.items():
        if not (isinstance(name, str) and _HEADER_NAME.fullmatch(name)):
            raise ValueError(f"{name!r} cannot be the name of a header.")
        if not (isinstance(value, str) and _HEADER_VALUE.fullmatch(value)):
            # The message leaves out the value, which may be a secret.
            raise ValueError(f"The header {name} must be one line of Latin-1 text.")
    replaced = {name.lower() for name in given}
    return {name: value for name, value in usual.items() if name.lower() not in replaced} | {
        **given
    }
