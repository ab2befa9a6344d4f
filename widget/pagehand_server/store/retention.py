"""Deletes conversations for good: one, a user's, or all that have been idle for too long."""

import time

import sqlalchemy as sa

from ..core.errors import Refusal
from ..core.text import storable
from .database import Database
from .erasure import IS_MARK, ask_to_erase, erase
from .tables import belongs_to, conversations, counters, offers

#: Rows deleted in one transaction. On SQLite every visitor waits for it.
BATCH = 100
_DAY = 86_400
# How long whoever deletes waits for a large file to be erased. The sweeper does the rest.
_ERASING_SECONDS = 1


def delete_conversation(database: Database, id: str) -> bool:
    """Returns whether there was one."""
    return id == storable(id) and bool(delete_where(database, conversations.c.id == id))


def delete_user(database: Database, subject: str, site: str | None) -> int:
    """All of exactly this user's, on one site or on any. Returns how many."""
    if subject != storable(subject):
        return 0
    on_site = conversations.c.site == site if site else sa.true()
    return delete_where(database, belongs_to(subject) & on_site)


def delete_where(database: Database, condition: sa.ColumnElement[bool]) -> int:
    """Returns how many conversations it deleted. Raises Refusal only if one of them is left."""
    with database.reading() as connection:
        ids = connection.scalars(sa.select(conversations.c.id).where(condition)).all()
    # One at a time, since one that is in use must be waited for, and not while holding others.
    deleted = sum(_delete(database, conversations, conversations.c.id == id) for id in ids)
    if deleted:
        _begin_erasing(database)
    return deleted


def sweep(database: Database, days: float) -> int:
    """Delete the conversations idle for longer than `days`, and return how many.

    Ended counters go too, and tools not offered in that time. Replicas may sweep at once.
    """
    now = time.time()
    cutoff = now - days * _DAY
    deleted = _delete_in_batches(database, conversations, conversations.c.updated_at < cutoff)
    _delete_in_batches(database, counters, (counters.c.ends_at < now) & ~IS_MARK)
    _delete_in_batches(database, offers, offers.c.offered_at < cutoff)
    _begin_erasing(database)
    return deleted


def _begin_erasing(database: Database) -> None:
    deadline = time.monotonic() + _ERASING_SECONDS
    erase(database, lambda: time.monotonic() < deadline)


def _delete_in_batches(
    database: Database, table: sa.Table, condition: sa.ColumnElement[bool]
) -> int:
    # A locked row is in use, or another replica is deleting it.
    due = sa.select(*table.primary_key).where(condition).with_for_update(skip_locked=True)
    total, size = 0, BATCH
    while True:
        started = time.monotonic()
        try:
            count = _delete(database, table, sa.tuple_(*table.primary_key).in_(due.limit(size)))
        except Refusal:
            if size == 1:
                raise
            size = 1  # A nearly full disk may have room to log one row's deletion, if not all.
            continue
        total += count
        if count < size:
            return total
        # Locks are not fair: without a pause this thread could take every turn.
        time.sleep(time.monotonic() - started)


def _delete(database: Database, table: sa.Table, condition: sa.ColumnElement[bool]) -> int:
    holds_text = table is conversations
    # Emptying the log first makes room for this transaction on a nearly full disk.
    with database.writing(empty_log=holds_text) as connection:
        count = connection.execute(table.delete().where(condition)).rowcount
        if count and holds_text:
            ask_to_erase(database, connection)
    return count
