"""Takes what was deleted out of SQLite's files, in short steps that need no free space.

A deletion asks for a pass over the file, in its own transaction. The request and the pass's
progress are rows of `counters`, so any process goes on with them, after a failure or a restart.
"""

import logging
import time
from collections.abc import Callable
from pathlib import Path

import sqlalchemy as sa

from ..core.errors import Refusal
from .database import Database
from .gaps import zero_gaps
from .tables import counters

logger = logging.getLogger("pagehand")

#: Pages cleared in one step, 16 MB of the file. Every writer waits for a step.
STEP_PAGES = 4096

# Databases of earlier releases hold the first of these keys too.
_ASKED, _UNDER_WAY = "rewrite", "rewriting"
#: The rows of `counters` that are this module's. Their time never ends.
IS_MARK = counters.c.key.in_([_ASKED, _UNDER_WAY])
_MARKS = sa.select(counters.c.key, counters.c.count).where(IS_MARK)


def ask_to_erase(database: Database, connection: sa.Connection) -> None:
    if database.file:
        mark = {"key": _ASKED, "ends_at": 0, "count": 1}
        connection.execute(database.insert(counters).on_conflict_do_nothing(), mark)


def erase(database: Database, go_on: Callable[[], bool] = lambda: True) -> None:
    """Take the steps that are due, while `go_on`. A failure is logged, and the steps stay due."""
    if database.file is None:
        return
    try:
        with database.reading() as connection:
            if not connection.execute(_MARKS).all():
                return
        started = time.monotonic()
        while _step(database, database.file) and go_on():
            # Locks are not fair: without a pause this thread could take every turn.
            time.sleep(time.monotonic() - started)
            started = time.monotonic()
    except Refusal:
        pass  # The database has logged why.
    except OSError as error:
        logger.error("Deleted text could not be erased, and will be tried again: %s", error)


def _step(database: Database, file: Path) -> bool:
    """Returns whether another step can follow at once."""
    with database.writing(empty_log=True) as connection:
        # A long read, or another process's write, has kept pages in the log. They may hold the
        # text, and a checkpoint could write them to the file at any moment.
        if Path(f"{file}-wal").stat().st_size:
            return False
        marks = dict(connection.execute(_MARKS).tuples().all())
        if not marks:
            return False
        # A deletion during a pass waits for the next, so that no pass starts over for ever.
        key, first = (_UNDER_WAY, marks[_UNDER_WAY]) if _UNDER_WAY in marks else (_ASKED, 0)
        has_more = zero_gaps(file, first, STEP_PAGES)
        # A cached page could bring its gap back. This connection drops its cache here, and the
        # write below makes every other connection drop its own.
        connection.exec_driver_sql("PRAGMA shrink_memory")
        connection.execute(counters.delete().where(counters.c.key == key))
        if has_more:
            mark = {"key": _UNDER_WAY, "ends_at": 0, "count": first + STEP_PAGES}
            connection.execute(counters.insert(), mark)
        return has_more or len(marks) > 1
