"""Prepares text for searching, to match what the pages show, whatever its case or accents."""

import html
import re
import unicodedata
from collections.abc import Iterator
from typing import Any

#: A search is cut to this many terms, each of at most this many characters.
TERMS, TERM_CHARS = 40, 500

# Only the accents of the Latin, Greek and Cyrillic scripts are dropped, since the marks of other
# scripts make different letters. Unicode does not take a letter with a stroke apart.
_PLAIN = dict.fromkeys(range(0x300, 0x370)) | str.maketrans("’øłđħ\u0131", "'oldhi")
_TERM = re.compile(r'["“„«]([^"“”«»]*)["”“»]|([^\s"“”„«»]+)')
# All markup is matched in one pass, so that code keeps its backslashes and an escaped star stays a
# star.
_MARKUP = re.compile(
    r"```(?P<block>.*?)```|`(?P<code>[^`\n]+)`|\\(?P<escaped>[!-/:-@\[-`{-~])"
    r"|(?P<entity>&#?\w{1,30};)|(?P<blank>\[|\]\([^\s()]*\)|\])"
    r"|(?<![\w*])\*{1,3}(?=\S)|(?<=\S)\*{1,3}(?![\w*])|(?<!\w)_{1,2}(?=\S)|(?<=\S)_{1,2}(?!\w)",
    re.DOTALL,
)


def folded(text: str) -> str:
    bare = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN)
    return " ".join(unicodedata.normalize("NFC", bare).split())


def terms(query: str) -> list[str]:
    """Splits a search into its words, and the phrases that it has in quotation marks."""
    found = (" ".join((phrase or word).split()) for phrase, word in _TERM.findall(query))
    return list(dict.fromkeys(filter(None, found))) or query.split()[:1]


def wordings(markdown: str) -> list[str]:
    """Returns an answer as it is shown, then the words that only its Markdown has, like URLs.

    A parser would be exact, but would take longer than all the rest of a conversation's digest.
    """

    def shown(match: re.Match[str]) -> str:
        if match.lastgroup == "entity":
            return html.unescape(match[0])
        return "" if match.lastgroup in (None, "blank") else match[match.lastgroup]

    text = _MARKUP.sub(shown, markdown)
    if text == markdown:
        return [text]
    known = set(text.split())
    return [text, *(word for word in dict.fromkeys(markdown.split()) if word not in known)]


def strings_in(value: Any) -> Iterator[str]:
    """Yields the keys and the values in JSON data, as text."""
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        for item in value:
            yield from strings_in(item)
    else:
        yield "null" if value is None else str(value)
