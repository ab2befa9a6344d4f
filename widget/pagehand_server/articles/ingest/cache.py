"""Caches parsed articles and their vectors, in files named by a hash of their input.

The two are cached separately, because a built page changes with every edit to the site's menu,
while its text, and so its vectors, stay the same.
"""

import hashlib
import io
import json
import logging
import os
from dataclasses import asdict, dataclass
from importlib.resources import files
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

from ...files import write_whole
from .passages import Passage
from .reader import Document

logger = logging.getLogger("pagehand")


@dataclass(frozen=True)
class Reading:
    document: Document
    passages: list[Passage]


class Cache:
    def __init__(self, model: str) -> None:
        # This package's source is part of each key, so that an upgrade never uses a stale reading.
        code = sorted((f.name, f) for f in files(__package__).iterdir() if f.name.endswith(".py"))
        self._reader = hashlib.sha256(b"".join(file.read_bytes() for _, file in code)).digest()
        self._model = model
        self._folder = user_cache_path("pagehand", appauthor=False) / "articles"
        self._writable = True

    def key(self, name: str, data: bytes) -> str:
        """Returns a file's key.

        Its name counts too, since it gives the format and maybe the title.
        """
        return hashlib.sha256(self._reader + os.fsencode(name) + b"\0" + data).hexdigest()

    def reading(self, key: str) -> Reading | None:
        try:
            document, passages = json.loads((self._folder / f"{key}.json").read_bytes())
            document["anchors"] = tuple(map(tuple, document["anchors"]))
            return Reading(Document(**document), [Passage(*passage) for passage in passages])
        except (OSError, ValueError):
            return None

    def put_reading(self, key: str, reading: Reading) -> None:
        self._put(f"{key}.json", json.dumps([asdict(reading.document), reading.passages]).encode())

    def vectors(self, reading: Reading) -> NDArray[np.float32] | None:
        """Returns the cached vectors, with a row for each passage, or None if there are none."""
        try:
            with (self._folder / self._name(reading)).open("rb") as file, np.load(file) as saved:
                vectors: NDArray[np.float32] = saved["vectors"]
                return vectors
        except (OSError, EOFError, ValueError, KeyError, BadZipFile):
            return None

    def put_vectors(self, reading: Reading, vectors: NDArray[np.float32]) -> None:
        np.savez(buffer := io.BytesIO(), vectors=vectors)
        self._put(self._name(reading), buffer.getvalue())

    def _name(self, reading: Reading) -> str:
        texts = json.dumps([self._model, *(passage.meaning for passage in reading.passages)])
        return f"{hashlib.sha256(texts.encode()).hexdigest()}.npz"

    def _put(self, name: str, data: bytes) -> None:
        if not self._writable:
            return
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_whole(self._folder / name, data)
        except OSError as error:
            self._writable = False
            logger.warning(
                "Could not write to %s (%s), so articles will be embedded again at the next start.",
                self._folder,
                error.strerror,
            )
