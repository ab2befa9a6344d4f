"""Says which page the visitor is on, and answers from what the site gave `set_context`.

The page's own text is never quoted, because a button or a heading looks just like an answer.
"""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from .english import SMALL_WORDS, stem, stems
from .markdown import escape
from .mentions import Reading
from .results import labelled

MAX_DESCRIPTION = 400

_WHERE = re.compile(
    r"(?:what|which) page (?:am i|is this|are we)(?: on| looking at)?|where am i"
    r"|what(?:'s| is) (?:on )?this(?: page)?(?: about)?|what am i looking at"
    r"|(?:summari[sz]e|describe|tell me about) this(?: page)?"
)


def whereabouts(reading: Reading, page: Mapping[str, str]) -> str | None:
    """The answer to "what page am I on?", or None if the message asks something else."""
    asked = " ".join(w for w in reading.words if w not in ("hi", "please", "right", "now"))
    name = page.get("title") or page.get("url")
    if not name or not _WHERE.fullmatch(asked):
        return None
    about = escape((page.get("description") or "")[:MAX_DESCRIPTION])
    return f"You are on “{escape(name)}”." + (about and f"\n\n> {about}")


def context_entry(reading: Reading, context: str | None) -> str | None:
    """The first entry of the context whose name has every keyword of the question."""
    said = {stem(word) for word in reading.words if word not in SMALL_WORDS}
    entries = islice(_leaves("", json.loads(context or "null"), 0), 200)
    named = (labelled(key, value) for key, value in entries if said and said <= stems(key))
    return next(named, None)


def _leaves(key: str, value: Any, depth: int) -> Iterator[tuple[str, Any]]:
    """Each value of nested JSON, named by all of the keys that lead to it."""
    if isinstance(value, dict) and depth < 3:
        for name, item in value.items():
            yield from _leaves(f"{key} {name}", item, depth + 1)
    elif key:
        yield key, value
