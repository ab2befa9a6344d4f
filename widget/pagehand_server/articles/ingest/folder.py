"""Builds a library from a folder of articles."""

import logging
import os
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from ...core.errors import SetupError
from ...core.text import storable
from ..search.embedder import Embedder
from ..search.library import Article, Library
from .cache import Cache, Entry
from .passages import cut
from .reader import SUFFIXES, Document, Unreadable, read

logger = logging.getLogger("pagehand")

MAX_FILE_BYTES = 2_000_000
# Embedding this many files takes long enough to be worth a progress bar.
_MANY_FILES = 20
_MAX_THREADS = 4
# Browsers read a backslash as a slash and skip tabs, so "/\host" would leave the site.
_URL = re.compile(r"(?:https?://[^\s/\\?#]|/(?!/))[^\\\x00-\x1f]*", re.IGNORECASE)
_OTHER_DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".rst", ".adoc")


@dataclass(frozen=True)
class Vectors:
    """A library's `similarity` on the server. `matrix` has a unit row for each passage."""

    matrix: NDArray[np.float32]
    embedder: Embedder

    def __call__(self, question: str) -> Sequence[float]:
        vector = np.array(self.embedder(question), np.float32)
        # einsum stays on this thread; the threads behind `@` spin on a busy server.
        cosines: list[float] = np.einsum("ij,j->i", self.matrix, vector).tolist()
        return cosines


def load_library(folder: Path, embedder: Embedder, url_template: str | None = None) -> Library:
    """`url_template` has `{id}` for an article's id, or `{slug}` for its slug if it has one."""
    if not os.path.isdir(folder):  # noqa: PTH112 - Path.is_dir raises where it may not look
        raise SetupError(f"There is no folder of articles at {folder}. Check the path.")
    if url_template is not None:
        check_url_template(url_template)
    articles, entries = [], []
    paths: dict[str, Path] = {}
    for path, entry in _entries(list(_files(folder, set())), embedder):
        id = storable(path.relative_to(folder).with_suffix("").as_posix())
        if paths.setdefault(id, path) != path:
            _skip(path, f'{paths[id].name} has the same id, "{id}"; rename one')
            continue
        document = entry.document
        url = _url(id, document, url_template, path)
        articles.append(Article(id, storable(document.title), url, storable(document.text)))
        entries.append(entry)
    if not entries:
        logger.warning("%s has no articles: files that end in %s.", folder, ", ".join(SUFFIXES))
    matrix = np.concatenate([entry.vectors for entry in entries] or [np.empty((0, 0), np.float32)])
    return Library(
        articles,
        [list(map(storable, entry.passages)) for entry in entries],
        Vectors(matrix, embedder),
    )


def check_url_template(template: str) -> None:
    fields = set(re.findall(r"\{[^{}]*\}", template))
    if not _URL.fullmatch(template) or not fields or fields - {"{id}", "{slug}"}:
        raise SetupError(
            "articles_url must start with http://, https:// or /, and hold {id} or {slug}, "
            f'like "https://shop.example/help/{{id}}"; got {template!r}.'
        )


def _files(folder: Path, above: set[Path]) -> Iterator[Path]:
    try:
        if (real := folder.resolve()) in above:
            return  # A link that leads back up.
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
        folders = {path for path in paths if path.is_dir()}
    except OSError as error:
        _skip(folder, error.strerror)
        return
    files = [path for path in paths if path not in folders]
    for suffix in SUFFIXES:
        yield from (path for path in files if path.suffix.lower() == suffix)
    for path in files:
        if path.suffix.lower() in _OTHER_DOCUMENTS:
            _skip(path, "save it as Markdown, HTML or text")
    for path in sorted(folders):
        yield from _files(path, above | {real})


def _entries(paths: list[Path], embedder: Embedder) -> list[tuple[Path, Entry]]:
    cache = Cache(embedder.fingerprint)
    entries: dict[Path, Entry] = {}
    changed: list[tuple[Path, str, Document]] = []
    for path in paths:
        try:
            data = _bytes(path)
            key = cache.key(path.name, data)
            if entry := cache.get(key):
                entries[path] = entry
            elif (document := read(data, path.name)).draft:
                logger.info("Left out %s: it is a draft.", path)
            elif document.text:
                changed.append((path, key, document))
            else:
                _skip(path, "it has no text")
        except Unreadable as error:
            _skip(path, error)
        except OSError as error:
            _skip(path, error.strerror)

    def embed(document: Document) -> Entry:
        passages, texts = zip(*cut(document), strict=True)
        return Entry(document, list(passages), embedder.matrix(texts))

    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS)) as pool:
        made = pool.map(embed, [document for _, _, document in changed])
        quiet = len(changed) < _MANY_FILES
        shown = tqdm(made, "Embedding articles", len(changed), mininterval=1, disable=quiet)
        for (path, key, _), entry in zip(changed, shown, strict=True):
            cache.put(key, entry)
            entries[path] = entry
    return [(path, entries[path]) for path in paths if path in entries]


def _bytes(path: Path) -> bytes:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise Unreadable(f"it is larger than {MAX_FILE_BYTES:,} bytes; split it")
    if not path.is_file():
        raise Unreadable("it is not an ordinary file")
    return path.read_bytes()


def _url(id: str, document: Document, template: str | None, path: Path) -> str | None:
    if _URL.fullmatch(document.url):
        return storable(document.url).replace(" ", "%20")
    if document.url:
        logger.warning("Ignored the url of %s: it must start with http://, https:// or /.", path)
    if template is None:
        return None
    slug = storable(document.slug).strip("/") if document.slug else id
    return template.replace("{id}", quote(id)).replace("{slug}", quote(slug))


def _skip(path: Path, reason: object) -> None:
    logger.warning("Skipped %s: %s.", path, reason)
