"""Does the database's upkeep. It uses a thread, since a mounted app may get no start-up event."""

import logging
import threading
import time
from collections.abc import Callable

from ..core.errors import Refusal
from . import Database
from .erasure import erase
from .expiry import expire_overdue
from .retention import sweep

logger = logging.getLogger("pagehand")

#: A piece of upkeep. It is given the database, and a function that says whether to go on.
Chore = Callable[[Database, Callable[[], bool]], object]

_SWEEP_SECONDS = 3600
_PAUSE_SECONDS = 15
# An overdue call gets this much longer, because its frame may still be trying to deliver a result
# that an outage delayed. That result is better than the outcome "unknown".
_SPARE_SECONDS = 60


class Sweeper:
    """Deletes old conversations every hour, and does its chores every few seconds."""

    def __init__(self, database: Database, days: float) -> None:
        self.chores: list[Chore] = [
            lambda db, go_on: expire_overdue(db, _SPARE_SECONDS, go_on),
            erase,
        ]
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._work, args=[database, days], daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        self._thread.join(timeout=5)

    def _work(self, database: Database, days: float) -> None:
        next_sweep = time.monotonic()
        while True:
            if time.monotonic() >= next_sweep:
                next_sweep = time.monotonic() + self._sweep(database, days)
            if self._closed.wait(_PAUSE_SECONDS):
                return
            self._do_chores(database)

    def _sweep(self, database: Database, days: float) -> float:
        """Deletes old conversations, and returns the seconds until the next sweep."""
        try:
            sweep(database, days)
        except Refusal:
            return 0  # The database has logged why, and may be back after the pause.
        except Exception:
            logger.exception("Old conversations could not be deleted. Trying again in an hour.")
        return _SWEEP_SECONDS

    def _do_chores(self, database: Database) -> None:
        for chore in self.chores:
            try:
                chore(database, lambda: not self._closed.is_set())
            except Refusal:
                return  # The database is down, and has logged why.
            except Exception:
                logger.exception("Upkeep of the database failed. Trying again shortly.")
