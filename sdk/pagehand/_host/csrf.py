"""Finds a site's CSRF token, and recognizes how the common frameworks refuse one."""

import re
from collections.abc import Collection
from typing import Literal

from .._runtime.page import Page, Response

#: What a response says about the CSRF token. Only "refused" proves that the view did not run and
#: that another token is worth trying. "stale" is a token that the caller gave, and "perhaps" is a
#: response that may have another cause.
Verdict = Literal["refused", "stale", "perhaps"]

_HEADERS = {"x-csrftoken", "x-csrf-token", "x-xsrf-token"}
_FIELDS = ("csrfmiddlewaretoken", "csrf_token", "_token", "authenticity_token")
# Matches "CSRF" as a word of an error page, but not within a header's or a field's name.
_WORD = re.compile(r"(?<![\w-])CSRF\b", re.ASCII)
_MARKUP = re.compile(
    r"<(script|style)\b.*?(</\1|\Z)|<!--.*?(-->|\Z)|<[^<>]*>", re.DOTALL | re.IGNORECASE
)
# Matches Django's own error page, which in some languages lacks the word "CSRF".
_DJANGO = re.compile(r'<div id="summary">\s*<h1>[^<]*<span>\(403\)</span>')
# Matches Django REST framework's message, and those of hand-made checks.
_SENTENCE = re.compile(
    r"(the |invalid |missing )?CSRF[ _](fail|token|verif|valid|check)", re.IGNORECASE
)
# Matches Flask-WTF's messages. It gives them no error code, but never translates them.
_FLASK = re.compile(
    r"The CSRF (session )?tokens? (is missing|is invalid|has expired|do not match)\."
)


def attempts(page: Page, given: Collection[str]) -> list[dict[str, str]]:
    """Returns the sets of CSRF headers to try, in order, for every common framework.

    A cookie's token comes first, because a login renews it while the page keeps the old one. The
    page's token comes next: under Django's CSRF_USE_SESSIONS only it is right, and a cookie from
    before that setting stays for a year. Laravel's X-XSRF-TOKEN is last tried alone, because
    Laravel reads it only when X-CSRF-Token is absent.
    """
    if _HEADERS.intersection(name.lower() for name in given):
        return [{}]
    in_page = (
        page.attribute('meta[name="csrf-token"]', "content")
        or page.attribute(", ".join(f'input[name="{name}"]' for name in _FIELDS), "value")
        or page.cookie("csrf_token")
    )
    xsrf = page.cookie("XSRF-TOKEN")
    alone = {"X-XSRF-TOKEN": xsrf} if xsrf else {}
    tokens = dict.fromkeys(filter(None, [page.cookie("csrftoken"), in_page]))
    found = [{"X-CSRFToken": token, "X-CSRF-Token": token, **alone} for token in tokens]
    return [*found, alone] if alone or not found else found


def verdict(response: Response, data: object, sentence: str) -> Verdict | None:
    """Returns what a response says about the CSRF token, or None if it says nothing.

    `data` is the response's JSON, if it has any, and `sentence` is the site's explanation in that
    JSON.
    """
    if response.redirected:
        return None
    text = response.text if data is None else ""
    match response.status, data:
        case 419, _:  # Laravel
            return "refused"
        case 403, {"code": "rest_cookie_invalid_nonce"}:  # WordPress, whose nonce is the caller's.
            return "stale"
        case 403, _ if (
            _SENTENCE.match(sentence)
            or _DJANGO.search(text)
            or _WORD.search(_MARKUP.sub(" ", text))
        ):
            return "refused"
        case 400, _ if _FLASK.fullmatch(sentence) or any(
            map(_FLASK.fullmatch, map(str.strip, re.split("[<>]", text)))
        ):
            return "refused"
        # Rails names the cause only in development. In production the response is the same as for a
        # record that failed its validation, perhaps halfway through the view.
        case 422, {"exception": str(name)} if "InvalidAuthenticityToken" in name:
            return "refused"
        case 422, None if "ActionController::InvalidAuthenticityToken" in text:
            return "refused"
        case (422, None) | (
            422,
            {"status": 422, "error": "Unprocessable Entity" | "Unprocessable Content"},
        ):
            return "perhaps"
    return None
