"""Plays a case as its visitor: sends each message, answers the cards, and lets the page run."""

from dataclasses import dataclass, field, replace

from ....core.calls import CallRecord
from ....core.errors import Refusal
from .cases import Call, Card, Turn
from .frame import Frame
from .judge import ShownCard, Turnout, misses_of
from .matching import fits
from .page import Asked, Json, Page, Unfaked


@dataclass
class Play:
    """One time through a case. It ends at the first turn with a miss, since the rest rely on it."""

    name: str
    turns: list[Turnout] = field(default_factory=list)
    misses: list[str] = field(default_factory=list)


async def play(name: str, turns: list[Turn], frame: Frame, page: Page) -> Play:
    """Raises ModelFailure if the model fails, which says nothing about the case."""
    played = Play(name)
    for number, turn in enumerate(turns, 1):
        visitor = _Visitor(turn, frame, page)
        try:
            await visitor.take_turn()
        except (Refusal, Unfaked) as error:
            played.misses = [str(error)]
        played.turns.append(Turnout.of(turn.say, number, frame.conversation(), visitor.cards))
        played.misses = played.misses or misses_of(turn, played.turns[-1])
        if played.misses:
            break
    return played


class _Visitor:
    """Carries one turn, as `frame/engine/calls.js` and `previews.js` do in a browser."""

    def __init__(self, turn: Turn, frame: Frame, page: Page) -> None:
        self._turn, self._frame, self._page = turn, frame, page
        #: The cards that the visitor has seen, by the id of their call.
        self.cards: dict[str, ShownCard] = {}

    async def take_turn(self) -> None:
        """Goes on until the model has answered, or until a card is left waiting."""
        frame, page = self._frame, self._page
        message: str | None = self._turn.say
        while message or frame.conversation().needs_model:
            await frame.run(message, page.tools(), page.context())
            message = None
            for waiting in frame.conversation().awaited_calls():
                # Each call is read again, since the end of an earlier one may have changed it.
                if (call := frame.conversation().call(waiting.id, for_card=True)).awaits_client:
                    await self._attend(call)

    async def _attend(self, call: CallRecord) -> None:
        is_pages = call.by_agent or any(t["name"] == call.name for t in self._page.tools())
        operation = None if is_pages else self._frame.operation(call.name)
        asked = Asked(call.id, call.name, call.arguments, operation=operation)
        if call.state == "awaiting_approval":
            await self._answer_card(call, asked)
        elif await self._frame.claim(call.id, approved=False):
            await self._frame.post(call.id, "result", **self._page.run(asked))

    async def _answer_card(self, call: CallRecord, asked: Asked) -> None:
        expected = self._expected(call)
        # A card that the case does not list is left waiting, so nothing runs that nobody allowed.
        card = expected.card if expected and expected.card else Card(press="nothing")
        approval = call.approval or {}
        form = approval.get("form", {})
        is_models_own = not (approval.get("files") or form.get("asks"))
        previewed = self._look(call, asked) if is_models_own else {}
        if "refusal" in previewed:
            await self._frame.post(call.id, "refuse", **previewed["refusal"])
            return
        if card.edit and not form:
            raise Refusal(400, "bad_arguments", f"The card of {call.name} cannot be edited.")
        edited = _edited(call.arguments, card.edit, form["parameters"]) if card.edit else None
        if edited is not None or card.files:
            asked = replace(asked, arguments=call.arguments if edited is None else edited)
            asked = replace(asked, files=card.files)
        wanted = {file["name"] for file in approval.get("files", ()) if file["required"]}
        if lacking := wanted - card.files.keys():
            previewed = {"problem": f"It needs a file for {', '.join(sorted(lacking))}."}
        elif edited is not None or not is_models_own:
            previewed = self._look(call, asked)
        self.cards[call.id] = shown = ShownCard.of(call, asked.arguments, previewed, expected)
        if card.press == "decline":
            await self._frame.post(call.id, "decline")
        elif card.press == "allow" and not shown.problem:
            allowed = await self._frame.claim(call.id, approved=True, edited=edited)
            if allowed and not call.by_agent:
                await self._frame.post(call.id, "result", **self._page.run(asked))

    def _look(self, call: CallRecord, asked: Asked) -> Json:
        """Returns what the page says of a call before its card shows: a preview, or a refusal."""
        if call.by_agent:
            return {}
        is_changed = asked.arguments is not call.arguments
        if call.name == "navigate" or is_changed:
            checked = self._page.run(asked, check_only=True)
            if checked["state"] == "failed":
                return {"refusal": checked}
        return self._page.preview(asked) if (call.approval or {}).get("preview") else {}

    def _expected(self, call: CallRecord) -> Call | None:
        """Returns the case's entry for a card: the most exact one that no other card has used."""
        used = [id(card.expected) for card in self.cards.values()]
        free = (c for c in self._turn.calls if c.card and id(c) not in used and fits(c, call))
        return max(free, key=lambda entry: len(entry.arguments), default=None)


def _edited(arguments: Json, edit: Json, parameters: Json) -> Json:
    """Returns the arguments after an edit, in which null clears an optional field."""
    required = parameters.get("required", ())
    cleared = {name for name, value in edit.items() if value is None and name not in required}
    return {name: value for name, value in (arguments | edit).items() if name not in cleared}
