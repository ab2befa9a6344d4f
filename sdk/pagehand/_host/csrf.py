"""Finds a site's CSRF token, and knows how the common frameworks refuse one."""

import re
from collections.abc import Collection
from typing import Literal

from .._runtime.page import Page, Response

#: Only "refused" proves that the view did not run, and that another token may do.
Verdict = Literal["refused", "stale", "perhaps"]

_HEADERS = {"x-csrftoken", "x-csrf-token", "x-xsrf-token"}
_FIELDS = ("csrfmiddlewaretoken", "csrf_token", "_token", "authenticity_token")
# The word as an error page has it, and not as part of a header's or a field's name.
_WORD = re.compile(r"(?<![\w-])CSRF\b", re.ASCII)
_MARKUP = re.compile(
    r"<(script|style)\b.*?(</\1|\Z)|<!--.*?(-->|\Z)|<[^<>]*>", re.DOTALL | re.IGNORECASE
)
# Django's own page, which in some languages lacks the word.
_DJANGO = re.compile(r'<div id="summary">\s*<h1>[^<]*<span>\(403\)</span>')
# Django REST framework's sentence, and those of hand-made checks.
_SENTENCE = re.compile(
    r"(the |invalid |missing )?CSRF[ _](fail|token|verif|valid|check)", re.IGNORECASE
)
# Flask-WTF has no code for these, and never translates them.
_FLASK = re.compile(
    r"The CSRF (session )?tokens? (is missing|is invalid|has expired|do not match)\."
)


def attempts(page: Page, given: Collection[str]) -> list[dict[str, str]]:
    """The headers to try, in turn: the token from wherever a framework puts it, as each reads it.

    A cookie comes first because a login renews it, while the page keeps the old token. But under
    Django's CSRF_USE_SESSIONS only the page is right, and a cookie from before that setting stays
    for a year. Laravel reads its cookie's header only when the other is absent.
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
    """`data` is the answer's JSON, if it is that, and `sentence` the site's explanation in it."""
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
        # Rails names the cause only in development. Elsewhere a record that failed its validation,
        # perhaps halfway through the view, looks the same.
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
