"""Deletes conversations for good: one, a user's, or all that have been idle for too long."""

import time

import sqlalchemy as sa

from ..core.text import storable
from .database import Database
from .tables import belongs_to, conversations, counters, offers

#: Rows deleted in one transaction. On SQLite every visitor waits for it.
BATCH = 100
_DAY = 86_400
# In `counters`, where any replica's sweep finds it, even after a restart.
_REWRITE = {"key": "rewrite", "ends_at": 0, "count": 1}


def delete_conversation(database: Database, id: str) -> bool:
    """Returns whether there was one."""
    if id != storable(id):
        return False
    with database.writing() as connection:
        found = connection.execute(conversations.delete().where(conversations.c.id == id)).rowcount
    database.erase_deleted(rewrite=bool(found))
    return bool(found)


def delete_soon(database: Database, condition: sa.ColumnElement[bool]) -> None:
    """For a visitor, who must not make all others wait for a rewrite: the next sweep does that."""
    with database.writing() as connection:
        if not connection.execute(conversations.delete().where(condition)).rowcount:
            return
        connection.execute(database.insert(counters).on_conflict_do_nothing(), _REWRITE)
    database.erase_deleted(rewrite=False)


def delete_user(database: Database, subject: str, site: str | None) -> int:
    """All of exactly this user's, on one site or on any. Returns how many."""
    if subject != storable(subject):
        return 0
    query = sa.select(conversations.c.id).where(belongs_to(subject))
    with database.reading() as connection:
        ids = connection.scalars(query.where(conversations.c.site == site) if site else query).all()
    # One at a time, since one that is in use must be waited for, and not while holding others.
    for id in ids:
        with database.writing() as connection:
            connection.execute(conversations.delete().where(conversations.c.id == id))
    database.erase_deleted(rewrite=bool(ids))
    return len(ids)


def sweep(database: Database, days: float) -> int:
    """Delete the conversations idle for longer than `days`, and return how many.

    Ended counters go too, and tools not offered in that time. Replicas may sweep at once.
    """
    now = time.time()
    cutoff = now - days * _DAY
    deleted = _delete(database, conversations, conversations.c.updated_at < cutoff)
    is_mark = counters.c.key == _REWRITE["key"]
    asked = _delete(database, counters, is_mark)
    _delete(database, counters, (counters.c.ends_at < now) & ~is_mark)
    _delete(database, offers, offers.c.offered_at < cutoff)
    database.erase_deleted(rewrite=bool(deleted or asked))
    return deleted


def _delete(database: Database, table: sa.Table, condition: sa.ColumnElement[bool]) -> int:
    # A locked row is in use, or another replica is deleting it.
    batch = sa.select(*table.primary_key).where(condition).limit(BATCH)
    statement = table.delete().where(
        sa.tuple_(*table.primary_key).in_(batch.with_for_update(skip_locked=True))
    )
    total = 0
    while True:
        started = time.monotonic()
        with database.writing() as connection:
            count = connection.execute(statement).rowcount
        total += count
        if count < BATCH:
            return total
        # Locks are not fair: without a pause this thread could take every turn.
        time.sleep(time.monotonic() - started)
