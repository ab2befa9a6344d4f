"""Searches the site's articles, and weighs what it finds against the page's tools."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from .choice import RECORDS, STEP, Choice
from .english import SMALL_WORDS, is_foreign, root
from .mentions import Reading
from .messages import Message, ToolUse

SEARCH = "search_entries"
TOOLS = (SEARCH, "get_entry")
"""The server answers these two tools at once, and no page may take their names."""

NEAR = 0.2
"""The score from which a section is worth a button. Some section is always the nearest."""
ENOUGH = 0.45
"""The score from which a section is quoted, if it is ahead of everything else."""
WINDOW = 0.3
"""How far behind the best section or tool another may be, and still get a button."""
SURE = 1.0
"""The standing from which a tool is called without a search of the articles."""
# These verbs say nothing of what a question is about.
_LIGHT = SMALL_WORDS | {"use", "take", "put", "go", "work"}

#: A section as the search gives it, with its `key`, `heading` and `score`.
Section = dict[str, Any]


def is_search(message: Message) -> bool:
    return bool(message.calls) and all(call.name in TOOLS for call in message.calls)


def search(reading: Reading, **only: str) -> Message:
    """The call that finds the sections nearest to a message, or `only` the one with that key."""
    keywords = " ".join(word for word in reading.words if word not in _LIGHT)
    arguments = {"query": reading.text, "keywords": keywords, **only}
    return Message("assistant", calls=(ToolUse(SEARCH, arguments),))


@dataclass(frozen=True)
class Found:
    """What a search found for the visitor's message."""

    sections: Sequence[Section] = ()
    """The nearest sections, best first."""
    score: float = 0
    """The first section's score."""
    quotation: str = ""
    """The first section's text, and the marker that the server turns into a link to it."""

    @classmethod
    def of(cls, call: ToolUse | None, reading: Reading) -> "Found":
        result = call.result if call and isinstance(call.result, dict) else {}
        passage = result.get("passage")
        if not passage or (is_foreign(reading.text) and not is_foreign(passage)):
            return cls()
        score = result["entries"][0]["score"]
        near = [s for s in result["entries"] if s["score"] >= max(NEAR, score - WINDOW)]
        return cls(near, score, f"{passage}\n\n[source:{result['id']}]")

    def is_clear(self, reading: Reading, tool_standing: float = 0) -> bool:
        """Whether the first section is plainly the answer, and no other section or tool."""
        rival = max([tool_standing, *(section["score"] for section in self.sections[1:])])
        # A question says what it wants to know, but a complaint only names a topic.
        asks = reading.speech.inquiry or reading.speech.general or "?" in reading.text
        lead = 0.01 if asks and self.score >= ENOUGH + 2 * STEP else 2 * STEP
        return self.score >= max(ENOUGH, rival + lead)


def needs_sign_in(reading: Reading, found: Found, near: Sequence[Choice]) -> bool:
    """Whether the message asks about a record that only a signed-in visitor can see.

    Examples are "where is my order?" and "what's the status of 1042?".
    """
    speech = reading.speech
    numbered = {word for m in reading.mentions for word in reading.before(m.start)[:2]}
    topics = {root(word) for word in reading.words if word not in _LIGHT}
    # An article may answer "my order came damaged", but none knows "my orders".
    answered = found.is_clear(reading) and not topics <= RECORDS
    asks = speech.inquiry or speech.verbs or reading.words[1:2] == ["my"]  # As in "list my orders".
    mine = not speech.general and ((speech.personal and asks) or not answered)
    owned = any(root(word) in RECORDS and (mine or word in numbered) for word in reading.words)
    if not speech.general and found.score < 1 - WINDOW:
        owned |= any(len(m.text) > 2 and m.text.isdigit() for m in reading.mentions)
    return owned and not any(field.kind == "id" for choice in near for field in choice.plan.fields)


def standing(choice: Choice, reading: Reading) -> float:
    """A tool's score on the scale of a section's.

    An article tells everyone the same, so the topic is not enough: "how do refunds work?" and
    "refund order 12" share it. The wording says which is wanted.
    """
    kinds, speech = {field.kind for field in choice.plan.filled}, reading.speech
    particular = not kinds.isdisjoint(("id", "email", "path", "number"))
    if speech.general:
        steps = 1 if particular or speech.personal else -2
    elif choice.asked_for:
        steps = 6
    elif particular or (speech.personal and "query" not in kinds and not choice.plan.spare):
        steps = 3
    else:
        # A search takes any words, so "my teapot arrived broken" suits it for no good reason.
        steps = -1 if speech.personal and not speech.inquiry else 1
    return choice.score + STEP * steps
