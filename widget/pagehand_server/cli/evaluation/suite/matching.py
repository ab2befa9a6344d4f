"""Compares what a case expects with what happened: arguments, calls and texts."""

import re
from fnmatch import fnmatchcase
from typing import Any

from ....core.calls import CallRecord
from .cases import Pattern
from .document import AnyOf


def fits(pattern: Pattern, call: CallRecord) -> bool:
    """Returns whether the pattern describes the call, as the model wrote it."""
    # A wildcard leaves out the server's own searches, which a model may make for any message.
    by_wildcard = call.claimant != "server" and fnmatchcase(call.name, pattern.tool)
    return (by_wildcard or call.name == pattern.tool) and _same(pattern.arguments, call.arguments)


def holds(text: str, alternatives: list[str]) -> bool:
    """Returns whether the text has one of the alternatives. "5" is not found in "15" or "5.50"."""
    for wanted in map(_folded, alternatives):
        before = r"(?<!\d)(?<!\d[.,])" if wanted[0].isdigit() else ""
        after = r"(?!\d|[.,]0*[1-9]|,\d)" if wanted[-1].isdigit() else ""
        if re.search(before + re.escape(wanted) + after, _folded(text)):
            return True
    return False


def _same(expected: Any, given: Any) -> bool:
    if isinstance(expected, AnyOf):
        return any(_same(value, given) for value in expected.values)
    if isinstance(expected, dict):
        return isinstance(given, dict) and all(_same(v, given.get(k)) for k, v in expected.items())
    if isinstance(expected, list):
        same_length = isinstance(given, list) and len(given) == len(expected)
        return same_length and all(map(_same, expected, given))
    if isinstance(given, str) and type(expected) in (str, int):
        # A whole number also matches its digits, so that an id needs no quotes in a case.
        return _folded(str(expected)) == _folded(given)
    return bool(expected == given) and isinstance(expected, bool) == isinstance(given, bool)


def _folded(text: str) -> str:
    return " ".join(text.casefold().replace("’", "'").split())
