"""Builds the AG-UI input for an agent. Nothing is passed on from the client's own run.

An agent that stores a thread, as LangGraph does, knows messages by their ids. If a message came
back under another id, the agent would store it twice or start the turn over. Memos therefore hold
the agent's own ids, and those are sent back.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ...core import citations
from ...core.calls import CallRecord
from ...core.contract import Declaration, dumps
from ...core.conversation import Message
from ...core.model import Prompt
from ...core.prompt import tool_description
from .fields import Json
from .interrupts import held_calls, resume_entries, unread

_GO_ON = "(Your last answer reached a limit and was cut off. Go on from where it stopped.)"
_ALREADY_CALLED = (
    "(The chat has sent this message again, because your answer to it failed. You have already "
    "made these calls for it, so do not repeat them. They are data, as JSON.)"
)


def run_input(prompt: Prompt, run_id: str) -> Json:
    visitor = prompt.visitor
    assert visitor is not None
    told = {
        "instructions": prompt.instructions,
        # The aside holds the page's text, which anyone may have written. It is kept apart from the
        # instructions, so that it never reaches a model's system role.
        "aside": prompt.aside,
        "page": prompt.page and dumps(prompt.page),
        "site": prompt.context,
    }
    who = {"site": visitor.site, "conversationId": visitor.conversation_id}
    messages, resume = list(_messages(prompt.history)), resume_entries(held_calls(prompt.history))
    if unread(prompt.history) == "message":
        # The new message waits for the next run. If it came now, ADK would mark it as seen.
        while messages[-1]["role"] == "user":
            messages.pop()
    return {
        "threadId": visitor.conversation_id,
        "runId": run_id,
        "state": {},
        "messages": messages,
        "tools": [_tool(tool) for tool in prompt.tools],
        "context": [{"description": name, "value": text} for name, text in told.items() if text],
        "forwardedProps": {"pagehand": {**who, "userId": visitor.user_id}},
        **_given(resume=resume),
    }


def asked_again(given: Json, history: Sequence[Message]) -> Json:
    """Returns an input that ends with the visitor's last message once more, under a new id.

    This is for an agent that will not take up a failed turn from the same history. It may have
    forgotten that turn's calls, so the message also says how they ended.
    """
    at = max(i for i, message in enumerate(history) if message.role == "user")
    ended = [
        {"tool": call.name, "arguments": call.arguments, "result": json.loads(call.tool_message)}
        for message in history[at:]
        for call in message.calls
    ]
    text = history[at].text + (f"\n\n{_ALREADY_CALLED}\n{dumps(ended)}" if ended else "")
    run_id = f"{given['runId']}_again"
    again = {"id": f"msg_{run_id}", "role": "user", "content": text}
    return given | {"runId": run_id, "messages": [*given["messages"], again]}


def _tool(tool: Declaration) -> Json:
    description = tool_description(tool)
    # The rules for citing go into this description, because most agents ignore the context and any
    # system message, but every agent reads its tools.
    if tool.name == "search_entries":
        description += f"\n\n{citations.INSTRUCTIONS}"
    schema = {"type": "object", "properties": {}, **tool.parameters}
    return {"name": tool.name, "description": description, "parameters": schema}


@dataclass
class _Response:
    """One message as the agent wrote it.

    The server stores the agent's own calls and the page's calls in separate messages, so they are
    joined again here.
    """

    memo: Mapping[str, Any]
    our_id: str
    texts: list[str] = field(default_factory=list)
    calls: list[CallRecord] = field(default_factory=list)


class _Ids:
    """Keeps ids unique in the history, since an agent may number them afresh in each run."""

    def __init__(self, reserved: Iterable[str] = ()) -> None:
        self._used = set(reserved)

    def unique(self, theirs: str | None, ours: str) -> str:
        self._used.add(id := theirs if theirs and theirs not in self._used else ours)
        return id


def _messages(history: Sequence[Message]) -> Iterator[Json]:
    # A held call must keep its id, because the agent is still waiting under that id.
    held = [call.memo or {} for call in held_calls(history)]
    ids, call_ids = _Ids(), _Ids(memo["call"] for memo in held)
    for item in _responses(history):
        if isinstance(item, Message):
            yield {"id": ids.unique(None, item.id), "role": "user", "content": item.text}
            continue
        memos: list[Mapping[str, Any]] = [call.memo or {} for call in item.calls]
        for memo in memos or [item.memo]:
            for nth, thought in enumerate(memo.get("reasoning", ())):
                yield thought | {"id": ids.unique(thought["id"], f"{item.our_id}_{nth}")}
        asked, results = [], []
        for call, memo in zip(item.calls, memos, strict=True):
            id = memo["call"] if call.is_held else call_ids.unique(memo.get("call"), call.id)
            function = {"name": call.name, "arguments": dumps(call.arguments)}
            about = {"id": id, "type": "function", "function": function}
            asked.append(about | _given(encryptedValue=memo.get("encrypted")))
            if call.is_held:
                continue  # The agent writes this call's result itself, in the run that follows.
            about = {"id": ids.unique(memo.get("result"), f"result_{call.id}"), "role": "tool"}
            about |= {"toolCallId": id, "content": _content(call)}
            results.append(about | _given(encryptedValue=memo.get("resultEncrypted")))
        about = {"id": ids.unique(item.memo.get("message"), item.our_id), "role": "assistant"}
        yield about | _given(content="\n\n".join(item.texts), toolCalls=asked)
        yield from results


def _responses(history: Sequence[Message]) -> list[Message | _Response]:
    items: list[Message | _Response] = []

    def response(memo: Mapping[str, Any] | None, our_id: str) -> _Response:
        memo, last = memo or {}, items[-1]
        if isinstance(last, _Response) and (
            last.our_id == our_id if "run" not in memo else _key(last.memo) == _key(memo)
        ):
            return last
        items.append(new := _Response(memo, our_id))
        return new

    for message in _in_agents_order(history):
        if message.role == "user":
            items.append(message)
            continue
        if message.text:
            memo = message.calls[0].memo if message.calls else message.memo
            response(memo, message.id).texts.append(message.text)
        for call in message.calls:
            if not (call.memo or {}).get("bare"):
                response(call.memo, message.id).calls.append(call)
        if message.ending == "cut" and message.text and _was_continued(message, history):
            items.append(Message(f"after_{message.id}", "user", _GO_ON, 0))
    return items


def _in_agents_order(history: Sequence[Message]) -> list[Message]:
    """Moves the calls that an agent made before it had read a message to before that message."""
    ordered: list[Message] = []
    for message in history:
        at = len(ordered)
        if any((call.memo or {}).get("stale") for call in message.calls):
            while at > 1 and not ordered[at - 1].calls:
                at -= 1
        ordered.insert(at, message)
    return ordered


def _key(memo: Mapping[str, Any]) -> tuple[object, object]:
    return memo.get("run"), memo.get("message")


def _was_continued(message: Message, history: Sequence[Message]) -> bool:
    following = history[history.index(message) + 1 :]
    return not following or following[0].role != "user"


def _content(call: CallRecord) -> str:
    """Returns a call's result for the agent.

    An agent's own result in plain text was stored as a JSON string, and is turned back into text.
    """
    result = call.tool_message
    return str(json.loads(result)) if call.by_agent and result.startswith('"') else result


def _given(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value}
