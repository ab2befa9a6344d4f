"""Takes one step of a turn with a language model, through pydantic-ai."""

import json
from collections.abc import AsyncGenerator

from pydantic import TypeAdapter
from pydantic_ai.direct import model_request_stream
from pydantic_ai.messages import (
    ModelMessage,
    ModelRequest,
    ModelRequestPart,
    ModelResponse,
    ModelResponsePart,
    PartDeltaEvent,
    PartStartEvent,
    SystemPromptPart,
    TextPart,
    TextPartDelta,
    ToolCallPart,
    UserPromptPart,
)
from pydantic_ai.models import ModelRequestParameters

from ...core.contract import ArgumentError, dumps
from ...core.conversation import Message
from ...core.errors import ModelFailure
from ...core.model import CallRequest, Prompt, StepEnd, StepEvent, TextDelta
from ...core.text import storable
from .providers import build_model, describe_error, tool_definition, tool_return

_RESPONSE = TypeAdapter(ModelResponse)


class LanguageModel:
    asks_before_writes = False

    def __init__(self, name: str, base_url: str | None) -> None:
        self._model = build_model(name, base_url)

    async def step(self, prompt: Prompt) -> AsyncGenerator[StepEvent]:
        tools = [tool_definition(t.name, t.description, t.parameters) for t in prompt.tools]
        parameters = ModelRequestParameters(function_tools=tools)
        separator = ""
        try:
            async with model_request_stream(
                self._model, self._messages(prompt), model_request_parameters=parameters
            ) as stream:
                async for event in stream:
                    if isinstance(event, PartStartEvent) and isinstance(event.part, TextPart):
                        yield TextDelta(separator + event.part.content)
                        separator = "\n\n"
                    elif isinstance(event, PartDeltaEvent) and isinstance(
                        event.delta, TextPartDelta
                    ):
                        yield TextDelta(event.delta.content_delta)
                response = stream.get()
        except Exception as error:
            raise ModelFailure(describe_error(error)) from None
        for part in response.parts:
            # What a provider can't be sent again would fail every later turn of the conversation.
            if isinstance(part, TextPart):
                part.content = storable(part.content)
            elif isinstance(part, ToolCallPart):
                # Not `args_as_json_str`: it wraps broken JSON in an object, which may be valid.
                written = part.args if isinstance(part.args, str) else json.dumps(part.args)
                yield (request := CallRequest(part.tool_name, written))
                try:
                    part.args = dumps(request.parsed())
                except ArgumentError:
                    part.args = "{}"
        # Providers need their own ids and signatures back after the pause.
        memo = {"response": _RESPONSE.dump_python(response, mode="json")}
        yield StepEnd(memo, response.usage.total_tokens)

    async def close(self) -> None:
        async with self._model:
            pass

    def _messages(self, prompt: Prompt) -> list[ModelMessage]:
        messages: list[ModelMessage] = []
        parts: list[ModelRequestPart] = [SystemPromptPart(prompt.instructions)]
        for message in prompt.history:
            if message.role == "user":
                parts.append(UserPromptPart(message.text))
                continue
            response = _response(message)
            messages += [ModelRequest(parts), response]
            parts = [
                tool_return(self._model, asked.tool_name, asked.tool_call_id, call.result or "null")
                for asked, call in zip(response.tool_calls, message.calls, strict=True)
            ]
        return [*messages, ModelRequest(parts)]


def _response(message: Message) -> ModelResponse:
    if stored := (message.memo or {}).get("response"):
        return _RESPONSE.validate_python(stored)
    # The `basic` model wrote this one, before the site changed models.
    parts: list[ModelResponsePart] = [TextPart(message.text)] if message.text else []
    parts += [ToolCallPart(call.name, call.arguments, call.id) for call in message.calls]
    return ModelResponse(parts)
