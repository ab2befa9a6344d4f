"""Counts within fixed windows of time, shared by every replica."""

import hashlib
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import sqlalchemy as sa

from .database import Database
from .tables import counters

#: A function that writes something more in the same transaction.
Also = Callable[[sa.Connection], None]

_READ = sa.select(counters.c.count).where(
    counters.c.key == sa.bindparam("key"), counters.c.ends_at > sa.bindparam("now")
)


class Counters:
    def __init__(self, database: Database) -> None:
        self._database = database
        insert = database.insert(counters)
        new = insert.excluded
        # A replica whose clock is behind must not open the last window again.
        fresh = counters.c.ends_at < new.ends_at
        self._add = insert.on_conflict_do_update(
            index_elements=[counters.c.key],
            set_={
                "count": sa.case((fresh, new.count), else_=counters.c.count + new.count),
                "ends_at": sa.case((fresh, new.ends_at), else_=counters.c.ends_at),
            },
        ).returning(counters.c.count)

    def add(self, key: str, seconds: float, amount: int = 1) -> int:
        """Adds to the count of the current window, and returns it. Windows follow the UTC clock."""
        with self.adding([key], seconds, amount) as (count,):
            return count

    @contextmanager
    def adding(
        self, keys: Sequence[str], seconds: float, amount: int, also: Also | None = None
    ) -> Iterator[list[int]]:
        """Adds to each key, and yields the counts. If the block raises, nothing is added."""
        row = {"ends_at": (time.time() // seconds + 1) * seconds, "count": amount}
        with self._database.writing() as connection:
            rows = (row | {"key": _hash(key)} for key in keys)
            yield [int(connection.execute(self._add, each).scalar_one()) for each in rows]
            if also:
                also(connection)

    def exceeds(self, key: str, seconds: float, limit: int) -> bool:
        """Counts one more use, and returns whether that exceeds the limit.

        Once the limit is reached this only reads, so refusals hold up no writer.
        """
        return self.read(key) >= limit or self.add(key, seconds) > limit

    def read(self, key: str) -> int:
        with self._database.reading() as connection:
            return int(connection.scalar(_READ, {"key": _hash(key), "now": time.time()}) or 0)


def _hash(key: str) -> str:
    """Hashes a key, since it may hold a client's text that is too long for PostgreSQL's index."""
    return hashlib.sha256(key.encode("utf-8", "surrogatepass")).hexdigest()
