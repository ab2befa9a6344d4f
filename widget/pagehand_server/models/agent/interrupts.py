"""Reads the interrupts with which an agent asks for approval, and writes the answers to them.

An interrupt comes in one of two forms. The protocol's own is listed in `RUN_FINISHED`, and the next
run answers it in `resume`. A *direct* interrupt is a value that the agent's code has raised, as
LangGraph's `interrupt()` does. It is answered in `resume` too, but differs in three ways:

- The answer is handed straight to that code, which usually tests it with `if`. A cancellation
  would arrive there as a non-empty dict, and so pass for a yes. It is therefore sent as a no.
- Several answers are understood only as one entry, whose payload maps each id to its answer.
- The run that takes the answer reads no messages, so whatever else is new needs a further run.

The last of these holds for Mastra and ADK too. Each also has its own way to say which call it asks
about: Mastra in the interrupt's metadata, and ADK by a second call that wraps the first.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from ...core.calls import CallRecord
from ...core.conversation import Message
from ...core.text import parse_json, storable
from .fields import Json, checked_text

#: The name of the call with which ADK asks about another.
ADK_CONFIRMATION = "adk_request_confirmation"

_QUESTION_CHARS = 2000
# The keys under which a direct interrupt's value may give the fields of the protocol's form.
_KEYS = {
    "message": ("message", "question"),
    "toolCallId": ("toolCallId", "tool_call_id"),
    "responseSchema": ("responseSchema", "response_schema"),
}


@dataclass(frozen=True)
class Interrupt:
    id: str
    call_id: str | None
    question: str | None
    #: What else a direct interrupt's value holds. The card shows it with the call's arguments.
    details: Json
    #: The payloads for Allow and Decline, or None if the agent wants more than a yes or a no.
    answers: tuple[object, object] | None
    is_direct: bool
    #: The `name` and `args` of the call, if the interrupt gives them.
    action: Json | None = None
    #: Its place in the list, if one interrupt asks about a list of calls.
    place: int | None = None
    #: Whether the run that takes the answer does nothing but finish the interrupted run.
    ignores_messages: bool = False

    @property
    def memo(self) -> Json:
        return {
            "id": self.id,
            "answers": self.answers and [*self.answers],
            "direct": self.is_direct,
            "place": self.place,
            "ignores_messages": self.ignores_messages,
        }


def read(listed: list[Json], events: list[Json], wrappers: dict[str, str]) -> list[Interrupt]:
    """Returns a run's interrupts, from its outcome and from its `on_interrupt` events.

    `wrappers` has the arguments of each of ADK's confirmations, by the id of that call.
    """
    raised = {event["rawEvent"]["id"]: event["rawEvent"] for event in events}
    for one in listed:
        if "raw" in (origin := (one.get("metadata") or {}).get("langgraph") or {}):
            raised.setdefault(one["id"], {"value": origin["raw"]})
    found = [_listed(one) for one in listed if one["id"] not in raised | wrappers]
    found += [_wrapped(id, json.loads(arguments)) for id, arguments in wrappers.items()]
    for id, one in raised.items():
        value = parse_json(storable(json.dumps(one["value"])), inexact=str)
        found += _direct(checked_text(id), value, one.get("response_schema"))
    return found


def _listed(given: Json) -> Interrupt:
    interrupt = _interrupt(given, {}, is_direct=False)
    match given.get("metadata"):
        case {"mastra": {"toolName": name, "args": args}}:
            action = {"name": checked_text(name), "args": args}
            return replace(interrupt, action=action, ignores_messages=True)
    return interrupt


def _wrapped(id: str, arguments: Json) -> Interrupt:
    call, hint = arguments["originalFunctionCall"], arguments["toolConfirmation"].get("hint")
    given = {"id": id, "toolCallId": call["id"], "message": hint}
    action = {"name": checked_text(call["name"]), "args": call.get("args") or {}}
    return replace(_interrupt(given, {}, is_direct=False), action=action, ignores_messages=True)


def _direct(id: str, value: Any, schema: Json | None) -> list[Interrupt]:
    match value:
        # LangChain's HumanInTheLoopMiddleware asks about all of a step's calls, or about each.
        case {"action_requests": [_, *_] as actions}:
            return [replace(_review(id, one), place=nth) for nth, one in enumerate(actions)]
        case {"type": "tool_approval", "name": _, "args": _}:
            return [_review(id, value)]
        case str() | None:
            value = {"message": value}
        case dict():
            pass
        case _:
            value = {"details": value}
    given: Json = {"id": id, "responseSchema": schema}
    for name, keys in _KEYS.items():
        kind = dict if name == "responseSchema" else str
        if key := next((key for key in keys if isinstance(value.get(key), kind)), None):
            given[name] = value.pop(key)
    details = {name: detail for name, detail in value.items() if detail is not None}
    return [_interrupt(given, details, is_direct=True)]


def _review(id: str, request: Json) -> Interrupt:
    """Reads one of the middleware's requests."""
    action = {"name": checked_text(request["name"]), "args": request["args"]}
    question = checked_text(request.get("description") or "")
    # Unless the site has worded the description, it only lists the call as Python would print it.
    if f"Tool: {action['name']}" in question:
        question = ""
    answers = {"type": "approve"}, {"type": "reject"}
    given = {"id": id, "toolCallId": request.get("tool_call_id"), "message": question}
    return replace(_interrupt(given, {}, is_direct=True), answers=answers, action=action)


def _interrupt(given: Json, details: Json, *, is_direct: bool) -> Interrupt:
    usual = {"type": "boolean"} if is_direct else {"properties": {"approved": {"type": "boolean"}}}
    return Interrupt(
        checked_text(given["id"]),
        given.get("toolCallId") and checked_text(given["toolCallId"]),
        checked_text(given.get("message") or "")[:_QUESTION_CHARS] or None,
        details,
        _answers(given.get("responseSchema") or usual),
        is_direct,
        ignores_messages=is_direct,
    )


def _answers(schema: Json) -> tuple[object, object] | None:
    """Returns a yes and a no that fit the schema: booleans, or objects with one boolean field."""
    if schema.get("type") == "boolean":
        return True, False
    fields, required = schema.get("properties") or {}, set(schema.get("required") or ())
    flags = [
        name
        for name, one in fields.items()
        if isinstance(one, dict) and one.get("type") == "boolean"
    ]
    if len(flags) > 1:
        flags = [name for name in flags if name in (required or {"approved"})]
    if len(flags) != 1 or required - set(flags):
        return None
    return {checked_text(flags[0]): True}, {checked_text(flags[0]): False}


def held_calls(history: Sequence[Message]) -> list[CallRecord]:
    return [call for message in history for call in message.calls if call.is_held]


def asked_by(call: CallRecord) -> Json:
    """Returns what was stored of the interrupt that asked about a call, or {} if none did."""
    return dict((call.memo or {}).get("interrupt") or {})


def resume_entries(held: list[CallRecord]) -> list[Json]:
    """Returns the answers to the interrupts with which the agent's last run ended.

    Only a pending call gets a yes. The step claims that call before it sends the answer, and a
    claimed call never returns to pending without another Allow.
    """
    entries: list[Json] = []
    direct: Json = {}
    for call in sorted(held, key=lambda call: asked_by(call).get("place") or 0):
        if not (asked := asked_by(call)):
            continue
        yes, no = asked["answers"] or (None, False)
        payload = yes if call.state == "pending" else no
        if asked["place"] is not None:
            direct.setdefault(asked["id"], {"decisions": []})["decisions"].append(payload)
        elif asked["direct"]:
            direct[asked["id"]] = payload
        elif call.state in ("pending", "declined"):
            entries.append({"interruptId": asked["id"], "status": "resolved", "payload": payload})
        else:
            entries.append({"interruptId": asked["id"], "status": "cancelled"})
    if direct:
        first = next(iter(direct))
        payload = direct if len(direct) > 1 else direct[first]
        entries.append({"interruptId": first, "status": "resolved", "payload": payload})
    return entries


def unread(history: Sequence[Message]) -> Literal["message", "results"] | None:
    """Returns what the agent's next run cannot take in, because it must first finish its last.

    Some agents read no messages in a run that answers an interrupt. And an agent that holds a call
    with no interrupt writes that call's result at the end of the history, where a provider would
    refuse it if a visitor's message came first.
    """
    for at, message in enumerate(history):
        held = [call for call in message.calls if call.is_held]
        asked = [one for one in map(asked_by, held) if one]
        ignores = any(one["ignores_messages"] for one in asked)
        if not held or (asked and not ignores):
            continue
        if (held[0].memo or {}).get("stale") or any(m.role == "user" for m in history[at:]):
            return "message"
        return "results" if ignores and not all(c.by_agent for c in message.calls) else None
    return None
