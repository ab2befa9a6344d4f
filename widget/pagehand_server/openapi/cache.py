"""Caches a file's operations and their vectors, in files named by a hash of their input."""

import hashlib
import io
import json
import logging
from collections.abc import Callable, Sequence
from dataclasses import astuple
from importlib.resources import files
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from platformdirs import user_cache_path

from ..files import write_whole
from . import reading
from .reading.operations import Operation, read_operations
from .search import Vectors

logger = logging.getLogger("pagehand")


def cached_operations(data: bytes, source: str) -> list[Operation]:
    # The reader's source is part of the key, so that an upgrade never uses a stale reading.
    code = sorted((f.name, f) for f in files(reading).iterdir() if f.name.endswith(".py"))
    path = _path(".json", *(file.read_bytes() for _, file in code), data)
    try:
        with path.open("rb") as lines:
            return [Operation(*json.loads(line)) for line in lines]
    except (OSError, ValueError, TypeError):
        operations = read_operations(data, source)
    _put(path, "".join(f"{json.dumps(astuple(o))}\n" for o in operations).encode())
    return operations


def cached_vectors(
    texts: Sequence[str], model: str, embed: Callable[[Sequence[str]], Vectors]
) -> Vectors:
    path = _path(".npz", json.dumps([model, *texts]).encode())
    try:
        with path.open("rb") as file, np.load(file) as saved:
            vectors: Vectors = saved["vectors"]
            return vectors
    except (OSError, EOFError, ValueError, KeyError, BadZipFile):
        vectors = embed(texts)
    np.savez(buffer := io.BytesIO(), vectors=vectors)
    _put(path, buffer.getvalue())
    return vectors


def _path(suffix: str, *parts: bytes) -> Path:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part)
    return user_cache_path("pagehand", appauthor=False) / "openapi" / (digest.hexdigest() + suffix)


def _put(path: Path, data: bytes) -> None:
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_whole(path, data)
    except OSError as error:
        logger.warning(
            "Could not write to %s (%s), so the OpenAPI file will be read again at the next start.",
            path.parent,
            error.strerror,
        )
