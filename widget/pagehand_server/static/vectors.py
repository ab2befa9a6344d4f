"""Lets code that embeds text synchronously use a browser's embedder, which must be awaited."""

from collections.abc import Awaitable, Callable, Sequence

from ..core.backend import Result

_CACHE_SIZE = 4096


class Vectors:
    """An `Embed` for the tasks that `work` runs.

    A text that has no vector yet gets a stand-in, and is noted. That attempt is then thrown away,
    the noted texts are embedded, and the task runs again. So a task must have no side effects, and
    the browser never needs to suspend Python.
    """

    def __init__(self, embed: Callable[[str], Awaitable[Sequence[float]]], dimensions: int) -> None:
        self._embed = embed
        self._stand_in = (0.0,) * dimensions
        self._known: dict[str, Sequence[float]] = {}
        self._missing: set[str] = set()

    def __call__(self, text: str) -> Sequence[float]:
        if text not in self._known:
            self._missing.add(text)
        return self._known.get(text, self._stand_in)

    async def work(self, task: Callable[[], Result]) -> Result:
        if len(self._known) > _CACHE_SIZE:
            self._known.clear()
        while True:
            # The set is held locally, since another task may replace `_missing` while this one
            # awaits.
            missing: set[str] = set()
            self._missing = missing
            try:
                result = task()
            except Exception:
                if not missing:
                    raise
            if not missing:
                return result
            for text in missing:
                self._known[text] = tuple(await self._embed(text))
