"""Ends the calls that are past their deadline, in conversations that nobody opens again."""

import time
from collections.abc import Callable

import sqlalchemy as sa

from .conversations import Store
from .database import Database
from .tables import IS_OPEN, calls


def expire_overdue(database: Database, spare: float, go_on: Callable[[], bool]) -> None:
    """Ends the calls that are at least `spare` seconds overdue, latest first, while `go_on()`."""
    now, store = time.time(), Store(database)
    overdue = sa.select(calls.c.conversation_id).where(IS_OPEN, calls.c.deadline <= now - spare)
    with database.reading() as connection:
        ids = connection.scalars(overdue.order_by(calls.c.deadline.desc())).all()
    for id in dict.fromkeys(ids):
        started = time.monotonic()
        store.expire(id, now)
        if not go_on():
            return
        # Database locks are not fair, so without a pause this thread could keep visitors waiting.
        time.sleep(time.monotonic() - started)
