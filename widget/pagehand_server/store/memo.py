"""Decodes a message's memo only on first use, since memos are large and only a model reads them."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

import sqlalchemy as sa

from .tables import messages


class _Memo(Mapping[str, Any]):
    __slots__ = ("_stored",)

    def __init__(self, text: str) -> None:
        self._stored: str | dict[str, Any] = text

    def _decoded(self) -> dict[str, Any]:
        stored = self._stored
        self._stored = data = json.loads(stored) if isinstance(stored, str) else stored
        return data

    def __getitem__(self, key: str) -> Any:
        return self._decoded()[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._decoded())

    def __len__(self) -> int:
        return len(self._decoded())


class _Lazy(sa.TypeDecorator[_Memo]):
    impl = sa.Text
    cache_ok = True

    def process_result_value(self, value: str | None, dialect: sa.Dialect) -> _Memo | None:
        return None if value is None else _Memo(value)


#: Select this in place of the `memo` column.
LAZY_MEMO = sa.cast(messages.c.memo, _Lazy)
