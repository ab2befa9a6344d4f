"""Holds a site's articles, and searches them by meaning and by words."""

import heapq
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from .word_index import WordIndex, codes, spellings, words

#: A function that returns a question's cosine similarity to each passage of each article, in order.
Similarity = Callable[[str], Sequence[float]]

_MAX_QUESTION_CHARACTERS = 2000
_MAX_QUESTION_WORDS = 16
# The weight of matching words beside the cosine similarity. It is low, so that words decide close
# cases and never overturn clear ones.
_WORDS_WEIGHT = 0.2
# A code in more articles than this is a term of the trade, such as "GA4", and counts for less.
_FEW_ARTICLES = 3
_CODE_SCORE = 0.7
# An opening passage shorter than this only announces what follows, so the next one is added to it.
_SHORT_OPENING = 150
_MAX_WITH_EXAMPLE = 2400
_FENCE = "```"


@dataclass(frozen=True)
class Article:
    id: str
    title: str
    url: str | None
    #: Markdown, without the title.
    text: str
    #: The line in `text` of each heading that has an anchor, and that anchor.
    anchors: tuple[tuple[int, str], ...] = ()


@dataclass(frozen=True)
class Hit:
    article: Article
    passage: str
    #: The passage's cosine similarity to the question, raised if the article has a code that the
    #: question names. Words also count towards the order of hits, so a later hit can have a higher
    #: score.
    score: float
    #: The anchor of the passage's section. It is empty at the top of the page.
    anchor: str
    #: Whether the article has a code that the question names, such as ERR-4012.
    has_code: bool = False


class Library:
    """A site's articles, ready to search. It never changes, so threads may share it.

    Each article has at least two passages: one that stands for its title, then its opening.
    """

    def __init__(
        self,
        articles: Sequence[Article],
        passages: Sequence[Sequence[str]],
        similarity: Similarity,
        anchors: Sequence[Sequence[str]] | None = None,
    ) -> None:
        self.articles = articles
        self.passages = passages
        self.similarity = similarity
        self.anchors = anchors or [[""] * len(texts) for texts in passages]
        self._by_id = {article.id: article for article in articles}
        self._spans = list(pairwise(accumulate(map(len, passages), initial=0)))
        # The title is indexed twice, so that its words count for more.
        self._index = WordIndex(f"{a.title}\n{a.title}\n{a.text}" for a in articles)

    def get(self, id: str) -> Article | None:
        return self._by_id.get(id)

    def search(self, query: str, limit: int = 5) -> list[Hit]:
        """Returns the closest articles, best first, however poor. `Hit.score` says how good."""
        query = query[:_MAX_QUESTION_CHARACTERS].strip()
        if not query or not self.articles:
            return []
        cosines = self.similarity(query)
        weights = self._index.weights(query, _MAX_QUESTION_WORDS)
        ranks = [
            _closeness(cosines[start:end]) + _WORDS_WEIGHT * score
            for (start, end), score in zip(self._spans, self._index.scores(weights), strict=True)
        ]
        exact: dict[int, set[str]] = {}
        for key, certain in set(codes(query)):
            holders = self._index.with_code(key)
            for position in holders:
                ranks[position] += (1 if certain else 0.1) * min(1, _FEW_ARTICLES / len(holders))
                if certain:
                    exact.setdefault(position, set()).add(key)
        best = heapq.nlargest(limit, range(len(ranks)), key=ranks.__getitem__)
        return [self._hit(i, cosines, weights, exact.get(i, set())) for i in best]

    def _hit(
        self, position: int, cosines: Sequence[float], weights: dict[str, float], keys: set[str]
    ) -> Hit:
        passages, (start, _) = self.passages[position], self._spans[position]

        def merit(number: int) -> tuple[int, float]:
            passage, cosine = passages[number], cosines[start + number]
            shared = sum(weights[word] for word in weights.keys() & words(passage))
            return len(
                keys & spellings(passage)
            ) if keys else 0, cosine + _WORDS_WEIGHT * shared / 2

        best = max(range(len(passages)), key=merit)
        score = cosines[start + best]
        if keys:
            score = _CODE_SCORE + (1 - _CODE_SCORE) * max(score, 0)
        anchors, best = self.anchors[position], max(best, 1)
        passage = with_example(passages, anchors, best)
        return Hit(self.articles[position], passage, score, anchors[best], bool(keys))


def with_example(passages: Sequence[str], anchors: Sequence[str], number: int) -> str:
    """Returns a passage, joined with its neighbour if that has the example that it refers to.

    A short opening is also joined with the passage after it.
    """
    passage, is_opening = passages[number], number == 1
    for other in (number + 1, number - 1):
        if _FENCE in passage or not 1 <= other < len(passages):
            continue
        both = "\n\n".join(passages[n] for n in sorted((number, other)))
        is_example = _FENCE in passages[other] and (is_opening or anchors[other] == anchors[number])
        if len(both) <= _MAX_WITH_EXAMPLE and (
            is_example or (is_opening and len(passage) < _SHORT_OPENING)
        ):
            return both
    return passage


def _closeness(cosines: Sequence[float]) -> float:
    """Returns an article's closeness to a question, from the cosines of its passages.

    The best passage counts for half, and the second best and the opening for a quarter each. That
    favours an article about the question over one that only mentions it.
    """
    second, best = sorted(cosines)[-2:]
    return best / 2 + second / 4 + cosines[1] / 4
