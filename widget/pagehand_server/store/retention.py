"""Deletes conversations for good: one, a user's, or all that have been idle for too long."""

import time

import sqlalchemy as sa

from ..core.errors import Refusal
from ..core.text import storable
from .database import Database
from .erasure import IS_MARK, ask_to_erase, erase
from .tables import belongs_to, conversations, counters, offers

#: How many rows are deleted in one transaction. On SQLite every visitor waits for that transaction.
BATCH = 100
_DAY = 86_400
# How long a deletion waits for its text to be erased from a large file. The sweeper does the rest.
_ERASING_SECONDS = 1


def delete_conversation(database: Database, id: str) -> bool:
    """Deletes a conversation, and returns whether it existed."""
    return id == storable(id) and bool(delete_where(database, conversations.c.id == id))


def delete_user(database: Database, subject: str, site: str | None) -> int:
    """Deletes a user's conversations on one site, or on all if `site` is None. Returns how many."""
    if subject != storable(subject):
        return 0
    on_site = conversations.c.site == site if site else sa.true()
    return delete_where(database, belongs_to(subject) & on_site)


def delete_where(database: Database, condition: sa.ColumnElement[bool]) -> int:
    """Deletes the matching conversations, and returns how many.

    Raises Refusal only if one of them could not be deleted.
    """
    with database.reading() as connection:
        ids = connection.scalars(sa.select(conversations.c.id).where(condition)).all()
    # Each has its own transaction, so that waiting for one that is in use keeps no others locked.
    deleted = sum(_delete(database, conversations, conversations.c.id == id) for id in ids)
    if deleted:
        _begin_erasing(database)
    return deleted


def sweep(database: Database, days: float) -> int:
    """Deletes the conversations that have been idle for longer than `days`, and returns how many.

    It also deletes expired counters, and tools that were not offered in that time. Several replicas
    may sweep at once.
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
    # Locked rows are skipped, since they are in use or another replica is deleting them.
    due = sa.select(*table.primary_key).where(condition).with_for_update(skip_locked=True)
    total, size = 0, BATCH
    while True:
        started = time.monotonic()
        try:
            count = _delete(database, table, sa.tuple_(*table.primary_key).in_(due.limit(size)))
        except Refusal:
            if size == 1:
                raise
            size = 1  # A nearly full disk may still have room to log one row's deletion.
            continue
        total += count
        if count < size:
            return total
        # Database locks are not fair, so without a pause this thread could keep visitors waiting.
        time.sleep(time.monotonic() - started)


def _delete(database: Database, table: sa.Table, condition: sa.ColumnElement[bool]) -> int:
    holds_text = table is conversations
    # Emptying the log first makes room for this transaction on a nearly full disk.
    with database.writing(empty_log=holds_text) as connection:
        count = connection.execute(table.delete().where(condition)).rowcount
        if count and holds_text:
            ask_to_erase(database, connection)
    return count
