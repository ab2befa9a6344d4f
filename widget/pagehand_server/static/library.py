"""Writes and reads a site's articles in an export, already cut into passages and embedded."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict
from math import dist
from pathlib import Path
from zipfile import ZipFile

from ..articles.search.library import Article, Library

_TEXTS, _VECTORS = "articles.json", "vectors.f32"


def library_files(library: Library, vectors: bytes) -> dict[str, bytes]:
    """Returns the files that hold a library.

    `vectors` has a unit row of little-endian 32-bit floats for each passage.
    """
    texts = [[asdict(article) for article in library.articles], library.passages, library.anchors]
    return {_TEXTS: json.dumps(texts).encode(), _VECTORS: vectors}


def read_library(path: Path, embed: Callable[[str], Sequence[float]]) -> Library | None:
    """Reads a library from an archive of `library_files`. An empty archive gives None."""
    with ZipFile(path) as archive:
        if not archive.namelist():
            return None
        records, passages, anchors = json.loads(archive.read(_TEXTS))
        values = memoryview(archive.read(_VECTORS)).cast("f")

    def similarity(question: str) -> list[float]:
        vector = embed(question)
        rows = (values[at : at + len(vector)] for at in range(0, len(values), len(vector)))
        # For unit vectors the cosine follows from the distance, which `dist` computes in C.
        return [1 - dist(vector, row) ** 2 / 2 for row in rows]

    articles = [Article(**r | {"anchors": tuple(map(tuple, r["anchors"]))}) for r in records]
    return Library(articles, passages, similarity, anchors)
