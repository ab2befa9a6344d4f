"""From the `database` setting to an engine that is set up for SQLite or PostgreSQL."""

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
# The first with RETURNING.
_OLDEST_SQLITE = (3, 35)
_POSTGRESQL = ("postgresql", "postgres", "postgresql+psycopg")
# Without these, a database that has vanished holds a request for many minutes.
_PATIENCE = {
    "connect_timeout": "5",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "tcp_user_timeout": "20000",
}


def open_engine(address: str, folder: Path) -> sa.Engine:
    """A relative SQLite path starts from `folder`. No message repeats the address."""
    try:
        return _engine(address, folder)
    except (sa.exc.ArgumentError, ValueError, TypeError):  # From its form, or from its query.
        raise SetupError(f"{_EXPECTED}.") from None


def _engine(address: str, folder: Path) -> sa.Engine:
    url = sa.make_url(address.strip())
    scheme = url.drivername.lower()
    if scheme in _POSTGRESQL:
        # The rest of such a password would be taken for the host, and shown in errors.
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
    return _sqlite(url.set(drivername=scheme, database=str(folder / url.database)))


def describe(url: sa.URL) -> str:
    """The address without its password, or its query, which may hold one."""
    scheme = url.get_backend_name()
    return str(sa.URL.create(scheme, url.username, None, url.host, url.port, url.database))


def _postgresql(url: sa.URL) -> sa.Engine:
    options = {"application_name": "pagehand", **_PATIENCE, **url.query, "client_encoding": "utf8"}
    engine = sa.create_engine(
        url.set(drivername="postgresql+psycopg", query=options),
        hide_parameters=True,
        # Whatever the database's default: a row lock must be followed by fresh reads.
        isolation_level="READ COMMITTED",
        # Connections from before a restart are replaced, and no request fails on one.
        pool_pre_ping=True,
        pool_size=10,
        max_overflow=5,
    )
    sa.event.listen(engine, "connect", _configure_postgresql)
    return engine


def _configure_postgresql(connection: Any, record: object) -> None:
    # A machine that vanishes in a transaction would otherwise keep its row locked for hours.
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
    connection.isolation_level = None  # Transactions are begun by hand.
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")
    # When processes turn a new file to WAL together, SQLite refuses some without waiting.
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
