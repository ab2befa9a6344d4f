"""What speaks for a part of the message as a field's value, and the value that it then gives."""

import re
from decimal import Decimal
from itertools import takewhile
from typing import Any, NamedTuple

from .acts import Span
from .english import FUNCTION_WORDS, NEGATIONS, SMALL_WORDS, root, split_name, stem, stems, wordset
from .mentions import Mention, Reading
from .numerals import exact, parse_date
from .schema import Field

# field kind: (mentions whose shape speaks for them, others that it can take)
_KINDS = {
    "number": ("", "number"),
    "id": ("code", "number quote phone"),
    "email": ("email", ""),
    "url": ("url path", ""),
    "path": ("path url", "quote"),
    "phone": ("phone", ""),
    "date": ("date", ""),
    "time": ("time", "date"),
    "query": ("quote", "phrase"),
    "prose": ("quote", ""),
    "name": ("", "quote phrase date time email url path"),
}
_MONEY = stems("price cost budget amount fee salary income pay payment balance dollars")
COUNT = stems("quantity qty count units copies")
_RANKED = wordset("last latest first top recent newest oldest most next results")
_MEASURES = wordset("ml l litre liter g kg oz lb mm cm m inch ft gb tb w v")
_ENDS = {
    "max": stems("max maximum highest upper budget ceiling limit"),
    "min": stems("min minimum lowest lower floor"),
}
# The prepositions that introduce a field with one of these words in its name.
_PREPOSITIONS = [
    (wordset("from origin source departure start sender"), wordset("from leaving since")),
    (wordset("to destination target end recipient assignee new quantity"), wordset("to into")),
    (wordset("location city place country region area state"), wordset("in near at around for")),
    (wordset("author artist director creator by"), wordset("by")),
    (wordset("name title"), wordset("called named titled")),
    (wordset("merchant vendor seller store shop"), wordset("at from")),
    (wordset("guests people party size seats passengers"), wordset("for")),
]
_YES = wordset("yes true on enable enabled activate")
_NO = wordset("no false off disable disabled deactivate stop")
_FLAG_WORDS = stems("include included only enable enabled show use flag allowed required")


def is_count(field: Field) -> bool:
    return field.kind == "number" and (
        bool(field.name_stems & COUNT) or field.description.casefold().startswith("how many")
    )


def fit(field: Field, mention: Mention, reading: Reading) -> tuple[int, int] | None:
    """How many reasons and how many mere hints speak for the pair. None if it cannot be one."""
    shaped, possible = (mention.kind in kinds.split() for kinds in _KINDS.get(field.kind, ("", "")))
    if not shaped and not possible:
        return None
    before, after = reading.before(mention.start), reading.after(mention.end)
    # In "size of 50 with extras", the words after the preposition are about something else.
    following = [*takewhile(lambda word: word not in FUNCTION_WORDS or word == "of", after)]
    preceding = [word for word in before if word not in ("of", "is", "the", "a", "an", "as", "my")]
    beside = _forms(preceding[:1] + following[:1])
    near = beside | _forms(preceding[:3] + following * (mention.kind == "number"))
    named = bool(beside & field.name_stems)
    known = field.name_stems | stems(field.description)
    introduced = not _leads(field).isdisjoint(preceding[:1])
    reasons = [shaped, introduced, named or bool(beside & known)]
    # Any phrase stands beside some word, so there the field's name says less.
    reasons.append(named and mention.kind != "phrase")
    hints = [bool(near & field.name_stems), bool(near & known), mention.kind == "quote"]
    counts = bool(after) and after[0] not in SMALL_WORDS
    if field.kind == "number":
        said = field.name_stems | stems(" ".join(field.description.split()[:3]))
        end = next((end for end, words in _ENDS.items() if said & words), "")
        if mention.bound and end not in ("", mention.bound):
            return None
        # "A 2 litre kettle" and "size 9 boots" do not say how many are wanted.
        sized = mention.sign or _MEASURES.intersection(after[:1])
        in_name = counts and _is_in_name(mention, reading)
        if is_count(field) and (sized or in_name or (mention.bound and not field.required)):
            return None
        reasons += [
            is_count(field),
            bool(end and mention.bound),
            mention.sign == "money" and bool(known & _MONEY),
            "year" in field.words and bool(re.fullmatch(r"1[5-9]\d\d|20\d\d", mention.text)),
            "limit" in field.words and not _RANKED.isdisjoint(before[:1] + after[:1]),
        ]
        hints += [end != "min", bool(known & _MONEY) or mention.sign != "money"]
    elif field.type != "string" and mention.kind != "number":
        return None
    elif field.kind == "id" and mention.kind == "number":
        long = mention.sign == "hash" or len(mention.text) > 2
        counts = counts or after[:1] in (["of"], ["more"], ["x"])
        if mention.bound or mention.sign in ("money", "percent") or not mention.text.isdigit():
            return None
        if counts and not long and not set(before[:1]) & {*field.words, "number"}:
            return None
        reasons.append(long)
    elif mention.kind == "phrase":
        # A lone word is probably a verb if it opens the message or has a verb's ending.
        verb = re.fullmatch(r"[a-z]{3,}(?:ed|ing)" if mention.start else r"\S+", mention.text)
        proper = mention.start > 0 and mention.text[0].isupper()
        reasons.append(proper and field.required and field.kind == "name")
        hints += [before[:1] == ["of"], before[:1] in (["of"], ["a"], ["an"], ["the"]), not verb]
    else:
        reasons += [mention.kind == "quote" and field.required] * 2
    return sum(reasons), sum(hints)


def _leads(field: Field) -> set[str]:
    return {word for names, leads in _PREPOSITIONS if names & {*field.words} for word in leads}


def _forms(words: list[str]) -> set[str]:
    return {*map(stem, words), *map(root, words)}


def _is_in_name(number: Mention, reading: Reading) -> bool:
    earlier = "".join(reading.before(number.start)[:1])
    if any(end + 1 == number.start for _, (_, end) in reading.speech.verbs + reading.speech.heads):
        return False
    return earlier in ("a", "an", "the", "my") or earlier not in SMALL_WORDS | _RANKED | {""}


def value_of(field: Field, mention: Mention) -> Any:
    """The mention as the field's value, or None where it had better be typed in the form."""
    if field.kind == "number" or field.type != "string":
        scaled = mention.sign == "percent" and re.search("(?i)decimal|fraction", field.description)
        number = exact(Decimal(str(mention.number)) / 100) if scaled else mention.number
        return (str(number) if field.type == "string" else number) if field.allows(number) else None
    if mention.kind not in ("date", "time"):
        return mention.text
    layout = re.search(r"(?i)\b(?:yyyy|mm|dd|hh)[-/.:][-/.:ymdhs]+", field.description)
    wanted = field.schema.get("format") or (layout and layout[0].casefold().rstrip("."))
    if (day := parse_date(mention.text)) and wanted in (None, "date", "yyyy-mm-dd"):
        return day.isoformat()
    return None if wanted else mention.text


class Hit(NamedTuple):
    introduced: bool  # The word before names the field, as "to" does in "to savings".
    words: int  # How many words of the value were said.
    value: Any
    span: Span


def named_options(field: Field, reading: Reading) -> list[Hit]:
    """The enum's values that the message names, in the order of how well it does."""
    names = {*field.words, *_leads(field)}
    found: list[Hit] = []
    for option in field.options:
        words = ["home"] if option == "/" else split_name(str(option)[:80].removesuffix(".html"))
        if span := reading.runs.get(stem("".join(words))):
            text = reading.text[span[0] : span[1]]
            # "in" and "us" are words before they are a unit or a country.
            is_word = text.casefold() in FUNCTION_WORDS - {"all", "on", "off", "up", "down"}
            if is_word and len(reading.words) > 1 and (not text.isupper() or text == "I"):
                continue
            earlier = [word for word in reading.before(span[0]) if word not in ("the", "my")][:1]
            # In "from pro to free", the value that is wanted is not the one being left.
            left = earlier == ["from"] and "to" in reading.words and "from" not in names
            if NEGATIONS.isdisjoint(earlier) and not left:
                found.append(Hit(not names.isdisjoint(earlier), len(text.split()), option, span))
    return sorted(found, key=lambda hit: (not hit.introduced, -hit.words, hit.span))


def named_flag(field: Field, reading: Reading) -> tuple[bool, list[Span]] | None:
    """A boolean's value and the words that gave it. If it is required, yes or no will do."""
    wanted = field.name_stems - _FLAG_WORDS
    hits = [token for token in reading.tokens if stems(token[0]) & wanted]
    if wanted and wanted <= {form for token in hits for form in stems(token[0])}:
        around = reading.before(hits[0].start())[:3]
        denied = not NEGATIONS.isdisjoint(around) or around[:2] == ["of", "out"]
        denied |= reading.after(hits[-1].end())[:1] == ["off"]
        denied |= hits[0][0].casefold().startswith("non-")
        return not denied, [token.span() for token in hits]
    said = [token for token in reading.tokens if token[0].casefold() in _YES | _NO]
    return (said[0][0].casefold() in _YES, [said[0].span()]) if said and field.required else None
