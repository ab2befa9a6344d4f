"""Free text, which has no shape to find it by: a message, a title, a name."""

import re
from collections.abc import Sequence
from dataclasses import replace

from .draft import Draft
from .mentions import Mention, Reading, overlaps
from .numerals import MONTHS
from .references import is_position
from .schema import Field
from .words import split, stems, wordset

_PROSE = re.compile(
    r"(?is)(?::\s|\b(?:saying|that says|to say|because|let (?:\w+ ){1,2}know(?: that)?"
    r"|tell(?:ing)? (?!me\b)(?:\w+ ){1,2}?that)\s|\btell (?!me\b)(?:\w+ ){1,2}?(?=(?:i|we)\b))"
    r"\s*(\S.*)"
)
TITLES = (["title"], ["name"], ["subject"], ["summary"], ["task"])
_TITLE_LEAD = re.compile(r"(?i):\s+|\b(?:called|named|titled|(?P<noun>\w+) (?:to|about)) ")
_COURTEOUS_END = re.compile(r"(?i)(?:,? (?:please|thanks))?[.!?]*$")
_TRAILING = re.compile(r"(?i)(?:[ ,]+(?:with|as|an?|on|at|by|for|in|due|and|priority))*[ ,]*$")
_TIMES = stems("day week weekend month year morning evening night today yesterday last")
_TIMES |= stems(" ".join(MONTHS))
_PROPER = re.compile(r"[A-Z]\w+(?: [A-Z]\w+)?")
_PAGE_NAME = re.compile(
    r"(?i) (?:(?:back|over|up|to|the|my|your) )*([^,.;!?]{1,60}?)(?: page| section)?(?:$|[,.;!?])"
)
_NO_NAME = wordset("a an another it that this there one page somewhere")
_PLACES = wordset("location address place destination origin")


def fill_prose(draft: Draft, field: Field, reading: Reading) -> None:
    if field.words[-1] == "question":
        draft.put(field, reading.text)
    elif match := _PROSE.search(reading.text):
        draft.put(field, match[1])
        draft.taken.append(match.span())


def fill_title(draft: Draft, naming: Sequence[Field], reading: Reading) -> None:
    """The title of something new can be any words: "a task to call the bank about fees"."""
    needed = [field for field in naming if field.required]
    quoted = any(mention.kind == "quote" for mention in reading.mentions)
    if quoted or len(needed) != 1 or needed[0].words[-1:] not in TITLES:
        return
    for lead in _TITLE_LEAD.finditer(reading.text):
        if lead["noun"] and not stems(lead["noun"]) & stems(draft.tool.name):
            continue
        end = min([start for start, _ in draft.taken if start >= lead.end()] + [len(reading.text)])
        cut = _TRAILING if end < len(reading.text) else _COURTEOUS_END
        if title := cut.sub("", reading.text[lead.end() : end]):
            draft.put(needed[0], title)
            draft.taken.append((lead.end(), lead.end() + len(title)))
        return


def fill_filter(draft: Draft, field: Field, phrases: Sequence[Mention], reading: Reading) -> None:
    """A read's only text field, though optional, takes the name in "charges from Netflix"."""
    known = stems(draft.tool.description[:1000]) | _TIMES
    for phrase in phrases if draft.tool.read_only else ():
        introduced = reading.before(phrase.start)[:1] in (
            ["at"],
            ["from"],
            ["to"],
            ["by"],
            ["with"],
        )
        # After "to" comes a verb as often as a name.
        named = reading.before(phrase.start)[:1] != ["to"] or phrase.text[0].isupper()
        span = (phrase.start, phrase.end)
        if (
            introduced
            and named
            and not stems(phrase.text) & known
            and not overlaps(span, draft.taken)
        ):
            draft.put(field, phrase.text)
            draft.taken.append(span)
            return


def page_name(reading: Reading) -> str | None:
    """The "sign in" of "take me to the sign in page", but not the "it" of "open it"."""
    ends = [end for _, end in reading.speech.verbs] if "open" in reading.speech.acts else []
    match = ends and _PAGE_NAME.match(_COURTEOUS_END.sub("", reading.text[max(ends) :]))
    if not match or not _NO_NAME.isdisjoint(split(match[1])) or is_position(match[1]):
        return None
    return match[1]


def whole_name(
    draft: Draft, field: Field, phrase: Mention, free: Sequence[Mention], reading: Reading
) -> Mention:
    """A proper name with all its parts ("Denver, Colorado"), and without the tool's own words."""
    if not phrase.text[0].isupper() or phrase.start == 0:
        return phrase
    name, _, last = phrase.text.rpartition(" ")
    if name and last.islower() and stems(last) <= stems(draft.tool.description[:1000]):
        return replace(phrase, text=name, end=phrase.start + len(name))
    parted = any({"state", "country", "region"} & set(other.words) for other in draft.fields)
    for other in free if _PLACES & set(field.words) and not parted else ():
        if reading.text[phrase.end : other.start] == ", " and _PROPER.fullmatch(other.text):
            return replace(phrase, text=reading.text[phrase.start : other.end], end=other.end)
    return phrase
