"""Builds a request's messages in a form that every provider accepts, whatever the history.

The history is repaired when it is sent, not when it is stored, so the repairs also reach what an
earlier release or another model stored.
"""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_ai.messages import (
    CachePoint,
    ModelMessage,
    ModelRequest,
    ModelRequestPart,
    ModelResponse,
    ModelResponsePart,
    SystemPromptPart,
    TextPart,
    ToolCallPart,
    UserPromptPart,
)
from pydantic_ai.models import Model

from ...core.contract import ArgumentError, dumps
from ...core.conversation import Message
from ...core.model import CallRequest, Prompt
from ...core.text import storable
from .providers import tool_return

_RESPONSE = TypeAdapter(ModelResponse)
_CALL_ID = re.compile(r"[!-~]{1,200}")
_NO_ANSWER = "(No answer was given.)"
_WITHHELD = "(A message that was refused, and is left out.)"
_GO_ON = (
    "(Your last answer reached a limit and was cut off. No tool call in it ran. Go on from where "
    "it stopped, without repeating it, and with few calls at a time.)"
)


def messages_for(model: Model, prompt: Prompt, marker: CachePoint | None) -> list[ModelMessage]:
    """Returns a request's messages. `marker` is for a model that caches only up to a marker."""
    messages: list[ModelMessage] = []
    parts: list[ModelRequestPart] = [SystemPromptPart(prompt.instructions)]
    ids: set[str] = set()
    history = _without_refused(prompt.history)
    question = next(message for message in reversed(history) if message.role == "user")
    for message in _alternating(history):
        if message is question:
            # The aside joins the question, because strict chat templates refuse a user's message
            # after the turn's results.
            text = f"{message.text}\n\n{prompt.aside}" if prompt.aside else message.text
            # The cache point goes before this message. The next turn sends the message without its
            # aside, so it can reuse only what comes earlier.
            parts.append(UserPromptPart([marker, text] if marker and messages else text))
            continue
        if message.role == "user":
            parts.append(UserPromptPart(message.text))
            continue
        response = _stored(message, model) or _rebuilt(message)
        messages += [ModelRequest(parts), response]
        parts = []
        for asked, call in zip(response.tool_calls, message.calls, strict=True):
            _repair(asked, call.id, ids)
            parts.append(tool_return(model, asked.tool_name, asked.tool_call_id, call.tool_message))
    return [*messages, ModelRequest(parts)]


def memo_of(response: ModelResponse, text: str) -> dict[str, Any]:
    """Returns the response as a memo, since providers need their own ids and signatures back."""
    dumped = _RESPONSE.dump_python(_with_text(response, text), mode="json", warnings=False)
    return {"response": _clean(dumped)}


def written_arguments(call: ToolCallPart) -> str:
    """Returns a call's arguments as the model wrote them.

    pydantic-ai's `args_as_json_str` is not used, because it wraps broken JSON in an object, which a
    schema may well accept.
    """
    return call.args if isinstance(call.args, str) else json.dumps(call.args)


def _without_refused(history: Sequence[Message]) -> list[Message]:
    """Returns the history without refused answers, and with the questions behind them blanked.

    A question that set off a provider's filter would set it off again in every later request.
    """
    kept: list[Message] = []
    question = 0
    for message in history:
        if message.role == "user":
            question = len(kept)
        if message.ending in ("refused", "filtered"):
            kept[question] = replace(kept[question], text=_WITHHELD)
        else:
            kept.append(message)
    return kept


def _alternating(history: Sequence[Message]) -> Iterator[Message]:
    """Yields the history with fillers, so that the visitor and the assistant alternate.

    Strict chat templates accept a visitor's message only after an answer, and refuse an empty
    answer.
    """
    answered = True
    for position, message in enumerate(history, 1):
        if message.role == "user" and not answered:
            yield Message("", "assistant", _NO_ANSWER, 0)
        silent = not (message.text or message.calls)
        yield Message("", "assistant", _NO_ANSWER, 0) if silent else message
        answered = message.role == "assistant" and not message.calls
        if answered and (position == len(history) or history[position].role != "user"):
            yield Message("", "user", _GO_ON, 0)
            answered = False


def _stored(message: Message, model: Model) -> ModelResponse | None:
    """Returns the response in a message's memo, or None if this provider did not write it.

    A provider refuses the ids and reasoning of another.
    """
    stored = (message.memo or {}).get("response")
    if not stored or stored.get("provider_name") != model.system:
        return None
    # The usage is dropped, since it is slow to validate and no provider is sent it.
    stored = _clean({key: value for key, value in stored.items() if key != "usage"})
    for part in stored["parts"]:
        if not isinstance(part.get("tool_call_id", ""), str):
            part["tool_call_id"] = ""
    try:
        return _with_text(_RESPONSE.validate_python(stored), message.text)
    except ValidationError:
        return None


def _rebuilt(message: Message) -> ModelResponse:
    parts: list[ModelResponsePart] = [TextPart(message.text)] if message.text else []
    parts += [ToolCallPart(call.name, call.arguments, "") for call in message.calls]
    return ModelResponse(parts)


def _with_text(response: ModelResponse, text: str) -> ModelResponse:
    """Returns the response with `text` as its text, and no blank part, which Anthropic refuses."""
    texts = [part for part in response.parts if isinstance(part, TextPart)]
    if "".join(part.content for part in texts).split() != text.split():
        for part in texts:
            part.content = text if part is texts[0] else ""
    parts = [p for p in response.parts if not isinstance(p, TextPart) or p.content.strip()]
    return replace(response, parts=parts)


def _repair(call: ToolCallPart, our_id: str, ids: set[str]) -> None:
    """Gives a call a valid name, a unique id and valid arguments, in place.

    A model may make up any name, and an endpoint may number its calls afresh in each step.
    """
    name = re.sub(r"[^A-Za-z0-9_-]", "_", call.tool_name)
    call.tool_name = (name if re.match("[A-Za-z_]", name) else f"_{name}")[:64]
    if call.tool_call_id in ids or not _CALL_ID.fullmatch(call.tool_call_id):
        # Mistral's templates accept only ids of nine letters or digits.
        call.tool_call_id = hashlib.sha256(our_id.encode()).hexdigest()[:9]
    ids.add(call.tool_call_id)
    try:
        call.args = dumps(CallRequest(name, written_arguments(call)).parsed())
    except ArgumentError:
        call.args = "{}"


def _clean(value: Any) -> Any:
    return json.loads(storable(dumps(value)))
