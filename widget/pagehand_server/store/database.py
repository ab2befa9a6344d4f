"""Opens the database, brings it up to date, and hands out transactions."""

import contextlib
import logging
import secrets
import threading
from collections.abc import Iterator
from pathlib import Path

import alembic.command
import alembic.config
import alembic.script
import alembic.util
import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from ..core.errors import Refusal, SetupError
from .engines import BUSY_SECONDS, describe, open_engine
from .permissions import make_private
from .tables import conversations

logger = logging.getLogger("pagehand")

_PROBE_BYTES = 12_000
_REVISION = "SELECT version_num FROM alembic_version"
_FILE = "SELECT file FROM pragma_database_list WHERE name = 'main'"
# The advisory lock that migrations take on PostgreSQL. Every version must use the same number.
_MIGRATING = int.from_bytes(b"pagehand")
# Migrations run one at a time in a process, because Alembic keeps the running one in globals.
_alembic = threading.Lock()


class Database:
    """The server's database, opened and migrated.

    A later failure is logged, and raised as the Refusal 503 "unavailable". The same is raised for
    any use of the database after another release has migrated it.
    """

    def __init__(self, address: str, folder: Path = Path(), *, migrate: bool = True) -> None:
        """A relative SQLite path starts from `folder`.

        Without `migrate`, the database must exist, and is used at the revision that it has. A
        migration would stop a server of an earlier release that is still using it.
        """
        self._engine = open_engine(address, folder, create=migrate)
        self._is_sqlite = self._engine.name == "sqlite"
        # SQLite has one writer at a time. Queueing here is quicker than its own polling.
        self._writer = threading.Lock()
        #: SQLite's file. PostgreSQL has none.
        self.file: Path | None = None
        #: Whether another release had migrated the database when it was last used.
        self.is_superseded = False
        self._revision: str | None = None
        try:
            self._open(migrate)
        except BaseException:
            self.close()
            raise

    @contextlib.contextmanager
    def writing(self, *, empty_log: bool = False) -> Iterator[sa.Connection]:
        """Opens a transaction. A row that is read FOR UPDATE stays as it is until the commit.

        With `empty_log`, SQLite first moves its write-ahead log into its file, if it can.
        """
        with _reported(), self._transaction(empty_log=empty_log) as connection:
            self._check_revision(connection)
            yield connection

    @contextlib.contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        """Opens a connection for queries that change nothing. It holds up no writer."""
        with _reported(), self._engine.connect() as connection:
            self._check_revision(connection)
            yield connection

    def insert(self, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
        """Returns an INSERT in this database's dialect, which has `on_conflict_do_update`."""
        return sqlite.insert(table) if self._is_sqlite else postgresql.insert(table)

    def ping(self) -> bool:
        """Returns whether the database accepts a write of about the size of a visitor's turn."""
        id = secrets.token_hex(12)
        row = {"id": id, "token_hash": id, "site": "", "turn": "closed", "version": 0}
        # The row is large, because a small one could fit in an existing page even on a full disk.
        row |= {"subject": secrets.token_urlsafe(_PROBE_BYTES), "created_at": 0, "updated_at": 0}
        try:
            with self.writing() as connection:
                connection.execute(conversations.insert(), row)
                connection.execute(conversations.delete().where(conversations.c.id == id))
        except Refusal:
            return False
        return True

    def close(self) -> None:
        self._engine.dispose()

    def _check_revision(self, connection: sa.Connection) -> None:
        """Raises Refusal if another release has migrated the database.

        This release would ignore what a newer one stores, such as an edit on a card. No migration
        can come between this check and its transaction's commit: SQLite has one writer, and on
        PostgreSQL a migration waits for every transaction that has read this table.
        """
        found = connection.exec_driver_sql(_REVISION).scalar()
        was_superseded, self.is_superseded = self.is_superseded, found != self._revision
        if found != self._revision:
            reason = "Another release of Pagehand has migrated the database. Upgrade this replica."
            if not was_superseded:
                logger.error("%s It takes no more work.", reason)
            raise Refusal(503, "unavailable", reason)

    @contextlib.contextmanager
    def _transaction(self, *, empty_log: bool = False) -> Iterator[sa.Connection]:
        if self._is_sqlite:
            # Without this timeout, each writer in the queue would wait its full time for a locked
            # file, one after another.
            if not self._writer.acquire(timeout=BUSY_SECONDS):
                raise sa.exc.TimeoutError("database is locked")
            try:
                with self._engine.begin() as connection:
                    if empty_log:
                        _empty_log(connection)
                    connection.exec_driver_sql("BEGIN IMMEDIATE")
                    yield connection
            finally:
                self._writer.release()
        else:
            with self._engine.begin() as connection:
                yield connection

    def _open(self, migrate: bool) -> None:
        name = describe(self._engine.url)
        try:
            if self._is_sqlite:
                with self._engine.connect() as connection:
                    self.file = Path(connection.exec_driver_sql(_FILE).scalar_one())
                make_private(self.file)
            else:
                with self._engine.connect() as connection:
                    encoding = connection.scalar(sa.text("SHOW server_encoding"))
                if encoding != "UTF8":
                    raise SetupError(
                        f"The database {name} has the encoding {encoding}. Create one with UTF8."
                    )
            if migrate:
                self._migrate()
            else:
                self._adopt_revision(name)
        except sa.exc.DBAPIError as error:
            raise SetupError(f"Cannot open the database {name}: {_cause(error)}") from None
        except alembic.util.CommandError as error:
            raise SetupError(
                f"The database {name} was written by a newer Pagehand, "
                f"or by another program: {error}"
            ) from None

    def _adopt_revision(self, name: str) -> None:
        with self._engine.connect() as connection:
            if not sa.inspect(connection).has_table("alembic_version"):
                raise SetupError(f"No server has used the database {name}. Check `database`.")
            self._revision = connection.exec_driver_sql(_REVISION).scalar()
        # This raises for a revision that this release does not know.
        alembic.script.ScriptDirectory.from_config(_alembic_config()).get_revision(
            self._revision or ""
        )

    def _migrate(self) -> None:
        config = _alembic_config()
        with _alembic, self._transaction() as connection:
            scripts = alembic.script.ScriptDirectory.from_config(config)
            self._revision = scripts.get_current_head()
            if not self._is_sqlite:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATING)))
                self._wait_for_replicas(connection, scripts)
            config.attributes["connection"] = connection
            alembic.command.upgrade(config, "head")

    def _wait_for_replicas(
        self, connection: sa.Connection, scripts: alembic.script.ScriptDirectory
    ) -> None:
        """Waits for other replicas' transactions, and blocks new ones, if a migration is due."""
        if sa.inspect(connection).has_table("alembic_version"):
            earlier = {script.revision for script in scripts.walk_revisions()} - {self._revision}
            if connection.exec_driver_sql(_REVISION).scalar() in earlier:
                connection.exec_driver_sql("LOCK TABLE alembic_version IN ACCESS EXCLUSIVE MODE")


def _alembic_config() -> alembic.config.Config:
    config = alembic.config.Config()
    location = str(Path(__file__).with_name("migrations"))
    config.set_main_option("script_location", location.replace("%", "%%"))
    return config


def _empty_log(connection: sa.Connection) -> None:
    """Moves SQLite's write-ahead log into its file, if it can.

    Writers wait for this, so it gives up quickly if a long read is in the way. A full disk can stop
    it too.
    """
    connection.exec_driver_sql("PRAGMA busy_timeout = 500")
    try:
        connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").close()
    except sa.exc.OperationalError as error:
        logger.error("SQLite's log could not be emptied: %s", _cause(error))
    finally:
        connection.exec_driver_sql(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}")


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
    """Returns only an error's first line, since PostgreSQL goes on to quote the visitor's text."""
    return str(getattr(error, "orig", error)).partition("\n")[0]
