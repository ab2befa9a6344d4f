"""Answers quoted from the visitor's page, or from what the site gave `set_context`."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

from .english import SMALL_WORDS, split_name, stem, stems, wordset
from .markdown import escape
from .mentions import Reading
from .messages import Embed, similarity
from .results import labelled

MAX_EMBEDDED = 40
MAX_PASSAGE = 400
PLAINLY = 0.5
"""The score from which a passage plainly matches."""

_WHERE = re.compile(
    r"(?:what|which) page (?:am i|is this|are we)(?: on| looking at)?|where am i"
    r"|what(?:'s| is) (?:on )?this(?: page)?(?: about)?|what am i looking at"
    r"|(?:summari[sz]e|describe|tell me about) this(?: page)?"
)
HERE = wordset("this these it page")
_BREAK = re.compile(r"\n+|(?<=[.!?]) +(?=[A-Z])")


class Passage(NamedTuple):
    markdown: str
    score: float


def whereabouts(reading: Reading, page: Mapping[str, str]) -> str | None:
    """The answer to "what page am I on?"."""
    asked = " ".join(w for w in reading.words if w not in ("hi", "please", "right", "now"))
    name = page.get("title") or page.get("url")
    if not name or not _WHERE.fullmatch(asked):
        return None
    about = page.get("description") or page.get("excerpt") or ""
    about = about if len(about) <= MAX_PASSAGE else about[:MAX_PASSAGE].rpartition(" ")[0] + "…"
    return f"You are on “{escape(name)}”." + (f"\n\n> {escape(about)}" if about.strip() else "")


def best_passage(
    reading: Reading, page: Mapping[str, str], context: str | None, embed: Embed
) -> Passage | None:
    said = {stem(word) for word in reading.words if word not in SMALL_WORDS | HERE}

    def share(text: str) -> float:
        return len(said & stems(text)) / max(len(said), 1)

    # Each text is embedded once for a page, but a long page must not hold up its first answer.
    texts = sorted(_texts(page, context), key=lambda pair: -share(pair[0]))[:MAX_EMBEDDED]
    passages = [
        Passage(markdown, similarity(embed, reading.text, text) + 0.25 * share(text))
        for text, markdown in texts
    ]
    best = max(passages, key=lambda passage: passage.score, default=None)
    return best if best and best.score >= PLAINLY else None


def _texts(page: Mapping[str, str], context: str | None) -> Iterator[tuple[str, str]]:
    """Each text that could answer, with how it would be shown."""
    for key, value in islice(_leaves("", json.loads(context or "null"), 0), 200):
        if shown := labelled(key, value):
            yield f"{' '.join(split_name(key))}: {value}", shown
    text = f"{page.get('description') or ''}\n{page.get('excerpt') or ''}"
    for sentence in _BREAK.split(text):
        # A word or two is a heading or a button, and answers nothing.
        if len(sentence.split()) > 2 and len(sentence) <= MAX_PASSAGE:
            yield sentence, f"This page says:\n\n> {escape(sentence)}"


def _leaves(key: str, value: Any, depth: int) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict) and depth < 3:
        for name, item in value.items():
            yield from _leaves(f"{key} {name}", item, depth + 1)
    elif key:
        yield key, value
