"""The part of `rpds` that jsonschema and referencing use, in pure Python.

The real package is compiled. It has a wheel for the page's Python, but that wheel is a download of
118 kB, so `pagehand.zip` holds this small module in its place. Each change copies the collection,
which is cheap at the size of a schema.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Generic, TypeVar

K = TypeVar("K")
V = TypeVar("V")


class HashTrieMap(Mapping[K, V]):
    """A mapping whose changes return a new one."""

    def __init__(self, value: Mapping[K, V] | Iterable[tuple[K, V]] = ()) -> None:
        self._items: dict[K, V] = dict(value._items if isinstance(value, HashTrieMap) else value)

    @classmethod
    def convert(cls, value: Mapping[K, V] | Iterable[tuple[K, V]]) -> HashTrieMap[K, V]:
        return value if isinstance(value, HashTrieMap) else cls(value)

    def __getitem__(self, key: K) -> V:
        return self._items[key]

    def __iter__(self) -> Iterator[K]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __hash__(self) -> int:
        return hash(frozenset(self._items.items()))

    def __repr__(self) -> str:
        return f"HashTrieMap({self._items!r})"

    def insert(self, key: K, value: V) -> HashTrieMap[K, V]:
        return self.update({key: value})

    def remove(self, key: K) -> HashTrieMap[K, V]:
        changed = HashTrieMap(self)
        del changed._items[key]
        return changed

    def update(self, other: Mapping[K, V] | Iterable[tuple[K, V]]) -> HashTrieMap[K, V]:
        changed = HashTrieMap(self)
        changed._items.update(other)
        return changed


class HashTrieSet(frozenset[V]):
    """A set whose changes return a new one."""

    def insert(self, value: V) -> HashTrieSet[V]:
        return HashTrieSet(self | {value})

    def discard(self, value: V) -> HashTrieSet[V]:
        return HashTrieSet(self - {value})

    def update(self, other: Iterable[V]) -> HashTrieSet[V]:
        return HashTrieSet(self.union(other))


class List(tuple[V, ...], Generic[V]):
    """A sequence that grows at the front, by returning a new one."""

    def push_front(self, value: V) -> List[V]:
        return List((value, *self))
