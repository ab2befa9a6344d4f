"""Decides which HTTP responses prove that a write did not happen.

`page/host/refusals.js` has the same rule for the page.
"""

import re
from urllib.parse import urlsplit

from .rules import REQUESTS

SAFE_METHODS: list[str] = REQUESTS["safeMethods"]
_LOGIN = re.compile(REQUESTS["loginPattern"], re.IGNORECASE | re.ASCII)


def is_login(url: str) -> bool:
    parts = urlsplit(url)
    return bool(_LOGIN.search(f"{parts.path}?{parts.query}"))


def is_refusal(asked: str, status: int, redirected_to: str | None, *, is_json: bool) -> bool:
    """Returns whether a response proves that the site refused a request.

    `asked` is the request's URL. The other arguments describe the final response, after any
    redirects.
    """
    if status >= 500 or status in REQUESTS["gaveUpStatuses"]:
        return False
    if redirected_to is None or _differ_by_a_slash(asked, redirected_to):
        return status >= 400
    # A view written for forms redirects after it has done its work, so an error status belongs to
    # the next page. Only a demand to sign in proves a refusal.
    return status == 401 or (not is_json and is_login(redirected_to))


def _differ_by_a_slash(one: str, other: str) -> bool:
    """Returns whether two URLs' paths differ only by a final slash.

    Routers add or drop that slash by a redirect, before any view runs.
    """
    first, second = urlsplit(one).path, urlsplit(other).path
    return first == f"{second}/" or second == f"{first}/"
