import zlib

import numpy as np
import pytest

from pagehand_server.articles.ingest.folder import load_library


class Noise:
    """An embedder whose vectors mean nothing, for tests of everything but meaning."""

    fingerprint = "noise"

    def __init__(self):
        self.embedded = []

    def __call__(self, text):
        vector = np.random.default_rng(zlib.crc32(ascii(text).encode())).normal(size=96)
        return vector / np.linalg.norm(vector)

    def matrix(self, texts):
        self.embedded += texts
        return np.array([self(text) for text in texts], np.float32)


@pytest.fixture
def noise():
    return Noise()


@pytest.fixture
def cache(tmp_path, monkeypatch):
    folder = tmp_path / "cache"
    monkeypatch.setattr(
        "pagehand_server.articles.ingest.cache.user_cache_path", lambda *a, **k: folder
    )
    return folder


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "help").mkdir()
    return tmp_path / "help"


@pytest.fixture
def load(folder, noise, cache):
    """Writes files into the folder, and loads it."""

    def load(files, url_template=None):
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return load_library(folder, noise, url_template)

    return load
