"""How much of an address in the visitor's page may reach the server and the model."""

import re

_CREDENTIALS = re.compile(r"^((?:[^/:]*:)?//)[^/]*@")
_PATH_PARAMETER = re.compile(r";[^/=;]*=[^/]*")


def bare_address(address: str) -> str:
    """A URL or a path, without the parts in which sites put tokens.

    Those are the query, the fragment, a user name with its password, and a parameter in the path
    such as `;jsessionid=…`. The page removes the same parts in `page/describe.js`.
    """
    start = address.partition("#")[0].partition("?")[0]
    return _PATH_PARAMETER.sub("", _CREDENTIALS.sub(r"\1", start))
