"""Collects what a generator handler yields, up to the size of a result."""

import json
from collections.abc import AsyncGenerator, Callable, Generator
from contextlib import aclosing, closing
from typing import Any

from .._contract.errors import CutShortError
from .._contract.json_data import UnserializableError, dumps, plain
from .._contract.truncate import MIN_LIMIT, truncate

_NOTE = {"truncated": "further items left out"}
_MAX_WRITE_ITEMS = 100_000


async def collect(
    generator: Generator[Any, None, Any] | AsyncGenerator[Any, None],
    foreign: Callable[[object], Any],
    limit: int,
    most: float,
    *,
    read_only: bool,
) -> list[Any]:
    """Returns the yielded items that fit in `limit` characters, with a note if any are left out.

    A read is stopped once its result is full. A write runs to its end, or its work would be half
    done. A caller that wants every item or an error passes a huge `limit`, and its real limit as
    `most`: past `most` characters this raises CutShortError.
    """
    items: list[Any] = []
    size, count = len("["), 0

    def take(item: object) -> bool:
        """Keeps the item if there is room, and returns whether to ask for another."""
        nonlocal size, count
        if (count := count + 1) > _MAX_WRITE_ITEMS and not read_only:
            raise CutShortError(f"it yielded over {_MAX_WRITE_ITEMS:,} items")
        if size <= limit:
            try:
                items.append(plain(item, foreign))
            except UnserializableError as error:
                raise CutShortError(f"what it yielded could not be serialized: {error}") from error
            size += len(dumps(items[-1])) + len(",")
            if size > most:
                raise CutShortError(f"it yielded over {most:.0f} characters")
        elif read_only:
            return False
        return True

    if isinstance(generator, AsyncGenerator):
        async with aclosing(generator):
            async for item in generator:
                if not take(item):
                    break
    else:
        with closing(generator):
            all(map(take, generator))
    if count == len(items):  # Every item was kept, so the list is later shortened like any other.
        return items
    room = limit - len(dumps(_NOTE)) - len(",")
    while size > room and len(items) > 1:
        size -= len(dumps(items.pop())) + len(",")
    if size > room:
        items = [json.loads(truncate(items[0], max(room - len("[]"), MIN_LIMIT)))]
    return [*items, _NOTE]
