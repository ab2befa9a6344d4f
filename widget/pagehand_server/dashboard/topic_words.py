"""Picks out the words by which two questions are compared."""

import re

from pagehand._contract.word_forms import folded, stem, words

from ..models.basic.english import FILLERS, FUNCTION_WORDS

_SLIGHT = FUNCTION_WORDS | FILLERS
# Thai, kana and Chinese characters have no spaces between words.
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]+")


def topic_words(text: str) -> set[str]:
    """Returns the stems of a text's words, without bare numbers or English filler words.

    Text in a script without spaces gives its pairs of characters.
    """
    pairs = {run[n : n + 2] for run in _UNSPACED.findall(text) for n in range(len(run) - 1 or 1)}
    said = words(_UNSPACED.sub(" ", text.replace("’", "'")).replace("¿", " ").replace("؟", " "))
    telling = [word for word in said if word not in _SLIGHT and not word.isdecimal()]
    return pairs | {stem(folded(word)) for word in telling or said}
