"""Detects "." and ".." in a request's path, by which a value could lead to another path."""

import re
from urllib.parse import unquote

_DROPPED_BY_PARSERS = str.maketrans("", "", "\t\r\n")
# The scheme is removed first, because "https:../x" is a relative address on an https page.
_SCHEME = re.compile(r"^[\x00- ]*[A-Za-z][A-Za-z0-9+.-]*:")
# Matches whatever may be read as "." or "..". URL parsers trim spaces and control characters. Some
# servers end a segment at ";" or NUL, and one behind a proxy that decodes the path ends it at "?"
# or "#".
_DOTS = re.compile(r"[\x00- ]*\.\.?[\x00- ]*([;?#\x00].*)?", re.DOTALL)


def has_dot_segment(address: str) -> bool:
    """Returns whether a browser, proxy or server could read a segment as "." or ".."."""
    path, before = re.split("[?#]", address, maxsplit=1)[0], None
    # Each proxy on the way may decode the path once more.
    while path != before:
        before, path = path, unquote(path.translate(_DROPPED_BY_PARSERS))
    return any(map(_DOTS.fullmatch, re.split(r"[/\\]", _SCHEME.sub("", path))))
