"""A run's events as a response, in server-sent events."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress

from anyio import CancelScope
from starlette.responses import StreamingResponse
from starlette.types import Message, Send

from ..core.run import Events, event_line

#: The time between heartbeats. Without them a proxy would close a silent connection, and the frame
#: would take a long silence for a cut stream.
HEARTBEAT_SECONDS = 8.0


class EventStream(StreamingResponse):
    media_type = "text/event-stream"

    def __init__(self, events: Events, headers: Mapping[str, str]) -> None:
        self._events = events
        lines = (event_line(event) async for event in events)
        # This header keeps nginx from holding the stream back.
        super().__init__(lines, headers={**headers, "X-Accel-Buffering": "no"})

    async def stream_response(self, send: Send) -> None:
        heart = asyncio.create_task(_beat(send))

        async def until_the_end(message: Message) -> None:
            if message.get("more_body") is False:
                heart.cancel()
            await send(message)

        try:
            await super().stream_response(until_the_end)
        finally:
            heart.cancel()
            # The run is closed here. If the client hangs up during a send, Starlette leaves it to
            # the garbage collector, and until then the provider would go on answering.
            with CancelScope(shield=True):
                await self._events.aclose()


async def _beat(send: Send) -> None:
    with suppress(OSError):  # The client has gone, which the run finds out for itself.
        while True:
            await asyncio.sleep(HEARTBEAT_SECONDS)
            await send({"type": "http.response.body", "body": b":\n\n", "more_body": True})
