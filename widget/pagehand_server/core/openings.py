"""Reads how a request names its conversation and its tab.

The tab that began a conversation holds its secret token, and so do that tab's duplicates. Any other
tab opens the conversation from the history, with the user's identity and a token of the form
`ID.OPENING`. ID is the conversation's id, and OPENING is a name that the client makes up.
"""

import re

from .errors import Refusal

TAB_HEADER = "Pagehand-Tab"

_NAME = r"[\w-]{1,100}"
_BY_ID = re.compile(rf"(\w{{1,100}})\.({_NAME})", re.ASCII)


def read_token(token: str) -> tuple[str, str]:
    """Returns the two parts of an `ID.OPENING` token. Both are empty for a secret token."""
    found = _BY_ID.fullmatch(token)
    return (found[1], found[2]) if found else ("", "")


def read_tab(named: str | None, token: str) -> str:
    """Returns the name of a request's tab, given the tab header's value as `named`.

    A client that names no tab counts as one tab for each of its tokens.
    """
    if named is None:
        return read_token(token)[1]
    if not re.fullmatch(_NAME, named, re.ASCII):
        reason = f"{TAB_HEADER} must be 1 to 100 ASCII letters, digits, _ or -."
        raise Refusal(400, "bad_request", reason)
    return named
