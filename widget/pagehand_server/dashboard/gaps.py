"""Finds the questions that went unanswered or were rated unhelpful, and groups similar ones."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa

from ..store.tables import IS_GAP, messages, questions
from .filters import Filters
from .search import folded
from .topic_words import topic_words

Embed = Callable[[str], Sequence[float]]

#: Only this many of the latest questions are grouped, since each new wording takes 2 ms to embed.
MOST = 1000
#: Two questions are alike if their cosine similarity, by words or by meaning, is at least this.
BY_WORDS, BY_MEANING = 0.5, 0.62
_CHARS = 300
_NUMBER = re.compile(r"\b\d+\b")


@dataclass
class Group:
    #: For each wording, the rows of the questions that used it, latest first. The commonest wording
    #: comes first.
    wordings: list[list[sa.Row[Any]]] = field(default_factory=list)

    @property
    def title(self) -> str:
        return str(self.wordings[0][0].text)

    @property
    def rows(self) -> list[sa.Row[Any]]:
        return sorted((row for same in self.wordings for row in same), key=lambda r: -r.asked_at)

    def has(self, anchor: str) -> bool:
        return any(anchor_of(row) == anchor for same in self.wordings for row in same)

    def examples(self, most: int) -> list[sa.Row[Any]]:
        """Returns examples: those with a comment, then one of each wording, then the latest."""
        firsts = {id(same[0]) for same in self.wordings}
        return sorted(self.rows, key=lambda row: (not row.comment, id(row) not in firsts))[:most]


def anchor_of(row: sa.Row[Any]) -> str:
    """Returns the id of a question's line on the page."""
    return f"q{row.conversation_id}-{row.position}"


def latest(connection: sa.Connection, filters: Filters) -> Sequence[sa.Row[Any]]:
    asked = questions.c
    own = (messages.c.conversation_id == asked.conversation_id) & (
        messages.c.position == asked.position
    )
    query = sa.select(questions, sa.func.substr(messages.c.text, 1, _CHARS).label("text"))
    query = query.join(messages, own).where(IS_GAP, asked.asked_at >= filters.since)
    if filters.site:
        query = query.where(asked.site == filters.site)
    for name in ("unanswered", "unhelpful"):
        if getattr(filters, name):
            query = query.where(asked[name] == 1)
    return connection.execute(query.order_by(asked.asked_at.desc()).limit(MOST)).all()


def grouped(rows: Sequence[sa.Row[Any]], embed: Embed | None) -> list[Group]:
    """Groups similar questions, and returns the largest group first.

    A question is compared only with each group's first question, so that no chain of small
    likenesses joins two topics.
    """
    same: defaultdict[str, list[sa.Row[Any]]] = defaultdict(list)
    for row in rows:
        same[_NUMBER.sub("1", folded(row.text)).strip("?!. ")].append(row)
    texts = sorted(same, key=lambda text: (-len(same[text]), len(text)))
    likeness = _by_words(texts)
    if embed:
        by_meaning = _by_meaning(texts, embed)
        likeness = [by_meaning.get(n, like) for n, like in enumerate(likeness)]
    groups: dict[int, Group] = {}
    for n, text in enumerate(texts):
        like = {other: score for other, score in likeness[n].items() if other in groups}
        first = max(like, key=like.__getitem__, default=n)
        groups.setdefault(first, Group()).wordings.append(same[text])
    return sorted(groups.values(), key=lambda g: (-len(rows := g.rows), -rows[0].asked_at))


def _by_words(texts: Sequence[str]) -> list[dict[int, float]]:
    """Returns for each text the earlier ones with similar words, and their scores.

    A rare word counts for more.
    """
    said = [topic_words(text) for text in texts]
    counts = Counter(word for words in said for word in words)
    # The weights are damped, since the words of the largest group are the commonest of all.
    weights = {word: math.log(2 + len(texts) / count) for word, count in counts.items()}
    sizes = [math.sqrt(sum(weights[word] for word in words)) for words in said]
    earlier: defaultdict[str, list[int]] = defaultdict(list)
    found = []
    for n, words in enumerate(said):
        shared: defaultdict[int, float] = defaultdict(float)
        for word in words:
            for other in earlier[word]:
                shared[other] += weights[word]
            earlier[word].append(n)
        cosines = {other: weight / sizes[n] / sizes[other] for other, weight in shared.items()}
        found.append({other: cosine for other, cosine in cosines.items() if cosine >= BY_WORDS})
    return found


def _by_meaning(texts: Sequence[str], embed: Embed) -> dict[int, dict[int, float]]:
    """Returns for each text the earlier ones with a similar meaning, and their scores.

    Only texts in the Latin script are compared, since an English embedder finds all others alike.
    """
    import numpy as np  # A server without an embedder need not load numpy.

    latin = [n for n, text in enumerate(texts) if all(c < "\u0250" for c in text if c.isalpha())]
    vectors = np.array([embed(texts[n]) for n in latin], np.float32)
    return {
        n: {latin[i]: float(cosines[i]) for i in np.flatnonzero(cosines >= BY_MEANING)}
        for at, n in enumerate(latin)
        for cosines in [vectors[:at] @ vectors[at]]
    }
