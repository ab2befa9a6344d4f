"""The whole server, in process, in front of a strict mock provider."""

import os
import sqlite3
import time
from contextlib import ExitStack, closing, contextmanager

import httpx2
import pytest
from starlette.testclient import TestClient

from pagehand_server import create_app
from support.client import Client, tool
from support.provider_mocks import mock_provider
from support.script import obey
from support.servers import serving

ORDER = {"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"]}
TOOLS = [
    tool("get_order", ORDER, readOnly=True),
    tool("get_cart", readOnly=True),
    tool("pay", confirm=False),
    tool("cancel_order", ORDER, confirm="Cancel order {id}?"),
]


class Server:
    """`sites` maps keys to their settings. Only `sockets=True` streams, and can be hung up on."""

    def __init__(self, mock, folder, sites=None, limits=None, sockets=False):
        self.mock, self._sockets, self._database = mock, sockets, folder / "pagehand.db"
        origins = {"origins": ["https://shop.example"]}
        self._config = {
            "model": mock.model,
            "base_url": mock.base_url,
            "database": f"sqlite:///{self._database}",
            "sites": {key: origins | site for key, site in ({"shop": {}} | (sites or {})).items()},
            "limits": limits or {},
        }
        self._running = ExitStack()
        self.restart()

    def restart(self):
        self.close()
        patch = self._running.enter_context(pytest.MonkeyPatch.context())
        for name in list(os.environ):
            if name.startswith(("OPENAI_", "ANTHROPIC_", "GOOGLE_", "GEMINI_")):
                patch.delenv(name)
        for name, value in self.mock.env.items():
            patch.setenv(name, value)
        app = create_app(self._config)
        if self._sockets:
            origin = self._running.enter_context(serving(app))
            http = httpx2.Client(base_url=origin, trust_env=False, timeout=30)
        else:
            http = TestClient(app)
        self.http = self._running.enter_context(http)

    def close(self):
        self._running.close()

    def client(self, site="shop", tools=TOOLS):
        return Client(self.http, site, tools)

    @property
    def seen(self):
        """The model's latest request."""
        return self.mock.requests[-1]

    def stored(self, call_id):
        with closing(sqlite3.connect(self._database)) as database:
            database.row_factory = sqlite3.Row
            return dict(database.execute("SELECT * FROM calls WHERE id = ?", [call_id]).fetchone())


@contextmanager
def started(folder, script=obey, wire="chat", **options):
    with mock_provider(wire, script) as mock, closing(Server(mock, folder, **options)) as server:
        yield server
    assert mock.refusals == []


@pytest.fixture
def start(tmp_path):
    """Starts a server of the test's own."""
    with ExitStack() as stack:
        yield lambda *given, **options: stack.enter_context(started(tmp_path, *given, **options))


@pytest.fixture(scope="module")
def server(request, tmp_path_factory):
    """One for the module, with its `SERVER` options. The model does as each message says."""
    with started(tmp_path_factory.mktemp("server"), **getattr(request.module, "SERVER", {})) as one:
        yield one


@pytest.fixture
def client(server):
    return server.client()


@pytest.fixture
def later(monkeypatch):
    """Moves the wall clock on by some seconds."""

    def move(seconds):
        clock = time.time
        monkeypatch.setattr(time, "time", lambda: clock() + seconds)

    return move
