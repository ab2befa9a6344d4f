"""Deleted text leaves SQLite's files, with no rewrite, whatever goes wrong on the way."""

import random
import re
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import pytest

from pagehand_server.store import Store, erasure, sweeper, tables
from pagehand_server.store.erasure import erase
from pagehand_server.store.history import History
from pagehand_server.store.retention import delete_conversation, delete_user, sweep
from support.stored import paused, read, rows

DAY = 86_400
RELEASED = Path(__file__).with_name("written") / "59a1eff" / "dump.sql"
COUNT = 3000

# No file may grow past 300 kB: SQLite's log has that much room, and a copy of the file has none.
# The limit also forbids writing in place beyond it, so the log cannot be emptied either.
DELETE_WITH_LITTLE_ROOM = """
import resource, sys
from pagehand_server.store import Database
from pagehand_server.store.retention import delete_conversation
database = Database(sys.argv[1])
resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))
assert delete_conversation(database, "2999")
"""
# Writes from another process, whose connection caches pages of its own.
WRITE = """
import sys
from pagehand_server.store import Database, Store
store = Store(Database(sys.argv[1]))
print("ready", flush=True)
for n in range(150):
    store.change(store.create("shop")[0], lambda c: c.ask("q", "kept " * n + ".", 1))
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "pagehand.db"


@pytest.fixture
def address(path):
    return f"sqlite:///{path}"


def in_files(path):
    """Read by another process: closing a file here would drop SQLite's locks on it."""
    show = "import sys; [sys.stdout.buffer.write(open(f, 'rb').read()) for f in sys.argv[1:]]"
    command = [sys.executable, "-IS", "-c", show, *path.parent.glob("pagehand.db*")]
    data = subprocess.run(command, capture_output=True, check=True).stdout
    return {int(number) for number in re.findall(rb"secret(\d+);", data)}


def fill(path, now):
    """Returns each conversation's age. Deleting by age makes SQLite merge pages here and there."""
    chance = random.Random(1)  # With this seed, SQLite 3.40 leaves stray copies of four rows.
    ages = [chance.randrange(6) for _ in range(COUNT)]
    with closing(sqlite3.connect(path)) as file, file:
        file.execute("PRAGMA secure_delete = ON")
        for n, age in enumerate(ages):
            file.execute(
                "INSERT INTO conversations (id, token_hash, site, turn, version, created_at, "
                "updated_at) VALUES (?, ?, 'shop', 'closed', 1, 0, ?)",
                (str(n), str(n), now - age * DAY),
            )
            file.execute(
                "INSERT INTO messages (conversation_id, position, id, role, text, created_at) "
                "VALUES (?, 0, 'q', 'user', ?, 0)",
                (str(n), f"secret{n};" * chance.randint(1, 40)),
            )
    return ages


def within(ages, days):
    return {n for n, age in enumerate(ages) if age <= days}


def is_sound(database):
    with database.reading() as connection:
        return connection.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"


@pytest.mark.parametrize("step", [erasure.STEP_PAGES, 50])
def test_no_copy_is_left_of_rows_that_sqlite_has_moved(database, path, clock, monkeypatch, step):
    monkeypatch.setattr(erasure, "STEP_PAGES", step)
    ages = fill(path, clock.now)
    for days in (4, 3, 2, 1):
        sweep(database, days)
        erase(database)
        with database.writing() as connection:  # This would write back any page in the cache.
            connection.execute(tables.messages.update().values(created_at=days))
        assert in_files(path) == within(ages, days)
    assert is_sound(database) and rows(database, tables.counters) == 0


def test_what_the_released_server_left_behind_goes_after_the_upgrade(path, address, connect, clock):
    with closing(sqlite3.connect(path)) as file:
        file.executescript(RELEASED.read_text(encoding="utf-8"))
    ages = fill(path, clock.now)
    with closing(sqlite3.connect(path, isolation_level=None)) as file:
        file.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
        batch = "SELECT id FROM conversations WHERE updated_at < ? LIMIT 100"
        for days in (4, 3, 2, 1):
            cutoff = [clock.now - days * DAY]
            while file.execute(f"DELETE FROM conversations WHERE id IN ({batch})", cutoff).rowcount:
                pass
    kept = within(ages, 1)
    if in_files(path) == kept:
        pytest.skip("This SQLite has left no stray copy")
    erase(database := connect(address))
    assert in_files(path) == kept
    assert delete_conversation(database, str(kept.pop()))
    assert in_files(path) == kept and is_sound(database)


def test_a_deletion_needs_no_room_for_a_copy(database, path, clock, monkeypatch):
    """The log, where SQLite writes all changes first, is measured before each emptying."""
    fill(path, clock.now)
    sweep(database, 90)
    size, logs, writing = path.stat().st_size, [], database.writing

    def measured(**options):
        logs.append(Path(f"{path}-wal").stat().st_size)
        return writing(**options)

    monkeypatch.setattr(database, "writing", measured)
    assert delete_conversation(database, "7") and database.ping()
    assert 7 not in in_files(path)
    assert path.stat().st_size == size and 0 < max(logs) < size / 10


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on a file's size")
def test_a_full_disk_fails_no_deletion_and_a_restart_erases_it(path, address, connect, clock):
    connect(address).close()
    fill(path, clock.now)
    command = [sys.executable, "-c", DELETE_WITH_LITTLE_ROOM, address]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0 and "could not be emptied" in done.stderr
    assert 2999 in in_files(path)
    erase(database := connect(address))
    assert in_files(path) == set(range(2999)) and is_sound(database)


@pytest.mark.parametrize("by", ["id", "user", "history"])
def test_the_sweeper_takes_up_erasing_that_failed(database, store, path, monkeypatch, caplog, by):
    id = store.change(paused(store, "secret1;"), lambda c: c.admit("ann"))[0].id

    def fail(*given):
        raise OSError("No space left on device")

    zero_gaps, erased = erasure.zero_gaps, threading.Event()
    monkeypatch.setattr(erasure, "zero_gaps", fail)
    if by == "history":
        History(database).delete("shop", "ann", id)
    else:
        assert (
            delete_user(database, "ann", None)
            if by == "user"
            else delete_conversation(database, id)
        )
    assert "will be tried again" in caplog.text and rows(database, tables.counters) == 1
    monkeypatch.setattr(erasure, "zero_gaps", zero_gaps)
    monkeypatch.setattr(sweeper, "sweep", lambda *given: 0)
    monkeypatch.setattr(sweeper, "_PAUSE_SECONDS", 0.01)
    with closing(sweeper.Sweeper(database, 90)) as upkeep:
        upkeep.chores.append(lambda *given: erased.set())
        assert erased.wait(30)
    assert rows(database, tables.counters) == 0 and not in_files(path)


def test_a_long_read_only_puts_the_erasing_off(database, store, path):
    id = read(store, paused(store, "secret1;")).id
    with database.reading() as connection:
        connection.exec_driver_sql("BEGIN")
        connection.execute(tables.messages.select()).all()
        assert delete_conversation(database, id)
    assert in_files(path) == {1}
    erase(database)
    assert in_files(path) == set()


def test_erasing_harms_nothing_that_another_process_writes(database, address, path, clock):
    ages = fill(path, clock.now)
    with subprocess.Popen([sys.executable, "-c", WRITE, address], stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        gone = []
        while writer.poll() is None or not gone:
            gone.append(len(gone) * 7 % COUNT)
            delete_conversation(database, str(gone[-1]))
    erase(database)
    assert writer.returncode == 0 and is_sound(database)
    assert in_files(path) == within(ages, 9) - set(gone)
    assert rows(database, tables.messages) == COUNT - len(set(gone)) + 150
    assert read(Store(database), paused(Store(database))).messages
