"""Builds a library from a folder of articles, and builds it again after an edit."""

import logging
import os
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from ...core.errors import SetupError
from ...core.text import storable
from ..search.embedder import Embedder
from ..search.library import Article, Library
from .addresses import address, check_url_template
from .cache import Cache, Reading
from .errors import MaybeDraft, Unreadable
from .listing import Listing, Stamp, list_folder
from .passages import cut
from .reader import SUFFIXES, read

logger = logging.getLogger("pagehand")

MAX_FILE_BYTES = 2_000_000
# Embedding this many files takes long enough to be worth a progress bar.
_MANY_FILES = 20
_MAX_THREADS = 4

#: An article's id, its address, and what was read of its file.
_Found = tuple[str, str | None, Reading]
#: Vectors, by the text that was embedded.
_Rows = dict[str, NDArray[np.float32]]


@dataclass(frozen=True)
class Vectors:
    """A library's `similarity` on the server. `matrix` has a unit row for each passage."""

    matrix: NDArray[np.float32]
    embedder: Embedder

    def __call__(self, question: str) -> Sequence[float]:
        vector = np.array(self.embedder(question), np.float32)
        # einsum runs on this thread. `@` would start worker threads, which waste CPU on a busy
        # server.
        cosines: list[float] = np.einsum("ij,j->i", self.matrix, vector).tolist()
        return cosines


class Folder:
    """A folder of articles, which remembers the last good reading of each file."""

    def __init__(self, path: Path, embedder: Embedder, url_template: str | None = None) -> None:
        """`url_template` makes each article's link.

        `{id}` stands for its id, and `{slug}` for its slug, or for its id if it has no slug.
        """
        if not os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises where it may not look
            raise SetupError(f"There is no folder of articles at {path}. Check the path.")
        if url_template is not None:
            check_url_template(url_template)
        self._path, self._embedder, self._url_template = path, embedder, url_template
        self._cache = Cache(embedder.fingerprint)
        #: The files as `load` last found them.
        self.listing = Listing()
        self._good: dict[Path, _Found] = {}
        self._rows: _Rows = {}
        #: The files that were left out for having the id of another.
        self._doubles: set[Path] = set()

    def look(self) -> Listing:
        return list_folder(self._path)

    def load(self) -> Library:
        """Returns the folder's articles. Only what changed since the last time is read."""
        before, self.listing = self.listing, self.look()
        for path, advice in self.listing.others.items():
            if path not in before.others:
                _skip(path, advice)
        self._good = dict(self._readings(before.articles)) | dict(self._unreachable(before))
        found = self._published()
        if not found:
            suffixes = ", ".join(SUFFIXES)
            logger.warning("%s has no articles: files that end in %s.", self._path, suffixes)
        library, self._rows = _library(found, self._cache, self._embedder, self._rows)
        return library

    def _readings(self, before: Mapping[Path, Stamp]) -> Iterator[tuple[Path, _Found]]:
        for path, stamp in self.listing.articles.items():
            found = self._good.get(path) if stamp == before.get(path) else self._read(path)
            if found:
                yield path, found

    def _read(self, path: Path) -> _Found | None:
        try:
            reading = _reading(path, self._cache)
            if reading.document.draft:
                logger.info("Left out %s: it is a draft.", path)
                return None
            if not reading.document.text:
                raise Unreadable("it has no text")
        except Unreadable as error:
            # An author who tried to withdraw an article does not want its last version quoted.
            if path in self._good and not isinstance(error, MaybeDraft):
                _keep(path, error)
                return self._good[path]
            _skip(path, error)
            return None
        id = storable(path.relative_to(self._path).with_suffix("").as_posix())
        return id, address(id, reading.document, self._url_template, path), reading

    def _unreachable(self, before: Listing) -> Iterator[tuple[Path, _Found]]:
        """Yields the last good readings from the folders that cannot be opened now."""
        for folder, cause in self.listing.closed.items():
            kept = {path: found for path, found in self._good.items() if folder in path.parents}
            if folder not in before.closed:
                (_keep if kept else _skip)(folder, cause)
            yield from kept.items()

    def _published(self) -> list[_Found]:
        """Returns one article for each id."""
        paths: dict[str, Path] = {}
        for path, (id, _, _) in self._good.items():
            if paths.setdefault(id, path) != path and path not in self._doubles:
                _skip(path, f'{paths[id].name} has the same id, "{id}"; rename one')
        self._doubles = self._good.keys() - paths.values()
        return [self._good[path] for path in paths.values()]


def load_library(folder: Path, embedder: Embedder, url_template: str | None = None) -> Library:
    """Reads and embeds a folder of articles once."""
    return Folder(folder, embedder, url_template).load()


def load_pages(pages: Mapping[str, tuple[Path, str]], embedder: Embedder) -> Library:
    """Builds a library from a built site. `pages` has each page's file and address, by id."""
    cache = Cache(embedder.fingerprint)
    found: list[_Found] = []
    for id, (path, url) in sorted(pages.items()):
        try:
            if (reading := _reading(path, cache, built=True)).document.text:
                found.append((storable(id), url, reading))
        except Unreadable as error:
            _skip(path, error)
    return _library(found, cache, embedder, {})[0]


def _reading(path: Path, cache: Cache, *, built: bool = False) -> Reading:
    """Reads a file. Whatever goes wrong is raised as Unreadable."""
    try:
        data = _bytes(path)
        key = cache.key(f"built/{path.name}" if built else path.name, data)
        if not (reading := cache.reading(key)):
            document = read(data, path.name)
            if built:
                # The description is dropped, because a theme gives every page that of the whole
                # site.
                text = "" if document.text == document.description else document.text
                document = replace(document, description="", text=text)
            reading = Reading(document, cut(document))
            if not document.draft:
                cache.put_reading(key, reading)
        return reading
    except Unreadable:
        raise
    except OSError as error:
        raise Unreadable(error.strerror) from None
    except Exception as error:  # One file that crashes a parser must not stop the others.
        cause = f"{type(error).__name__}: {error}"
        raise Unreadable(f"its markup could not be read ({cause})") from None


def _library(
    found: Sequence[_Found], cache: Cache, embedder: Embedder, known: _Rows
) -> tuple[Library, _Rows]:
    """Returns a library and its vectors. Those in `known` are not made again."""
    readings = [reading for _, _, reading in found]
    articles = [
        Article(id, storable(r.document.title), url, storable(r.document.text), r.document.anchors)
        for id, url, r in found
    ]
    rows = _vectors(readings, cache, embedder, known)
    texts = [text for reading in readings for text in _meanings(reading)]
    matrix = np.array([rows[text] for text in texts]) if texts else np.empty((0, 0), np.float32)
    library = Library(
        articles,
        [[storable(passage.text) for passage in reading.passages] for reading in readings],
        Vectors(matrix, embedder),
        [[passage.anchor for passage in reading.passages] for reading in readings],
    )
    return library, dict(zip(texts, matrix, strict=True))


def _vectors(readings: Sequence[Reading], cache: Cache, embedder: Embedder, known: _Rows) -> _Rows:
    rows, changed = dict(known), []
    for reading in readings:
        if all(text in known for text in _meanings(reading)):
            continue
        if (cached := cache.vectors(reading)) is None:
            changed.append(reading)
        else:
            rows.update(zip(_meanings(reading), cached, strict=True))
    missing = [[text for text in _meanings(r) if text not in rows] for r in changed]
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS)) as pool:
        made = pool.map(embedder.matrix, missing)
        quiet = len(changed) < _MANY_FILES
        shown = tqdm(made, "Embedding articles", len(changed), mininterval=1, disable=quiet)
        for reading, texts, vectors in zip(changed, missing, shown, strict=True):
            rows.update(zip(texts, vectors, strict=True))
            cache.put_vectors(reading, np.array([rows[text] for text in _meanings(reading)]))
    return rows


def _meanings(reading: Reading) -> list[str]:
    return [passage.meaning for passage in reading.passages]


def _bytes(path: Path) -> bytes:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise Unreadable(f"it is larger than {MAX_FILE_BYTES:,} bytes; split it")
    if not path.is_file():
        raise Unreadable("it is not an ordinary file")
    return path.read_bytes()


def _skip(path: Path, reason: object) -> None:
    logger.warning("Skipped %s: %s.", path, reason)


def _keep(path: Path, reason: object) -> None:
    logger.warning("Kept the last good version of %s: %s.", path, reason)
