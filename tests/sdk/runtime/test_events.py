import asyncio

import pytest

from support.pages import MemoryPage


@pytest.fixture
def page():
    return MemoryPage()


def test_each_subscription_gets_its_event_until_it_ends(page):
    seen = []
    unsubscribe = page.chat.on("status", seen.append)
    page.chat.on("status", seen.append)
    page.chat.on("message", lambda: seen.append("no payload wanted"))
    page.emit("status", "thinking")
    unsubscribe()
    unsubscribe()
    page.emit("status", "idle")
    page.emit("message", {"text": "Hi"})
    assert seen == ["thinking", "thinking", "idle", "no payload wanted"]


def test_ready_reaches_early_and_late_subscribers_once(page):
    seen = []
    page.chat.on("ready", lambda: seen.append("early"))
    assert seen == []
    page.ready = True
    page.emit("ready", None)
    page.chat.on("ready", lambda payload: seen.append("late"))
    assert seen == ["early", "late"]


def test_a_faulty_callback_is_logged_and_the_others_run(page):
    async def run():
        done = asyncio.Event()

        async def faulty(payload):
            raise KeyError(payload)

        async def last():
            done.set()

        for callback in [lambda: 1 / 0, faulty, last]:
            page.chat.on("call", callback)
        page.emit("call", "pay")
        await asyncio.wait_for(done.wait(), 5)

    asyncio.run(run())
    first, second = page.errors
    assert "ZeroDivisionError" in first and "KeyError: 'pay'" in second


def test_a_wrong_subscription_is_refused(page):
    with pytest.raises(ValueError, match="no event 'messages'; use one of ready, status"):
        page.chat.on("messages", print)
    with pytest.raises(TypeError, match="must be a function"):
        page.chat.on("message", None)
