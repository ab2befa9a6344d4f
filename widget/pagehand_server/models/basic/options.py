"""Fields with a fixed set of values: enums and booleans."""

import re
from collections import Counter
from typing import Any, NamedTuple

from .mentions import Reading, Span
from .messages import MAX_EMBEDDED_NAME, Embed, similarity
from .schema import Field
from .words import FUNCTION_WORDS, NEGATIONS, split_name, stem, stems, wordset

MAX_EMBEDDED_OPTIONS = 30
_YES = wordset("yes yeah yep sure true on enable enabled activate ok okay")
_NO = wordset("no nope false off disable disabled deactivate stop")
_CURRENCIES = {"usd": "dollar", "eur": "euro", "gbp": "pound", "jpy": "yen", "inr": "rupees"}
_LANGUAGES = {"en": "english", "fr": "french", "de": "german", "es": "spanish", "it": "italian"}
_LANGUAGES |= {"pt": "portuguese", "nl": "dutch", "ja": "japanese", "zh": "chinese", "ko": "korean"}
_FLAG_WORDS = stems("include included only enable enabled show use flag allowed required")


class Hit(NamedTuple):
    score: float
    value: Any
    span: Span


def named_options(field: Field, reading: Reading) -> list[Hit]:
    """The enum's values that the message names, in the order of how well it does."""
    found: list[Hit] = []
    # How many of the values have each stem.
    shared = Counter(
        s for option in set(field.options) for s in set(map(stem, _words(str(option))))
    )
    for option in field.options:
        if not isinstance(option, str):
            numbers = [m for m in reading.mentions if m.kind == "number" and m.number == option]
            found += [Hit(1.0, option, (m.start, m.end)) for m in numbers[:1]]
        elif match := _match(option, field, reading.runs, shared):
            score, span = match
            said = reading.text[span[0] : span[1]]
            # "in" and "us" are words before they are a unit or a country.
            is_word = said.casefold() in FUNCTION_WORDS - {"all", "on", "off", "up", "down"}
            if is_word and len(reading.words) > 1 and (not said.isupper() or said == "I"):
                continue
            if NEGATIONS.isdisjoint(reading.before(span[0])[:1]):
                found.append(Hit(score + _introduction(field, reading, span), option, span))
    return sorted(found, key=lambda hit: (-hit.score, hit.span))


def _match(
    option: str, field: Field, runs: dict[str, Span], shared: Counter[str]
) -> tuple[float, Span] | None:
    words = _words(option)
    if span := runs.get(stem("".join(words))):
        return 1 + len(words) / 10, span
    codes = _LANGUAGES if {"language", "lang", "locale"} & set(field.words) else _CURRENCIES
    if words and (span := runs.get(stem(codes.get(words[0], "")))):
        return 1.0, span
    if words in (["asc"], ["desc"]) and (span := runs.get(words[0] + "end")):
        return 1.0, span
    # A part is enough when no other value has it: "express" for "express_shipping".
    hits = [stem(word) for word in words if word not in FUNCTION_WORDS and stem(word) in runs]
    if len(words) < 2 or not hits:
        return None
    others = {hit for hit in hits if shared[hit] > 1}
    if len(hits) < len(words) and (not field.required or set(hits) <= others | field.name_stems):
        return None
    return len(hits) / len(words), runs[hits[0]]


def _introduction(field: Field, reading: Reading, span: Span) -> float:
    """Whether the word before names the field, as "to" does in "to savings"."""
    earlier = [word for word in reading.before(span[0]) if word not in ("the", "my")][:1]
    names = set(field.words)
    names |= {"from"} if "source" in names else set()
    names |= {"to", "into"} if names & {"to", "target", "destination"} else set()
    if not names.isdisjoint(earlier):
        return 1.0
    # In "from pro to free", the value that is wanted is not the one being left.
    return -0.5 if earlier == ["from"] else 0.0


def _words(option: str) -> list[str]:
    return ["home"] if option == "/" else split_name(option[:80].removesuffix(".html"))


def nearest_option(field: Field, text: str, embed: Embed) -> Any:
    """The value that is clearly nearest in meaning, or None."""
    options = [option for option in field.options if isinstance(option, str)]
    if not 2 <= len(options) <= MAX_EMBEDDED_OPTIONS:
        return None
    ranked = sorted(
        (similarity(embed, text, " ".join(_words(o))[:MAX_EMBEDDED_NAME]), o) for o in options
    )
    (second, _), (best, option) = ranked[-2:]
    return option if best >= 0.3 and best - second >= 0.08 else None


def _forms(word: str) -> frozenset[str]:
    """A word's stems, with those of "lock" for "unlock" and "annual" for "annually"."""
    return stems(word) | stems(re.sub(r"^un(?=\w{3})|(?<=\w{4})ly$", "", word.casefold()))


def named_flag(field: Field, reading: Reading, *, asked: bool) -> tuple[bool, list[Span]] | None:
    """A boolean's value and the words that gave it. With `asked`, a bare yes or no will do."""
    wanted = field.name_stems - _FLAG_WORDS
    hits = [token for token in reading.tokens if _forms(token[0]) & wanted]
    if wanted and wanted <= {form for token in hits for form in _forms(token[0])}:
        around = reading.before(hits[0].start())[:3]
        denied = not NEGATIONS.isdisjoint(around) or around[:2] == ["of", "out"]
        denied |= reading.after(hits[-1].end())[:1] == ["off"]
        first = hits[0][0].casefold()
        denied |= first.startswith("non-") or (first.startswith("un") and not stems(first) & wanted)
        return not denied, [token.span() for token in hits]
    if asked and {"remove", "cancel"} <= reading.speech.acts:  # "I don't want …"
        return False, []
    if asked:
        for word in reading.words:
            if word in _YES or word in _NO:
                return word in _YES, []
    return None
