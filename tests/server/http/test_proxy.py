"""Behind nginx, with the manual's config. Its minute is a second here, and it has no TLS."""

import re
import socket
import threading
from contextlib import closing

import httpx2
import pytest

from pagehand_server.http import event_stream
from support.client import Client, Refused, question
from support.servers import eventually, running
from support.shared import ROOT
from tooling.nginx import MISSING, find_nginx

AROUND = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    {}
}}
"""


@pytest.fixture
def behind_nginx(start, tmp_path):
    """A client of the proxy, the server, and an event that ends the model's silence."""
    nginx, speak = find_nginx() or pytest.skip(MISSING), threading.Event()
    server = start(lambda request: speak.wait(30) and "At last.", sockets=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    manual = (ROOT / "docs/deployment.md").read_text(encoding="utf-8")
    config = re.search(r"```nginx\n(.*?)```", manual, re.DOTALL)[1]
    for old, new in {
        "443 ssl": f"127.0.0.1:{port}",
        "ssl_certificate": "#",
        "127.0.0.1:8001": f"127.0.0.1:{server.http.base_url.port}",
        "60s": "1s",
    }.items():
        assert old in config
        config = config.replace(old, new)
    (tmp_path / "nginx.conf").write_text(AROUND.format(config))
    with (
        running([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "error.log"]),
        httpx2.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=30) as http,
    ):
        eventually((tmp_path / "nginx.pid").exists)
        yield Client(http), server, speak
        speak.set()


def test_heartbeats_carry_a_silence_longer_than_the_proxys_patience(behind_nginx, monkeypatch):
    assert event_stream.HEARTBEAT_SECONDS <= 10
    monkeypatch.setattr(event_stream, "HEARTBEAT_SECONDS", 0.1)
    client, server, speak = behind_nginx
    body, lines = client.input(question("Hello")), []
    with client.http.stream("POST", "/api/runs", json=body, headers=client.headers) as response:
        # If nginx held the stream back, the model would never be told to speak.
        for line in response.iter_lines():
            lines.append(line)
            if lines.count(":") == 20:
                speak.set()
    assert lines.count(":") >= 20
    assert "RUN_FINISHED" in lines[-2]
    assert client.snapshot()["messages"][-1]["text"] == "At last."
    assert len(server.mock.requests) == 1


def test_without_them_the_proxy_cuts_the_stream(behind_nginx):
    with closing(behind_nginx[0].events(question("Hello"))) as events:
        assert next(events)["type"] == "RUN_STARTED"
        with pytest.raises(httpx2.RemoteProtocolError):
            list(events)


def test_the_servers_own_limits_are_the_ones_that_count(behind_nginx):
    client = behind_nginx[0]
    with pytest.raises(Refused, match=r"limits\.body_bytes"):
        client.ask("Hello", state="x" * 1_000_000)
    assert client.http.get("/health").json() == {"status": "ok"}
