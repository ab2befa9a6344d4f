"""Loads a site's API when the server starts or, if its address is not up yet, as soon as it is."""

import logging
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.config import Api
from ..core.errors import SetupError
from .cache import cached_operations, cached_vectors
from .catalog import Catalog
from .listing import list_operations
from .reading.operations import Operation
from .search import Search, meaning_of
from .source import NotThereYet, read_source, shown

if TYPE_CHECKING:
    from ..articles.search.embedder import Embedder

logger = logging.getLogger("pagehand")

# The start waits only briefly for an address, since the site may be this very process. A later
# attempt waits long, since a large site takes a minute to write its file.
_SECONDS_AT_START, _SECONDS_LATER = 3, 180
_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 2.0
# A file that came but was wrong is unlikely to change soon, and is costly for the site to write.
_PAUSE_AFTER_FAULT = 30.0


class SiteApi:
    def __init__(
        self, key: str, api: Api, folder: Path, embedder: Callable[[], "Embedder"]
    ) -> None:
        """Raises SetupError for any fault but an address that gives no file yet."""
        self._key, self._api, self._folder, self._embedder = key, api, folder, embedder
        self._closed = threading.Event()
        #: None for as long as the file's address has not answered.
        self.catalog: Catalog | None = None
        try:
            self.catalog = self._load(_SECONDS_AT_START)
        except NotThereYet as error:
            self._tell_of_waiting(error)
            threading.Thread(target=self._wait, args=(str(error),), daemon=True).start()

    def close(self) -> None:
        self._closed.set()

    def _load(self, seconds: float) -> Catalog:
        source = self._api.openapi
        operations = cached_operations(read_source(source, self._folder, seconds), shown(source))
        listing = list_operations(operations, self._api, f"sites.{self._key}.api")
        for o in listing.left_out:
            logger.warning("Site %s: the operation %s is left out: %s.", self._key, o.name, o.fault)
        return Catalog(listing, operations, self._api.base_path, self._index)

    def _index(self, operations: Sequence[Operation]) -> Search:
        embedder, texts = self._embedder(), list(map(meaning_of, operations))
        vectors = cached_vectors(texts, embedder.fingerprint, embedder.matrix)
        return Search(operations, vectors, embedder)

    def _wait(self, told: str) -> None:
        """Tries until the file has loaded. Each new reason for a failure is logged once."""
        pause = _FIRST_PAUSE
        while not self._closed.wait(pause):
            try:
                self.catalog = self._load(_SECONDS_LATER)
            except SetupError as error:
                is_absent = isinstance(error, NotThereYet)
                pause = min(pause * 2, _LONGEST_PAUSE) if is_absent else _PAUSE_AFTER_FAULT
                if told != (told := str(error)):
                    self._tell_of_waiting(error)
            else:
                logger.warning("Site %s: its OpenAPI file has come, and its API is on.", self._key)
                return

    def _tell_of_waiting(self, error: SetupError) -> None:
        logger.log(
            logging.WARNING if isinstance(error, NotThereYet) else logging.ERROR,
            "Site %s is waiting for its OpenAPI file, and works without its API until then. %s",
            self._key,
            error,
        )
