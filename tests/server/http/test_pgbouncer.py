"""The server behind a real PgBouncer in transaction mode, with no setting for it."""

import json
from contextlib import closing

import pytest
from starlette.testclient import TestClient

from pagehand_server import create_app
from pagehand_server.store import Database, tables
from pagehand_server.store.retention import sweep
from support.client import Client, tool
from support.pgbouncer import running_pgbouncer
from support.postgres import running_postgres
from support.provider_mocks import mock_provider
from support.script import DONE, calling, obey
from support.stored import rows, together

SECRET = "a secret of these tests"
VISITORS, TURNS = 6, 10


@pytest.fixture(scope="module")
def new_database():
    with running_postgres() as postgres, running_pgbouncer(postgres) as new_database:
        yield new_database


def test_every_turn_succeeds(new_database, monkeypatch):
    address = new_database()

    def visit(http):
        client = Client(http, "shop", [tool("pay", confirm=False)])
        for _ in range(TURNS):
            [id] = client.ask(calling(("pay", {}))).pending
            client.complete(id, "Paid")
            assert client.run().text == DONE
        return client.id

    with mock_provider("chat", obey) as mock:
        for name, value in (mock.env | {"PAGEHAND_ADMIN_SECRET": SECRET}).items():
            monkeypatch.setenv(name, value)
        config = {"model": mock.model, "base_url": mock.base_url, "database": address}
        config["sites"] = {"shop": {"origins": ["https://shop.example"]}}
        with TestClient(create_app(config)) as http:
            ids = together(visit, [http] * VISITORS)
            http.post("/dashboard/sign-in", data={"secret": SECRET}, follow_redirects=False)
            assert f"{VISITORS * TURNS} questions" in http.get("/dashboard/overview").text
            exported = http.get("/dashboard/export.jsonl").text.splitlines()
            assert {json.loads(line)["id"] for line in exported} == set(ids)
    with closing(Database(address)) as database:
        assert sweep(database, 0) == VISITORS


def test_replicas_migrate_together_whatever_the_address_says_of_preparing(new_database):
    address = new_database()

    def start(query):
        with closing(Database(address + query)) as database:
            return all(database.ping() for _ in range(10)), rows(database, tables.conversations)

    queries = ["", "?prepare_threshold=none", "?prepare_threshold=0"]
    assert together(start, queries) == [(True, 0)] * 3
