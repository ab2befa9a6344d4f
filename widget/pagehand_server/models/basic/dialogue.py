"""One turn of the conversation: call a tool, open its form, offer choices, or show a result.

A memo says what a message left open:

- `tool`, `arguments`: the call so far, with `asks` for the arguments in doubt;
- `field`, with `offered` records for it, or the `phrase` that is being looked up;
- `said`, the visitor's message, with the `tools` or `entries` that each button stands for;
- `unused`, the words to own up to beside a read's result.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from . import replies
from .acts import may_write
from .arguments import each_thing, fill
from .choice import Choice, choose
from .draft import Draft, unused
from .knowledge import SEARCH, TOOLS, Knowledge, is_search
from .markdown import escape
from .mentions import Reading
from .messages import Embed, Message, Tool, ToolUse, labelled_choices
from .records import Candidate, alternatives, candidates, look_up, narrow, resolve
from .results import describe, question_in
from .schema import Field
from .words import is_foreign

MAX_CHARACTERS = 2000

_DROPPED = re.compile(r"(?i)(?:no,? )?(?:never ?mind|stop|(?:cancel|forget|undo) that|cancel)\W*$")
_FOLLOW_UP = re.compile(r"(?i)(?:(?:and|ok|okay),? )?(?:what about|how about|and|same for) ")


def respond(
    history: Sequence[Message],
    tools: Sequence[Tool],
    embed: Embed,
    page: Mapping[str, str] | None = None,
    context: str | None = None,
) -> Message:
    """The assistant's next message: Markdown text, with calls or choices.

    The history ends with a visitor's message, or with calls that all have their results.
    `page` has any of url, title, description and excerpt; `context` is JSON.
    """
    searched = history[-1].calls[0] if history and is_search(history[-1]) else None
    knowledge = Knowledge(any(t.name == SEARCH for t in tools), searched, page or {}, context)
    passed_over = history[-2].calls if len(history) > 1 and history[-1].role == "user" else ()
    # A search only informs the choice, so afterwards the visitor's message is read again.
    history = [message for message in history if not is_search(message)]
    turn = _Turn(history, {t.name: t for t in tools if t.name not in TOOLS}, embed, knowledge)
    if history and history[-1].calls:
        return turn.after_calls(history[-1])
    text = " ".join(history[-1].text.split()) if history else ""
    if len(text) > MAX_CHARACTERS:
        text = f"That message has {len(text):,} characters, and I can read {MAX_CHARACTERS:,}."
        return Message("assistant", f"{text} Please send a shorter one.", gave_up=True)
    if passed_over and all(c.state == "declined" for c in passed_over) and _DROPPED.match(text):
        return Message("assistant", replies.DECLINED)
    reading = Reading(text)
    if len(history) > 1 and (reply := turn.after_question(history[-2].memo or {}, reading)):
        return reply
    reply = turn.after_request(reading)
    writes = {tool.name for tool in tools if may_write(tool)}
    if any(call.state == "declined" and call.name in writes for call in passed_over):
        return replace(reply, text=replies.after_decline(passed_over, reply.text))
    return reply


def _join(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


@dataclass(frozen=True)
class _Turn:
    history: Sequence[Message]
    tools: dict[str, Tool]
    embed: Embed
    knowledge: Knowledge

    def after_calls(self, message: Message) -> Message:
        memo, first = message.memo or {}, message.calls[0]
        draft, field = self.reopen(memo)
        if draft and field and "phrase" in memo and first.state == "succeeded":
            found = candidates(field, first)
            found = narrow(found, memo["phrase"], memo.get("said", "")) or found
            if len(found) == 1:
                draft.put(field, found[0].value)
            return _offer_records(draft, field, found) or _call(draft)
        if all(call.state == "declined" for call in message.calls):
            return Message("assistant", replies.DECLINED)
        parts, choice = [], None
        for call in message.calls:
            tool, question = self.tools.get(call.name), question_in(call)
            if tool and question and not choice:
                # A handler's "which one?" is about the only name that it was given.
                draft = Draft.start(tool, call.arguments)
                if len(named := [field for field in draft.filled if field.takes_words]) == 1:
                    choice = _offer_records(draft, named[0], alternatives(question))
            said = describe(call, read_only=bool(tool and tool.read_only))
            parts.append(escape(question) if question else said)
        note = replies.unused(memo.get("unused", []), "filter by")
        return replace(choice or Message("assistant"), text=_join(*parts, note))

    def reopen(self, memo: dict[str, Any]) -> tuple[Draft | None, Field | None]:
        """The draft and the field that a message left open, if its tool is still there."""
        if not (tool := self.tools.get(memo.get("tool", ""))):
            return None, None
        draft = Draft.start(tool, memo["arguments"])
        draft.doubts = [field for field in draft.filled if field.path[0] in memo.get("asks", ())]
        return draft, next((f for f in draft.fields if [*f.path] == memo.get("field")), None)

    def after_question(self, memo: dict[str, Any], reading: Reading) -> Message | None:
        """Take a pressed button, or a bare value in its place. Anything else is a new request."""
        text, speech = reading.text, reading.speech
        if id := memo.get("entries", {}).get(text):
            return self.knowledge.picked(memo["said"], id)
        if tool := self.tools.get(memo.get("tools", {}).get(text)):
            said = Reading(memo["said"])
            chosen = fill(Draft.start(tool), said)
            return self.proceed(chosen, said, sure=True) if chosen.fields else _call(chosen)
        draft, field = self.reopen(memo)
        offered = [Candidate(value, title) for value, title in memo.get("offered", [])]
        picked = [candidate for candidate in offered if candidate.title == text]
        asks = speech.verbs or speech.inquiry or speech.general or speech.denials
        if not draft or "tools" in memo or (asks and not picked):
            return None
        phrase = " ".join(phrase.text for phrase in reading.phrases([], frozenset()))
        if field and len(picked := picked or narrow(offered, phrase, text)) == 1:
            draft.put(field, picked[0].value)
            return _call(draft)
        wanted = draft.missing
        if fill(draft, reading).missing == wanted or unused(draft, reading):
            return None
        # Any words would do for a name, so they stay here only if they ask for no other tool.
        rivals = choose(reading, [*self.tools.values()], self.embed) if not reading.mentions else []
        return None if any(not rival.draft.taken for rival in rivals) else _call(draft)

    def after_request(self, reading: Reading) -> Message:
        abilities = replies.abilities([*self.tools.values()], articles=self.knowledge.has_articles)
        if polite := replies.courtesy(reading.text, abilities):
            return Message("assistant", polite)
        foreign = is_foreign(reading.text)
        tools = [t for t in self.tools.values() if not foreign or is_foreign(t.description)]
        close = choose(reading, tools, self.embed)
        if draft := self.follow_up(reading, close):
            return self.proceed(draft, reading, sure=True)
        if not close and reading.speech.prohibits and not reading.speech.inquiry:
            return Message("assistant", replies.DECLINED)
        best = close[0] if close else None
        if reply := self.knowledge.answer(reading, best, self.embed, has_tools=bool(tools)):
            return reply
        if not best:
            text = replies.ENGLISH if foreign else f"{replies.NO_ANSWER} {abilities}"
            return Message("assistant", text, gave_up=True)
        sure = best.asked_for or not may_write(best.draft.tool)
        # A write with no fields has no form to show a doubt in.
        formless = may_write(best.draft.tool) and not best.draft.fields
        if len(close) > 1 or (formless and (not sure or unused(best.draft, reading))):
            return _offer_tools(close, reading)
        things = each_thing(best.draft, reading) if sure else []
        if things and not any(draft.missing for draft, _ in things):
            each = [_call(draft, unused(draft, part)) for draft, part in things]
            calls = tuple(call for message in each for call in message.calls)
            return Message("assistant", _join(*(message.text for message in each)), calls)
        return self.proceed(best.draft, reading, sure=sure)

    def follow_up(self, reading: Reading, close: Sequence[Choice]) -> Draft | None:
        """For "what about …?", the last read again with the new values."""
        calls = [call for message in self.history[-4:] for call in message.calls]
        tool = self.tools.get(calls[-1].name) if calls else None
        if not tool or not tool.read_only or not _FOLLOW_UP.match(reading.text):
            return None
        if any(c.draft.tool != tool and (c.asked_for or reading.speech.personal) for c in close):
            return None
        draft = fill(Draft.start(tool), reading)
        draft.arguments = calls[-1].arguments | draft.arguments
        return draft if draft.taken else None

    def proceed(self, draft: Draft, reading: Reading, *, sure: bool) -> Message:
        """Call the tool, after finding the records that the message points at."""
        for field in draft.fields:
            found = resolve(draft, field, reading, self.history)
            if not found and (search := look_up(draft, field, [*self.tools.values()])):
                # What it finds is a guess, unless that name is all that the message leaves open.
                draft.taken.append((phrase := draft.spare[0]).span)
                draft.doubts += [field] if not sure or unused(draft, reading) else []
                memo = _memo(draft, field=[*field.path], phrase=phrase.text, said=reading.text)
                return Message("assistant", calls=(search,), memo=memo)
            if reply := _offer_records(draft, field, found):
                return reply
        return _call(draft, unused(draft, reading), sure=sure)


def _call(draft: Draft, left: Sequence[str] = (), *, sure: bool = True) -> Message:
    """The call, with its form open unless it is complete and accounts for the whole message."""
    doubts = [*draft.missing, *draft.doubts]
    if may_write(draft.tool) and (left or not sure):
        doubts += draft.filled or draft.fields
    asks = tuple(dict.fromkeys(field.path[0] for field in doubts))
    calls = (ToolUse(draft.tool.name, draft.arguments, asks=asks),)
    if not asks:
        return Message("assistant", calls=calls, memo={"unused": [*left]} if left else None)
    text = ["" if sure else replies.UNSURE, replies.unused(left), replies.form(draft.missing)]
    return Message("assistant", " ".join(filter(None, text)), calls, _memo(draft))


def _offer_tools(close: Sequence[Choice], reading: Reading) -> Message:
    def label(draft: Draft) -> str:
        values = ", ".join(str(draft.get(field)) for field in draft.filled)
        return replies.name_of(draft.tool) + (values and f": {values}")

    names = labelled_choices((label(choice.draft), choice.draft.tool.name) for choice in close)
    memo = _memo(close[0].draft, said=reading.text, tools=names)
    left = replies.unused(unused(close[0].draft, reading)) if close[0].asked_for else ""
    text = replies.WHICH if len(names) > 1 else f"{left} Is this what you mean?".strip()
    return Message("assistant", text, memo=memo, choices=tuple(names))


def _offer_records(draft: Draft, field: Field, found: Sequence[Candidate]) -> Message | None:
    if len(found) < 2:
        return None
    values = labelled_choices((candidate.title, candidate.value) for candidate in found)
    draft.doubts = [other for other in draft.doubts if other != field]
    memo = _memo(draft, field=[*field.path], offered=[[v, label] for label, v in values.items()])
    more = f" These are the first {len(values)} of {len(found)}." * (len(found) > len(values))
    return Message("assistant", replies.WHICH + more, memo=memo, choices=tuple(values))


def _memo(draft: Draft, **more: Any) -> dict[str, Any]:
    asks = [field.path[0] for field in draft.doubts]
    return {"tool": draft.tool.name, "arguments": draft.arguments, "asks": asks, **more}
