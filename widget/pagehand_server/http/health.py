"""Answers GET /health with whether this replica could store a visitor's message now."""

import asyncio
import time
from concurrent.futures import Future, ThreadPoolExecutor

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from ..store import Database

#: A database that takes longer than this is taken to be locked or unreachable.
PATIENCE_SECONDS = 3.0
# Probes are spaced out, because anybody may ask and each probe is a write.
_SECONDS_APART = 0.2


class Health:
    """Probes the database for the health check.

    Simultaneous requests share one probe, which has a thread of its own so that other work cannot
    delay it.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._thread = ThreadPoolExecutor(1)
        self._probing: Future[bool] | None = None
        self._next_at = 0.0

    async def answer(self, request: Request) -> Response:
        if self._probing is None or self._probing.done():
            self._probing = self._thread.submit(self._probe)
        done, _ = await asyncio.wait([asyncio.wrap_future(self._probing)], timeout=PATIENCE_SECONDS)
        up = any(probe.result() for probe in done)
        fault = "outdated" if self._database.is_superseded else "no database"
        body = {"status": "ok" if up else fault}
        return JSONResponse(body, 200 if up else 503, {"Cache-Control": "no-store"})

    def _probe(self) -> bool:
        time.sleep(max(0, self._next_at - time.monotonic()))
        self._next_at = time.monotonic() + _SECONDS_APART
        return self._database.ping()
