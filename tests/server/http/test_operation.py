"""A database that is full or locked, a shutdown in mid-answer, and a site's key that is wrong."""

import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx2
import pytest
import sqlalchemy as sa

from pagehand_server.http import health
from pagehand_server.store import Store
from support.client import Client, Refused, question
from support.provider_mocks import mock_provider
from support.servers import eventually, running

SERVE = """
import sys
from pagehand_server.cli import main
from pagehand_server.cli import listen
listen.SHUTDOWN_SECONDS = 0.2
sys.exit(main(["serve", "--port", "0"]))
"""


def test_health_follows_a_full_disk(start):
    """SQLite's cap on its pages gives the error of a full disk."""
    pages = [100_000]

    def cap(connection, record, proxy):
        connection.execute(f"PRAGMA max_page_count = {pages[0]}")

    server = start()
    client = server.client()
    assert server.http.get("/health").status_code == 200
    sa.event.listen(sa.Pool, "checkout", cap)
    try:
        pages[0] = 1
        with pytest.raises(Refused, match="503 unavailable"):
            for _ in range(50):
                client.ask("x" * 4000)
        assert client.snapshot()["messages"]
        assert server.http.get("/health").status_code == 503
        pages[0] = 100_000
        assert server.http.get("/health").status_code == 200
    finally:
        sa.event.remove(sa.Pool, "checkout", cap)


def test_while_sqlite_is_locked_files_are_served_and_health_says_so(start, tmp_path, monkeypatch):
    monkeypatch.setattr(health, "PATIENCE_SECONDS", 0.5)
    server, waiting, change = start(sockets=True), [], Store.change
    client = server.client()
    monkeypatch.setattr(Store, "change", lambda *given: waiting.append(1) or change(*given))
    with ThreadPoolExecutor(45) as pool:
        with closing(sqlite3.connect(tmp_path / "pagehand.db", timeout=30)) as other:
            other.execute("BEGIN EXCLUSIVE")
            snapshots = [pool.submit(client.snapshot) for _ in range(45)]
            eventually(lambda: len(waiting) >= 40)
            for path in ("/pagehand.js", "/frame.html?key=shop"):
                assert server.http.get(path, timeout=10).status_code == 200
            assert server.http.get("/health", timeout=10).status_code == 503
        assert {snapshot.result()["id"] for snapshot in snapshots} == {client.id}
    eventually(lambda: server.http.get("/health").is_success)


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
def test_sigterm_ends_an_answer_that_outlasts_it_with_no_traceback(tmp_path):
    done = threading.Event()
    with mock_provider("chat", lambda request: done.wait(30) and "Late.", key=None) as mock:
        (tmp_path / "pagehand.toml").write_text(
            f'model = "{mock.model}"\nbase_url = "{mock.base_url}"\n'
            '[sites.shop]\norigins = ["https://shop.example"]'
        )
        with running([sys.executable, "-c", SERVE], tmp_path, stderr=subprocess.PIPE) as process:
            origin = process.stdout.readline().split()[3].rstrip(",")
            with httpx2.Client(base_url=origin, trust_env=False, timeout=30) as http:
                events = Client(http).events(question("Hello"))
                next(events)
                eventually(lambda: mock.requests)
                process.terminate()
                # With no last event, the frame asks again.
                assert [event["type"] for event in events] == ["STATE_SNAPSHOT"]
            assert "Traceback" not in process.communicate(timeout=30)[1]
            assert process.returncode == 0
        done.set()


@pytest.mark.parametrize("query", ["", "?key=<script>alert(1)</script>"])
def test_an_unknown_key_gets_a_sentence_that_any_page_may_show(server, query):
    response = server.http.get(f"/frame.html{query}")
    assert response.status_code == 404
    assert response.headers["Content-Type"].startswith("text/html")
    assert "<p>This chat is not available" in response.text
    assert "script" not in response.text
    assert "frame-ancestors" not in response.headers["Content-Security-Policy"]
