"""One turn of the conversation: call a tool, ask for a value, or show a result."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from . import replies
from .acts import act_of
from .arguments import fill, fill_each
from .choice import Choice, choose
from .draft import Draft
from .entries import TOOLS, is_search
from .knowledge import Knowledge
from .markdown import escape
from .mentions import Reading
from .messages import Embed, Message, Tool, ToolUse
from .references import (
    Candidate,
    alternatives,
    by_position,
    by_title,
    candidates,
    is_about,
    is_position,
    recent_candidates,
)
from .results import describe, question_in
from .schema import Field

MAX_CHARACTERS = 2000
CLEAR = 0.55
"""The score at which a message is a new request, even though a question was open."""

_FOLLOW_UP = re.compile(r"(?i)(?:(?:and|ok|okay),? )?(?:what about|how about|and|same for) ")
_ANOTHER = frozenset({"another", "other", "different", "a", "an"})
_POINTED_AT = ("id", "name", "enum", "path")
_POINTING = frozenset({"it", "that", "this", "them", "those", "these", "one", "more"})


def respond(
    history: Sequence[Message],
    tools: Sequence[Tool],
    embed: Embed,
    page: Mapping[str, str] | None = None,
    context: str | None = None,
) -> Message:
    """The assistant's next message: Markdown text, or calls.

    The history ends with a visitor's message, or with calls that all have their results.
    `page` has any of url, title, description and excerpt; `context` is JSON.
    """
    knowledge = Knowledge.of(history, tools, page or {}, context)
    passed_over = history[-2].calls if len(history) > 1 and history[-1].role == "user" else ()
    # A search only informs the choice, so afterwards the visitor's message is read again.
    history = [message for message in history if not is_search(message)]
    turn = _Turn(history, [tool for tool in tools if tool.name not in TOOLS], embed, knowledge)
    if history and history[-1].calls:
        return turn.after_calls(history[-1])
    reply = turn.after_visitor(history[-1].text.strip() if history else "")
    if any(call.state == "declined" for call in passed_over):
        return replace(reply, text=replies.after_decline(passed_over, reply.text))
    return reply


def _say(text: str, memo: dict[str, Any] | None = None, *, gave_up: bool = False) -> Message:
    return Message("assistant", text, memo=memo, gave_up=gave_up)


def _memo(draft: Draft, field: Field, **extra: Any) -> dict[str, Any]:
    """What is needed to take up a draft again once it has a value for this field."""
    return {"tool": draft.tool.name, "arguments": draft.arguments, "field": [*field.path], **extra}


def _reopen(tool: Tool, call: ToolUse, question: str) -> dict[str, Any] | None:
    """A memo by which the visitor's answer to a handler's "which one?" replaces the name."""
    draft = Draft.start(tool, call.arguments)
    named = [f for f in draft.fields if f.takes_words and draft.get(f) is not None]
    if len(named) != 1 or not (offered := alternatives(question)):
        return None
    draft.clear(named[0])
    return _memo(draft, named[0], offered=[[each.value, each.title] for each in offered])


class _Turn:
    def __init__(
        self, history: Sequence[Message], tools: Sequence[Tool], embed: Embed, knowledge: Knowledge
    ) -> None:
        self.knowledge = knowledge
        self.history = history
        self.tools = tools
        self.embed = embed
        self.by_name = {tool.name: tool for tool in tools}

    def after_calls(self, message: Message) -> Message:
        if (waiting := self.waiting(message)) and message.calls[0].state == "succeeded":
            return self.after_lookup(*waiting, message.calls[0], (message.memo or {})["phrase"])
        if replies.nothing_done(message.calls):
            return _say(replies.DECLINED)
        parts, memo = [], None
        for call in message.calls:
            tool, question = self.by_name.get(call.name), question_in(call)
            if tool and question and not memo and (memo := _reopen(tool, call, question)):
                parts.append(escape(question))
            else:
                parts.append(describe(call, read_only=bool(tool and tool.read_only)))
        return _say("\n\n".join(parts), memo)

    def after_visitor(self, text: str) -> Message:
        if len(text) > MAX_CHARACTERS:
            return _say(
                f"That message has {len(text):,} characters, and I can read {MAX_CHARACTERS:,}. "
                "Please send a shorter one.",
                gave_up=True,
            )
        reading = Reading(" ".join(text.split()))
        asked = self.history[-2] if len(self.history) > 1 else None
        waiting = self.waiting(asked) if asked and not asked.calls else None
        if asked and waiting and (reply := self.answer(*waiting, asked.memo or {}, reading)):
            return reply
        abilities = replies.abilities(self.tools, articles=self.knowledge.has_articles)
        if polite := replies.courtesy(text, abilities):
            return _say(polite)
        choice = choose(reading, self.tools, self.embed)
        if draft := self.follow_up(reading, choice):
            choice = Choice(draft, max(CLEAR, choice.score if choice else 0))
        if reply := self.knowledge.answer(reading, choice, self.embed):
            return reply
        if choice:
            if len(drafts := fill_each(choice.draft, reading, self.embed)) > 1:
                calls = tuple(ToolUse(each.tool.name, each.arguments) for each in drafts)
                return Message("assistant", calls=calls)
            return self.proceed(choice.draft, reading)
        if asked and waiting and not (asked.memo or {}).get("again") and not reading.speech.inquiry:
            return self.ask(*waiting, _offered(asked.memo or {}), again=True)
        return _say(replies.no_answer(abilities), gave_up=True)

    def waiting(self, message: Message) -> tuple[Draft, Field] | None:
        """The draft that a message left open, if its tool is still there."""
        memo = message.memo or {}
        if tool := self.by_name.get(memo.get("tool", "")):
            draft = Draft.start(tool, memo["arguments"])
            for field in draft.fields:
                if [*field.path] == memo["field"]:
                    return draft, field
        return None

    def answer(
        self, draft: Draft, field: Field, memo: dict[str, Any], reading: Reading
    ) -> Message | None:
        """Take the message as the value that was asked for, unless it is plainly not."""
        text = reading.text
        if replies.drops_request(text) and not (field.kind == "boolean" and "no" in reading.words):
            return _say(replies.NEVER_MIND)
        if self.is_new_request(draft, field, reading):
            return None
        offered = _offered(memo)
        phrases = " ".join(phrase.text for phrase in reading.phrases([], field.name_stems))
        matches = by_title(text, offered) or by_title(phrases, offered)
        listed = offered or [Candidate(option, str(option)) for option in field.options]
        picked = by_position(text, listed) if is_position(phrases) else None
        if picked := matches[0] if len(matches) == 1 else picked:
            draft.put(field, picked.value)
            return self.proceed(draft, None)
        if matches:
            return self.ask(draft, field, matches)
        if field.kind == "prose":
            draft.put(field, self.history[-1].text.strip())
            return self.proceed(draft, None)
        others = [other for other in draft.missing if other != field]
        fill(draft, reading, self.embed, [replace(field, required=True), *others])
        if draft.get(field) is None and draft.refused:
            return self.ask(draft, field, offered, again=True)
        if draft.get(field) is None and field.type == "string":
            numbered = "number" in field.description_stems | field.name_stems
            is_code = field.kind == "id" and " " not in text and not numbered
            if field.takes_words or is_code:
                draft.put(field, text.rstrip(".!") or text)
            elif field.kind == "id" and (lookup := self.look_up(draft, field)):
                return lookup
        return None if draft.get(field) is None else self.proceed(draft, None)

    def is_new_request(self, draft: Draft, field: Field, reading: Reading) -> bool:
        if field.kind != "boolean" and replies.courtesy(reading.text, ""):
            return True
        if reading.speech.general and field.kind != "prose":
            return True
        speech, choice = reading.speech, choose(reading, self.tools, self.embed)
        if not choice:
            return speech.inquiry and field.kind not in ("prose", "query")
        if choice.draft.tool == draft.tool:
            return False
        if speech.acts or speech.inquiry:
            return choice.score >= CLEAR or field.kind != "prose"
        # A bare value suits many tools, so it stays with the one that asked.
        return choice.score >= CLEAR and not choice.draft.taken and field.kind != "prose"

    def follow_up(self, reading: Reading, choice: Choice | None) -> Draft | None:
        """For "what about …?", the last read again with the new values."""
        calls = [call for message in self.history[-4:] for call in message.calls]
        tool = self.by_name.get(calls[-1].name) if calls else None
        if not tool or not tool.read_only or not _FOLLOW_UP.match(reading.text):
            return None
        if choice and choice.score >= CLEAR and choice.draft.tool != tool:
            return None
        draft = fill(Draft.start(tool), reading, self.embed)
        if not draft.taken:
            return None
        draft.arguments = calls[-1].arguments | draft.arguments
        return draft

    def proceed(self, draft: Draft, reading: Reading | None) -> Message:
        """Call the tool if nothing is missing; else find the first missing value, or ask."""
        offers = {f.path: self.resolve(draft, f, reading) for f in draft.fields} if reading else {}
        if not draft.missing:
            return Message("assistant", calls=(ToolUse(draft.tool.name, draft.arguments),))
        if beyond := [field for field in draft.missing if field.kind == "other"]:
            return _say(
                f"Sorry, that needs details that I can't take from a message "
                f"({escape(beyond[0].label)}). Please use the site itself for this.",
                {"tool": draft.tool.name, "arguments": draft.arguments, "field": None},
                gave_up=True,
            )
        field = draft.missing[0]
        found = offers.get(field.path, [])
        if not found and (lookup := self.look_up(draft, field)):
            return lookup
        return self.ask(draft, field, found, again=field in draft.refused)

    def resolve(self, draft: Draft, field: Field, reading: Reading) -> list[Candidate]:
        """Fill a field from recent calls. Returns the candidates, if it could be any of several."""
        value = draft.get(field)
        if field.kind not in _POINTED_AT or not field.required or field in draft.refused:
            return []
        if value is not None and (field.kind != "name" or not isinstance(value, str)):
            return []
        phrase = value or " ".join(mention.text for mention in draft.spare[:1])
        words = set(reading.words)
        pointing = bool(words & _POINTING)
        for found in recent_candidates(field, self.history):
            if phrase and is_position(phrase):
                picked = by_position(phrase, found) if len(found) > 1 else None
                matches = [picked] if picked else []
            elif value and "one" not in words:
                return []
            elif phrase:
                matches = by_title(phrase, found)
                # With "it", a spare word is an aside, such as the "mind" of a change of mind.
                if not matches and not value and "it" in words:
                    matches = found
            else:
                matches = found if pointing or (field.kind == "id" and not words & _ANOTHER) else []
            if len(matches) == 1:
                draft.put(field, matches[0].value)
            if matches:
                return matches
        return []

    def look_up(self, draft: Draft, field: Field) -> Message | None:
        """Where a tool needs an id and the visitor gave a name, search for that name first."""
        if field.kind != "id" or not draft.spare:
            return None
        for tool in self.tools:
            if not tool.read_only or act_of(tool) != "search" or tool == draft.tool:
                continue
            search = Draft.start(tool)
            query = next((other for other in search.fields if other.kind == "query"), None)
            if query and is_about(field, tool):
                search.put(query, draft.spare[0].text)
                if not search.missing:
                    memo = _memo(draft, field, phrase=draft.spare[0].text)
                    call = ToolUse(tool.name, search.arguments)
                    return Message("assistant", calls=(call,), memo=memo)
        return None

    def after_lookup(self, draft: Draft, field: Field, call: ToolUse, phrase: str) -> Message:
        found = candidates(field, call)
        named = by_title(phrase, found)
        if len(named) == 1:
            draft.put(field, named[0].value)
            return self.proceed(draft, None)
        if found:
            return self.ask(draft, field, named or found)
        question = replies.question(field, [], again=False)
        return _say(f"I couldn't find “{escape(phrase)}”. {question}", _memo(draft, field))

    def ask(
        self, draft: Draft, field: Field, found: Sequence[Candidate], *, again: bool = False
    ) -> Message:
        offered = [[candidate.value, candidate.title] for candidate in found]
        memo = _memo(draft, field, offered=offered, again=again)
        return _say(replies.question(field, found, again=again), memo)


def _offered(memo: dict[str, Any]) -> list[Candidate]:
    return [Candidate(value, title) for value, title in memo.get("offered", [])]
