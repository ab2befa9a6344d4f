"""What was read and embedded before: one file for each article, named by a hash of its content."""

import hashlib
import json
import logging
import os
import uuid
from contextlib import suppress
from dataclasses import asdict, dataclass
from importlib.resources import files
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

from .reader import Document

logger = logging.getLogger("pagehand")


@dataclass(frozen=True)
class Entry:
    document: Document
    passages: list[str]
    #: A row for each passage.
    vectors: NDArray[np.float32]


class Cache:
    def __init__(self, model: str) -> None:
        # The code that makes an entry is part of its key, so no upgrade meets a stale one.
        makers = ("mdx.py", "reader.py", "passages.py", "cache.py")
        code = b"".join((files(__package__) / name).read_bytes() for name in makers)
        self._salt = hashlib.sha256(model.encode() + code).digest()
        self._folder = user_cache_path("pagehand", appauthor=False) / "articles"
        self._writable = True

    def key(self, name: str, data: bytes) -> str:
        """The file's name counts, since it gives the format and may give the title."""
        return hashlib.sha256(self._salt + os.fsencode(name) + b"\0" + data).hexdigest()

    def get(self, key: str) -> Entry | None:
        try:
            with (self._folder / f"{key}.npz").open("rb") as file, np.load(file) as saved:
                document, passages = json.loads(saved["text"].tobytes())
                return Entry(Document(**document), passages, saved["vectors"])
        except (OSError, EOFError, ValueError, KeyError, BadZipFile):
            return None

    def put(self, key: str, entry: Entry) -> None:
        if not self._writable:
            return
        text = json.dumps([asdict(entry.document), entry.passages]).encode()
        # Renamed into place, so that another process sees all of it or none.
        draft = self._folder / f"{uuid.uuid4().hex}.part"
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with draft.open("wb") as file:
                np.savez(file, text=np.frombuffer(text, np.uint8), vectors=entry.vectors)
            draft.replace(self._folder / f"{key}.npz")
        except OSError as error:
            self._writable = False
            logger.warning(
                "Could not write to %s (%s), so articles will be embedded again at the next start.",
                self._folder,
                error.strerror,
            )
            with suppress(OSError):
                draft.unlink()
