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
from itertools import takewhile
from typing import Any

from . import knowledge, operations, replies
from .acts import may_write
from .arguments import each_thing, fill
from .choice import THRESHOLD, Choice, leaders, rank
from .english import is_foreign
from .knowledge import ENOUGH, SEARCH, SURE, TOOLS, WINDOW, Found, Section, is_search
from .markdown import escape
from .mentions import Reading
from .messages import MAX_CHOICES, Embed, Message, Tool, ToolUse, labelled_choices
from .page import context_entry, whereabouts
from .plan import CallPlan, doubts_a_number, unused
from .records import Candidate, alternatives, candidates, look_up, narrow, resolve
from .results import describe, question_in
from .schema import Field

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
    passed_over = history[-2].calls if len(history) > 1 and history[-1].role == "user" else ()
    # A search only informs the choice, so afterwards the visitor's message is read again.
    latest = takewhile(lambda message: message.role != "user", reversed(history))
    api = operations.Api.of(tools, is_searched=any(map(operations.is_find, latest)))
    history = [m for m in history if not (is_search(m) or operations.is_find(m))]
    history = operations.plain_history(history, tools)
    own = {tool.name: tool for tool in operations.plain_tools(tools) if tool.name not in TOOLS}
    has_articles = any(tool.name == SEARCH for tool in tools)
    turn = _Turn(history, own, embed, has_articles, searched, api, page or {}, context)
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
    has_articles: bool
    searched: ToolUse | None  # The search of the articles for this message, once it has been made.
    api: operations.Api
    page: Mapping[str, str]
    context: str | None

    def after_calls(self, message: Message) -> Message:
        memo, first = message.memo or {}, message.calls[0]
        plan, field = self.reopen(memo)
        if plan and field and "phrase" in memo and first.state == "succeeded":
            found = candidates(field, first)
            found = narrow(found, memo["phrase"], memo.get("said", "")) or found
            if len(found) == 1:
                plan.put(field, found[0].value)
            return _with_buttons(_offer_records(plan, field, found) or _call(plan), memo)
        if all(call.state == "declined" for call in message.calls):
            return Message("assistant", replies.DECLINED)
        parts, choice = [], None
        for call in message.calls:
            tool, question = self.tools.get(call.name), question_in(call)
            if tool and question and not choice:
                # A handler's "which one?" is about the only name that it was given.
                plan = CallPlan.start(tool, call.arguments)
                if len(named := [field for field in plan.filled if field.takes_words]) == 1:
                    choice = _offer_records(plan, named[0], alternatives(question))
            said = describe(call, read_only=bool(tool and tool.read_only))
            parts.append(escape(question) if question else said)
        note = replies.unused(memo.get("unused", []), "filter by")
        reply = replace(choice or Message("assistant"), text=_join(*parts, note))
        return reply if "tool" in memo else _with_buttons(reply, memo)

    def reopen(self, memo: dict[str, Any]) -> tuple[CallPlan | None, Field | None]:
        """The plan and the field that a message left open, if its tool is still there."""
        if not (tool := self.tools.get(memo.get("tool", ""))):
            return None, None
        plan = CallPlan.start(tool, memo["arguments"])
        plan.doubts = [field for field in plan.filled if field.path[0] in memo.get("asks", ())]
        return plan, next((f for f in plan.fields if [*f.path] == memo.get("field")), None)

    def after_question(self, memo: dict[str, Any], reading: Reading) -> Message | None:
        """Take a pressed button, or a bare value in its place. Anything else is a new request."""
        text, speech = reading.text, reading.speech
        if self.has_articles and (key := memo.get("entries", {}).get(text)):
            # Only what this turn has found can be cited, so the section is searched for again.
            if not self.searched:
                return knowledge.search(Reading(memo["said"]), only=key)
            found = Found.of(self.searched, reading)
            quoted = Message("assistant", found.quotation or replies.NO_ANSWER)
            return _offer(quoted, Reading(memo["said"]), [], found.sections[1:])
        if tool := self.tools.get(memo.get("tools", {}).get(text)):
            said = Reading(memo["said"])
            chosen = fill(CallPlan.start(tool), said)
            return self.proceed(chosen, said, sure=True) if chosen.fields else _call(chosen)
        plan, field = self.reopen(memo)
        offered = [Candidate(value, title) for value, title in memo.get("offered", [])]
        picked = [candidate for candidate in offered if candidate.title == text]
        asks = speech.verbs or speech.inquiry or speech.general or speech.denials
        if not plan or (not picked and (asks or ("tools" in memo and not field))):
            return None
        phrase = " ".join(phrase.text for phrase in reading.phrases([], frozenset()))
        if field and len(picked := picked or narrow(offered, phrase, text)) == 1:
            plan.put(field, picked[0].value)
            return _call(plan)
        wanted = plan.missing
        if fill(plan, reading).missing == wanted or unused(plan, reading):
            return None
        # Any words would do for a name, so they stay here only if they ask for no other tool.
        rivals = leaders(rank(reading, [*self.tools.values()], self.embed))
        return _call(plan) if reading.mentions or all(c.plan.taken for c in rivals) else None

    def after_request(self, reading: Reading) -> Message:
        """Answer a new request with a call or a quotation, or else with buttons for the nearest."""
        # Of a large API, the tools hold only the few operations that a search came across.
        chance = self.api.names if self.api.is_large else ()
        lasting = [tool for tool in self.tools.values() if tool.name not in chance]
        abilities = replies.abilities(lasting, articles=self.has_articles, api=self.api.is_large)
        if said := replies.courtesy(reading.text, abilities) or whereabouts(reading, self.page):
            return Message("assistant", said)
        if self.api.is_large and not self.api.is_searched:
            return operations.find(reading)
        foreign = is_foreign(reading.text)
        tools = [t for t in self.tools.values() if not foreign or is_foreign(t.description)]
        near = rank(reading, tools, self.embed)
        close = leaders(near)
        if plan := self.follow_up(reading, close):
            return self.proceed(plan, reading, sure=True)
        if not close and reading.speech.prohibits and not reading.speech.inquiry:
            return Message("assistant", replies.DECLINED)
        tool_standing = knowledge.standing(close[0], reading) if close else 0
        if tool_standing < SURE and self.has_articles and not self.searched:
            return knowledge.search(reading)
        found = Found.of(self.searched, reading)
        if (not close or close[0].plan.missing) and (entry := context_entry(reading, self.context)):
            return Message("assistant", entry)
        if close and tool_standing >= found.score:
            return self.use_tool(near, found, reading)
        if tools and not close and knowledge.needs_sign_in(reading, found, near):
            asked = Message("assistant", replies.SIGN_IN, gave_up=True)
            return _offer(asked, reading, [], found.sections[:3])
        if found.is_clear(reading, tool_standing):
            rest = [choice for choice in near if choice.score >= THRESHOLD]
            return _offer(Message("assistant", found.quotation), reading, rest, found.sections[1:])
        if near or found.sections:
            # A message with only weak matches counts as unanswered, which the dashboard lists.
            is_weak = not close and found.score < ENOUGH
            asked = Message("assistant", replies.NEAREST, gave_up=is_weak)
            near = [choice for choice in near if choice.score >= found.score - WINDOW]
            return _offer(asked, reading, near, found.sections)
        text = replies.ENGLISH if foreign else f"{replies.NO_ANSWER} {abilities}"
        return Message("assistant", text, gave_up=True)

    def use_tool(self, near: Sequence[Choice], found: Found, reading: Reading) -> Message:
        """Call the best tool. Where that is in doubt, whatever else is near gets a button."""
        best, *equals = leaders(near)
        plan = best.plan
        sure, left = best.asked_for or not may_write(plan.tool), unused(plan, reading)
        tied = equals and any(may_write(choice.plan.tool) for choice in (best, *equals))
        # A write with no fields has no form to show a doubt in.
        if tied or (may_write(plan.tool) and not plan.fields and (left or not sure)):
            text = _join(replies.unused(left) if best.asked_for else "", replies.NEAREST)
            asked = Message("assistant", text, memo=_memo(plan))
            return _offer(asked, reading, near, found.sections[:3])
        things = each_thing(plan, reading) if sure else []
        if things and not any(thing.missing for thing, _ in things):
            each = [_call(thing, part) for thing, part in things]
            calls = tuple(call for message in each for call in message.calls)
            return Message("assistant", _join(*(message.text for message in each)), calls)
        reply = self.proceed(plan, reading, sure=sure)
        # A search takes any words, so the words that it took never make it clearly best.
        doubted = left or plan.spare or equals or any(f.kind == "query" for f in plan.filled)
        clear = sure and not doubted and knowledge.standing(best, reading) >= SURE
        called = {plan.tool.name, *(call.name for call in reply.calls)}
        rivals = [c for c in near if c.plan.tool.name not in called and not clear]
        rivals = [c for c in rivals if all(f.kind in ("id", "path") for f in c.plan.missing)]
        sections = [section for section in found.sections if section["score"] > best.score - WINDOW]
        return _offer(reply, reading, sorted(rivals, key=lambda c: len(c.plan.missing)), sections)

    def follow_up(self, reading: Reading, close: Sequence[Choice]) -> CallPlan | None:
        """For "what about …?", the last read again with the new values."""
        calls = [call for message in self.history[-4:] for call in message.calls]
        tool = self.tools.get(calls[-1].name) if calls else None
        if not tool or not tool.read_only or not _FOLLOW_UP.match(reading.text):
            return None
        if any(c.plan.tool != tool and (c.asked_for or reading.speech.personal) for c in close):
            return None
        plan = fill(CallPlan.start(tool), reading)
        plan.arguments = calls[-1].arguments | plan.arguments
        return plan if plan.taken else None

    def proceed(self, plan: CallPlan, reading: Reading, *, sure: bool) -> Message:
        """Call the tool, after finding the records that the message points at."""
        for field in plan.fields:
            found = resolve(plan, field, reading, self.history)
            phrase = plan.spare[0].text if plan.spare else ""
            nameless = field in plan.missing and field.kind == "path" and field.takes_words
            if nameless and phrase and not reading.speech.verbs:
                plan.put(field, phrase)  # It is left unused, so the form shows it as a guess.
            listing = self.api.lists.get(plan.tool.name)
            read = look_up(plan, field, phrase, [*self.tools.values()], listing)
            if read and not found and (sure or phrase):
                # What it finds is a guess, unless that name is all that the message leaves open.
                plan.taken += [spare.span for spare in plan.spare[:1]]
                plan.doubts += [field] if not sure or unused(plan, reading) else []
                memo = _memo(plan, field=[*field.path], phrase=phrase, said=reading.text)
                return Message("assistant", calls=(read,), memo=memo)
            if reply := _offer_records(plan, field, found):
                return reply
        return _call(plan, reading, sure=sure)


def _call(plan: CallPlan, reading: Reading | None = None, *, sure: bool = True) -> Message:
    """The call, with its form open unless it is complete and accounts for the whole message."""
    doubts = [*plan.missing, *plan.doubts]
    left = unused(plan, reading) if reading else []
    if not sure or (reading and left and (may_write(plan.tool) or doubts_a_number(plan, reading))):
        doubts += plan.filled or plan.fields
    asks = tuple(dict.fromkeys(field.path[0] for field in doubts))
    calls = (ToolUse(plan.tool.name, plan.arguments, asks=asks),)
    if not asks:
        return Message("assistant", calls=calls, memo={"unused": [*left]} if left else None)
    text = ["" if sure else replies.UNSURE, replies.unused(left), replies.form(plan.missing)]
    return Message("assistant", " ".join(filter(None, text)), calls, _memo(plan))


def _offer(
    reply: Message, reading: Reading, tools: Sequence[Choice], sections: Sequence[Section]
) -> Message:
    """The reply, with buttons for these tools and sections, the nearest first."""
    offers = [(c.score, replies.button(c.plan), ("tools", c.plan.tool.name)) for c in tools[:4]]
    room = MAX_CHOICES - len(offers)
    offers += [(s["score"], s["heading"], ("entries", s["key"])) for s in sections[:room]]
    buttons = labelled_choices(offer[1:] for offer in sorted(offers, key=lambda offer: -offer[0]))
    memo: dict[str, Any] = {"said": reading.text}
    for label, (kind, meaning) in buttons.items():
        memo.setdefault(kind, {})[label] = meaning
    return _with_buttons(reply, memo, *buttons)


def _with_buttons(reply: Message, memo: dict[str, Any], *first: str) -> Message:
    """The reply, with the memo's buttons. If it runs a call at once, they wait for the result."""
    kept = {key: memo[key] for key in ("tools", "entries", "said") if key in memo}
    labels = [*reply.choices, *first, *memo.get("tools", ()), *memo.get("entries", ())]
    waits = bool(reply.calls) and not reply.calls[0].asks
    choices = () if waits else tuple(dict.fromkeys(labels))[:MAX_CHOICES]
    return replace(reply, memo=(reply.memo or {}) | kept, choices=choices) if labels else reply


def _offer_records(plan: CallPlan, field: Field, found: Sequence[Candidate]) -> Message | None:
    if len(found) < 2:
        return None
    values = labelled_choices((candidate.title, candidate.value) for candidate in found)
    plan.doubts = [other for other in plan.doubts if other != field]
    memo = _memo(plan, field=[*field.path], offered=[[v, label] for label, v in values.items()])
    more = f" These are the first {len(values)} of {len(found)}." * (len(found) > len(values))
    return Message("assistant", replies.WHICH + more, memo=memo, choices=tuple(values))


def _memo(plan: CallPlan, **more: Any) -> dict[str, Any]:
    asks = [field.path[0] for field in plan.doubts]
    return {"tool": plan.tool.name, "arguments": plan.arguments, "asks": asks, **more}
