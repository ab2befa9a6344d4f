"""A model behind any Chat Completions endpoint, with the repairs that local servers need."""

from collections.abc import AsyncIterator

from openai.types.chat import ChatCompletionChunk
from pydantic_ai.models.ollama import OllamaModel
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIStreamedResponse


class _RenumberedStream(OpenAIStreamedResponse):
    """Gives each call its own index.

    Some Ollama versions give parallel calls the same index, which would merge them into one call.
    """

    async def validate_chunks(self) -> AsyncIterator[ChatCompletionChunk]:
        latest: dict[int, tuple[str | None, int]] = {}
        count = 0
        async for chunk in super().validate_chunks():
            # The client does not validate chunks, so any field may be missing.
            delta = chunk.choices[0].delta if chunk.choices else None
            for piece in (delta and delta.tool_calls) or []:
                known = latest.get(piece.index)
                named = piece.function and piece.function.name
                if known is None or (named and (not piece.id or piece.id != known[0])):
                    known = latest[piece.index] = (piece.id, count)
                    count += 1
                piece.index = known[1]
            yield chunk


class EndpointModel(OpenAIChatModel):
    @property
    def streamed_response_cls(self) -> type[OpenAIStreamedResponse]:
        return _RenumberedStream


class RepairedOllamaModel(EndpointModel, OllamaModel):
    """The model for a name that starts with `ollama:`, with the same repairs."""
