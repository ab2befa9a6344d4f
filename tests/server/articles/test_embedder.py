import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from operator import mul
from pathlib import Path

import pytest
from huggingface_hub import try_to_load_from_cache

from pagehand_server.articles.search.embedder import MODEL_FILE, REPOSITORY, REVISION, Embedder

LOAD = """
from pagehand_server.articles.search.embedder import Embedder
from pagehand_server.core.errors import SetupError
try:
    print(len(Embedder.load()("hello")))
except SetupError as error:
    print("refused:", error)
"""


@pytest.fixture(scope="module")
def embed():
    return Embedder.load()


@pytest.fixture
def hub(embed):
    """A loopback stand-in for the hub, which serves the real files unless told otherwise."""

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.requests += 1
            name = self.path.partition(f"/resolve/{REVISION}/")[2]
            path = name and try_to_load_from_cache(REPOSITORY, name, revision=REVISION)
            self.body = (server.body or Path(path).read_bytes()) if path else b""
            self.send_response(server.status if path else 404)
            self.send_header("Content-Length", str(len(self.body)))
            self.send_header("X-Repo-Commit", REVISION)
            self.send_header("ETag", f'"{Path(name).stem}"')
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(self.body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.status, server.body = 0, 200, None
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def load(hub, folder):
    """Load in a new process, since the hub's client reads its settings once."""
    env = {key: value for key, value in os.environ.items() if not key.startswith("HF_")}
    env |= {"HF_HOME": str(folder), "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}"}
    env |= {"NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}
    command = [sys.executable, "-c", LOAD]
    return subprocess.run(command, env=env, capture_output=True, encoding="utf-8", check=True)


def test_the_first_load_shows_progress_and_the_next_needs_no_network(hub, tmp_path):
    first = load(hub, tmp_path)
    assert first.stdout == "384\n"
    assert "23 MB" in first.stderr
    assert "100%" in first.stderr
    hub.requests = 0
    second = load(hub, tmp_path)
    assert (second.stdout, hub.requests) == ("384\n", 0)
    assert "Downloading" not in second.stderr


def test_a_failed_download_names_the_cause_and_a_remedy(hub, tmp_path):
    hub.status = 403
    message = load(hub, tmp_path).stdout
    assert message.startswith(f"refused: Could not download {MODEL_FILE}")
    assert "403" in message
    assert "HF_ENDPOINT" in message


def test_a_damaged_file_names_the_folder_to_delete(hub, tmp_path):
    hub.body = b"not a model"
    assert f"Delete models--Xenova--all-MiniLM-L6-v2 in {tmp_path}" in load(hub, tmp_path).stdout


def test_nearer_meanings_have_nearer_vectors(embed):
    parcel = embed("Where is my parcel?")
    near, far = embed("Track a delivery"), embed("Recipe for soup")
    assert sum(map(mul, parcel, near)) > sum(map(mul, parcel, far)) + 0.2


@pytest.mark.parametrize("text", ["", "\ud800", "a " * 50_000], ids=["empty", "surrogate", "long"])
def test_any_text_gives_a_unit_vector(embed, text):
    assert sum(x * x for x in embed(text)) == pytest.approx(1, abs=1e-5)


def test_threads_get_the_same_vectors_and_repeats_are_cached(embed):
    texts = [f"question {n}" for n in range(24)]
    with ThreadPoolExecutor(4) as pool:
        vectors = list(pool.map(Embedder.load(), texts))
    assert vectors == [embed(text) for text in texts]
    assert embed(texts[0]) is embed(texts[0])
