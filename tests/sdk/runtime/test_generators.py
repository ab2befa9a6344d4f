import asyncio
import json
from itertools import count

import pytest

from support.pages import MemoryPage, call

NOTE = {"truncated": "further items left out"}


@pytest.fixture(params=["sync", "async"])
def run(request):
    """Calls a tool that yields `items`. Returns the state, the value, and how many it yielded."""

    def run(items, **options):
        page, yielded, closed = MemoryPage(), [], []

        def sync():
            try:
                for item in items:
                    yielded.append(item)
                    yield item
            finally:
                closed.append(True)

        async def not_sync():
            for item in sync():
                yield item

        handler = sync if request.param == "sync" else not_sync
        page.chat.tool(handler, name="t", description="Yield.", **options)
        state, value = call(page, "t", maxResultChars=200)
        assert closed
        return state, value, len(yielded)

    return run


def test_what_is_yielded_is_the_result(run):
    assert run([1, {2}, float("nan")]) == ("succeeded", [1, [2], None], 3)
    assert run([]) == ("succeeded", [], 0)


def test_an_endless_read_stops_at_the_size_limit(run):
    state, value, yielded = run(count(), read_only=True)
    assert state == "succeeded" and value == [*range(len(value) - 1), NOTE] and yielded < 100
    assert 190 < len(json.dumps(value, separators=(",", ":"))) <= 200


def test_one_large_item_is_shortened(run):
    first, note = run(["x" * 999, 2], read_only=True)[1]
    assert first.startswith("xxx") and note == NOTE


def test_a_write_runs_to_its_end_or_is_unknown(run):
    state, value, yielded = run(range(5000))
    assert (state, value[-1], yielded) == ("succeeded", NOTE, 5000)
    assert run(count())[0] == "unknown"
    state, value, yielded = run([object(), 2])
    assert (state, yielded) == ("unknown", 1) and "type object" in value["error"]


def test_the_deadline_covers_the_collecting():
    page = MemoryPage()

    @page.chat.tool(timeout=0.01, read_only=True)
    async def slow():
        """Yield once."""
        yield 1
        await asyncio.Event().wait()

    assert "timed out" in call(page, "slow")[1]["error"]
