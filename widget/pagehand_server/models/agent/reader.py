"""Turns the AG-UI events of an agent's run into the events of a step.

The protocol does not say who runs a call. A call that the agent answers is the agent's own,
whatever its name. A call that it leaves unanswered is for the chat to run, if the chat offered a
tool of that name. `ending.py` decides about the other unanswered calls.
"""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from ...core.conversation import Message
from ...core.errors import ModelFailure
from ...core.model import Pulse, StepEnd, StepEvent, TextDelta, TextReset, Unseen
from ..llm.providers import describe_error
from . import ending, interrupts
from .calls import Call
from .fields import Json, checked_text, is_json_object, usage_of
from .snapshots import messages_in_state, new_messages
from .speakers import Speakers

Events = Iterator[StepEvent]


class AgentError(Exception):
    """An error that the agent itself reported."""


class NothingDone(ModelFailure):
    """The agent ended its run, with or without an error, before it wrote or called anything."""


class Reader:
    def __init__(self, given: Json, history: Sequence[Message]) -> None:
        self._run, self._sent, self._history = given["runId"], given["messages"], history
        self._offered = {tool["name"] for tool in given["tools"]}
        #: The run's calls. The first are those that the agent's last run left open.
        self._calls = [Call.resumed(*held) for held in enumerate(interrupts.held_calls(history))]
        self._by_id = {call.memo["call"]: call for call in self._calls}
        self._has_begun = self._ran_unannounced = False
        self._unread = interrupts.unread(history)
        self._cancels = any(entry["status"] == "cancelled" for entry in given.get("resume", ()))
        #: The interrupts that came as events of their own, before the run's end.
        self._interrupts: list[Json] = []
        self._wrappers: dict[str, Call] = {}
        self._speakers = Speakers()
        #: The text so far of each of the agent's messages, by id, in the order of their arrival.
        self._texts: dict[str, str] = {}
        #: The agent's id of the message that it is writing, and whether that has any text.
        self._message: str | None = None
        self._writing = False
        self._reasoning: list[Json] = []
        #: Calls whose results have just come. They are told later, because the next event may say
        #: that they failed.
        self._untold: list[Call] = []

    def release_results(self) -> Events:
        """Yields the results that were held back.

        Call it at a lull in the stream, and at its end.
        """
        while self._untold:
            yield from self._tell(self._untold.pop(0))

    def take(self, event: Any) -> Events:
        try:
            yield from self._take(checked_text(event["type"]), event)
        except (KeyError, TypeError, AttributeError, IndexError, ValueError) as error:
            kind = str(event.get("type"))[:40] if isinstance(event, dict) else None
            raise ModelFailure(
                f"The agent sent an event that is not AG-UI's, of type {kind!r}: {error!r:.100}."
            ) from None

    def _take(self, kind: str, event: Json) -> Events:
        if not self._has_begun:
            # The agent has got its answers, so the held calls are stored as no longer held.
            self._has_begun = True
            for call in self._calls:
                yield from self._tell(call)
        if kind == "RUN_ERROR":
            # pydantic-ai reports each call that its error cut short as failed. Those calls may have
            # taken effect, so the reports are dropped, and their outcome is unknown.
            self._untold = [call for call in self._untold if not call.failed]
        if kind not in ("TOOL_CALL_RESULT", "REASONING_ENCRYPTED_VALUE"):
            yield from self.release_results()
            if not any(call.is_unanswered for call in self._calls):
                yield from self._write_set_aside()
        match kind:
            case "TEXT_MESSAGE_START" | "TEXT_MESSAGE_CONTENT" | "TEXT_MESSAGE_CHUNK":
                yield from self._hear(event)
            case "TOOL_CALL_START":
                yield from self._start(event)
            case "TOOL_CALL_ARGS":
                yield from self._add(self._by_id[checked_text(event["toolCallId"])], event["delta"])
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
                yield from self._end(self._by_id[checked_text(event["toolCallId"])])
            case "TOOL_CALL_RESULT":
                self._answer(event, event.get("messageId"))
                if event["toolCallId"] not in self._by_id:
                    # The agent has run a tool that it never announced, so no call is stored.
                    self._ran_unannounced = True
                    yield Pulse(may_have_acted=True)
            case "REASONING_MESSAGE_CONTENT" | "REASONING_MESSAGE_CHUNK":
                delta = checked_text(event.get("delta") or "")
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
                self._interrupts.append(event)
            case "RUN_ERROR":
                failure = NothingDone if self._is_blank() else ModelFailure
                raise failure(describe_error(AgentError(event.get("message"))))
            case "RUN_FINISHED":
                yield from self._finish(event)

    def _hear(self, event: Json) -> Events:
        text = checked_text(event.get("delta") or "")
        if not self._speakers.is_agent(event):
            yield Unseen(len(text))
        elif text and any(call.is_unanswered for call in self._calls):
            self._speakers.set_aside(event.get("messageId"), text)
            yield Unseen(len(text))
        else:
            yield from self._write(event.get("messageId"), text)

    def _write(self, id: str | None, text: str) -> Events:
        if self._unread == "message":
            # The agent is answering a question that the visitor has since left behind.
            yield Unseen(len(text))
        elif text := checked_text(text):
            id = checked_text(id or self._message or self._new_id())
            self._texts[id] = self._texts.get(id, "") + text
            yield TextDelta("\n\n" * (self._writing and id != self._message) + text)
            self._message, self._writing = id, True

    def _start(self, event: Json) -> Events:
        id, name = checked_text(event["toolCallId"]), checked_text(event["toolCallName"])
        if id in self._by_id and self._by_id[id].result is None:
            return
        self._message = checked_text(
            event.get("parentMessageId") or self._message or self._new_id()
        )
        memo = self._memo() | {"call": id} | ({"stale": True} if self._unread == "message" else {})
        if name == interrupts.ADK_CONFIRMATION:
            # This call is an interrupt in disguise, so it is gathered but never told.
            self._by_id[id] = self._wrappers[id] = Call(-1, name, memo, own=False)
            return
        call = self._by_id[id] = Call(len(self._calls), name, memo, name not in self._offered)
        self._calls.append(call)
        yield from self._tell(call)
        yield Unseen(len(name), starts_call=not call.own)

    def _add(self, call: Call, delta: str) -> Events:
        if not call.listed:
            call.arguments += checked_text(delta)
        yield Unseen(len(delta))

    def _end(self, call: Call) -> Events:
        yield from self._tell(call)
        if not call.own:
            # The agent may have its own tool of that name, and may be running it now.
            yield Pulse(may_have_acted=True)

    def _answer(self, result: Json, id: str | None) -> None:
        call = self._by_id.get(checked_text(result["toolCallId"]))
        if call is None or call.name == interrupts.ADK_CONFIRMATION:
            return
        if call.result is None:
            content = result["content"]
            call.result = content if isinstance(content, str) else json.dumps(content)
            self._message = None
            self._speakers.forget_all_but(call.memo["message"])
        call.own, call.failed = True, call.failed or bool(result.get("error"))
        if id:
            call.memo["result"] = checked_text(id)
        self._untold.append(call)

    def _keep_encrypted(self, event: Json) -> Events:
        """Keeps an encrypted value, such as a provider's signature, for the agent to get back."""
        id, value = checked_text(event["entityId"]), checked_text(event["encryptedValue"])
        yield Unseen(len(value))
        if event.get("subtype") == "tool-call":
            if call := self._by_id.get(id):
                call.memo["encrypted"] = value
        elif call := next((c for c in self._calls if c.memo.get("result") == id), None):
            call.memo["resultEncrypted"] = value
            # AG-UI's results do not say whether a call failed. pydantic-ai puts an "outcome" in
            # this value for any call that did not succeed.
            call.failed |= value.startswith('{"pydantic_ai"') and '"outcome"' in value
            self._untold.append(call)
        else:
            self._thought(id)["encryptedValue"] = value

    def _catch_up(self, messages: list[Json]) -> Events:
        new = [m for m in new_messages(messages, self._sent) if not m.get("subagentRunId")]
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
            self._speakers.forget_text(text)
            streamed = self._texts.get(id or "", "")
            if text.startswith(streamed) and text.strip() not in "".join(self._texts.values()):
                yield from self._write(id, text.removeprefix(streamed))
        if id and is_last and not calls and self._writing:
            self._message = checked_text(id)
        for asked in calls:
            name, known = asked["function"]["name"], checked_text(asked["id"]) in self._by_id
            if not known and (is_last or name not in self._offered):
                start = {"toolCallId": asked["id"], "toolCallName": name, "parentMessageId": id}
                yield from self._start(start)
            if call := self._by_id.get(checked_text(asked["id"])):
                # Some agents garble their own copy, which must not replace sound arguments.
                listed, call.listed = checked_text(asked["function"]["arguments"]), True
                if is_json_object(listed) or not is_json_object(call.arguments):
                    call.arguments = listed
                call.memo["message"] = checked_text(id or call.memo["message"])
                yield from self._end(call)

    def _write_set_aside(self) -> Events:
        for id, text in self._speakers.take_back():
            yield from self._write(id, text)

    def _finish(self, event: Json) -> Events:
        outcome = event.get("outcome") or {}
        kind = outcome if isinstance(outcome, str) else outcome.get("type", "success")
        if kind not in ("success", "interrupt"):
            raise ModelFailure(f"The agent ended its run as {str(kind)[:40]!r}.")
        listed = outcome["interrupts"] if kind != "success" else []
        wrappers = {id: call.arguments for id, call in self._wrappers.items()}
        asked = interrupts.read(listed, self._interrupts, wrappers)
        if asked:
            ending.ask(self._calls, asked, self._history)
        else:
            yield from self._write_set_aside()
        if self._is_blank() and not _may_stay_silent(self._history):
            raise NothingDone("The agent answered with neither text nor a call.")
        is_stale = self._unread == "message"
        ending.decide(self._calls, wrote=self._writing, pauses=bool(asked), is_stale=is_stale)
        for call in self._calls:
            yield from self._tell(call) if call.own else [call.request()]
        # Some agents only acknowledge a cancellation, and answer in the run after it.
        is_behind = bool(self._unread) or self._cancels
        usage = usage_of(event.get("usage"))
        tokens = usage.charged if usage else 0
        yield StepEnd(self._memo(), tokens, is_behind=is_behind, usage=usage)

    def _tell(self, call: Call) -> Events:
        if call.own and (news := call.news()) != call.told:
            # Text that came before a call is stored with that call, so later text starts afresh.
            self._writing &= call.told is not None
            call.told = news
            yield news

    def _is_blank(self) -> bool:
        return not (self._calls or self._texts or self._ran_unannounced)

    def _thought(self, id: str | None) -> Json:
        if not self._reasoning or id not in (None, self._reasoning[-1]["id"]):
            self._reasoning.append(
                {"id": checked_text(id or ""), "role": "reasoning", "content": ""}
            )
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


def _may_stay_silent(history: Sequence[Message]) -> bool:
    """Whether the turn has calls and has not failed, in which case it may end without an answer."""
    asked = max(i for i, message in enumerate(history) if message.role == "user")
    return not history[asked].mishap and any(message.calls for message in history[asked:])
