"""Searches by words: BM25 for ordinary words, and exact matches for codes such as ERR-4012."""

import math
import re
import unicodedata
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from pagehand._contract.word_forms import stem

# Scripts written without spaces are matched a character at a time.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_JOINT = re.compile("[-_./:\u2010-\u2013]")
_COMPOUND = re.compile(rf"[A-Za-z0-9]+(?:{_JOINT.pattern}[A-Za-z0-9]+)*")
# Matches quantities such as 2nd, 24h, 100ml and 30-day.
_QUANTITY = re.compile(r"\d{1,4}(?:\.\d+)?(?:[a-z]{1,2}|-[a-z]+)")
# Matches codes without digits, such as ECONNRESET and InvalidTokenError.
_LETTER_CODE = re.compile(r"[A-Z]{5,}|[A-Za-z][a-z]+(?:[A-Z][a-z]+){2,}")
# Matches codes with a space, such as ERR 4012.
_SPACED_CODE = re.compile(r"\b([A-Z]{1,5}|[Ee]rror) (\d{2,})\b")
_ABOUT_A_CODE = re.compile(r"\b(?:error|code|sku|mean)s?\b", re.IGNORECASE)
_MAX_CODE_PARTS = 8
# Words with less than this share of the weight are dropped. They are the commonest, so they are the
# slowest to score and hardly change the result.
_LEAST_SHARE = 0.03
# BM25's usual constants.
_SATURATION, _LENGTH_WEIGHT = 1.2, 0.75


def words(text: str) -> list[str]:
    return [stem(word) for word in _WORD.findall(unicodedata.normalize("NFKC", text).casefold())]


def spellings(text: str) -> set[str]:
    """Returns every key by which a code in `text` can be looked up.

    For example, a/ERR-4012 gives err4012 and 4012, among others.
    """
    found = {word.lower() + number for word, number in _SPACED_CODE.findall(text)}
    for compound in set(_COMPOUND.findall(text)):
        if _LETTER_CODE.fullmatch(compound):
            found.add(compound.lower())
        if compound.isalpha():
            continue
        parts = _JOINT.split(compound.lower())
        for start in range(len(parts)):
            for end in range(start + 1, min(len(parts), start + _MAX_CODE_PARTS) + 1):
                key = "".join(parts[start:end])
                if end - start > 1 or not key.isalpha():
                    found.add(key)
    return found


def codes(question: str) -> Iterator[tuple[str, bool]]:
    """Yields the key of each possible code in a question, and whether it is certainly a code."""
    compounds = _COMPOUND.findall(question)
    alone, named = len(compounds) == 1, _ABOUT_A_CODE.search(question) is not None
    for before, compound in zip(["", *compounds], compounds, strict=False):
        key = _JOINT.sub("", compound).lower()
        if compound.isalpha():
            # Capitals are no sign of a code in a question that is all capitals.
            if _LETTER_CODE.fullmatch(compound) and (alone or not question.isupper()):
                yield key, True
        elif _QUANTITY.fullmatch(compound):
            if alone or named:
                yield key, True
        elif compound.isdigit():
            if before.isalpha():
                yield before.lower() + key, before.isupper() or len(key) >= 3
            if len(key) >= 3:
                yield key, alone or named or len(key) >= 5
        elif key.isdigit():
            if len(key) >= 5:
                yield key, "." not in compound or compound.count(".") > 1 or alone
        elif key.isalpha():
            # "e-mail" and "log-in" are words; card_declined, TEA-GRN and tea-grn-xl are not.
            if "_" in compound or compound.isupper() or compound.count("-") > 1:
                plain = "_" not in compound and not (compound.isupper() and len(key) >= 5)
                yield key, alone or named or not plain
        else:
            yield key, True


class WordIndex:
    """Records which texts hold which words and codes. A text is known by its position."""

    def __init__(self, texts: Iterable[str]) -> None:
        # Arrays save memory, since a large site has millions of these numbers.
        holders: dict[str, array[int]] = defaultdict(lambda: array("I"))
        counts: dict[str, array[int]] = defaultdict(lambda: array("I"))
        code_holders: dict[str, list[int]] = defaultdict(list)
        lengths = []
        for position, text in enumerate(texts):
            found = words(text)
            lengths.append(len(found))
            for word, count in Counter(found).items():
                holders[word].append(position)
                counts[word].append(count)
            for key in spellings(text):
                code_holders[key].append(position)
        self._holders, self._counts, self._codes = dict(holders), dict(counts), dict(code_holders)
        mean = sum(lengths) / len(lengths) if any(lengths) else 1
        self._damping = [
            _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * length / mean)
            for length in lengths
        ]

    def with_code(self, key: str) -> list[int]:
        return self._codes.get(key, [])

    def weights(self, question: str, limit: int) -> dict[str, float]:
        """Returns a weight for each of the question's rarest indexed words.

        Rarer words weigh more, and the weights add up to less than 1.
        """
        total = len(self._damping)
        rarity = {
            word: math.log((total + 1) / (len(self._holders[word]) + 0.5))
            for word in words(question)
            if word in self._holders
        }
        rarest = sorted(rarity, key=rarity.__getitem__, reverse=True)[:limit]
        # Adding 1 keeps the weights small in a question that has only common words.
        whole = sum(rarity[word] for word in rarest) + 1
        shares = {word: rarity[word] / whole for word in rarest}
        return {word: share for word, share in shares.items() if share >= _LEAST_SHARE}

    def scores(self, weights: dict[str, float]) -> list[float]:
        """Returns each text's BM25 score, from 0 to 1."""
        damping = self._damping
        scores = [0.0] * len(damping)
        for word, weight in weights.items():
            for position, count in zip(self._holders[word], self._counts[word], strict=True):
                scores[position] += weight * count / (count + damping[position])
        return scores
