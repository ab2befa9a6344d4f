"""A replica stops taking work once a newer release has migrated its database."""

import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from pagehand_server.core.errors import Refusal
from pagehand_server.dashboard import catch_up
from pagehand_server.store import Store, tables
from pagehand_server.store import database as module
from pagehand_server.store.expiry import expire_overdue
from pagehand_server.store.retention import sweep
from support.stored import paused, read, rows


@pytest.fixture
def upgrade(database, connect, address, tmp_path, monkeypatch):
    """Starts a replica of the next release, which has one more migration."""
    folder = tmp_path / "next" / "migrations"
    shutil.copytree(Path(module.__file__).with_name("migrations"), folder)
    with database.reading() as connection:
        head = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    source = f"revision = 'next'\ndown_revision = '{head}'\ndef upgrade(): pass\n"
    (folder / "versions" / "next.py").write_text(source)
    monkeypatch.setattr(module, "__file__", str(folder.with_name("database.py")))
    return lambda: connect(address)


def test_neither_requests_nor_chores_go_on(database, store, upgrade, caplog):
    token = paused(store)
    newer = upgrade()
    for work in (
        lambda: store.create("shop"),
        lambda: store.head(token),
        lambda: store.change(token, lambda c: c.stop()),
        lambda: sweep(database, -1),
        lambda: expire_overdue(database, -9e9, lambda: True),
        lambda: catch_up(database),
    ):
        with pytest.raises(Refusal, match="Upgrade this replica") as raised:
            work()
        assert (raised.value.status, raised.value.code) == (503, "unavailable")
    assert not database.ping() and caplog.text.count("takes no more work") == 1
    assert read(Store(newer), token).turn == "open" and rows(newer, tables.conversations) == 1


@pytest.mark.parametrize("address", ["postgresql"], indirect=True)
def test_a_migration_falls_between_transactions(database, store, upgrade):
    """One that has begun ends before it. One that begins while it waits is refused."""
    with ThreadPoolExecutor(2) as pool:
        with database.writing() as connection:

            def wait_for_queue(length, future):
                queued = "SELECT count(*) FROM pg_locks WHERE NOT granted"
                while connection.exec_driver_sql(queued).scalar() < length:
                    assert not future.done()
                    time.sleep(0.01)

            wait_for_queue(1, migrating := pool.submit(upgrade))
            wait_for_queue(2, late := pool.submit(store.create, "shop"))
        with pytest.raises(Refusal, match="Upgrade this replica"):
            late.result()
        assert rows(migrating.result(), tables.conversations) == 0


@pytest.mark.parametrize("address", ["postgresql"], indirect=True)
def test_a_replica_of_the_same_release_starts_without_waiting(database, connect, address):
    with database.writing():
        assert connect(address).ping()
