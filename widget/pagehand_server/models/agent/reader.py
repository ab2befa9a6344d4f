"""Turns the AG-UI events of an agent's run into the events of a step.

The protocol does not say who runs a call. A call that the agent answers is the agent's own,
whatever its name. A call that it leaves unanswered is for the chat to run, if the chat offered a
tool of that name.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ...core.errors import ModelFailure
from ...core.model import (
    AgentCall,
    CallRequest,
    Pulse,
    StepEnd,
    StepEvent,
    TextDelta,
    TextReset,
    Unseen,
)
from ...core.text import storable
from ...core.usage import charged_tokens
from ..llm.providers import describe_error
from .request import Json
from .snapshots import messages_in_state, new_messages

Events = Iterator[StepEvent]


class AgentError(Exception):
    """An error that the agent itself reported."""


@dataclass
class _Call:
    position: int
    name: str
    memo: Json
    #: Whether the agent runs this call itself, as far as is known so far.
    own: bool
    arguments: str = ""
    #: Whether the arguments came whole, in a list of messages. Streamed pieces are then ignored.
    listed: bool = False
    result: str | None = None
    failed: bool = False
    told: AgentCall | None = field(default=None, repr=False)


class Reader:
    def __init__(self, given: Json) -> None:
        self._run, self._sent = given["runId"], given["messages"]
        self._offered = {tool["name"] for tool in given["tools"]}
        self._calls: list[_Call] = []
        self._by_id: dict[str, _Call] = {}
        #: The text so far of each of the agent's messages, by id, in the order of their arrival.
        self._texts: dict[str, str] = {}
        #: The agent's id of the message that it is writing, and whether that has any text.
        self._message: str | None = None
        self._writing = False
        self._reasoning: list[Json] = []
        #: Calls whose results have just come. They are held back, because the next event may say
        #: that they failed.
        self._held: list[_Call] = []

    def release_results(self) -> Events:
        """Yields the results that were held back.

        Call it at a lull in the stream, and at its end.
        """
        while self._held:
            yield from self._tell(self._held.pop(0))

    def take(self, event: Any) -> Events:
        try:
            yield from self._take(_text(event["type"]), event)
        except (KeyError, TypeError, AttributeError, IndexError) as error:
            kind = str(event.get("type"))[:40] if isinstance(event, dict) else None
            raise ModelFailure(
                f"The agent sent an event that is not AG-UI's, of type {kind!r}: {error!r:.100}."
            ) from None

    def _take(self, kind: str, event: Json) -> Events:
        if kind == "RUN_ERROR":
            # pydantic-ai reports each call that its error cut short as failed. Those calls may have
            # taken effect, so the reports are dropped, and their outcome is unknown.
            self._held = [call for call in self._held if not call.failed]
        if kind not in ("TOOL_CALL_RESULT", "REASONING_ENCRYPTED_VALUE"):
            yield from self.release_results()
        match kind:
            case "TEXT_MESSAGE_CONTENT":
                yield from self._write(event.get("messageId"), event["delta"])
            case "TEXT_MESSAGE_CHUNK":
                yield from self._write(event.get("messageId"), event.get("delta") or "")
            case "TOOL_CALL_START":
                yield from self._start(event)
            case "TOOL_CALL_ARGS":
                yield from self._add(self._by_id[_text(event["toolCallId"])], event["delta"])
            case "TOOL_CALL_CHUNK":
                id = event.get("toolCallId")
                if id and (id not in self._by_id or self._by_id[id].result is not None):
                    yield from self._start(event)
                call = self._by_id[id] if id else self._calls[-1]
                yield from self._add(call, event.get("delta") or "")
                # No event marks the end of a call that comes in chunks, so any chunk may be its
                # last.
                if not call.own or call.arguments.rstrip().endswith("}"):
                    yield from self._end(call)
            case "TOOL_CALL_END":
                yield from self._end(self._by_id[_text(event["toolCallId"])])
            case "TOOL_CALL_RESULT":
                self._answer(event, event.get("messageId"))
            case "REASONING_MESSAGE_CONTENT" | "REASONING_MESSAGE_CHUNK":
                delta = _text(event.get("delta") or "")
                self._thought(event.get("messageId"))["content"] += delta
                yield Unseen(len(delta))
            case "REASONING_ENCRYPTED_VALUE":
                yield from self._keep_encrypted(event)
            case "MESSAGES_SNAPSHOT":
                yield from self._catch_up(event["messages"])
            case "STATE_SNAPSHOT":
                yield from self._catch_up(list(messages_in_state(event.get("snapshot"))))
            case "CUSTOM" if event.get("name") == "pydantic_ai_model_response_rejected":
                self._writing = False
                yield TextReset()
            case "CUSTOM" if event.get("name") == "on_interrupt":
                raise _interrupted()
            case "RUN_ERROR":
                raise ModelFailure(describe_error(AgentError(event.get("message"))))
            case "RUN_FINISHED":
                yield from self._finish(event)

    def _write(self, id: str | None, text: str) -> Events:
        if text := _text(text):
            id = _text(id or self._message or self._new_id())
            self._texts[id] = self._texts.get(id, "") + text
            yield TextDelta("\n\n" * (self._writing and id != self._message) + text)
            self._message, self._writing = id, True

    def _start(self, event: Json) -> Events:
        id, name = _text(event["toolCallId"]), _text(event["toolCallName"])
        if id in self._by_id and self._by_id[id].result is None:
            return
        self._message = _text(event.get("parentMessageId") or self._message or self._new_id())
        memo = self._memo() | {"call": id}
        call = self._by_id[id] = _Call(len(self._calls), name, memo, name not in self._offered)
        self._calls.append(call)
        yield from self._tell(call)
        yield Unseen(len(name), starts_call=not call.own)

    def _add(self, call: _Call, delta: str) -> Events:
        if not call.listed:
            call.arguments += _text(delta)
        yield Unseen(len(delta))

    def _end(self, call: _Call) -> Events:
        yield from self._tell(call)
        if not call.own:
            # The agent may have its own tool of that name, and may be running it now.
            yield Pulse(may_have_acted=True)

    def _answer(self, result: Json, id: str | None) -> None:
        if (call := self._by_id.get(_text(result["toolCallId"]))) is None:
            return
        if call.result is None:
            content = result["content"]
            call.result = content if isinstance(content, str) else json.dumps(content)
            self._message = None
        call.own, call.failed = True, call.failed or bool(result.get("error"))
        if id:
            call.memo["result"] = _text(id)
        self._held.append(call)

    def _keep_encrypted(self, event: Json) -> Events:
        """Keeps an encrypted value, such as a provider's signature, for the agent to get back."""
        id, value = _text(event["entityId"]), _text(event["encryptedValue"])
        yield Unseen(len(value))
        if event.get("subtype") == "tool-call":
            if call := self._by_id.get(id):
                call.memo["encrypted"] = value
        elif call := next((c for c in self._calls if c.memo.get("result") == id), None):
            call.memo["resultEncrypted"] = value
            # AG-UI's results do not say whether a call failed. pydantic-ai puts an "outcome" in
            # this value for any call that did not succeed.
            call.failed |= value.startswith('{"pydantic_ai"') and '"outcome"' in value
            self._held.append(call)
        else:
            self._thought(id)["encryptedValue"] = value

    def _catch_up(self, messages: list[Json]) -> Events:
        new = new_messages(messages, self._sent)
        last = next((m for m in reversed(new) if m["role"] == "assistant"), None)
        for message in new:
            if message["role"] == "tool":
                self._answer(message, message.get("id"))
                yield from self.release_results()
            elif message["role"] == "assistant":
                yield from self._catch_up_on(message, is_last=message is last)

    def _catch_up_on(self, message: Json, *, is_last: bool) -> Events:
        """Yields whatever an assistant's message in a snapshot adds to what was streamed.

        The agent's thread may still hold calls from a step that was cut, so only its last message
        can ask the chat to run a call.
        """
        id, calls = message.get("id"), message.get("toolCalls") or []
        text = message.get("content") if isinstance(message.get("content"), str) else ""
        if text and (is_last or any(call["id"] not in self._by_id for call in calls)):
            streamed = self._texts.get(id or "", "")
            if text.startswith(streamed) and text.strip() not in "".join(self._texts.values()):
                yield from self._write(id, text.removeprefix(streamed))
        if id and is_last and not calls and self._writing:
            self._message = _text(id)
        for asked in calls:
            name, known = asked["function"]["name"], _text(asked["id"]) in self._by_id
            if not known and (is_last or name not in self._offered):
                start = {"toolCallId": asked["id"], "toolCallName": name, "parentMessageId": id}
                yield from self._start(start)
            if call := self._by_id.get(_text(asked["id"])):
                call.arguments, call.listed = _text(asked["function"]["arguments"]), True
                call.memo["message"] = _text(id or call.memo["message"])
                yield from self._end(call)

    def _finish(self, event: Json) -> Events:
        outcome = event.get("outcome") or {}
        kind = outcome if isinstance(outcome, str) else outcome.get("type", "success")
        if kind == "interrupt":
            raise _interrupted()
        if kind != "success":
            raise ModelFailure(f"The agent ended its run as {str(kind)[:40]!r}.")
        for call in self._calls:
            if not call.own:
                yield CallRequest(call.name, call.arguments, memo=call.memo)
            elif call.result is None:
                # Not every agent sends the results of its calls. If it wrote more after the call,
                # it ran the call. Otherwise it is waiting for a tool that does not exist.
                went_on = self._writing or self._calls[-1].memo["message"] != call.memo["message"]
                call.result = "null" if went_on else None
                yield from self._tell(call, abandoned=not went_on)
        yield StepEnd(self._memo(), sum(map(_tokens, _listed(event.get("usage")))))

    def _tell(self, call: _Call, *, abandoned: bool = False) -> Events:
        known = call.position, call.name, call.arguments, dict(call.memo), call.result
        if call.own and (news := AgentCall(*known, call.failed, abandoned)) != call.told:
            # Text that came before a call is stored with that call, so later text starts afresh.
            self._writing &= call.told is not None
            call.told = news
            yield news

    def _thought(self, id: str | None) -> Json:
        if not self._reasoning or id not in (None, self._reasoning[-1]["id"]):
            self._reasoning.append({"id": _text(id or ""), "role": "reasoning", "content": ""})
        return self._reasoning[-1]

    def _memo(self) -> Json:
        """Returns the memo for a call or the step's end, and moves the reasoning so far into it.

        Only signed reasoning is kept, since a provider needs no other back.
        """
        signed = [thought for thought in self._reasoning if "encryptedValue" in thought]
        self._reasoning = []
        return {"run": self._run, "message": self._message, "reasoning": signed}

    def _new_id(self) -> str:
        return f"{self._run}_{len(self._calls)}"


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"expected a string, got {type(value).__name__}")
    return storable(value)


def _listed(usage: object) -> list[object]:
    return usage if isinstance(usage, list) else [usage]


def _tokens(usage: object) -> int:
    """Returns the tokens to charge, or 0 if `usage` has no counts, which leads to an estimate."""
    given = usage.items() if isinstance(usage, dict) else ()
    counts = {name: n for name, n in given if isinstance(n, int) and 0 < n < 10**9}
    summed = counts.get("inputTokens", 0) + counts.get("outputTokens", 0)
    if not (total := counts.get("totalTokens") or summed):
        return 0
    read, written = counts.get("cachedInputTokens", 0), counts.get("cacheWriteInputTokens", 0)
    return charged_tokens(total, read=read, written=written)


def _interrupted() -> ModelFailure:
    return ModelFailure(
        "The agent paused with an interrupt, which the chat cannot answer. "
        "To ask the visitor first, give the page a tool with `confirm`."
    )
