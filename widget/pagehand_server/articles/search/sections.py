"""Ranks the sections of all articles, for the `basic` model, which quotes one as its answer.

A language model gets the best articles and reads on by itself. `basic` cannot, so it must know
which section is best, and how far ahead of the others that section is.
"""

import heapq
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from .library import Hit, Library, with_example
from .word_index import words

#: What a section gains when its text has all of the keywords, and when its heading has them all.
_TEXT_WEIGHT, _HEADING_WEIGHT = 0.15, 0.15
#: How much of a section's score is that of its article, which tells what the section is about.
_ARTICLE_SHARE = 0.25
#: Only so many passages are compared word by word with a question.
_SHORTLIST = 40
#: A second search leaves out the keyword that is commonest among so many of the best sections.
_LEADERS = 5
#: The score from which the two best sections of that search are listed too.
_WORTH_OFFERING = 0.2
#: Words are compared by their first letters, so that "install" finds "Installation".
_WORD_START = 6
# A passage that opens a section starts with its heading in bold, after those of empty sections.
_HEADINGS = re.compile(r"(?:\*\*(.+)\*\*(?:\n\n|$))+")


@dataclass(frozen=True)
class Section:
    #: Names the section among all of the library's.
    key: str
    #: The article's title, for the text above its first heading.
    heading: str
    hit: Hit


@dataclass(frozen=True)
class _Passage:
    article: int
    number: int
    #: Among all passages of the library, which is how their similarities are listed.
    position: int
    section: str
    heading: str
    heading_words: frozenset[str]


class Sections:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._passages = list(_passages(library))

    def search(self, query: str, keywords: str) -> list[Section]:
        """The nearest sections, best first, each with its best passage.

        `keywords` are the words of the query that say what it is about.
        """
        found = self._ranked(query, _starts(keywords))
        if len(found) < 2 or len(_starts(keywords)) < 2:
            return found
        # One common word can drown the others: to an embedding, "my lamp came cracked" is about
        # lamps. So the query is tried again without the keyword that the best sections share most.
        texts = [_starts(section.hit.passage) for section in found[:_LEADERS]]
        common = max(sorted(_starts(keywords)), key=lambda word: sum(word in t for t in texts))
        rest = " ".join(word for word in query.split() if common not in _starts(word))
        others = self._ranked(rest, _starts(keywords) - {common})[:2]
        # What only a part of the query finds is never the answer, so it shares the second place.
        second = found[1].hit.score
        worthy = [other for other in others if other.hit.score >= _WORTH_OFFERING]
        return _best_of_each(found + [replace(s, hit=replace(s.hit, score=second)) for s in worthy])

    def _ranked(self, query: str, wanted: frozenset[str]) -> list[Section]:
        library = self._library
        cosines = library.similarity(query)
        by_article = {hit.article.id: hit for hit in library.search(query)}
        floor = min((hit.score for hit in by_article.values()), default=0)

        def share(known: frozenset[str]) -> float:
            return len(wanted & known) / max(len(wanted), 1)

        def closeness(passage: _Passage) -> float:
            cosine = cosines[passage.position]
            if passage.heading == library.articles[passage.article].title:
                # The title and the summary speak for an article's opening, and for nothing else.
                cosine = max(cosine, cosines[passage.position - passage.number])
            best = by_article.get(library.articles[passage.article].id)
            text = library.passages[passage.article][passage.number]
            if best and best.has_code and text in best.passage:
                return best.score + _HEADING_WEIGHT
            cosine += _ARTICLE_SHARE * ((best.score if best else min(floor, cosine)) - cosine)
            return cosine + _HEADING_WEIGHT * share(passage.heading_words)

        found = []
        for passage in heapq.nlargest(_SHORTLIST, self._passages, key=closeness):
            article, texts = library.articles[passage.article], library.passages[passage.article]
            anchors = library.anchors[passage.article]
            covered = share(_starts(f"{article.title} {passage.heading} {texts[passage.number]}"))
            score = closeness(passage) + _TEXT_WEIGHT * covered
            text = with_example(texts, anchors, passage.number)
            hit = Hit(article, text, score, anchors[passage.number])
            found.append(Section(passage.section, passage.heading, hit))
        return _best_of_each(found)


def _best_of_each(found: list[Section]) -> list[Section]:
    """Each section once, with its highest score, best first."""
    by_key: dict[str, Section] = {}
    for section in sorted(found, key=lambda section: -section.hit.score):
        by_key.setdefault(section.key, section)
    return list(by_key.values())


def _passages(library: Library) -> Iterator[_Passage]:
    position = 0
    for at, (article, texts) in enumerate(zip(library.articles, library.passages, strict=True)):
        heading, first = article.title, 1
        # An article's first passage only stands for its title.
        for number in range(1, len(texts)):
            if opening := _HEADINGS.match(texts[number]):
                heading, first = opening[1], number
            section = f"{article.id}#{first}"
            yield _Passage(at, number, position + number, section, heading, _starts(heading))
        position += len(texts)


def _starts(text: str) -> frozenset[str]:
    return frozenset(word[:_WORD_START] for word in words(text))
