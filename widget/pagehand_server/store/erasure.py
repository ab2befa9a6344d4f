"""Erases deleted text from SQLite's files, in short steps that need no free space.

A deletion records, in its own transaction, that a pass over the file is due. That mark and the
pass's progress are rows of `counters`, so any process can go on with the pass after a failure or a
restart.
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

#: The pages that one step clears, which are 16 MB of the file. Every writer waits during a step.
STEP_PAGES = 4096

# These keys mark that a pass is due, and how far one has got. Earlier releases stored the first
# too, so it must keep its name.
_ASKED, _UNDER_WAY = "rewrite", "rewriting"
#: Selects this module's rows of `counters`, which never expire.
IS_MARK = counters.c.key.in_([_ASKED, _UNDER_WAY])
_MARKS = sa.select(counters.c.key, counters.c.count).where(IS_MARK)


def ask_to_erase(database: Database, connection: sa.Connection) -> None:
    if database.file:
        mark = {"key": _ASKED, "ends_at": 0, "count": 1}
        connection.execute(database.insert(counters).on_conflict_do_nothing(), mark)


def erase(database: Database, go_on: Callable[[], bool] = lambda: True) -> None:
    """Erases for as long as steps are due and `go_on` allows.

    A failure is logged, and the steps stay due.
    """
    if database.file is None:
        return
    try:
        with database.reading() as connection:
            if not connection.execute(_MARKS).all():
                return
        started = time.monotonic()
        while _step(database, database.file) and go_on():
            # Database locks are not fair, so without a pause this thread could keep visitors
            # waiting.
            time.sleep(time.monotonic() - started)
            started = time.monotonic()
    except Refusal:
        pass  # The database has logged why.
    except OSError as error:
        logger.error("Deleted text could not be erased, and will be tried again: %s", error)


def _step(database: Database, file: Path) -> bool:
    """Clears the next pages of the file, and returns whether another step can follow at once."""
    with database.writing(empty_log=True) as connection:
        # A long read or another process's write has kept pages in the write-ahead log. They may
        # hold the deleted text, and a checkpoint could write them to the file at any moment, so the
        # step must wait.
        if Path(f"{file}-wal").stat().st_size:
            return False
        marks = dict(connection.execute(_MARKS).all())
        if not marks:
            return False
        # A deletion during a pass waits for the next pass. Otherwise frequent deletions would keep
        # any pass from finishing.
        key, first = (_UNDER_WAY, marks[_UNDER_WAY]) if _UNDER_WAY in marks else (_ASKED, 0)
        has_more = zero_gaps(file, first, STEP_PAGES)
        # A cached page could write the erased text back. This connection drops its cache here, and
        # the write below makes every other connection drop its own.
        connection.exec_driver_sql("PRAGMA shrink_memory")
        connection.execute(counters.delete().where(counters.c.key == key))
        if has_more:
            mark = {"key": _UNDER_WAY, "ends_at": 0, "count": first + STEP_PAGES}
            connection.execute(counters.insert(), mark)
        return has_more or len(marks) > 1
