"""Finds the values by which one operation's path would turn into another's.

With "export" as its id, /users/{id} would reach /users/export, which may not be listed.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from .arguments import PLACEHOLDER

#: A path that another could turn into: the position of each segment that decides this, with a
#: regular expression for it. The rest of the path is left out, since it may not be listed.
Neighbour = list[tuple[int, str]]


class Neighbours:
    def __init__(self, paths: Iterable[str]) -> None:
        self._by_length: dict[int, list[list[str]]] = defaultdict(list)
        for segments in sorted(map(_segments, paths)):
            self._by_length[len(segments)].append(segments)
        self.of = cache(self._of)

    def _of(self, path: str) -> list[Neighbour]:
        own = _segments(path)
        others = self._by_length[len(own)] if "{" in path else []
        return [found for other in others if (found := _narrower(own, other))]


def _segments(path: str) -> list[str]:
    return PLACEHOLDER.sub("{}", path).split("/")[1 : -1 if path.endswith("/") else None]


def _narrower(own: list[str], other: list[str]) -> Neighbour:
    """Returns the segments in which `other` is more specific, if `own` can turn into it."""
    if any(a != b and "{" not in a and "{" not in b for a, b in zip(own, other, strict=True)):
        return []
    return [
        (position, ".+".join(map(re.escape, theirs.split("{}"))))
        for position, (ours, theirs) in enumerate(zip(own, other, strict=True), 1)
        if "{" in ours and ("{" not in theirs or len(theirs) > len(ours))
    ]
