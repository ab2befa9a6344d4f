"""Which tool, if any, a message asks for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from .acts import WRITING_ACTS, act_of, read_speech
from .arguments import fill
from .budget import within_budget
from .draft import Draft
from .mentions import Reading, overlaps
from .messages import Embed, Tool, similarity
from .schema import Field, fields_of
from .words import (
    FILLERS,
    FUNCTION_WORDS,
    SYNONYMS,
    WORD,
    fold,
    split,
    split_name,
    stem,
    stems,
    usual,
)

THRESHOLD = 0.35
"""The score below which no tool is chosen."""
SHORTLIST = 5
MAX_EXAMPLES = 12

_STAND_INS = {"quote": "this", "url": "this url", "email": "this email", "path": "this page"}
_REMOVING = stems(
    "remove delete drop discard erase cancel clear stop end close block freeze lock leave withdraw"
)
_UNDOING = {"remove", "cancel"}
_ALIKE_ACTS = (_UNDOING, {"add", "create"})
# A free-text field takes any words, but these name dealings with a site, never goods or titles.
_SITE_MATTERS = stems(
    "order account subscription membership password address payment refund invoice policy "
    "shipping delivery number hours newsletter status history tracking"
)


@dataclass(frozen=True)
class Choice:
    draft: Draft
    score: float


def choose(reading: Reading, tools: Sequence[Tool], embed: Embed) -> Choice | None:
    ranked = rank(reading, tools, embed)
    if not ranked:
        return None
    # Among a site's several tools, one that stands far above the rest needs a little less.
    apart = len(ranked) == SHORTLIST and ranked[0].score - ranked[1].score >= 0.15
    apart = apart and (reading.speech.personal or not reading.speech.inquiry)
    return ranked[0] if ranked[0].score >= THRESHOLD - 0.06 * apart else None


def rank(reading: Reading, tools: Sequence[Tool], embed: Embed) -> list[Choice]:
    """The likeliest tools, best first, each with the arguments that the message gives it."""
    wordings = _wordings(reading)
    # Where no tool is marked as a read, the mark's absence says nothing.
    marked = any(tool.read_only for tool in tools)
    texts = [_texts(tool) for tool in tools]
    # In a static site's worker there is no count, and only the visitor's own time to spend.
    if count := getattr(embed, "count_tokens", None):
        texts = within_budget(texts, count)
    scored = [
        (_meaning(wordings, own, embed) + _verb(reading, tool, marked), tool)
        for tool, own in zip(tools, texts, strict=True)
    ]
    scored.sort(key=lambda entry: -entry[0])
    choices = []
    for score, tool in scored[:SHORTLIST]:
        draft = fill(Draft.start(tool), reading, embed)
        choices.append(Choice(draft, _weigh(score, reading, draft)))
    return sorted(choices, key=lambda choice: -choice.score)


def _wordings(reading: Reading) -> list[str]:
    """The message, and versions of it in which the request stands out from its values."""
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


def _texts(tool: Tool) -> list[str]:
    """What is embedded: its summary, its name, its examples, and the summary with its fields."""
    name = " ".join(split_name(tool.name))
    summary = f"{name}: {tool.description}"
    details = " ".join(map(_detail, fields_of(tool.parameters)))
    examples = (_blur(example[:300]) for example in tool.examples[:MAX_EXAMPLES])
    return [summary, name, *examples, details and f"{summary} {details}"]


def _meaning(wordings: Sequence[str], texts: Sequence[str], embed: Embed) -> float:
    described, named, *examples, detailed = (
        max(similarity(embed, wording, text) for wording in wordings) if text else 0.0
        for text in texts
    )
    described = max(described, (described + named) / 2, detailed if texts[-1] else described)
    # Two questions are alike just for being questions, so an example counts for a little less.
    return max(described, 0.85 * max(examples, default=0) + 0.15 * described - 0.03)


def _detail(field: Field) -> str:
    options = ", ".join(str(option) for option in field.options[:12])
    return f"{field.label}: {field.description} {options}".strip()


def _verb(reading: Reading, tool: Tool, marked: bool) -> float:
    """Whether the tool does what the message's verb asks."""
    speech, act = reading.speech, act_of(tool)
    verb = stem("".join(split_name(tool.name)[:1]))
    writes = act in WRITING_ACTS or (marked and not tool.read_only and act != "open")
    if act in speech.forbidden or (verb in speech.forbidden and verb != "get"):
        return -1.0
    if act in speech.acts:
        return 0.3 if "shop" in speech.acts else 0.15
    if (writes and speech.inquiry) or (speech.forbidden & WRITING_ACTS and not speech.inquiry):
        return -0.4
    # To delete a booking is to cancel it, but only the noun tells that from emptying a cart.
    named = bool(stems(tool.name) & reading.stems)
    # A code says as much, unless the message says that it is the code of something else.
    named |= any(m.kind == "code" and _is_bare(reading, m.start) for m in reading.mentions)
    if named and any(act in alike and speech.acts & alike for alike in _ALIKE_ACTS):
        return 0.1
    if act == "change" and speech.acts & {"add", "remove"}:
        return -0.05
    undoes = bool(speech.acts) and speech.acts <= _UNDOING
    if speech.acts & WRITING_ACTS and (act or tool.read_only):
        return -0.3 if writes or undoes else -0.15
    # Whatever else a write does, it would say so if it undid something.
    if writes and not act and undoes and not _can_remove(tool):
        return -0.45
    return -0.1 if act in WRITING_ACTS else 0.0


def _is_bare(reading: Reading, position: int) -> bool:
    """Whether no noun comes between the verb and this position."""
    ends = [end for _, end in reading.speech.verbs if end <= position]
    return bool(ends) and not stems(reading.text[max(ends) : position])


def _can_remove(tool: Tool) -> bool:
    described = stems(f"{tool.name} {tool.description[:1000]}") & _REMOVING
    shown = (read_speech(text[:300]).acts & _UNDOING for text in tool.examples[:MAX_EXAMPLES])
    return bool(described) or any(shown) or tool.name.startswith(("un", "dis"))


def _weigh(score: float, reading: Reading, draft: Draft) -> float:
    """The score, given what the message's values and exact words say about the tool."""
    tool = draft.tool
    filled = [field for field in draft.fields if draft.get(field) is not None]
    free = [field for field in filled if field.kind in ("name", "query")]
    shaped = [field for field in filled if field not in free and field.kind != "prose"]
    score += 0.08 * min(len(shaped), 2) + 0.04 * any(field.required for field in shaped)
    # Chance seldom gives a tool all of several values that it needs.
    score += 0.04 * (sum(field.required for field in filled) > 1 and not draft.missing)
    if act_of(tool) == "open" and any(mention.kind == "path" for mention in reading.mentions):
        score += 0.25
    # Visitors often leave an id for later, but seldom everything else that a tool needs.
    lacking = [field for field in draft.missing if field not in draft.refused]
    score -= min(sum(0.02 if field.kind == "id" else 0.07 for field in lacking), 0.21)
    # "Do you ship to Canada?" is about no order in particular.
    impersonal = reading.speech.general and not reading.speech.personal
    score -= 0.15 * (impersonal and any(field.kind == "id" for field in lacking))
    stray = [
        mention
        for mention in reading.mentions
        if mention.kind in ("number", "code", "email", "path")
        and not overlaps((mention.start, mention.end), draft.taken)
    ]
    score -= 0.06 * bool(stray)
    if not draft.fields and any(m.kind != "number" or len(m.text) > 2 for m in stray):
        score -= 0.08
    known = stems(f"{tool.name} {tool.description[:1000]}")
    said = [word for word in reading.words if word not in FUNCTION_WORDS and word not in FILLERS]
    if said:
        hits = sum(stem(word) in known or stem(usual(word)) in known for word in said)
        score += 0.1 * hits / len(said)
    if any(_is_site_matter(draft.get(field), known) for field in free):
        return score - 0.5
    topics = {stem(usual(word)) for word in said if word.isalpha()}
    if topics and not shaped and topics <= _SITE_MATTERS - known - _illustrated(draft):
        return score - 0.2
    # What a search is for can be anything, so it need not resemble the tool's description.
    searches = act_of(tool) == "search" or "search" in known
    if searches and any(field.kind == "query" for field in free):
        bounded = any(mention.bound for mention in reading.mentions) and shaped and not stray
        asked = "search" in reading.speech.acts and (all(map(draft.get, free)) or not said)
        if asked or (bounded and not reading.speech.acts):
            score = max(score + 0.12, THRESHOLD if len(draft.spare) < 2 else 0)
        elif all(draft.get(field) == reading.text.rstrip("?.!") for field in free):
            score += 0.1
    return score


def _illustrated(draft: Draft) -> frozenset[str]:
    """The stems in a tool's examples and fields."""
    texts = [*draft.tool.examples[:MAX_EXAMPLES], *map(_detail, draft.fields)]
    return stems(" ".join(usual(word) for text in texts for word in split(text[:300])))


def _is_site_matter(value: object, known: frozenset[str]) -> bool:
    """Whether a free value is really a matter for a tool that this page does not offer."""
    words = [word for word in split(str(value)) if word.isalpha()]
    if not isinstance(value, str) or not words:
        return False
    head = stem(usual(words[0]) if len(words) == 1 else words[-1])
    return head in _SITE_MATTERS and head not in known
