"""Takes one step of a turn with a language model, through pydantic-ai."""

from collections.abc import AsyncGenerator, Iterator, Mapping
from typing import Any

from pydantic_ai.exceptions import ModelAPIError, ModelConnectionError, ModelHTTPError
from pydantic_ai.messages import (
    ModelResponse,
    PartDeltaEvent,
    PartStartEvent,
    TextPart,
    TextPartDelta,
    ToolCallPart,
)
from pydantic_ai.models import ModelRequestParameters

from ...core.contract import Declaration
from ...core.errors import ModelFailure
from ...core.model import CallRequest, Prompt, StepEnd, StepEvent, TextDelta, Unseen
from ...core.prompt import tool_description
from ...core.usage import Usage
from ..prices import price_of
from .aliases import Aliases
from .binding import Binding
from .caching import history_marker
from .endings import ending_of, refusal_text
from .history import memo_of, messages_for, written_arguments
from .numbers import may_be_rounded
from .providers import build_model, describe_error, open_stream, tool_definition
from .reasoning import AnswerFilter
from .settings import checked_settings

_ROUNDED = "a number in them has over 15 digits, and may have been rounded on its way"


class LanguageModel:
    asks_before_writes = False

    def __init__(self, name: str, base_url: str | None, settings: Mapping[str, Any]) -> None:
        self._model = build_model(name, base_url)
        self._settings = checked_settings(settings, self._model)
        self._marker = history_marker(self._model, self._settings)

    async def step(self, prompt: Prompt) -> AsyncGenerator[StepEvent]:
        model, answer = self._model, AnswerFilter()
        aliases = Aliases(model)
        offered = _in_order(prompt)
        tools = [
            tool_definition(tool.name, tool_description(tool), aliases.schema(tool.parameters))
            for tool in offered
        ]
        parameters = ModelRequestParameters(function_tools=tools)
        binding = Binding(model, tools)
        try:
            messages = messages_for(model, prompt, self._marker)
            binding.drop_stale_reasoning(messages)
            async with open_stream(model, messages, parameters, self._settings) as stream:
                async for event in stream:
                    for ours in _translated(event, answer):
                        yield ours
                response = stream.get()
        except Exception as error:
            # Azure reports a prompt that its filter stops as an error, with the status 400.
            if isinstance(error, ModelAPIError) and error.provider_error_code == "content_filter":
                yield StepEnd(ending="filtered")
                return
            raise ModelFailure(describe_error(error), unbilled=_is_unbilled(error)) from None
        ending = ending_of(response)
        yield TextDelta(answer.rest(finished=not ending) + refusal_text(response))
        for call in response.tool_calls if not ending else ():
            written = aliases.restored(written_arguments(call))
            rounded = isinstance(call.args, dict) and may_be_rounded(written)
            yield CallRequest(str(call.tool_name), written, _ROUNDED if rounded else None)
        binding.stamp(response)
        memo = memo_of(response, answer.text) | {"tools": [tool.name for tool in offered]}
        usage = _usage(response)
        yield StepEnd(memo, usage.charged, ending, usage=usage)

    async def close(self) -> None:
        async with self._model:
            pass


def _in_order(prompt: Prompt) -> list[Declaration]:
    """Returns the tools in the order that they had in the last step, with new ones at the end.

    Another page may list them in another order, which would invalidate the provider's cache.
    """
    memos = (message.memo or {} for message in reversed(prompt.history))
    last: list[str] = next((memo["tools"] for memo in memos if "tools" in memo), [])
    return sorted(prompt.tools, key=lambda tool: [*last, tool.name].index(tool.name))


def _translated(event: object, answer: AnswerFilter) -> Iterator[StepEvent]:
    match event:
        case PartStartEvent(part=TextPart(content=text)):
            yield from answer.feed("\n\n" * bool(answer.text) + text)
        case PartDeltaEvent(delta=TextPartDelta(content_delta=text)):
            yield from answer.feed(text)
        case PartStartEvent(part=part):
            yield Unseen(_size(part, "content", "args"), isinstance(part, ToolCallPart))
        case PartDeltaEvent(delta=delta):
            yield Unseen(_size(delta, "content_delta", "args_delta"))


def _size(piece: object, *fields: str) -> int:
    """Returns the length of a piece's longest field.

    It is at least 1, so that an endless stream of empty pieces still reaches the step's limit.
    """
    return max(1, *(len(str(getattr(piece, field, None) or "")) for field in fields))


def _usage(response: ModelResponse) -> Usage:
    usage = response.usage
    return Usage(
        usage.total_tokens,
        usage.input_tokens,
        usage.output_tokens,
        read=usage.cache_read_tokens,
        written=usage.cache_write_tokens,
        written_for_hour=usage.cache_write_1h_tokens,
        dollars=price_of(response),
    )


def _is_unbilled(error: Exception) -> bool:
    if isinstance(error, ModelConnectionError) and error.phase in ("pool", "connect"):
        return True
    return isinstance(error, ModelHTTPError) and not error.in_stream
