"""Splits text into words, and reduces words to forms that can be compared.

This is how a visitor's words are matched with those of products, links, tools and articles.
"""

import re
import unicodedata
from functools import lru_cache

_WORD = re.compile(r"[^\s!-,./:-@\[-`{-~\u2010-\u206f、。]+")
_POSSESSIVE = re.compile(r"['\u2019]s\b")


def words(text: str) -> list[str]:
    """Returns the text's words in lower case, without punctuation.

    A hyphen inside a word stays, since "t-shirt" and SKUs need it.
    """
    found = _WORD.findall(_POSSESSIVE.sub("", text.lower()))
    return [word for piece in found if (word := piece.strip("-"))]


def singulars(word: str) -> list[str]:
    """Returns the possible singulars of an English plural, or else just the word itself."""
    if len(word) < 4 or not word.endswith("s") or word.endswith("ss"):
        return [word]
    if word.endswith(("sses", "xes", "ches", "shes")):
        return [word[:-2]]
    if word.endswith("ies") and len(word) > 4:
        return [word[:-1], word[:-3] + "y"]
    if word.endswith(("lves", "ives", "rves")):
        return [word[:-1], word[:-3] + "f"]
    return [word[:-1]]


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    """Returns a rough English stem, which is only good for comparing with other stems.

    To compare names, use `singulars` instead: stemming would make "cape" match "cap".
    """
    word = singulars(word.removesuffix("'s"))[0]
    for suffix in ("ing", "ed"):
        if word.endswith(suffix) and len(word) - len(suffix) >= 3:
            word = word.removesuffix(suffix)
            break
    if len(word) > 3 and word.endswith("e"):
        word = word[:-1]
    if len(word) > 3 and word[-1] == word[-2] and word[-1].isalpha():
        word = word[:-1]
    return word[:-1] + "i" if len(word) > 3 and word.endswith("y") else word


def forms(word: str) -> set[str]:
    """Returns a word's forms.

    Two words share one if they differ only in number, accents or hyphens.
    """
    return {folded(form) for form in (word, *singulars(word))}


def vocabulary(text: str) -> set[str]:
    """Returns the forms of every word in the text, and of the parts of hyphenated words."""
    return {form for word in words(f"{text} {text.replace('-', ' ')}") for form in forms(word)}


def folded(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.lower().replace("-", ""))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
