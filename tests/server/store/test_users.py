"""`pagehand users`, while another connection has the database open as a server would."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from pagehand_server.cli import main
from pagehand_server.dashboard import catch_up
from pagehand_server.store import tables
from support.history import PRIVATE, call, conversation, write
from support.stored import rows

DUMP = Path(__file__).with_name("written") / "0.1.0" / "dump.sql"


@pytest.fixture
def users(tmp_path, capsys):
    def users(address, *arguments):
        config = tmp_path / "pagehand.toml"
        site = '[sites.shop]\norigins = ["https://shop.example"]'
        config.write_text(f"database = {json.dumps(address)}\n{site}")
        return main(["users", *arguments, "--config", str(config)]), *capsys.readouterr()

    return users


@pytest.fixture
def filled(database):
    order = call("get_order", arguments={"id": "7\ud83d"})
    write(
        database,
        conversation("Thé for Zoë?", [order], subject="ada", ago=9, notes={"comment": "Slow"}),
        conversation("On the blog", subject="ada", site="blog"),
        *(conversation("Not hers", subject=other) for other in ("Ada", "ada ", "adam", None)),
    )
    catch_up(database)


def test_an_export_has_all_of_one_user_and_nothing_of_others(users, address, filled):
    code, out, err = users(address, "export", "ada")
    shop, blog = json.loads(out)["conversations"]
    assert (code, shop["site"], blog["site"]) == (0, "shop", "blog")
    assert "1 on shop, 1 on blog" in err
    asked, step, answer = shop["messages"]
    assert (asked["text"], answer["comment"], answer["memo"]) == ("Thé for Zoë?", "Slow", [PRIVATE])
    assert json.loads(step["calls"][0]["result"]) == {"error": PRIVATE}
    assert step["calls"][0]["arguments"] == {"id": "7\ud83d"}
    assert "Not hers" not in out
    assert "token_hash" not in out
    assert "Zoë" not in users(address, "export", "ada", "--site", "blog")[1]
    assert json.loads(users(address, "export", "%")[1])["conversations"] == []


def test_a_deletion_needs_yes_and_takes_only_that_user(users, address, database, filled):
    for mistake in ([], ["--yes", "--site", "shpo"], ["--yes", "--site", ""]):
        assert users(address, "delete", "ada", *mistake)[0] == 1
    assert rows(database, tables.conversations) == 6
    assert "Deleted 1 conversation " in users(address, "delete", "ada", "--yes", "--site=blog")[1]
    assert "Deleted 1 conversation " in users(address, "delete", "ada", "--yes")[1]
    left = (tables.conversations, tables.digests, tables.questions, tables.calls, tables.uses)
    assert [rows(database, table) for table in left] == [4, 4, 4, 0, 0]
    assert database.ping()
    for file in database.file.parent.glob("pagehand.db*") if database.file else ():
        assert "Zoë".encode() not in file.read_bytes()


def test_a_database_that_no_server_has_used_is_a_mistake(users, address, tmp_path):
    code, out, err = users(address, "export", "ada")
    assert (code, out) == (1, "")
    assert "Check `database`" in err
    assert not list(tmp_path.glob("*.db"))


def test_an_earlier_releases_database_is_not_migrated_under_its_server(users, tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.db", isolation_level=None)) as old:
        old.executescript(DUMP.read_text(encoding="utf-8"))
        old.execute("UPDATE conversations SET subject = 'ada'")
        exported = json.loads(users("sqlite:///old.db", "export", "ada")[1])["conversations"]
        made = [call for one in exported for said in one["messages"] for call in said["calls"]]
        assert len(made) == old.execute("SELECT count(*) FROM calls").fetchone()[0] > 0
        assert users("sqlite:///old.db", "delete", "ada", "--yes")[0] == 0
        assert old.execute("SELECT count(*) FROM messages").fetchone() == (0,)
        assert old.execute("SELECT * FROM alembic_version").fetchall() == [("0001",)]
