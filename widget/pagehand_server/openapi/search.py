"""Searches operations by meaning and by words, with the embedder and the index of the articles."""

import re
from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from ..articles.search.word_index import WordIndex, words
from .reading.arguments import PLACEHOLDER
from .reading.names import spaced
from .reading.operations import Operation

Vectors = NDArray[np.float32]

MAX_FOUND = 8

_QUERY_CHARS, _QUERY_WORDS, _ABOUT_CHARS = 500, 16, 200
# The weights beside the cosine similarity: of matching words, and of naming an operation's subject.
_WORDS_WEIGHT, _SUBJECT_WEIGHT = 0.2, 0.1
# The best few operations are followed by a few of the reads that give the found ones their ids.
_LEADERS, _SOURCES = 3, 2
_MAX_CLAUSES = 3
_CLAUSE_END = re.compile(r"[,;]|\b(?:and|then)\b", re.IGNORECASE)
# Files often say only "Put a device object", which is not how anybody asks.
_VERBS = {
    "GET": "show get",
    "POST": "create add",
    "PUT": "change update",
    "PATCH": "change update set rename",
    "DELETE": "delete remove",
}


def meaning_of(operation: Operation) -> str:
    """Returns the text that is embedded for an operation."""
    about = operation.description[:_ABOUT_CHARS]
    return f"{operation.label}. {_VERBS.get(operation.method, '')} {_place(operation)}. {about}"


class Search:
    """It never changes, so threads may share it. `vectors` has a row for each `meaning_of`."""

    def __init__(
        self,
        operations: Sequence[Operation],
        vectors: Vectors,
        embed: Callable[[str], Sequence[float]],
    ) -> None:
        self._operations, self._vectors, self._embed = operations, vectors, embed
        self._index = WordIndex(f"{spaced(o.name)} {o.tags} {meaning_of(o)}" for o in operations)
        self._subjects = [_subject(operation) for operation in operations]
        self._sources = _sources(operations)

    def find(self, query: str) -> list[Operation]:
        """Returns the closest operations, best first, however poor."""
        query = query[:_QUERY_CHARS]
        # A request such as "pause it and skip a track" needs an operation for each clause.
        clauses = [part for part in _CLAUSE_END.split(query) if len(part.split()) > 1]
        parts = clauses[:_MAX_CLAUSES] if len(clauses) > 1 else []
        rankings = [self._ranked(text) for text in [query, *parts]]
        ranked = list(dict.fromkeys(chain.from_iterable(zip(*rankings, strict=True))))
        leaders = ranked[:_LEADERS]
        sources = [self._sources[at] for at in ranked[:MAX_FOUND] if at in self._sources]
        order = dict.fromkeys([*leaders, *list(dict.fromkeys(sources))[:_SOURCES], *ranked])
        return [self._operations[at] for at in list(order)[:MAX_FOUND]]

    def _ranked(self, text: str) -> list[int]:
        said = set(words(text))
        cosines = self._vectors @ np.array(self._embed(text), np.float32)
        by_words = np.array(self._index.scores(self._index.weights(text, _QUERY_WORDS)))
        named = np.array([bool(subject) and subject <= said for subject in self._subjects])
        scores = cosines + _WORDS_WEIGHT * by_words + _SUBJECT_WEIGHT * named
        best: list[int] = np.argsort(-scores, kind="stable")[:MAX_FOUND].tolist()
        return best


def _place(operation: Operation) -> str:
    return spaced(PLACEHOLDER.sub("", operation.path))


def _subject(operation: Operation) -> set[str]:
    """Returns the words of the last fixed segment of a path, such as those of "power-panels"."""
    return set(words(spaced(PLACEHOLDER.sub("", operation.path).strip("/").rpartition("/")[2])))


def _sources(operations: Sequence[Operation]) -> dict[int, int]:
    """Returns, for each operation whose path takes an id, the read by which that id is found.

    That is the list at the start of its path or, failing that, the API's own search.
    """
    reads = {o.route.rstrip("/"): at for at, o in enumerate(operations) if o.method == "GET"}
    searches = (at for route, at in reads.items() if route.endswith("/search") and "{" not in route)
    general = next(searches, None)
    sources = {
        at: reads.get(operation.route.rpartition("/{}")[0], general)
        for at, operation in enumerate(operations)
        if "{" in operation.path
    }
    return {at: source for at, source in sources.items() if source is not None}
