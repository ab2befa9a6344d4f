"""Opens the database, brings it up to date, and hands out transactions."""

import contextlib
import logging
import secrets
import threading
from collections.abc import Iterator
from pathlib import Path

import alembic.command
import alembic.config
import alembic.util
import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from ..core.errors import Refusal, SetupError
from .engines import BUSY_SECONDS, describe, open_engine
from .tables import conversations

logger = logging.getLogger("pagehand")

#: A larger SQLite database is not rewritten after a deletion: visitors would wait too long.
REWRITE_BYTES = 100_000_000
_PROBE_BYTES = 12_000
_BYTES_IN_USE = sa.text(
    "SELECT (page_count - freelist_count) * page_size "
    "FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
)
# The advisory lock that migrations take on PostgreSQL. Every version must use the same number.
_MIGRATING = int.from_bytes(b"pagehand")
# Alembic keeps the running migration in globals.
_alembic = threading.Lock()


class Database:
    """Once it is open, a failure is logged, and raised as the Refusal 503 "unavailable"."""

    def __init__(self, address: str, folder: Path = Path()) -> None:
        """A relative SQLite path starts from `folder`."""
        self._engine = open_engine(address, folder)
        self._is_sqlite = self._engine.name == "sqlite"
        # SQLite has one writer at a time. Queueing here is quicker than its own polling.
        self._writer = threading.Lock()
        try:
            self._open()
        except BaseException:
            self.close()
            raise

    @contextlib.contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """A transaction. A row that is read FOR UPDATE stays as it is until the commit."""
        with _reported(), self._transaction() as connection:
            yield connection

    @contextlib.contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        """For queries that change nothing. It holds up no writer."""
        with _reported(), self._engine.connect() as connection:
            yield connection

    def insert(self, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
        """An INSERT that has `on_conflict_do_update`."""
        return sqlite.insert(table) if self._is_sqlite else postgresql.insert(table)

    def ping(self) -> bool:
        """Whether the database takes a write, of about the size of a visitor's turn."""
        id = secrets.token_hex(12)
        row = {"id": id, "token_hash": id, "site": "", "turn": "closed", "version": 0}
        # A smaller row could fit in a page that a full disk has already given out.
        row |= {"subject": secrets.token_urlsafe(_PROBE_BYTES), "created_at": 0, "updated_at": 0}
        try:
            with self.writing() as connection:
                connection.execute(conversations.insert(), row)
                connection.execute(conversations.delete().where(conversations.c.id == id))
        except Refusal:
            return False
        return True

    def erase_deleted(self, *, rewrite: bool) -> None:
        """Take what was deleted out of SQLite's files. Writers wait for this.

        SQLite zeroes a deleted row, but not a copy that it left when moving the row between pages:
        only rewriting the file removes those. Then its log, which has the earlier pages, is
        emptied. That gives way to a long read, and the next sweep tries again.
        """
        if not self._is_sqlite:
            return
        with self._writer, self.reading() as connection:
            if rewrite and connection.execute(_BYTES_IN_USE).scalar_one() <= REWRITE_BYTES:
                connection.exec_driver_sql("VACUUM")
            connection.exec_driver_sql("PRAGMA busy_timeout = 500")
            try:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").close()
            finally:
                connection.exec_driver_sql(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}")

    def close(self) -> None:
        self._engine.dispose()

    @contextlib.contextmanager
    def _transaction(self) -> Iterator[sa.Connection]:
        if self._is_sqlite:
            # Else each of a queue of writers would wait out a locked file in its turn.
            if not self._writer.acquire(timeout=BUSY_SECONDS):
                raise sa.exc.TimeoutError("database is locked")
            try:
                with self._engine.begin() as connection:
                    connection.exec_driver_sql("BEGIN IMMEDIATE")
                    yield connection
            finally:
                self._writer.release()
        else:
            with self._engine.begin() as connection:
                yield connection

    def _open(self) -> None:
        name = describe(self._engine.url)
        try:
            if not self._is_sqlite:
                with self._engine.connect() as connection:
                    encoding = connection.scalar(sa.text("SHOW server_encoding"))
                if encoding != "UTF8":
                    raise SetupError(
                        f"The database {name} has the encoding {encoding}. Create one with UTF8."
                    )
            self._migrate()
        except sa.exc.DBAPIError as error:
            raise SetupError(f"Cannot open the database {name}: {_cause(error)}") from None
        except alembic.util.CommandError as error:
            raise SetupError(
                f"The database {name} was written by a newer Pagehand, "
                f"or by another program: {error}"
            ) from None

    def _migrate(self) -> None:
        config = alembic.config.Config()
        location = str(Path(__file__).with_name("migrations"))
        config.set_main_option("script_location", location.replace("%", "%%"))
        with _alembic, self._transaction() as connection:
            if not self._is_sqlite:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATING)))
            config.attributes["connection"] = connection
            alembic.command.upgrade(config, "head")


@contextlib.contextmanager
def _reported() -> Iterator[None]:
    try:
        yield
    except (sa.exc.DBAPIError, sa.exc.TimeoutError) as error:
        logger.error("The database failed: %s", _cause(error))
        raise Refusal(
            503, "unavailable", "The database failed. The server's log says why."
        ) from None


def _cause(error: sa.exc.SQLAlchemyError) -> str:
    """The first line only: PostgreSQL goes on to quote the row, with what the visitor wrote."""
    return str(getattr(error, "orig", error)).partition("\n")[0]
