"""Turns a site's response into a value, or into an error worded for the model and the visitor."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from .._contract.errors import RequestError, UnansweredWriteError
from .._contract.refusals import SAFE_METHODS, is_login, is_refusal
from .._contract.truncate import truncate
from .._runtime.page import Response
from . import csrf

_SENTENCE_CHARS = 300
_FIELDS_CHARS = 2000
_CHARSET = re.compile(r'charset="?([\w-]+)', re.IGNORECASE)
_SIGNED_OUT = "The visitor is not signed in, or the login has expired"

UNCLEAR = "The site did not answer clearly."
_SIGN_IN = "You are not signed in, or your login has expired. Please sign in first."
_RELOAD = "Your login may have expired. Please reload the page."
_TROUBLE = "The site could not do that just now."
_NOTICES = {
    400: "The site did not accept that.",
    403: "You do not have permission to do that.",
    404: "That could not be found.",
    413: "That is too large for the site.",
    422: "The site did not accept that.",
    429: "The site is busy. Please try again shortly.",
}
# With these statuses, the site's own explanation is shown to the visitor, because it is about what
# they asked for and not about the form of the request.
_EXPLAINED = (400, 402, 403, 404, 409, 410, 422)


@dataclass(frozen=True)
class SiteResponse:
    """What `request` returns for `returns="response"`."""

    status: int
    #: The whole address at which the request ended, after any redirects.
    url: str
    redirected: bool
    #: A page is long and may hold a CSRF token, so it is left out of logs and error messages.
    text: str = field(repr=False)


class Answer:
    def __init__(self, response: Response, method: str, url: str, returns: str) -> None:
        what, write = f"{method} {urlsplit(url).path}", method not in SAFE_METHODS
        self._url = url
        self._response, self._what, self._returns, self._write = response, what, returns, write
        self._data: Any = None
        self._is_json = False
        if returns == "json" or response.status >= 400:
            with suppress(ValueError, RecursionError):
                self._data, self._is_json = json.loads(response.text), True
        self._sentence = _sentence(self._data)
        self.csrf = csrf.verdict(response, self._data, self._sentence)

    def value(self) -> Any:
        response, what, status = self._response, self._what, self._response.status
        if self._write and (doubt := self._doubt()):
            raise UnansweredWriteError(f"{what} {doubt}", status, UNCLEAR)
        # A caller who asks for the response judges its status, unless the login is what failed.
        login_failed = status == 401 or self.csrf in ("refused", "stale")
        if status >= 400 and (login_failed or self._returns != "response"):
            message, notice = self._refusal()
            raise RequestError(message, status, notice)
        unasked = self._returns == "json" and not self._is_json
        if response.redirected and (unasked or (not self._is_json and is_login(response.url))):
            target = urlsplit(response.url).path
            message = f"{_SIGNED_OUT} ({what} was redirected to {target})."
            raise RequestError(message, status, _SIGN_IN)
        if unasked and response.text.strip():
            raise RequestError(f"{what} answered {status}, but not with JSON.", status, _TROUBLE)
        content = response.text.encode() if response.content is None else response.content
        if self._returns in ("json", "bytes"):
            return content if self._returns == "bytes" else self._data
        charset = _CHARSET.search(response.headers.get("content-type", ""))
        text = content.decode(charset[1], "replace") if charset else response.text
        text = text.removeprefix("\ufeff")
        if self._returns == "text":
            return text
        return SiteResponse(status, response.url, response.redirected, text)

    def _doubt(self) -> str | None:
        """Returns why this response leaves a write's outcome unknown, or None if it is clear."""
        response, status = self._response, self._response.status
        redirected_to = response.url if response.redirected else None
        if is_refusal(self._url, status, redirected_to, is_json=self._is_json):
            return None
        redirected = f"was redirected to {urlsplit(response.url).path}, which "
        if status >= 400:
            answered = f"answered {status}{_detail(self._data, self._sentence)}"
            return redirected + answered if response.redirected else answered
        if self._is_json or self._returns != "json":
            return None
        if response.redirected:
            return f"{redirected}is not JSON."
        return f"answered {status}, but not with JSON." if response.text.strip() else None

    def _refusal(self) -> tuple[str, str]:
        """Returns a refusal's message for the model, and its notice for the visitor."""
        what, status = self._what, self._response.status
        answered = f"{what} answered {status}{_detail(self._data, self._sentence)}"
        if status == 401:
            return f"{_SIGNED_OUT} ({what} answered 401).", _SIGN_IN
        if self.csrf == "refused" and status == 403 and self._sentence:
            return answered, _RELOAD
        if self.csrf in ("refused", "stale"):
            # On a site that keeps its CSRF token in the session, an expired login makes a write
            # fail this way.
            expired = "The login may have expired; reload the page"
            return f"{expired} ({what} failed the CSRF check).", _RELOAD
        if self.csrf and self._write:
            causes = "The values may be wrong, or the CSRF token may have expired: reload the page."
            return f"{what} answered {status}. {causes}", f"{_NOTICES[status]} {_RELOAD}"
        own = self._sentence if status in _EXPLAINED else ""
        return answered, own or _NOTICES.get(status, _TROUBLE)


def _sentence(data: object) -> str:
    """Returns the site's own explanation from a JSON error. An HTML page is never quoted."""
    found = map(data.get, ("detail", "error", "message")) if isinstance(data, dict) else [data]
    return next((text for text in found if text and isinstance(text, str)), "")[:_SENTENCE_CHARS]


def _detail(data: Any, sentence: str) -> str:
    """Returns the end of an error's message: the site's explanation, and its errors by field.

    A model can correct its arguments from those.
    """
    match data:
        case {"detail": [*problems]} if problems and all(map(_is_pydantic, problems)):
            fields: Any = {}
            for problem in problems:
                fields.setdefault(_field(problem["loc"]), []).append(problem["msg"])
        case {"errors": fields} | {"data": {"params": fields}} if sentence:  # Laravel, WordPress
            pass
        case _:  # Django REST framework's errors are by field already.
            fields = None if sentence else data
    parts = [sentence, truncate(fields, _FIELDS_CHARS) if fields else ""]
    return f": {' '.join(filter(None, parts))}" if any(parts) else "."


def _is_pydantic(problem: object) -> bool:
    return isinstance(problem, dict) and isinstance(problem.get("loc"), list) and "msg" in problem


def _field(place: list[Any]) -> str:
    steps = place[1:] if len(place) > 1 and place[0] in ("body", "query", "path") else place
    return "".join(f"[{s}]" if isinstance(s, int) else f".{s}" for s in steps).removeprefix(".")
