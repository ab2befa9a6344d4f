"""A tool's arguments, taken from the visitor's own words. What is only a guess is marked as one."""

import re
from collections.abc import Sequence
from dataclasses import replace

from .acts import Span, act_of, mistyped_verbs, order_for, overlaps
from .english import DETERMINERS, split, split_name, stems, wordset
from .fit import COUNT, fit, is_count, named_flag, named_options, value_of
from .mentions import Mention, Reading
from .numerals import NUMBER
from .plan import CallPlan
from .schema import Field

_NEXT_THING = re.compile(rf"(?i)(?:,? and|,) (?=(?:an?|the|some|{NUMBER}) \w|#?\d{{3}}|[a-z]+-\d)")
_MAY_BE_EMPTY = re.compile(r"(?i)\bleave (?:it )?(?:empty|blank)|\b(?:empty|blank) (?:for|to) ")
MAX_CALLS = 8
_TITLES = wordset("title name subject summary task todo item address")
_LEAD = re.compile(
    r"(?is):\s+|\b(?:saying|that says|to say|because|called|named|titled|let (?:\w+ ){1,2}know"
    r"(?: that)?)\s|\btell(?:ing)? (?!me\b)(?:\w+ ){1,2}?(?:that |(?=(?:i|we)\b))"
)
_COURTEOUS_END = r"(?:,? (?:please|thanks|instead))?[.!?]*$"
_PAGE_NAME = re.compile(
    r"(?i) (?:(?:back|over|up|to|the|my|your) )*([^,.;!?]{1,60}?)(?: page| section)?"
    rf"(?:{_COURTEOUS_END}|[,.;!?])"
)
_NO_NAME = DETERMINERS | wordset("it there one page somewhere first second third last")


def fill(plan: CallPlan, reading: Reading) -> CallPlan:
    """Give the plan's empty fields what the message says about them."""
    fields = [field for field in plan.fields if plan.get(field) is None]
    verb = order_for(plan.tool, reading.speech)
    quotes = [mention for mention in reading.mentions if mention.kind == "quote"]
    naming = [field for field in fields if field.kind in ("name", "query")]
    text = free if not quotes and (free := free_text(plan)) in fields else None
    # Free text starts where it is announced, as by a colon or "saying", or else after the verb.
    lead = _LEAD.search(reading.text)
    start = lead.end() if lead else verb and verb[1]
    if text and text.kind == "prose" and lead:
        _take(plan, text, (lead.end(), len(reading.text)), reading)
    if any(field.kind == "prose" for field in fields):
        _assign(plan, [f for f in fields if f.kind in ("name", "prose")], quotes, reading)
    # Values with a shape go first; what they leave over is read as phrases.
    denied = reading.speech.denials if verb else []
    mentions = [mention for mention in reading.mentions if not overlaps(mention.span, denied)]
    _assign(plan, [field for field in fields if field not in naming], mentions, reading)
    _fill_options(plan, fields, reading)
    if text and text.required and plan.get(text) is None and start:
        _take(plan, text, _remainder(plan, reading, start), reading)
    own = stems(" ".join([plan.tool.name, *(field.label for field in plan.fields)]))
    own |= COUNT | stems("amount") if any(map(is_count, plan.fields)) else set()
    # A mistyped verb is no part of a name. It stays unused, and so raises a doubt.
    typos = mistyped_verbs(plan.tool, reading.speech)
    phrases = reading.phrases([*plan.taken, *denied, *typos, verb or (0, 0)], own)
    mentions = [mention for mention in mentions if mention.kind not in ("number", "code")]
    mentions = sorted(mentions + phrases, key=lambda mention: mention.start)
    _assign(plan, [f for f in naming if f != text or not verb], mentions, reading)
    plan.spare = [phrase for phrase in phrases if not overlaps(phrase.span, plan.taken)]
    for field in fields:
        if plan.get(field) is None and field not in plan.doubts:
            _fill_implied(plan, field, reading, verb)
    return plan


def _take(plan: CallPlan, field: Field, span: Span, reading: Reading) -> None:
    if value := reading.text[span[0] : span[1]]:
        plan.put(field, value)
        plan.taken.append(span)


def _fill_options(plan: CallPlan, fields: Sequence[Field], reading: Reading) -> None:
    for field in fields:
        if field.kind == "boolean" and (flag := named_flag(field, reading)):
            plan.put(field, flag[0])
            plan.taken += flag[1]
    named = [(field, named_options(field, reading)) for field in fields if field.kind == "enum"]
    named.sort(key=lambda entry: not any(hit.introduced for hit in entry[1]))
    for field, found in named:
        found = [hit for hit in found if not overlaps(hit.span, plan.taken)]
        if not found:
            continue
        shared = any(other != field and found[0].value in other.options for other in plan.missing)
        if not found[0].introduced and not field.is_list and (shared or len(found) > 1):
            plan.doubts.append(field)
        found = found if field.is_list else found[:1]
        plan.put(field, [hit.value for hit in found] if field.is_list else found[0].value)
        plan.taken += [hit.span for hit in found]


def _assign(
    plan: CallPlan, fields: Sequence[Field], mentions: Sequence[Mention], reading: Reading
) -> None:
    """Pair fields with mentions, best fit first, and in order of appearance where fits tie."""
    mentions = [mention for mention in mentions if not overlaps(mention.span, plan.taken)]
    pairs = [
        (found[0], found[1] + field.required, field, mention)
        for field in fields
        for mention in (mentions if plan.get(field) is None else ())
        # An optional field needs a reason: a mention of the right kind is not enough.
        if (found := fit(field, mention, reading))
        and (found[0] or field.required or field.kind == "query")
    ]
    pairs.sort(key=lambda pair: pair[:2], reverse=True)
    while pairs:
        reasons, _, field, mention = pairs[0]
        free = [m for m in mentions if m.kind == mention.kind and not overlaps(m.span, plan.taken)]
        series = _series(mention, free, reading, _gap(field, mention, plan, len(fields)))
        span = series[0].start, series[-1].end
        if len(series) > 1 and not field.is_list:
            series = [replace(mention, text=reading.text[span[0] : span[1]])]
        values = [value_of(field, item) for item in series]
        # It is a guess if as much speaks for another mention here, or for this one elsewhere.
        rivals = (p[0] for p in pairs if (p[2] == field) != overlaps(p[3].span, [span]))
        if None in values or (field.kind != "query" and reasons in rivals):
            plan.doubts.append(field)
        if None in values:
            plan.refused.append(span)
        else:
            plan.put(field, values if field.is_list else values[0])
        plan.taken.append(span)
        pairs = [p for p in pairs if p[2] != field and not overlaps(p[3].span, [span])]


def _gap(field: Field, mention: Mention, plan: CallPlan, among: int) -> str:
    """What may stand between the parts of one value: "a, b and c", "salt and pepper mill"."""
    if field.is_list:
        return r",? (?:and |or |& |to )?(?:also |an? |the )?|,"
    if mention.kind != "phrase" or (field.kind != "query" and among > 1):
        return "$^"
    # In a call with a count, what comes before "of" may be the amount: "a handful of pens".
    of = "" if any(map(is_count, plan.fields)) and field.kind == "name" else "of|of the|"
    return rf" (?:{of}and|&|and the|up|off|on|out|down) "


def _series(member: Mention, mentions: list[Mention], reading: Reading, gap: str) -> list[Mention]:
    series: list[Mention] = []
    for mention in mentions:
        if series and not re.fullmatch(gap, reading.text[series[-1].end : mention.start]):
            if member in series:
                break
            series = []
        series.append(mention)
    return series


def _fill_implied(plan: CallPlan, field: Field, reading: Reading, verb: Span | None) -> None:
    """A value that the message or the schema gives without naming it."""
    if is_count(field) and (field.required or act_of(plan.tool) == "remove"):
        articles = {word for start, _ in plan.taken for word in reading.before(start)[:1]}
        articles |= set(reading.after(verb[1])[:1] if verb else ())
        if articles & {"a", "an", "another"} and field.allows(1):
            plan.put(field, 1)
    if not field.required or plan.get(field) is not None:
        return
    if len(field.options) == 1:
        plan.put(field, field.options[0])
    elif field.kind == "query" and _MAY_BE_EMPTY.search(field.description):
        plan.put(field, "")
    elif field.kind == "path" and field.takes_words and verb:
        _take(plan, field, _page_name(reading, verb), reading)
    elif field.kind == "id" and field.type == "string":
        # A code with no digit in it: a word in capitals, or the one after "code".
        for phrase in plan.spare:
            shouted = phrase.text.isupper() and not reading.text.isupper()
            if shouted or reading.before(phrase.start)[:1] in (["code"], ["id"], ["sku"]):
                _take(plan, field, phrase.span, reading)


def each_thing(plan: CallPlan, reading: Reading) -> list[tuple[CallPlan, Reading]]:
    """One plan for each thing in "two mugs and a teapot", if the message is such a list."""
    needed = [field for field in plan.fields if field.required and not is_count(field)]
    if len(needed) != 1 or needed[0].kind not in ("name", "id") or needed[0].is_list:
        return []
    quoted = any(mention.kind == "quote" for mention in reading.mentions)
    parts = _NEXT_THING.split(reading.text)
    if quoted or needed[0] == free_text(plan) or not 1 < len(parts) <= MAX_CALLS:
        return []
    readings = [Reading(part) for part in parts]
    if any(later.speech.verbs or {"is", "was"} & set(later.words) for later in readings[1:]):
        return []
    return [(fill(CallPlan.start(plan.tool), part), part) for part in readings]


def free_text(plan: CallPlan) -> Field | None:
    """The field that takes any words: a message, or the title of something new."""
    needed = [field for field in plan.fields if field.required and field.kind == "name"]
    # What has a quantity is picked from a catalog, not named by the visitor.
    makes = act_of(plan.tool) in ("add", "create", "change")
    makes &= not any(map(is_count, plan.fields))
    if makes and len(needed) == 1 and _TITLES.intersection(needed[0].words[-1:]):
        return needed[0]
    prose = [field for field in plan.fields if field.kind == "prose"]
    return max(prose, key=lambda field: field.required, default=None)


def _remainder(plan: CallPlan, reading: Reading, start: int) -> Span:
    """The longest stretch after `start` that no value took, without the words that frame it."""
    text = list(reading.text)
    for first, end in [(0, start), *plan.taken]:
        text[first:end] = "\0" * (end - first)
    names = [*split_name(plan.tool.name), *(w for field in plan.fields for w in field.words)]
    # Any client can name the fields, so every repeat here is bounded and no word is listed twice.
    own = "|".join(map(re.escape, sorted({*names, "list", "todo", "to-do"})))
    noun = rf"(?:(?:an?|the|my|our|this|new) ){{0,2}}(?:(?:{own})s?\b ?){{1,3}}"
    framed = re.compile(
        rf"(?i)[ ,]*(?:me )?(?:(?:to |on |of )?{noun}){{0,2}}(?:(?:to|about|as|called|named) |: )?"
        rf"(?P<text>.*?)(?: (?:to|on|onto|in|as) {noun})?"
        rf"(?:{_COURTEOUS_END}(?<! )|"
        rf"(?:,? (?:with|as|an?|on|at|by|for|and|{own})){{0,3}}[ ,]{{1,3}}$)"
    )
    spans = [
        match.span("text")
        for part in re.finditer(r"[^\0]+", "".join(text))
        if (match := framed.match(reading.text, *part.span())) and split(match["text"])
    ]
    return max(spans, key=lambda span: span[1] - span[0], default=(0, 0))


def _page_name(reading: Reading, verb: Span) -> Span:
    """The "sign in" of "take me to the sign in page", but not the "it" of "open it"."""
    match = _PAGE_NAME.match(reading.text, verb[1])
    if not match or _NO_NAME.intersection(split(match[1])):
        return 0, 0
    return match.span(1)
