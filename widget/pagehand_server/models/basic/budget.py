"""Bounds what is embedded for a page's tools. Any client can send new ones with each message."""

from collections.abc import Callable, Sequence

#: For all tools together. Sixty-four with four examples each take about 10,000.
TOKENS = 12_000
# What a text costs for being one, in tokens.
_OVERHEAD = 8


def within_budget(tools: Sequence[list[str]], count: Callable[[str], int]) -> list[list[str]]:
    """Each tool's texts, which come in order of worth. One that does not fit is cut, or emptied.

    Tools that need less than an equal share leave the rest to the others.
    """
    sizes = [[count(text) if text else 0 for text in texts] for texts in tools]
    kept, left = list(tools), TOKENS
    for done, at in enumerate(sorted(range(len(tools)), key=lambda at: sum(sizes[at]))):
        share = room = left // (len(tools) - done)
        over = sum(size + _OVERHEAD for size in sizes[at] if size) > share
        kept[at] = []
        for text, size in zip(tools[at], sizes[at], strict=True):
            # A long description must leave room for examples.
            most = min(room - _OVERHEAD, share // 2 if over else size)
            while size > max(most, 0):
                text = text[: len(text) * max(most, 0) // size]
                size = count(text) if text else 0
            room -= size and size + _OVERHEAD
            kept[at].append(text)
        left -= share - room
    return kept
