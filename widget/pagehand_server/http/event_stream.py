"""A run's events as a response, in server-sent events."""

from collections.abc import Mapping

from anyio import CancelScope
from starlette.responses import StreamingResponse
from starlette.types import Send

from ..core.run import Events, event_line


class EventStream(StreamingResponse):
    media_type = "text/event-stream"

    def __init__(self, events: Events, headers: Mapping[str, str]) -> None:
        self._events = events
        lines = (event_line(event) async for event in events)
        # This header keeps nginx from holding the stream back.
        super().__init__(lines, headers={**headers, "X-Accel-Buffering": "no"})

    async def stream_response(self, send: Send) -> None:
        try:
            await super().stream_response(send)
        finally:
            # If the client hangs up during a write, Starlette leaves the run to the garbage
            # collector, and until then the provider goes on answering.
            with CancelScope(shield=True):
                await self._events.aclose()
