"""Reads the citation markers in a model's answer, and removes them from any other text.

Removing them keeps a tool or a page from forging a citation.
"""

import re
from collections.abc import Mapping
from itertools import takewhile
from typing import Any

INSTRUCTIONS = """\
The site has help articles. For a question about the site, its products or its policies that no \
other tool answers, call search_entries before you answer, and get_entry when a passage is not \
enough. Use only articles that bear on the question; if none does, say that you do not know.

After a statement that rests on an article, write [source:ID], where ID is the article's id, \
exactly as search_entries or get_entry gave it. The visitor sees it as a link, so write no link \
to the article and no list of sources yourself. Cite nothing but articles."""

_CLOSERS = {"[": "]", "【": "】", "\ue200": "\ue201"}
_BRACKET = re.compile("([][【】\ue200\ue201])")
_BLANK = re.compile("[\\s\u00ad\u200b-\u200f\u2060-\u2064\ufeff]+")
# Matches the start of a marker once its blanks are removed. The first form is the one that
# INSTRUCTIONS asks for, and the others are those that hosted models write by habit.
_MARKER = re.compile(
    r"[\[【]\^?(?:sources?|cite|citation|oaicite):|\[cite_start$|【[^†]{0,40}†|\ue200",
    re.IGNORECASE,
)
_LABEL = re.compile(r"^\s*sources?\s*:", re.IGNORECASE)


def without_markers(value: Any) -> Any:
    """Returns a string or JSON data with the markers removed from every string and key."""
    if isinstance(value, str):
        return _extract(value)[0]
    if isinstance(value, list | tuple):
        return [without_markers(item) for item in value]
    if isinstance(value, dict):
        return {without_markers(key): without_markers(item) for key, item in value.items()}
    return value


def resolve(text: str, retrieved: Mapping[str, dict[str, Any]]) -> tuple[str, list[dict[str, Any]]]:
    """Returns the text without its markers, and the sources that the markers cite.

    `retrieved` holds the sources by id, and a marker that names any other id is ignored.
    """
    text, markers = _extract(text)
    folded = {id.casefold(): id for id in retrieved}

    def find(name: str) -> str | None:
        name = _LABEL.sub("", name).strip(" \t\n\"'`")
        return name if name in retrieved else folded.get(name.casefold())

    cited: list[str | None] = []
    for marker in markers:
        names = marker.partition(":")[2]
        # Models also put several ids in one marker, but an id may itself hold a comma.
        whole = find(names)
        cited += [whole] if whole else map(find, re.split("[,;]", names))
    return text, [retrieved[id] for id in dict.fromkeys(cited) if id is not None]


def admits_no_answer(text: str, retrieved: Mapping[str, dict[str, Any]]) -> bool:
    """Returns whether the text has [source:none], which means that the model had no answer.

    The marker works whatever the language of the answer.
    """
    named = (marker.partition(":")[2].strip().casefold() for marker in _extract(text)[1])
    return "none" in named and "none" not in retrieved


def _extract(text: str) -> tuple[str, list[str]]:
    """Returns the text without its markers, and the content of each marker.

    A bracket is examined when it closes, after the markers inside it have been removed. One pass
    therefore also finds a marker that is formed by removing another from its middle.
    """
    kept: list[str] = []
    opened: list[int] = []
    markers = []
    pieces = [piece for piece in _BRACKET.split(text) if piece]
    for position, piece in enumerate(pieces):
        if piece in _CLOSERS:
            opened.append(len(kept))
        elif opened and piece == _CLOSERS[kept[opened[-1]]]:
            start = opened.pop()
            if _begins_marker(kept, start):
                markers.append("".join(kept[start + 1 :]))
                del kept[start:]
                following = pieces[position + 1][0] if position + 1 < len(pieces) else " "
                if kept and (following.isspace() or following in ".,;:!?)["):
                    kept[-1] = kept[-1].rstrip(" ")
                continue
        kept.append(piece)
    # An unclosed marker has no known end to remove, so its opening bracket is made harmless.
    for start in [start for start in opened if _begins_marker(kept, start)]:
        kept[start] = "("
    return "".join(kept), markers


def _begins_marker(pieces: list[str], start: int) -> bool:
    # Stopping at the next bracket means that no text is looked at twice.
    rest = (pieces[i] for i in range(start + 1, len(pieces)))
    head = pieces[start] + "".join(takewhile(lambda piece: piece not in _CLOSERS, rest))
    return _MARKER.match(_BLANK.sub("", head)) is not None
