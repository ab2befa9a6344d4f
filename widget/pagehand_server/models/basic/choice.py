"""Which tool, if any, a message asks for."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from .acts import UNDOING_ACTS, WRITING_ACTS, act_of, may_write, order_for, overlaps, read_speech
from .arguments import fill
from .budget import within_budget
from .english import SMALL_WORDS, SYNONYMS, WORD, fold, root, split, split_name, stems
from .fit import is_count
from .mentions import Reading
from .messages import Embed, Tool, examples_of, similarity
from .plan import CallPlan, vocabulary
from .schema import fields_of

THRESHOLD = 0.35
"""The score from which a tool is called."""
NEAR = 0.2
"""The score from which a tool is worth a button."""
STEP = 0.07
"""What one piece of evidence adds to a similarity, or takes from it. A verb counts as two."""
SHORTLIST = 8

_STAND_INS = {"quote": "this", "url": "this url", "email": "this email", "path": "this page"}
#: What a site shows only to a visitor who has signed in.
RECORDS = stems("order account subscription membership invoice receipt booking spending spent")
# A free-text field takes any words, but these name dealings with a site, never goods.
_SITE_MATTERS = RECORDS | stems(
    "address payment refund policy shipping number hours newsletter status tracking"
)


class Choice(NamedTuple):
    plan: CallPlan
    score: float
    asked_for: bool  # The message has the tool's own verb.


def rank(reading: Reading, tools: Sequence[Tool], embed: Embed) -> list[Choice]:
    """The tools that the message could be asking for, best first, each with its arguments."""
    wordings = _wordings(reading)
    # Where no tool is marked as a read, the mark's absence says nothing.
    marked = any(tool.read_only for tool in tools)
    texts = [_texts(tool) for tool in tools]
    # In a static site's worker there is no count, and only the visitor's own time to spend.
    if count := getattr(embed, "count_tokens", None):
        texts = within_budget(texts, count)
    scored = []
    for tool, own in zip(tools, texts, strict=True):
        asked_for = bool(order_for(tool, reading.speech)) or _is_example(reading.text, tool)
        if asked_for or not _is_ruled_out(tool, reading, marked):
            score = _meaning(wordings, own, embed) + 2 * STEP * _verb(tool, reading, asked_for)
            scored.append((score, asked_for, tool))
    ranked = []
    for score, asked_for, tool in sorted(scored, key=lambda entry: -entry[0])[:SHORTLIST]:
        plan = fill(CallPlan.start(tool), reading)
        ranked.append(Choice(plan, _weigh(score, reading, plan), asked_for))
    return sorted((c for c in ranked if c.score >= NEAR), key=lambda choice: -choice.score)


def leaders(ranked: Sequence[Choice]) -> list[Choice]:
    """The best tool if it is good enough to call, with any that are too close to tell from it."""
    if not ranked or (best := ranked[0]).score < THRESHOLD:
        return []
    margin = 2 * STEP if may_write(best.plan.tool) and not best.asked_for else STEP / 2
    least = max(THRESHOLD, best.score - margin)
    return [c for c in ranked if c.score >= least and c.asked_for >= best.asked_for]


def _wordings(reading: Reading) -> list[str]:
    """The message, and a version of it in which the request stands out from its values."""
    text = bare = reading.text
    for mention in reversed(reading.mentions):
        if stand_in := _STAND_INS.get(mention.kind):
            bare = bare[: mention.start] + stand_in + bare[mention.end :]
    plain = WORD.sub(lambda word: SYNONYMS.get(fold(word[0]), word[0]), bare)
    return list(dict.fromkeys(map(_blur, (text, plain))))


@lru_cache(maxsize=4096)
def _blur(text: str) -> str:
    """The text with every number and code alike, since their digits say nothing of the tool."""
    return re.sub(r"#?\b\d{3,}\b", "123", re.sub(r"\b[A-Za-z]+-\d[\w-]*", "AB-1", text))


def _is_example(text: str, tool: Tool) -> bool:
    """Whether the message is one of the tool's examples, but for its numbers and punctuation."""
    return any(split(_blur(text)) == split(_blur(example)) for example in examples_of(tool))


def _texts(tool: Tool) -> list[str]:
    """What is embedded: its summary, its name, its examples, and the summary with its fields."""
    name = " ".join(split_name(tool.name))
    summary = f"{name}: {tool.description}"
    details = " ".join(
        f"{field.label}: {field.description} {', '.join(map(str, field.options[:12]))}".strip()
        for field in fields_of(tool.parameters)
    )
    examples = map(_blur, examples_of(tool))
    return [summary, name, *examples, details and f"{summary} {details}"]


def _meaning(wordings: Sequence[str], texts: Sequence[str], embed: Embed) -> float:
    described, named, *examples, detailed = (
        max(similarity(embed, wording, text) for wording in wordings) if text else 0.0
        for text in texts
    )
    described = max(described, (described + named) / 2, detailed if texts[-1] else described)
    # Two questions are alike just for being questions, so an example counts for a little less.
    return max(described, 0.85 * max(examples, default=0) + 0.15 * described - 0.03)


def _is_ruled_out(tool: Tool, reading: Reading, marked: bool) -> bool:
    """Whether a message that lacks the tool's verb says that this is not what it wants."""
    speech, act = reading.speech, act_of(tool)
    if speech.prohibits and not speech.inquiry:
        return True
    if not may_write(tool):
        return False
    if speech.inquiry:
        return act in WRITING_ACTS or (marked and act != "open")
    # Whatever else a write does, its name or an example would say so if it undid something.
    shown = any(read_speech(text[:80]).acts & UNDOING_ACTS for text in examples_of(tool))
    return bool(speech.acts & UNDOING_ACTS) and act not in {*UNDOING_ACTS, "change"} and not shown


def _verb(tool: Tool, reading: Reading, asked_for: bool) -> int:
    """1 if the tool does what the message's verb asks, and less than 0 if it does otherwise."""
    speech, act = reading.speech, act_of(tool)
    if act in speech.acts or (asked_for and may_write(tool)) or (speech.counted and act == "add"):
        return 1
    if may_write(tool):
        return -(act in WRITING_ACTS)
    return -bool(speech.acts & WRITING_ACTS) - bool(speech.acts & UNDOING_ACTS)


def _weigh(score: float, reading: Reading, plan: CallPlan) -> float:
    """The score, given what the message's values and exact words say about the tool."""
    tool, speech = plan.tool, reading.speech
    free = [field for field in plan.filled if field.kind in ("name", "query")]
    shaped = [field for field in plan.filled if field not in free and field.kind != "prose"]
    # Visitors often leave an id for later, but seldom everything else that a tool needs.
    lacking = [field for field in plan.missing if field not in plan.doubts]
    ids = sum(field.kind == "id" for field in lacking)
    loose = [m.kind for m in reading.mentions if not overlaps(m.span, plan.taken)]
    stray = not {"number", "code", "email", "path"}.isdisjoint(loose)
    known = stems(f"{tool.name} {tool.description[:1000]}")
    said = {root(word) for word in reading.words if word not in SMALL_WORDS}
    evidence = [
        min(len(shaped), 2),
        not plan.missing and sum(field.required for field in plan.filled + shaped) > 1,
        len(said & known) / max(len(said), 1),
        -min(len(lacking) - ids, 3),
        -stray * (1 if plan.fields else 2),
        # "Do you ship to Canada?" is about no order in particular.
        -2 * (bool(ids) and speech.general and not speech.personal),
    ]
    score += STEP * sum(evidence)
    matters = _SITE_MATTERS - vocabulary(plan, examples=True)
    topics = {word for word in said if word.isalpha()}
    named = [root(fold(str(plan.get(field)).rpartition(" ")[2])) for field in free]
    named *= any(field.kind == "query" or is_count(field) for field in plan.fields)
    quoted = any(mention.kind == "quote" for mention in reading.mentions)
    if not quoted and ((topics and topics <= matters) or matters.intersection(named)):
        return 0
    # What is searched for or added can be anything, so it need not resemble the description.
    act = act_of(tool)
    if act == "search" and any(field.kind == "query" for field in free):
        bounded = any(mention.bound for mention in reading.mentions) and not speech.acts
        if bounded or (act in speech.acts and (all(map(plan.get, free)) or not said)):
            return max(score + 2 * STEP, THRESHOLD if len(plan.spare) < 2 else 0)
    adds = act == "add" and (act in speech.acts or speech.counted)
    return max(score, THRESHOLD) if adds and free and not (plan.spare or stray) else score
