"""Deletes old conversations, from a thread, since a mounted app may get no start-up event."""

import logging
import threading

from . import Database
from .retention import sweep

logger = logging.getLogger("pagehand")

_PAUSE_SECONDS = 3600


class Sweeper:
    def __init__(self, database: Database, days: float) -> None:
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._work, args=[database, days], daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        self._thread.join(timeout=5)

    def _work(self, database: Database, days: float) -> None:
        while True:
            try:
                sweep(database, days)
            except Exception:
                logger.exception("Old conversations could not be deleted. Trying again in an hour.")
            if self._closed.wait(_PAUSE_SECONDS):
                return
