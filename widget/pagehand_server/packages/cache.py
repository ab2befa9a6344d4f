"""Downloaded files, named by their hashes, in a folder that all of the user's projects share."""

import hashlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from ..files import write_whole


class Cache:
    def __init__(self) -> None:
        self._folder = user_cache_path("pagehand", appauthor=False) / "packages"

    def path(self, sha256: str) -> Path:
        return self._folder / sha256

    def has(self, sha256: str) -> bool:
        """Returns whether the cache has a file with this hash. A damaged file counts as missing."""
        path = self.path(sha256)
        return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == sha256

    def add(self, content: bytes) -> str:
        sha256 = hashlib.sha256(content).hexdigest()
        write_whole(self.path(sha256), content)
        return sha256

    @contextmanager
    def locked(self, project: Path) -> Iterator[None]:
        """Holds a lock for the project, so that only one process at a time resolves its packages.

        When workers start together, the first writes pagehand.lock, and the others then read it.
        """
        name = hashlib.sha256(bytes(project.resolve())).hexdigest()[:16]
        with ExitStack() as stack:
            # A read-only cache cannot be locked, but may still hold all that is needed.
            with suppress(OSError):
                stack.enter_context(FileLock(self._folder / f"{name}.turn"))
            yield
