"""Builds a library from a folder of articles."""

import logging
import mimetypes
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
from .errors import Unreadable
from .passages import cut
from .reader import SUFFIXES, read

logger = logging.getLogger("pagehand")

MAX_FILE_BYTES = 2_000_000
# Embedding this many files takes long enough to be worth a progress bar.
_MANY_FILES = 20
_MAX_THREADS = 4
# These kinds of file usually lie beside articles, and are skipped silently. Any other file that is
# not read gets a warning.
_MEDIA = ("image/", "audio/", "video/", "font/")
_ASSETS = {"", ".css", ".js", ".mjs", ".map", ".json", ".yml", ".yaml", ".toml", ".xml", ".py"}
_ASSETS |= {".webp", ".woff", ".woff2", ".ttf", ".eot", ".gz", ".inv"}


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


def load_library(folder: Path, embedder: Embedder, url_template: str | None = None) -> Library:
    """Reads and embeds a folder of articles.

    `url_template` makes each article's link: `{id}` stands for its id, and `{slug}` for its slug,
    or for its id if it has no slug.
    """
    if not os.path.isdir(folder):  # noqa: PTH112 - Path.is_dir raises where it may not look
        raise SetupError(f"There is no folder of articles at {folder}. Check the path.")
    if url_template is not None:
        check_url_template(url_template)
    cache = Cache(embedder.fingerprint)
    found: list[tuple[str, str | None, Reading]] = []
    paths: dict[str, Path] = {}
    for path in _files(folder, set()):
        if not (reading := _reading(path, cache)):
            continue
        id = storable(path.relative_to(folder).with_suffix("").as_posix())
        if reading.document.draft:
            logger.info("Left out %s: it is a draft.", path)
        elif not reading.document.text:
            _skip(path, "it has no text")
        elif paths.setdefault(id, path) != path:
            _skip(path, f'{paths[id].name} has the same id, "{id}"; rename one')
        else:
            found.append((id, address(id, reading.document, url_template, path), reading))
    if not found:
        logger.warning("%s has no articles: files that end in %s.", folder, ", ".join(SUFFIXES))
    return _library(found, cache, embedder)


def load_pages(pages: Mapping[str, tuple[Path, str]], embedder: Embedder) -> Library:
    """Builds a library from a built site. `pages` has each page's file and address, by id."""
    cache = Cache(embedder.fingerprint)
    found = [
        (storable(id), url, reading)
        for id, (path, url) in sorted(pages.items())
        if (reading := _reading(path, cache, built=True)) and reading.document.text
    ]
    return _library(found, cache, embedder)


def _files(folder: Path, above: set[Path]) -> Iterator[Path]:
    try:
        if (real := folder.resolve()) in above:
            return  # A symbolic link leads back to a folder above.
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
        folders = {path for path in paths if path.is_dir()}
    except OSError as error:
        _skip(folder, error.strerror)
        return
    files = [path for path in paths if path not in folders]
    for suffix in SUFFIXES:
        yield from (path for path in files if path.suffix.lower() == suffix)
    for path in files:
        suffix, kind = path.suffix.lower(), mimetypes.guess_type(path.name)[0] or ""
        if suffix in (".rst", ".rest"):
            _skip(path, "build it with Sphinx, and use the HTML or pagehand_server.sphinx")
        elif suffix not in {*SUFFIXES, *_ASSETS} and not kind.startswith(_MEDIA):
            _skip(path, "save it as Markdown, HTML or text")
    for path in sorted(folders):
        yield from _files(path, above | {real})


def _reading(path: Path, cache: Cache, *, built: bool = False) -> Reading | None:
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
    except Unreadable as error:
        _skip(path, error)
    except OSError as error:
        _skip(path, error.strerror)
    except Exception as error:  # One file that crashes a parser must not stop the others.
        _skip(path, f"its markup could not be read ({type(error).__name__}: {error})")
    return None


def _library(
    found: Sequence[tuple[str, str | None, Reading]], cache: Cache, embedder: Embedder
) -> Library:
    readings = [reading for _, _, reading in found]
    articles = [
        Article(id, storable(r.document.title), url, storable(r.document.text), r.document.anchors)
        for id, url, r in found
    ]
    rows = _vectors(readings, cache, embedder)
    return Library(
        articles,
        [[storable(passage.text) for passage in reading.passages] for reading in readings],
        Vectors(np.concatenate(rows or [np.empty((0, 0), np.float32)]), embedder),
        [[passage.anchor for passage in reading.passages] for reading in readings],
    )


def _vectors(
    readings: Sequence[Reading], cache: Cache, embedder: Embedder
) -> list[NDArray[np.float32]]:
    known = enumerate(map(cache.vectors, readings))
    rows = {number: vectors for number, vectors in known if vectors is not None}
    changed = [number for number in range(len(readings)) if number not in rows]
    texts = [[passage.meaning for passage in readings[number].passages] for number in changed]
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS)) as pool:
        made = pool.map(embedder.matrix, texts)
        quiet = len(changed) < _MANY_FILES
        shown = tqdm(made, "Embedding articles", len(changed), mininterval=1, disable=quiet)
        for number, vectors in zip(changed, shown, strict=True):
            cache.put_vectors(readings[number], vectors)
            rows[number] = vectors
    return [rows[number] for number in range(len(readings))]


def _bytes(path: Path) -> bytes:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise Unreadable(f"it is larger than {MAX_FILE_BYTES:,} bytes; split it")
    if not path.is_file():
        raise Unreadable("it is not an ordinary file")
    return path.read_bytes()


def _skip(path: Path, reason: object) -> None:
    logger.warning("Skipped %s: %s.", path, reason)
