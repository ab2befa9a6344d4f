"""Help articles: when to search them, when one beats a tool, and how it is quoted."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from .acts import act_of
from .choice import Choice
from .markdown import escape
from .mentions import Reading
from .messages import Message, ToolUse
from .words import FILLERS, FUNCTION_WORDS, stem, stems, usual

SEARCH = "search_entries"
TOOLS = (SEARCH, "get_entry")
"""The server answers these at once, and no page may take their names."""

ENOUGH = 0.42
"""The score from which an article answers by its meaning alone."""
LEAST = 0.2
"""The score that it needs even if it has all the words of the question."""
SURE = 0.9
"""The standing at which a tool is called without a look at the articles."""


@dataclass(frozen=True)
class Entry:
    id: str
    title: str
    passage: str
    """Markdown that the site wrote, from which the server has removed any marker."""
    score: float


def is_search(message: Message) -> bool:
    return bool(message.calls) and all(call.name in TOOLS for call in message.calls)


def entries_of(call: ToolUse) -> list[Entry]:
    """What a search found: nothing, if it failed."""
    found: Any = call.result.get("entries") if isinstance(call.result, dict) else None
    return [Entry(e["id"], e["title"], e["passage"], e["score"]) for e in found or []]


def best_entry(reading: Reading, entries: Sequence[Entry]) -> Entry | None:
    """The first or second entry, if near enough: some article is nearest to any question."""
    said = {word for word in reading.words if word not in FUNCTION_WORDS | FILLERS}
    for entry in entries[:2]:
        known = stems(f"{entry.title} {entry.passage}")
        shared = sum(stem(word) in known or stem(usual(word)) in known for word in said)
        if entry.score >= ENOUGH - (ENOUGH - LEAST) * shared / max(len(said), 1):
            return entry
    return None


def standing(choice: Choice, reading: Reading) -> float:
    """A tool's score on the scale of an article's.

    An article tells everyone the same, so the topic is not enough: "how do refunds work?" and
    "refund order 12" share it. The wording says which is wanted.
    """
    draft, speech = choice.draft, reading.speech
    filled = [field for field in draft.fields if draft.get(field) is not None]
    particular = any(field.kind in ("id", "email", "path", "number") for field in filled)
    act = act_of(draft.tool)
    if speech.general:
        return choice.score - (0.1 if particular or speech.personal else 0.3)
    if act in speech.acts:
        return choice.score + (0.1 if act == "search" else 0.25)
    # A search takes any words, so "my teapot arrived broken" suits it for no good reason.
    if any(field.kind == "query" for field in filled) and not particular:
        return choice.score - 0.1 - 0.1 * speech.personal
    return choice.score + 0.1 * particular + 0.05 * speech.personal - 0.1 * (not speech.personal)


def quote(entry: Entry) -> str:
    """The passage, and the marker that the server turns into a link to the article."""
    return f"{entry.passage.strip() or escape(entry.title)}\n\n[source:{entry.id}]"
