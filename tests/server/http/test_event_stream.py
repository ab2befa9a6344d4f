import asyncio

from pagehand_server.http.event_stream import EventStream


def test_hanging_up_during_a_write_closes_the_run_at_once():
    closed = []

    async def events():
        try:
            yield {"type": "RUN_STARTED"}
        finally:
            await asyncio.sleep(0.01)  # As closing a provider's connection does.
            closed.append(True)

    async def hang_up():
        writing = asyncio.Event()

        async def send(message):
            if message.get("body"):
                writing.set()
                await asyncio.Future()

        async def receive():
            await writing.wait()
            return {"type": "http.disconnect"}

        response = EventStream(events(), {})
        await response({"type": "http"}, receive, send)
        assert closed == [True]

    asyncio.run(hang_up())
