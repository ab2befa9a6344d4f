"""Turns the `database` setting into an engine that is set up for SQLite or PostgreSQL."""

import sqlite3
import time
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from ..core.errors import SetupError
from .permissions import create_private

#: Seconds that SQLite waits for another process to finish writing.
BUSY_SECONDS = 30

_EXPECTED = (
    'database must be an address such as "sqlite:///pagehand.db" '
    'or "postgresql://user@host/pagehand"'
)
# This is the first version of SQLite that has RETURNING.
_OLDEST_SQLITE = (3, 35)
_POSTGRESQL = ("postgresql", "postgres", "postgresql+psycopg")
# Without these timeouts, a database that has vanished would block a request for many minutes.
_TIMEOUTS = {
    "connect_timeout": "5",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "tcp_user_timeout": "20000",
}


def open_engine(address: str, folder: Path, *, create: bool = True) -> sa.Engine:
    """Returns an engine for the address.

    A relative SQLite path starts from `folder`, and no error repeats the address, which may hold a
    password. Without `create`, a SQLite file must exist.
    """
    try:
        return _engine(address, folder, create)
    except (sa.exc.ArgumentError, ValueError, TypeError):  # The address or its query is malformed.
        raise SetupError(f"{_EXPECTED}.") from None


def _engine(address: str, folder: Path, create: bool) -> sa.Engine:
    url = sa.make_url(address.strip())
    scheme = url.drivername.lower()
    if scheme in _POSTGRESQL:
        # The part of a password after an "@" would be taken for the host, and shown in errors.
        if url.password is not None and address.count("@") > 1:
            raise SetupError('database has an "@" too many. In a password, write it as %40.')
        return _postgresql(url)
    if scheme != "sqlite":
        raise SetupError(f'{_EXPECTED}; got one that starts with "{url.drivername}://".')
    if url.host or url.port or url.username or url.password:
        raise SetupError(
            'database needs three slashes before a relative path, as in "sqlite:///data/pagehand.db"'
            ", and four before an absolute one; got two."
        )
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise SetupError(
            f"Pagehand needs SQLite {'.'.join(map(str, _OLDEST_SQLITE))} or newer, but this Python "
            f"has {sqlite3.sqlite_version}. Use a newer Python, or PostgreSQL as the database."
        )
    if not url.database or url.database == ":memory:":
        raise SetupError(f"{_EXPECTED}; got one that names no file.")
    if not create and not (folder / url.database).is_file():
        raise SetupError(f"There is no database at {folder / url.database}. Check `database`.")
    return _sqlite(url.set(drivername=scheme, database=str(folder / url.database)))


def describe(url: sa.URL) -> str:
    """Returns the address without its password, and without its query, which may hold one."""
    scheme = url.get_backend_name()
    return str(sa.URL.create(scheme, url.username, None, url.host, url.port, url.database))


def _postgresql(url: sa.URL) -> sa.Engine:
    options = {"application_name": "pagehand", **_TIMEOUTS, **url.query, "client_encoding": "utf8"}
    # Guides to PgBouncer suggest this parameter, which psycopg cannot take as text.
    options.pop("prepare_threshold", None)
    engine = sa.create_engine(
        url.set(drivername="postgresql+psycopg", query=options),
        hide_parameters=True,
        # A prepared statement belongs to one connection to PostgreSQL, and a pooler such as
        # PgBouncer may give each transaction another.
        connect_args={"prepare_threshold": None},
        # Reads after taking a row lock must see fresh data, whatever the database's default.
        isolation_level="READ COMMITTED",
        # This replaces connections from before a restart, so that no request fails on one.
        pool_pre_ping=True,
        pool_size=10,
        max_overflow=5,
    )
    sa.event.listen(engine, "connect", _configure_postgresql)
    return engine


def _configure_postgresql(connection: Any, record: object) -> None:
    # Without keepalives, a replica that vanishes in a transaction would keep its row locked for
    # hours.
    connection.execute(
        "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; "
        "SET tcp_keepalives_count = 3"
    )
    connection.commit()


def _sqlite(url: sa.URL) -> sa.Engine:
    engine = sa.create_engine(url, hide_parameters=True, connect_args={"timeout": BUSY_SECONDS})
    sa.event.listen(engine, "connect", _configure_sqlite)
    if url.database and "uri" not in url.query:
        create_private(Path(url.database))
    return engine


def _configure_sqlite(connection: Any, record: object) -> None:
    connection.isolation_level = None  # `Database` begins transactions itself.
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")
    # When several processes switch a new file to WAL at once, SQLite refuses some of them without
    # waiting, so this retries.
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
