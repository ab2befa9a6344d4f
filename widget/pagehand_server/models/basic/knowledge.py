"""Chooses between a tool, an article and the page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .acts import act_of
from .choice import RECORDS, STEP, Choice
from .english import SMALL_WORDS, is_foreign, root, stem, stems
from .markdown import escape
from .mentions import Reading
from .messages import Embed, Message, ToolUse, labelled_choices
from .page import HERE, best_passage, whereabouts

SEARCH = "search_entries"
TOOLS = (SEARCH, "get_entry")
"""The server answers these at once, and no page may take their names."""

ENOUGH = 0.42
"""The score from which an article answers by its meaning alone."""
WORDS = 0.22
"""What it adds to that score to have all the words of the question."""
SURE = 0.9
"""The standing at which a tool is called without a look at the articles."""
MAX_ARTICLES = 3
# Verbs that say nothing of the topic.
_LIGHT = SMALL_WORDS | {"make", "use", "take", "put", "go", "work"}

#: As the search gives it: id, title, score, and a passage of the site's own Markdown.
Entry = dict[str, Any]


def is_search(message: Message) -> bool:
    return bool(message.calls) and all(call.name in TOOLS for call in message.calls)


@dataclass(frozen=True)
class Knowledge:
    """What there is to answer from, besides the page's tools."""

    has_articles: bool
    searched: ToolUse | None
    """The search for this message, once it has been made."""
    page: Mapping[str, str]
    context: str | None

    def answer(
        self, reading: Reading, choice: Choice | None, embed: Embed, *, has_tools: bool
    ) -> Message | None:
        """A quotation, or a search for one. None leaves the message to the tool, if any."""
        if place := whereabouts(reading, self.page):
            return Message("assistant", place)
        tool = _standing(choice, reading) if choice else 0
        if tool >= SURE:
            return None
        if self.has_articles and not self.searched:
            return _search(reading.text)
        entries = self._near(reading)
        score = entries[0]["score"] if entries else 0
        # Only the page knows what "this" is. Otherwise it answers where nothing else does.
        lacking = not choice or (choice.plan.missing and reading.speech.inquiry)
        here = HERE.intersection(reading.words) and reading.speech.inquiry
        if here or (lacking and score <= tool):
            passage = best_passage(reading, self.page, self.context, embed)
            if passage and passage.score > max(tool, score):
                return Message("assistant", passage.markdown)
        if has_tools and not choice and (record := _own_record(reading, told=bool(entries))):
            text = f"I can't see your {record} here. Please sign in, if you haven't, and ask again."
            return _offer(text, entries, reading, gave_up=True)
        return _offer(_quote(entries[0]), entries[1:], reading) if score > tool else None

    def picked(self, question: str, id: str) -> Message | None:
        """The article whose button was pressed. Only what this turn has found can be cited."""
        if self.has_articles and not self.searched:
            return _search(question)
        return next((Message("assistant", _quote(e)) for e in self._found() if e["id"] == id), None)

    def _found(self) -> list[Entry]:
        result = self.searched and self.searched.result
        return result.get("entries", []) if isinstance(result, dict) else []

    def _near(self, reading: Reading) -> list[Entry]:
        """The best entry and its close rivals, if near enough: some article is always nearest."""
        said = set(reading.words) - _LIGHT

        def share(entry: Entry) -> float:
            known = stems(f"{entry['title']} {entry['passage']}")
            shared = sum(stem(word) in known or root(word) in known for word in said)
            return shared / max(len(said), 1)

        found = self._found()[:MAX_ARTICLES]
        if is_foreign(reading.text):
            found = [entry for entry in found if is_foreign(entry["passage"])]
        found = [entry for entry in found if entry["score"] + WORDS * share(entry) >= ENOUGH]
        # A first that is not sure yields to one with most of the words, and twice its own.
        first = share(found[0]) if found and found[0]["score"] < ENOUGH + WORDS else 1
        found.sort(key=lambda entry: not (share(entry) > 1 / 2 and share(entry) >= 2 * first))
        rivals = (entry for entry in found[1:] if entry["score"] > found[0]["score"] - STEP)
        return [*found[:1], *filter(share, rivals)]


def _search(question: str) -> Message:
    return Message("assistant", calls=(ToolUse(SEARCH, {"query": question}),))


def _quote(entry: Entry) -> str:
    """The passage, and the marker that the server turns into a link to the article."""
    return f"{entry['passage'].strip() or escape(entry['title'])}\n\n[source:{entry['id']}]"


def _offer(text: str, entries: Sequence[Entry], reading: Reading, gave_up: bool = False) -> Message:
    ids = labelled_choices((entry["title"], entry["id"]) for entry in entries)
    memo = {"said": reading.text, "entries": ids} if ids else None
    return Message("assistant", text, memo=memo, gave_up=gave_up, choices=tuple(ids))


def _own_record(reading: Reading, *, told: bool) -> str | None:
    """The "order" of "where is my order?" and of "cancel order 1042": no article knows about it."""
    numbered = {word for m in reading.mentions for word in reading.before(m.start)[:2]}
    speech = reading.speech
    asks = bool(speech.verbs) or reading.words[1:2] == ["my"]  # As in "show my orders".
    mine = speech.personal and not speech.general and (speech.inquiry or asks or not told)
    owned = (word for word in reading.words if mine or word in numbered)
    return next((word for word in owned if root(word) in RECORDS), None)


def _standing(choice: Choice, reading: Reading) -> float:
    """A tool's score on the scale of an article's.

    An article tells everyone the same, so the topic is not enough: "how do refunds work?" and
    "refund order 12" share it. The wording says which is wanted.
    """
    kinds, speech = {field.kind for field in choice.plan.filled}, reading.speech
    particular = not kinds.isdisjoint(("id", "email", "path", "number"))
    if speech.general:
        steps = -1 if particular or speech.personal else -4
    elif choice.asked_for:
        steps = 1 if act_of(choice.plan.tool) == "search" else 4
    elif particular or (speech.personal and "query" not in kinds and not choice.plan.spare):
        steps = 1
    else:
        # A search takes any words, so "my teapot arrived broken" suits it for no good reason.
        steps = -3 if speech.personal and not speech.inquiry else -1
    return choice.score + STEP * steps
