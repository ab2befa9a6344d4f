"""Keeps each site's articles and instructions as their files have them, while the server runs."""

import logging
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..articles.search.library import Library
from ..articles.search.tools import ArticleTools
from ..config_file import load_config
from ..core.config import Config
from ..core.errors import SetupError
from ..core.offer import Articles

if TYPE_CHECKING:
    from ..articles.ingest.folder import Folder
    from ..articles.search.embedder import Embedder

logger = logging.getLogger("pagehand")

# Files are polled, since notifications of changes do not cross a network or every container mount.
POLL_SECONDS = 2.0
# A change is taken once the files have been still for this long, so that a save or a deployment is
# not read halfway through. Files that never come to rest are taken after a few such waits.
STILL_SECONDS = 0.5
_MAX_WAITS = 10


class Content:
    """The sites' settings and articles.

    A thread replaces single entries of its dictionaries. An entry itself never changes, so a run
    keeps the one with which it began. It is a thread because a mounted app may get no start-up
    event.
    """

    def __init__(
        self, config: Config, file: Path | None, embedder: Callable[[], "Embedder"]
    ) -> None:
        """`file` is the config's file, if it came from one."""
        self.sites = dict(config.sites)
        #: These two are by site key. A site without articles has no entry.
        self.libraries: dict[str, Library] = {}
        self.articles: dict[str, Articles] = {}
        self._config, self._file = config, file and file.absolute()
        #: The config's file as it was last read, or why it could not be read.
        self._saved: Config | str = config
        self._folders: dict[str, Folder] = {}
        for key, site in config.sites.items():
            if site.articles is not None:
                # The readers are slow to import, so only a site with articles pays for them.
                from ..articles.ingest import folder

                path = (config.folder / site.articles).absolute()
                self._folders[key] = folder.Folder(path, embedder(), site.articles_url)
                self._load(key)
        self._closed = threading.Event()

    def follow(self) -> None:
        """Starts to follow the files."""
        if self._file or self._folders:
            threading.Thread(target=self._follow, daemon=True).start()

    def close(self) -> None:
        self._closed.set()

    def _follow(self) -> None:
        while not self._closed.wait(POLL_SECONDS):
            try:
                self._refresh_instructions()
                for key, folder in self._folders.items():
                    if self._has_changed(folder.look, folder.listing):
                        self._load(key)
                        logger.info("The articles of %s have been read again.", key)
            except Exception:
                logger.exception("An edit could not be taken up. The last good state stays.")

    def _has_changed(self, look: Callable[[], object], known: object) -> bool:
        """Returns whether `look` finds something other than `known`, once the files are still."""
        seen = look()
        for _ in range(_MAX_WAITS):
            if seen == known or self._closed.wait(STILL_SECONDS):
                return False
            earlier, seen = seen, look()
            if seen == earlier:
                break
        return True

    def _load(self, key: str) -> None:
        self.libraries[key] = library = self._folders[key].load()
        self.articles[key] = ArticleTools(library)

    def _refresh_instructions(self) -> None:
        if not self._has_changed(self._read_config, self._saved):
            return
        self._saved = saved = self._read_config()
        if isinstance(saved, str):
            logger.warning("The last good instructions stay in use. %s", saved)
            return
        for key in self.sites.keys() & saved.sites.keys():
            update = {"instructions": saved.sites[key].instructions}
            self.sites[key] = self.sites[key].model_copy(update=update)
        if changed := _differences(_fixed_settings(self._config), _fixed_settings(saved)):
            logger.warning("Restart the server to apply %s in %s.", ", ".join(changed), self._file)

    def _read_config(self) -> Config | str:
        try:
            return load_config(self._file) if self._file else self._config
        except SetupError as error:
            return str(error)


def _fixed_settings(config: Config) -> dict[str, Any]:
    """Returns the settings that a running server cannot change."""
    return config.model_dump(exclude={"sites": {"__all__": {"instructions"}}})


def _differences(old: dict[str, Any], new: dict[str, Any]) -> list[str]:
    """Returns the dotted names of the keys whose values differ."""
    names = []
    for key in sorted(old.keys() | new.keys()):
        if isinstance(old.get(key), dict) and isinstance(new.get(key), dict):
            names += [f"{key}.{name}" for name in _differences(old[key], new[key])]
        elif old.get(key) != new.get(key):
            names.append(key)
    return names
