"""How well a mention suits a field, and the value that it then gives."""

import re
from decimal import Decimal
from itertools import takewhile
from typing import Any

from . import numerals
from .mentions import Mention, Reading
from .numerals import MONTHS, parse_date, parse_time
from .schema import Field
from .words import DETERMINERS, FILLERS, FUNCTION_WORDS, stem, stems, usual, wordset

SURE = 1.9
"""The fit that an optional field needs: a mention of the right kind is not enough by itself."""

# field kind: {mention kind: fit before any cue}
_KINDS: dict[str, dict[str, float]] = {
    "number": {"number": 1.0},
    "id": {"code": 2.5, "number": 1.2, "quote": 1.5, "phone": 1.2},
    "email": {"email": 3.0},
    "url": {"url": 3.0, "path": 2.0},
    "path": {"path": 3.0, "url": 2.5, "quote": 1.5},
    "phone": {"phone": 3.0, "number": 0.5},
    "date": {"date": 2.5},
    "time": {"time": 2.5, "date": 1.0, "number": 2.0},
    "query": {"quote": 3.0, "street": 2.0, "phrase": 2.0},
    "prose": {"quote": 2.5},
    "name": {"quote": 2.2, "phrase": 1.0, "date": 0.4, "time": 0.4}
    | dict.fromkeys(("email", "url", "path", "street"), 1.0),
}
_MONEY = stems("price cost budget amount fee salary income pay payment balance dollars")
_COUNT = stems("quantity qty count units copies")
_HOW_MANY = stems("limit count top results n")
_RANKED = wordset("last latest first top recent newest oldest most next results")
_CLOCK = re.compile(r"(?i)hh:mm|24.hour")
_MEASURES = wordset("ml l litre liter g kg oz lb mm cm m inch ft gb tb w v")
_ENDS = {
    "max": stems("max maximum highest upper budget ceiling limit"),
    "min": stems("min minimum lowest lower floor"),
}
# The prepositions that introduce a field with one of these words in its name.
_PREPOSITIONS = [
    (wordset("from origin source departure start sender"), wordset("from leaving since")),
    (wordset("to destination target arrival end recipient new"), wordset("to into until")),
    (wordset("location city place country region area state"), wordset("in near at around for")),
    (wordset("author artist director creator by"), wordset("by")),
    (wordset("topic subject query keyword keywords"), wordset("about")),
    (wordset("name title"), wordset("called named titled")),
    (wordset("guests people party size seats passengers"), wordset("for")),
]


def is_count(field: Field) -> bool:
    return field.kind == "number" and (
        bool(field.name_stems & _COUNT) or field.description.casefold().startswith("how many")
    )


def fit(field: Field, mention: Mention, reading: Reading) -> float:
    """Zero or less where the mention cannot be the field's value."""
    score = _KINDS.get(field.kind, {}).get(mention.kind)
    if score is None:
        return 0.0
    before, after = reading.before(mention.start), reading.after(mention.end)
    cue = _cue(field, before, after if mention.kind == "number" else after[:1])
    if field.kind == "number":
        score += _number_fit(field, mention)
        if is_count(field):
            score += _count_fit(mention, reading, before, after)
        if field.name_stems & _HOW_MANY and not _RANKED.isdisjoint(before[:1] + after[:1]):
            score += 1.5
    elif field.kind == "id" and mention.kind == "number":
        counts = after[:1] and after[0] not in FUNCTION_WORDS | FILLERS
        if mention.bound or mention.sign in ("money", "percent") or not mention.text.isdigit():
            return 0.0
        if mention.sign == "hash" or len(mention.text) >= 3:
            score += 0.8
        elif (counts or after[:1] in (["of"], ["more"], ["x"])) and not _cue(field, before[:1], []):
            return 0.0
    elif field.kind == "phone" and len(mention.text) < 7:
        return 0.0
    elif field.kind == "time" and mention.kind == "number":
        # "At 8" could be either half of the day, so it will do only where any text does.
        exact = field.schema.get("format") or re.search(_CLOCK, field.description)
        if exact or mention.sign or before[:1] != ["at"] or mention.number not in range(1, 25):
            return 0.0
    elif mention.kind == "street" and "address" in field.words:
        score += 2.0
    elif mention.kind == "phrase":
        score += _phrase_fit(field, mention, before, reading)
    elif field.kind == "name" and not field.required and not cue:
        return 0.0
    return score + cue


def _cue(field: Field, before: list[str], after: list[str]) -> float:
    """How clearly the words around a mention name the field."""
    best = 0.0
    # In "size of 50 with extras", the words after the preposition are about something else.
    following = takewhile(lambda word: word not in FUNCTION_WORDS or word == "of", after)
    preceding = [word for word in before if word not in ("of", "is", "the", "a", "an", "as")]
    for words in (preceding, following):
        for distance, word in enumerate(words):
            forms = {stem(word), stem(usual(word))}
            # The "bed" of "2 bed" is short for "bedrooms".
            short = len(word) > 2 and word not in FUNCTION_WORDS and distance == 0
            named = forms & field.name_stems or (short and field.label.startswith(word))
            weight = 2 if named else 1 if forms & field.description_stems else 0
            best = max(best, weight / (1 + 0.4 * distance))
    leading = next((word for word in before if word not in ("the", "a", "an", "my")), "")
    for names, prepositions in _PREPOSITIONS:
        if leading in prepositions and not names.isdisjoint(field.words):
            return best + 1.2
    return best


def _number_fit(field: Field, mention: Mention) -> float:
    score = 0.0 if field.allows(mention.number) else -0.05
    said = field.name_stems | stems(" ".join(field.description.split()[:3]))
    end = next((end for end, words in _ENDS.items() if said & words), "")
    priced = bool((field.name_stems | field.description_stems) & _MONEY)
    if mention.bound and end:
        score += (2.0 if mention.bound == end else -5.0) + 0.3 * priced
    if mention.sign == "money":
        score += (1.2 if end != "min" else 1.0) if priced else -0.4
    if mention.sign == "percent":
        score += 1.5 if said & stems("rate percent percentage yield discount") else -0.5
    if "year" in field.words and re.fullmatch(r"1[5-9]\d\d|20\d\d", mention.text):
        score += 1.5
    return score


def _count_fit(mention: Mention, reading: Reading, before: list[str], after: list[str]) -> float:
    """Tells how many are wanted from the number in "a 2 litre kettle" or "size 9 boots"."""
    if mention.sign or mention.bound or not _MEASURES.isdisjoint(after[:1]):
        return -5.0
    if any(end + 1 == mention.start for _, end in reading.speech.verbs):
        return 1.0
    if before and (before[0] in ("a", "an") or before[0] not in FUNCTION_WORDS | FILLERS):
        return 0.0 if after else 0.5
    return 1.0 if mention.number < 100 else 0.5


def _phrase_fit(field: Field, mention: Mention, before: list[str], reading: Reading) -> float:
    said = stems(mention.text)
    score = 0.0
    if mention.start > 0 and mention.text[0].isupper():
        score += 0.5
    quoted = re.findall(r"['\"]([^'\"]{2,30})['\"]", field.description)
    if mention.text.casefold() in map(str.casefold, quoted):
        score += 1.5
    elif "month" in field.words and mention.text.casefold() in MONTHS:
        score += 2.0
    elif said <= field.name_stems:
        score -= 0.9
    if before[:1] in (["my"], ["our"]):
        score -= 0.4
    # A lone word is probably a verb if it opens the message or has a verb's ending.
    if " " not in mention.text and mention.start == 0:
        following = "".join(reading.words[1:2])
        score -= 0.8 if following[:1].isdigit() or following in DETERMINERS | {"me"} else 0.3
    if re.fullmatch(r"[a-z]{3,}(?:ed|ing)", mention.text):
        score -= 0.8
    return score


def value_of(field: Field, mention: Mention) -> Any:
    """The mention in the field's type and format, or None where the field would refuse it."""
    if field.kind == "number":
        number = mention.number
        if mention.sign == "percent" and _wants_fraction(field):
            number = numerals.exact(Decimal(str(number)), Decimal("0.01"))
        if not field.allows(number):
            return None
        return str(number) if field.type == "string" else number
    if field.type != "string":
        return mention.number if mention.kind == "number" and field.allows(mention.number) else None
    if mention.kind == "date":
        return _date(field, mention.text)
    if mention.kind == "time":
        if field.schema.get("format") == "time":
            return (time := parse_time(mention.text)) and f"{time}:00"
        if re.search(_CLOCK, field.description):
            return parse_time(mention.text)
    return mention.text


def _wants_fraction(field: Field) -> bool:
    said = re.search(r"(?i)decimal|fraction|\b0 (?:and|to) 1\b", field.description)
    return bool(said) or field.bound("maximum") == 1


def _date(field: Field, text: str) -> str | None:
    day, declared = parse_date(text), field.schema.get("format")
    if declared == "date-time":
        return text if day and ":" in text else None
    layout = re.search(r"(?i)(?:yyyy|mm|dd)(?:[-/.](?:yyyy|mm|dd)){2}", field.description)
    if day is None:
        return None if layout or declared == "date" else text
    if layout is None or declared == "date":
        return day.isoformat()
    parts = {"yyyy": f"{day.year:04}", "mm": f"{day.month:02}", "dd": f"{day.day:02}"}
    return re.sub(r"\w+", lambda part: parts[part[0]], layout[0].casefold())
