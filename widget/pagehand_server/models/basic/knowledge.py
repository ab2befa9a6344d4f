"""Chooses between a tool, an article and the page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from .choice import Choice
from .entries import SEARCH, SURE, Entry, best_entry, entries_of, is_search, quote, standing
from .mentions import Reading
from .messages import Embed, Message, Tool, ToolUse
from .page import best_passage, points_here, whereabouts


@dataclass(frozen=True)
class Knowledge:
    """What there is to answer from, besides the page's tools."""

    has_articles: bool
    entries: Sequence[Entry] | None
    """None until the articles have been searched for this message."""
    page: Mapping[str, str]
    context: str | None

    @classmethod
    def of(
        cls,
        history: Sequence[Message],
        tools: Sequence[Tool],
        page: Mapping[str, str],
        context: str | None,
    ) -> "Knowledge":
        entries = entries_of(history[-1].calls[0]) if history and is_search(history[-1]) else None
        return cls(any(tool.name == SEARCH for tool in tools), entries, page, context)

    def answer(self, reading: Reading, choice: Choice | None, embed: Embed) -> Message | None:
        """A quotation, or a search for one. None leaves the message to the tool, if any."""
        if place := whereabouts(reading, self.page):
            return Message("assistant", place)
        tool = standing(choice, reading) if choice else 0.0
        if tool >= SURE:
            return None
        if self.has_articles and self.entries is None:
            return Message("assistant", calls=(ToolUse(SEARCH, {"query": reading.text}),))
        entry = best_entry(reading, self.entries or ())
        entry = entry if entry and entry.score > tool else None
        # Only the page knows what "this" is. Otherwise it answers where nothing else does.
        answered = entry or (choice and not (choice.draft.missing and reading.speech.inquiry))
        if not answered or (points_here(reading) and reading.speech.inquiry):
            passage = best_passage(reading, self.page, self.context, embed)
            if passage and passage.score > max(tool, entry.score if entry else 0):
                return Message("assistant", passage.markdown)
        return Message("assistant", quote(entry)) if entry else None
