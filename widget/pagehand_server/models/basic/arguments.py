"""A tool's arguments, taken from the visitor's own words."""

import re
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from .acts import act_of
from .draft import Draft
from .fit import SURE, fit, is_count, value_of
from .mentions import Mention, Reading, Span, overlaps
from .messages import MAX_EMBEDDED_NAME, Embed, similarity
from .numerals import NUMBER
from .options import named_flag, named_options, nearest_option
from .schema import Field
from .texts import TITLES, fill_filter, fill_prose, fill_title, page_name, whole_name
from .words import stems

_LIST_GAP = re.compile(r",? (?:and |or |& )?(?:also |an? |the )?|,")
_NEXT_THING = re.compile(rf"(?i)(?:,? and|,) (?=(?:an?|the|some|{NUMBER}) \w|#?\d{{3}}|[a-z]+-\d)")
_MAY_BE_EMPTY = re.compile(r"(?i)\bleave (?:it )?(?:empty|blank)|\b(?:empty|blank) (?:for|to) ")
MAX_CALLS = 8
_NAMING = ("name", "query")
MAX_EMBEDDED_PHRASES = 6


def fill(draft: Draft, reading: Reading, embed: Embed, fields: Sequence[Field] = ()) -> Draft:
    """Give the draft what the message says about `fields`, by default all that are empty."""
    fields = fields or [field for field in draft.fields if draft.get(field) is None]
    # Values with a shape go first; what they leave over is read as phrases.
    prose = [field for field in fields if field.kind == "prose"]
    if prose and not any(mention.kind == "quote" for mention in reading.mentions):
        fill_prose(draft, max(prose, key=lambda field: field.required), reading)
    quotes = [mention for mention in reading.mentions if mention.kind == "quote"]
    if prose and quotes:
        _assign(draft, [f for f in fields if f.kind in ("name", "prose")], quotes, reading, embed)
    _assign(draft, [f for f in fields if f.kind not in _NAMING], reading.mentions, reading, embed)
    _fill_options(draft, fields, reading)
    naming = [field for field in fields if field.kind in _NAMING]
    own = stems(draft.tool.name) | _field_stems(draft.fields)
    if act_of(draft.tool) == "create" or draft.tool.name.startswith("add"):
        own |= {"new"} if any(field.words[-1:] in TITLES for field in naming) else set()
        fill_title(draft, naming, reading)
    phrases = reading.phrases(draft.taken, own)
    shaped = [m for m in reading.mentions if m.kind not in ("number", "code")]
    mentions = sorted(shaped + phrases, key=lambda mention: mention.start)
    _assign(draft, naming, mentions, reading, embed)
    if len(naming) == 1 and draft.get(naming[0]) is None and not naming[0].required:
        fill_filter(draft, naming[0], phrases, reading)
    draft.spare = [m for m in phrases if not overlaps((m.start, m.end), draft.taken)]
    for field in draft.missing:
        if field in fields and field not in draft.refused:
            _fill_implied(draft, field, reading, embed)
    return draft


def _field_stems(fields: Sequence[Field]) -> frozenset[str]:
    return frozenset(stem for field in fields for stem in field.name_stems)


def _fill_options(draft: Draft, fields: Sequence[Field], reading: Reading) -> None:
    for field in fields:
        if field.kind == "boolean" and (flag := named_flag(field, reading, asked=field.required)):
            draft.put(field, flag[0])
            draft.taken += flag[1]
    searched = any(field.kind == "query" for field in fields)
    named = [(field, named_options(field, reading)) for field in fields if field.kind == "enum"]
    for field, found in sorted(named, key=lambda entry: [-hit.score for hit in entry[1][:1]]):
        found = [hit for hit in found if not overlaps(hit.span, draft.taken)]
        found = found if field.is_list else found[:1]
        if found:
            draft.put(field, [hit.value for hit in found] if field.is_list else found[0].value)
        # The "tea" of "green tea" is a category, but the query needs it too.
        draft.taken += [h.span for h in found if not (searched and _ends_phrase(reading, h.span))]


def _ends_phrase(reading: Reading, span: Span) -> bool:
    return any(p.start < span[0] and p.end == span[1] for p in reading.phrases([], frozenset()))


def _assign(
    draft: Draft,
    fields: Sequence[Field],
    mentions: Sequence[Mention],
    reading: Reading,
    embed: Embed,
) -> None:
    """Pair fields with mentions, best fit first, and in order of appearance where fits tie."""
    pairs = []
    for field in fields:
        for position, mention in enumerate(mentions):
            score = fit(field, mention, reading)
            if score <= 0 or (score < SURE and not _is_wanted(field, draft)):
                continue
            if field.kind == "name" and len(fields) > 1 and position < MAX_EMBEDDED_PHRASES:
                score += 3 * similarity(embed, mention.text, field.label[:MAX_EMBEDDED_NAME])
            pairs.append((score + 0.3 * field.required, field, mention))
    pairs.sort(key=lambda pair: -pair[0])
    for _, field, mention in pairs:
        if draft.get(field) is not None or overlaps((mention.start, mention.end), draft.taken):
            continue
        free = [m for m in mentions if not overlaps((m.start, m.end), draft.taken)]
        if field.is_list:
            chosen = _series(mention, [m for m in free if fit(field, m, reading) > 0], reading)
        elif mention.kind == "phrase" and (field.kind == "query" or len(fields) == 1):
            chosen = [reading.extend(mention, free)]
        else:
            chosen = [mention]
        if mention.kind == "phrase" and field.kind == "name" and not field.is_list:
            chosen = [whole_name(draft, field, chosen[0], free, reading)]
        values = [value_of(field, item) for item in chosen]
        draft.taken += [(item.start, item.end) for item in chosen]
        if None in values:
            draft.refused.append(field)
        else:
            draft.put(field, values if field.is_list else values[0])


def _is_wanted(field: Field, draft: Draft) -> bool:
    return field.required or field.kind == "query"


def _series(member: Mention, mentions: Sequence[Mention], reading: Reading) -> list[Mention]:
    """The list, such as "a, b and c", that a mention is part of."""
    series: list[Mention] = []
    for mention in (m for m in mentions if m.kind == member.kind):
        gap = reading.text[series[-1].end : mention.start] if series else ""
        if not _LIST_GAP.fullmatch(gap) and not (gap == " to " and member.kind == "number"):
            if member in series:
                break
            series = []
        series.append(mention)
    return series


def _fill_implied(draft: Draft, field: Field, reading: Reading, embed: Embed) -> None:
    """A required value that the message or the schema gives without naming it."""
    value: Any = None
    if field.kind == "enum":
        value = (
            field.options[0] if len(field.options) == 1 else _meant(draft, field, reading, embed)
        )
    elif field.kind == "query" and _MAY_BE_EMPTY.search(field.description):
        value = ""
    elif field.kind == "id" and field.type == "string":
        value = _lettered_code(draft, reading)
    elif field.kind == "path" and field.takes_words:
        value = page_name(reading)
    elif is_count(field) and "add" in reading.speech.acts:
        following = {word for _, end in reading.speech.verbs for word in reading.after(end)[:1]}
        value = 1 if following & {"a", "an", "another"} and field.allows(1) else None
    if value is None:
        value = field.schema.get("default")
    if value is not None:
        draft.put(field, deepcopy(value))


def _meant(draft: Draft, field: Field, reading: Reading, embed: Embed) -> Any:
    """An enum's value that is said in other words, such as "login" by "sign in"."""
    own = stems(f"{draft.tool.name} {draft.tool.description[:1000]}")
    # With two enums there is no telling which of them the words are about.
    alone = sum(other.kind == "enum" and other.required for other in draft.fields) == 1
    if not alone or all(stems(phrase.text) <= own for phrase in draft.spare):
        return None
    rest = " ".join(t[0] for t in reading.tokens if not overlaps(t.span(), draft.taken))
    return nearest_option(field, rest, embed)


def _lettered_code(draft: Draft, reading: Reading) -> str | None:
    """A code with no digit in it: a word in capitals, or the one after "code"."""
    for token in reading.tokens:
        if any(overlaps(token.span(), [(phrase.start, phrase.end)]) for phrase in draft.spare):
            shouted = token[0].isupper() and len(token[0]) > 2 and not reading.text.isupper()
            if shouted or reading.before(token.start())[:1] in (["code"], ["id"], ["sku"]):
                draft.taken.append(token.span())
                return token[0]
    return None


def fill_each(draft: Draft, reading: Reading, embed: Embed) -> list[Draft]:
    """One draft for each thing in "two mugs and a teapot", or else the draft alone."""
    needed = [field for field in draft.fields if field.required and not is_count(field)]
    if len(needed) != 1 or needed[0].kind not in ("name", "id") or needed[0].is_list:
        return [draft]
    quotes = any(mention.kind == "quote" for mention in reading.mentions)
    parts = _NEXT_THING.split(reading.text)
    if quotes or not 1 < len(parts) <= MAX_CALLS:
        return [draft]
    readings = [Reading(part) for part in parts]
    for later in readings[1:]:
        if later.speech.acts - {act_of(draft.tool)} or {"is", "was"} & set(later.words):
            return [draft]
    drafts = [fill(Draft.start(draft.tool), part, embed) for part in readings]
    return [draft] if any(each.missing for each in drafts) else drafts
