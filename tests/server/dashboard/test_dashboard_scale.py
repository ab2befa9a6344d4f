"""Work is read from SQLite's count of steps and PostgreSQL's plans, which no load disturbs."""

from contextlib import closing

import sqlalchemy as sa

from pagehand_server.dashboard import catch_up, transcripts
from pagehand_server.dashboard.filters import Filters
from pagehand_server.dashboard.overview import overview
from pagehand_server.store import Database
from pagehand_server.store.tables import IS_OPEN, UNDIGESTED
from support.history import call, conversation, write
from support.postgres import execute


def test_a_page_takes_the_same_work_with_ten_times_the_conversations(database):
    def add(numbers):
        write(database, *(conversation("q", [call("pay")], at=n) for n in numbers))

    def steps(**cursor):
        counted = []
        with database.reading() as connection:
            sqlite = connection.connection.driver_connection
            sqlite.set_progress_handler(lambda: counted.append(1), 1)
            page = transcripts.page(connection, Filters(), **cursor)
            sqlite.set_progress_handler(None, 1)
        assert len(page.transcripts) == transcripts.PAGE_SIZE
        return len(counted)

    cursors = [{}, {"before": "100_a"}, {"after": "100_a"}]
    add(range(200))
    few = [steps(**cursor) for cursor in cursors]
    add(range(200, 2000))
    for cursor, before in zip(cursors, few, strict=True):
        assert steps(**cursor) <= before * 1.1


def test_so_do_the_overview_and_the_checks_before_every_page(database):
    def steps(count):
        write(
            database, *(conversation("q", [call("pay")], ago=n % 9 * 86400) for n in range(count))
        )
        catch_up(database)
        counted = []
        with database.reading() as connection:
            sqlite = connection.connection.driver_connection
            sqlite.set_progress_handler(lambda: counted.append(1), 1)
            assert overview(connection, "", 30).total.conversations >= count
            sqlite.execute(f"SELECT id FROM conversations WHERE {UNDIGESTED} AND updated_at <= 9e9")
            sqlite.execute(f"SELECT conversation_id FROM calls WHERE {IS_OPEN} AND deadline <= 9e9")
            sqlite.set_progress_handler(None, 1)
        return len(counted)

    assert steps(100) * 1.1 >= steps(900)


def test_postgresql_sees_that_nothing_has_changed_without_reading_the_table(postgres):
    address, asked = postgres.new_database(), []
    with closing(Database(address)) as database:
        write(database, *(conversation("q", []) for _ in range(300)))
        catch_up(database)
        execute(address, "VACUUM ANALYZE")
        with database.reading() as connection:
            engine = connection.engine
        sa.event.listen(engine, "before_cursor_execute", lambda *given: asked.append(given[2:4]))
        catch_up(database)
        # Every connection first reads the schema's revision.
        [_revision, (statement, values)] = asked
        with database.reading() as connection:
            plan = connection.exec_driver_sql(f"EXPLAIN {statement}", values).all()
    assert "ix_undigested" in str(plan)
