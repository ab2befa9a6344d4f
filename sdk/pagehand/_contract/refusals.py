"""Which answers prove that a write did not happen. `page/host/refusals.js` is the same rule."""

import re
from urllib.parse import urlsplit

from .rules import REQUESTS

SAFE_METHODS: list[str] = REQUESTS["safeMethods"]
_LOGIN = re.compile(REQUESTS["loginPattern"], re.IGNORECASE | re.ASCII)


def is_login(url: str) -> bool:
    parts = urlsplit(url)
    return bool(_LOGIN.search(f"{parts.path}?{parts.query}"))


def is_refusal(asked: str, status: int, redirected_to: str | None, *, is_json: bool) -> bool:
    """`asked` is the request's URL, and the rest describes its last answer."""
    if status >= 500 or status in REQUESTS["gaveUpStatuses"]:
        return False
    if redirected_to is None or _differ_by_a_slash(asked, redirected_to):
        return status >= 400
    # A view written for forms redirects once it has done its work, so the status is another page's.
    return status == 401 or (not is_json and is_login(redirected_to))


def _differ_by_a_slash(one: str, other: str) -> bool:
    """Routers add or drop a final slash by a redirect, before any view runs."""
    first, second = urlsplit(one).path, urlsplit(other).path
    return first == f"{second}/" or second == f"{first}/"
