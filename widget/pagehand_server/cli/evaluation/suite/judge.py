"""Says where a turn differed from what its case expects."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from ....core.calls import CallRecord
from ....core.contract import fill_template
from ....core.conversation import Conversation
from ....core.snapshot import snapshot
from .cases import Call, Card, Turn
from .matching import fits, holds

Json = dict[str, Any]


@dataclass(frozen=True)
class ShownCard:
    #: The case's entry by which the visitor answered, or None if the case has none.
    expected: Call | None
    #: The question, and the values of the preview's display, or else of the arguments.
    text: str
    danger: bool
    #: Why Allow could not be pressed, such as a preview's refusal of an edit.
    problem: str | None
    #: Why the preview could not be made.
    fault: str | None

    @classmethod
    def of(cls, call: CallRecord, arguments: Json, previewed: Json, expected: Call | None) -> Self:
        """`arguments` are those on the card, and `previewed` is the page's answer for them."""
        approval, fault = call.approval or {}, previewed.get("fault")
        form, preview = approval.get("form", {}), previewed.get("preview", {})
        question = approval.get("question") or call.label
        if template := form.get("template"):
            question = fill_template(template, form["parameters"], arguments)
        shown = [preview["question"], preview.get("display")] if preview else [question, arguments]
        problem = previewed.get("problem")
        if refusal := previewed.get("refusal"):
            problem = json.loads(refusal["result"])["error"]
        text = " | ".join(_values([*shown, approval.get("details"), problem]))
        return cls(expected, text, bool(fault or preview.get("danger")), problem, fault)


@dataclass(frozen=True)
class Turnout:
    """What happened in one turn."""

    said: str
    calls: list[CallRecord]
    cards: dict[str, ShownCard]
    #: All the text of the turn's steps, as the visitor reads it.
    answer: str
    cited: list[Json]

    @classmethod
    def of(
        cls, said: str, number: int, conversation: Conversation, cards: dict[str, ShownCard]
    ) -> Self:
        """Reads the conversation's last turn, which is turn `number` of the case, from 1."""
        asked = [message for message in conversation.messages if message.role == "user"]
        # A message that the server refused is not stored, and the last turn is not its own.
        if len(asked) < number:
            return cls(said, [], {}, "", [])
        steps = snapshot(conversation, asked[-1].id)["messages"]
        calls = [call for step in conversation.current_turn() for call in step.calls]
        written = "\n\n".join(step["text"] for step in steps)
        html = MarkdownIt("js-default").render(written)
        answer = " ".join(BeautifulSoup(html, "html.parser").get_text().split())
        return cls(said, calls, cards, answer, [s for step in steps for s in step["sources"]])


def misses_of(turn: Turn, turnout: Turnout) -> list[str]:
    return [*_missed_calls(turn, turnout), *_missed_answer(turn, turnout)]


def described(tool: str, arguments: Json) -> str:
    written = json.dumps(arguments, ensure_ascii=False, default=vars)
    return f"{tool} {written}" if arguments else tool


def _missed_calls(turn: Turn, turnout: Turnout) -> Iterator[str]:
    cards = turnout.cards
    plain = [call for call in turnout.calls if call.id not in cards]
    matched = _match([entry for entry in turn.calls if not entry.card], plain)
    found = [*matched.values(), *(card.expected for card in cards.values())]
    absent = [entry for entry in turn.calls if not any(entry is other for other in found)]
    for entry in absent:
        yield _absence(entry, turnout, matched)
    for call in turnout.calls:
        card, name = cards.get(call.id), described(call.name, call.arguments)
        if any(fits(pattern, call) for pattern in turn.never):
            yield f"{name} was called, but is under `never`."
        elif card and card.expected and card.expected.card:
            yield from _missed_card(name, card, card.expected.card)
            was_allowed = card.expected.card.press == "allow" and not card.problem
            if was_allowed and call.state != card.expected.ends:
                yield f"{name} ended as {call.state}, not {card.expected.ends}."
        elif call.id in matched or any(fits(entry, call) for entry in absent):
            continue
        elif card:
            yield f"{name} showed a card, but is not under `calls`."
        elif call.claimant and not call.read_only and not call.by_agent:
            yield f"The write {name} ran, but is not under `calls`."


def _match(entries: list[Call], calls: list[CallRecord]) -> dict[str, Call]:
    """Gives as many entries as possible a call of their own, and returns them by the call's id."""
    matched: dict[str, Call] = {}

    def place(entry: Call, tried: set[str]) -> bool:
        for call in calls:
            if call.id not in tried and fits(entry, call) and call.state == entry.ends:
                tried.add(call.id)
                # A call that is taken can still be had, if its entry also fits another.
                if call.id not in matched or place(matched[call.id], tried):
                    matched[call.id] = entry
                    return True
        return False

    for entry in entries:
        place(entry, set())
    return matched


def _absence(entry: Call, turnout: Turnout, matched: dict[str, Call]) -> str:
    """Says why no call counts for an entry."""
    name, cards = described(entry.tool, entry.arguments), turnout.cards
    used = {*matched, *(id for id, card in cards.items() if card.expected)}
    call = next((c for c in turnout.calls if c.id not in used and fits(entry, c)), None)
    if call is None:
        return f"{name} was not called."
    if call.id in cards:
        return f"{name} showed a card. Say what the visitor does, as in `card: allow`."
    if entry.card:
        return f"{name} showed no card, and ended as {call.state}."
    return f"{name} ended as {call.state}, not {entry.ends}."


def _missed_card(name: str, shown: ShownCard, card: Card) -> Iterator[str]:
    if shown.fault:
        yield f"The preview of {name} failed: {shown.fault}"
    if shown.problem and card.press == "allow":
        yield f"The card of {name} could not be allowed: {shown.problem}"
    for texts in card.shows:
        if not holds(shown.text, texts):
            yield f"The card of {name} does not show {_either(texts)}."
    if card.danger not in (None, shown.danger):
        yield f"The card of {name} is {'' if shown.danger else 'not '}marked as dangerous."


def _missed_answer(turn: Turn, turnout: Turnout) -> Iterator[str]:
    for texts in turn.answer:
        if not holds(turnout.answer, texts):
            yield f"The answer does not hold {_either(texts)}."
    for texts in turn.not_in_answer:
        if holds(turnout.answer, texts):
            yield f"The answer holds {_either(texts)}."
    cited = {source[key].casefold() for source in turnout.cited for key in ("id", "title")}
    for names in turn.cites:
        if not cited.intersection(name.casefold() for name in names):
            yield f"The answer does not cite {_either(names)}."


def _either(texts: list[str]) -> str:
    return " or ".join(f'"{text}"' for text in texts)


def _values(data: Any) -> Iterator[str]:
    """Yields each text and number in JSON data."""
    if isinstance(data, dict | list):
        for item in data.values() if isinstance(data, dict) else data:
            yield from _values(item)
    elif data is not None:
        yield str(data)
