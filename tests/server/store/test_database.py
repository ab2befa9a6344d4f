import subprocess
import sys
from contextlib import ExitStack

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import inspect

from pagehand_server.core.errors import Refusal, SetupError
from pagehand_server.store import Database, Store, tables
from support.postgres import PASSWORD, execute
from support.stored import paused, read, rows, together

# Imports first, so that the processes reach each address together.
STARTER = """
import sys
from pagehand_server.store import Database, Store
print("ready", flush=True)
for address in sys.stdin:
    Store(Database(address)).create("shop")
    print("open", flush=True)
"""


def complaint(address):
    with pytest.raises(SetupError) as raised:
        Database(address)
    assert PASSWORD not in str(raised.value)
    return str(raised.value)


@pytest.mark.filterwarnings("ignore:.*expression-based index")
def test_the_migrations_lead_to_the_tables(database):
    with database.reading() as connection:
        context = MigrationContext.configure(connection, opts={"compare_server_default": True})
        found = compare_metadata(context, tables.metadata)
        # It is in its migration alone, and test_history.py sees it used.
        assert [d for d in found if getattr(d[-1], "name", "") != "ix_history"] == []
        # Alembic does not compare these.
        for name, table in tables.metadata.tables.items():
            key = inspect(connection).get_pk_constraint(name)["constrained_columns"]
            assert key == table.primary_key.columns.keys()


@pytest.fixture(scope="module")
def starters():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with ExitStack() as stack:
        command = [sys.executable, "-c", STARTER]
        processes = [stack.enter_context(subprocess.Popen(command, **pipes)) for _ in range(3)]
        assert [process.stdout.readline() for process in processes] == ["ready\n"] * 3
        yield processes


@pytest.mark.parametrize("attempt", range(3))
def test_processes_that_start_together_migrate_once(starters, address, connect, attempt):
    for process in starters:
        print(address, file=process.stdin, flush=True)
    assert [process.stdout.readline() for process in starters] == ["open\n"] * 3
    assert rows(connect(address), tables.conversations) == 3


def test_a_newer_database_is_refused(database, address):
    with database.writing() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    assert "written by a newer Pagehand" in complaint(address)


def test_ping_notices_lost_tables(database):
    assert database.ping()
    with database.writing() as connection:
        tables.metadata.drop_all(connection)
    assert not database.ping()


@pytest.mark.parametrize(
    ("address", "words"),
    [
        ("pagehand.db", "must be an address"),
        ("sqlite://", "names no file"),
        ("sqlite://data/x.db", "three slashes"),
        ("sqlite://x.db", "three slashes"),
        ("sqlite:///x.db?timeout=soon", "must be an address"),
        ("sqlite:///:memory:", "names no file"),
        (f"mysql://me:{PASSWORD}@127.0.0.1/shop", '"mysql://"'),
        (f"host=127.0.0.1 password={PASSWORD}", "must be an address"),
        (f"postgresql://me:{PASSWORD}/shop", "must be an address"),
        (f"postgresql://me:a@{PASSWORD}@127.0.0.1/shop", "%40"),
        (f"postgresql://me:a@b/{PASSWORD}@127.0.0.1/shop", "%40"),
    ],
)
def test_a_wrong_address_is_named(address, words):
    assert words in complaint(address)


def test_an_old_sqlite_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 34, 1))
    assert "needs SQLite 3.35 or newer" in complaint(f"sqlite:///{tmp_path / 'pagehand.db'}")


def test_a_ping_leaves_nothing_behind(database):
    assert database.ping()
    assert rows(database, tables.conversations) == 0


def test_a_missing_folder_is_named(tmp_path):
    path = tmp_path / "missing" / "pagehand.db"
    assert f"Cannot open the database sqlite:///{path.as_posix()}" in complaint(f"sqlite:///{path}")


def test_postgresql_is_reached_however_its_address_is_written(postgres, connect, monkeypatch):
    address = postgres.new_database()
    bare = address.replace(f":{PASSWORD}", "")
    assert connect(address.replace("postgresql", "postgres")).ping()
    assert connect(f" {bare}?password={PASSWORD}&sslmode=disable\n").ping()
    monkeypatch.setenv("PGPASSWORD", PASSWORD)
    assert connect(bare).ping()


def test_what_postgresql_refuses_is_passed_on(postgres):
    address = postgres.new_database("ENCODING LATIN1 TEMPLATE template0")
    bare = address.replace(f":{PASSWORD}", "")
    assert "Create one with UTF8" in complaint(address)
    assert "does not exist" in complaint(f"{bare}_typo?password={PASSWORD}")
    assert "authentication failed" in complaint(address.replace(PASSWORD, PASSWORD + "x"))
    assert '"colour"' in complaint(f"{address}?colour=red")


def test_a_restart_of_postgresql_is_survived(postgres, connect, caplog):
    address = postgres.new_database()
    busy, idle = connect(address), connect(address)
    token = paused(Store(busy))
    with postgres.stopped():
        assert not busy.ping()
        with pytest.raises(Refusal) as raised:
            read(Store(busy), token)
        assert f"127.0.0.1:{postgres.port}" in complaint(address)
    assert (raised.value.status, raised.value.code) == (503, "unavailable")
    assert "The database failed" in caplog.text
    assert PASSWORD not in caplog.text
    # `idle` still holds a connection from before, and its first request must not fail.
    assert read(Store(idle), token) == read(Store(busy), token)


def test_a_stricter_default_isolation_changes_nothing(postgres, connect):
    address = postgres.new_database()
    name = address.rpartition("/")[2]
    execute(address, f"ALTER DATABASE {name} SET default_transaction_isolation = serializable")
    store = Store(connect(address))
    token, _ = store.create("shop")
    together(lambda n: store.change(token, lambda c: c.ask(str(n), "Hi", 1)), range(6))
    assert len(read(store, token).messages) == 6
