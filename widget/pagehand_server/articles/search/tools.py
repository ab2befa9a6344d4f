"""The two tools through which the model reads articles."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any
from urllib.parse import quote

from ...core.citations import without_markers
from ...core.contract import Declaration, Outcome, dumps, failure, returned
from .library import Article, Library
from .sections import Sections

Record = dict[str, Any]

DECLARATIONS = [
    Declaration(
        "search_entries",
        "Search the site's help articles. Returns the closest ones, best first, each with its "
        "best passage and a score up to 1. If it returns none, no article is close to those words.",
        {
            "type": "object",
            "properties": {
                "query": {
                    "type": "string",
                    "description": "A question that stands on its own, in the articles' "
                    "language, with any error code or product code exactly as given.",
                }
            },
            "required": ["query"],
        },
        label="Searching the help articles",
        read_only=True,
    ),
    Declaration(
        "get_entry",
        "Read a help article. If the result has next_offset, there is more: call again with "
        "that as offset.",
        {
            "type": "object",
            "properties": {
                "id": {"type": "string", "description": "An id from search_entries."},
                "offset": {
                    "type": "integer",
                    "minimum": 0,
                    "description": "Where to go on reading. Leave it out to start at the top.",
                },
            },
            "required": ["id"],
        },
        label="Reading a help article",
        read_only=True,
    ),
]

# A passage below this score is seldom relevant, and would be paid for in every later request.
_LEAST_SCORE = 0.3
# To fit a limit, entries are dropped before passages get shorter than this, which serves the model
# better.
_USEFUL_PASSAGE = 300
# This many of the top entries may become the answer, so their code is kept whole even at the cost
# of further entries.
_QUOTED = 2
# So many sections are returned to `basic`, and so many of them may come from one article.
_SECTIONS, _SECTIONS_OF_ONE = 5, 3
_CODE = re.compile(r"^[^`\n]{0,40}?(`{3,})[^`\n]*\n.*?^[ >]*\1$", re.DOTALL | re.MULTILINE)
_NO_ROOM = {"error": "The site's limit on a result is too small for this article."}


class ArticleTools:
    declarations: Sequence[Declaration] = DECLARATIONS

    def __init__(self, library: Library) -> None:
        self._library = library

    def answer(self, name: str, arguments: Any, limit: int) -> tuple[Outcome, list[Record]]:
        if name not in ("search_entries", "get_entry"):
            return failure("notFound", name), []
        if not isinstance(arguments, dict):
            return failure("invalid", name, "the arguments must be an object"), []
        field = "query" if name == "search_entries" else "id"
        if not isinstance(text := arguments.get(field), str) or not text.strip():
            return failure("invalid", name, f"{field} must be a string that is not empty"), []
        if name == "search_entries" and isinstance(arguments.get("keywords"), str):
            return self._search_sections(text, arguments["keywords"], arguments.get("only"), limit)
        if name == "search_entries":
            return _search(self._library, text, limit)
        if (article := self._library.get(text) or self._library.get(text.strip())) is None:
            return returned({"error": "No article has that id. Take one from search_entries."}), []
        return _read(article, arguments.get("offset") or 0, limit)

    @cached_property
    def _sections(self) -> Sections:
        return Sections(self._library)

    def _search_sections(
        self, query: str, keywords: str, only: object, limit: int
    ) -> tuple[Outcome, list[Record]]:
        """The search as `basic` asks for it, with two arguments that no other model is told of.

        `keywords` asks for sections in place of articles, and `only` for one, by its key or its
        article's id, followed by the others of its article. Only the first section can be quoted,
        so only it has a passage and a source.
        """
        found = self._sections.search(query, keywords)
        if only:
            wanted = [s for s in found if only in (s.key, s.hit.article.id)][:1]
            articles = [s.hit.article.id for s in wanted]
            found = wanted + [s for s in found if s.hit.article.id in articles and s not in wanted]
        ids = [section.hit.article.id for section in found]
        found = [s for at, s in enumerate(found) if ids[:at].count(ids[at]) < _SECTIONS_OF_ONE]
        if not found:
            return returned({"entries": []}), []
        entries = [
            {"key": s.key, "heading": without_markers(s.heading), "score": round(s.hit.score, 3)}
            for s in found[:_SECTIONS]
        ]
        best = found[0].hit
        passage = without_markers(best.passage)

        def result(length: int) -> Record:
            return {"id": best.article.id, "passage": _shorten(passage, length), "entries": entries}

        while len(entries) > 1 and len(dumps(result(len(passage)))) > limit:
            entries.pop()
        if (length := _longest(result, len(passage), limit)) < 0:
            return returned(_NO_ROOM), []
        return returned(result(length)), [_source(best.article, best.anchor)]


def _search(library: Library, query: str, limit: int) -> tuple[Outcome, list[Record]]:
    hits = [hit for hit in library.search(query) if hit.score >= _LEAST_SCORE]
    passages = [without_markers(hit.passage) for hit in hits]
    whole: set[int] = set()

    def result(length: int, count: int | None = None) -> Record:
        entries = [
            {
                "id": hit.article.id,
                "title": without_markers(hit.article.title),
                "passage": passages[rank] if rank in whole else _shorten(passages[rank], length),
                "score": round(hit.score, 3),
            }
            for rank, hit in enumerate(hits[:count])
        ]
        return {"entries": entries}

    for rank, passage in enumerate(passages[:_QUOTED]):
        if _CODE.search(passage):
            whole.add(rank)
            if len(dumps(result(_USEFUL_PASSAGE, rank + 1))) > limit:
                whole.remove(rank)
    while len(hits) > 1 and len(dumps(result(_USEFUL_PASSAGE))) > limit:
        hits.pop()
    length = _longest(result, max(map(len, passages), default=0), limit)
    if length < 0:
        return returned(_NO_ROOM), []
    return returned(result(length)), [_source(hit.article, hit.anchor) for hit in hits]


def _shorten(passage: str, length: int) -> str:
    """Cuts a passage to `length`, or earlier if the cut would fall inside a code block.

    Half a code block would be copied as if it were whole.
    """
    if len(passage) <= length:
        return passage
    starts = (code.start() for code in _CODE.finditer(passage) if code.end() >= length)
    return passage[: min(length, next(starts, length))] + "…"


def _read(article: Article, offset: object, limit: int) -> tuple[Outcome, list[Record]]:
    text, title = without_markers(article.text), without_markers(article.title)
    if (
        isinstance(offset, bool)
        or not isinstance(offset, int | float)
        or not 0 <= offset <= len(text)
        or offset % 1
    ):
        detail = f"offset must be a whole number from 0 to {len(text)}"
        return failure("invalid", "get_entry", detail), []
    start = int(offset)
    rest = text[start:]

    def result(length: int) -> Record:
        more = {"next_offset": start + length} if length < len(rest) else {}
        return {"id": article.id, "title": title, "text": rest[:length], **more}

    length = _longest(result, len(rest), limit)
    if length < min(1, len(rest)):
        return returned(_NO_ROOM), []
    if length < len(rest):
        # The part is made to end after a paragraph, a line or a word, if that wastes little room.
        ends = (rest.rfind(gap, length * 3 // 4, length) + 1 for gap in ("\n\n", "\n", " "))
        length = next(filter(None, ends), length)
    return returned(result(length)), [_source(article)]


def _longest(result: Callable[[int], Record], whole: int, limit: int) -> int:
    """Returns the greatest length, up to `whole`, whose result fits the limit, or else -1."""
    if len(dumps(result(whole))) <= limit:
        return whole
    return bisect_right(range(min(whole, limit)), limit, key=lambda n: len(dumps(result(n)))) - 1


def _source(article: Article, anchor: str = "") -> Record:
    """Returns the source by which an answer cites an article.

    If it has no `url`, the frame links to the assistant's own page for the article, at `anchor`.
    """
    source = {"id": article.id, "title": article.title, "url": article.url}
    fragment = quote(anchor, errors="replace")
    if not fragment or "#" in (article.url or ""):
        return source
    return source | ({"url": f"{article.url}#{fragment}"} if article.url else {"anchor": fragment})
