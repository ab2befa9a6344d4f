"""The released database, on either engine, has its old conversations counted rightly."""

import hashlib
import json
import secrets
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import alembic.command
import alembic.config
import sqlalchemy as sa

from pagehand_server import store
from pagehand_server.dashboard import catch_up, transcripts
from pagehand_server.dashboard.filters import Filters
from pagehand_server.dashboard.overview import overview
from pagehand_server.store import history
from pagehand_server.store.engines import open_engine

DUMP = Path(__file__).with_name("written") / "0.1.0" / "dump.sql"
TABLES = ("conversations", "messages", "calls")
# As that release's `basic` wrote them: the question, its answer after a search, and the memo.
BASIC = [
    ("Bitcoin?", "Sorry, I don't have an answer for that. Here is what I can do right now:", None),
    ("My order?", "What is the order ID?", json.dumps({"basic": {"tool": "get_order"}})),
    ("This page?", "It is about tea.", None),
]


def released_rows():
    with closing(sqlite3.connect(":memory:")) as source:
        source.executescript(DUMP.read_text(encoding="utf-8"))
        source.row_factory = sqlite3.Row
        rows = {name: list(map(dict, source.execute(f"SELECT * FROM {name}"))) for name in TABLES}
    search = next(call for call in rows["calls"] if call["name"] == "search_entries")
    for question, answer, memo in BASIC:
        head = {"id": question, "token_hash": question, "turn": "closed", "site": "blog"}
        head["subject"] = "ann" if memo else secrets.token_urlsafe(6000)
        rows["conversations"].append(rows["conversations"][0] | head)
        own = {"conversation_id": question}
        said = [("user", question, None), ("assistant", "", None), ("assistant", answer, memo)]
        for n, (role, text, kept) in enumerate(said):
            message = {"position": n, "role": role, "text": text, "memo": kept}
            rows["messages"].append(rows["messages"][0] | own | message)
        rows["calls"].append(search | own)
    for call in rows["calls"]:
        call["read_only"] = bool(call["read_only"])
    return rows


def test_earlier_spending_keeps_its_mean_and_old_text_is_found_without_accents(address, connect):
    config, engine = alembic.config.Config(), open_engine(address, Path())
    config.set_main_option("script_location", str(Path(store.__file__).with_name("migrations")))
    now = time.time()
    with engine.begin() as connection:
        config.attributes["connection"] = connection
        alembic.command.upgrade(config, "0006")
        # Two more conversations of the same size were deleted on each site.
        for statement in (
            "INSERT INTO conversations (id, token_hash, site, turn, version, digested, tokens, "
            f"created_at, updated_at) VALUES ('a', 'a', 'shop', 'closed', 1, 1, 111, {now}, {now})",
            "INSERT INTO messages (conversation_id, position, id, role, text, created_at) "
            f"VALUES ('a', 0, 'm', 'user', 'Café', {now})",
            f"INSERT INTO spending VALUES ({now // 86400}, 'shop', 333), "
            f"({now // 86400}, 'blog', 222)",
        ):
            connection.exec_driver_sql(statement)
    engine.dispose()

    catch_up(database := connect(address))
    with database.reading() as connection:
        total = overview(connection, "", 7).total
        assert (total.tokens, total.tokens_each, total.priced_tokens) == (555, 111, 0)
        assert transcripts.matching(connection, Filters(q="cafe")) == ["a"]


def test_old_conversations_are_counted_and_found(address, connect, clock):
    rows = released_rows()
    clock.now = max(row["updated_at"] for row in rows["conversations"]) + 1
    key, midnight = hashlib.sha256(b"tokens:shop").hexdigest(), (time.time() // 86400 + 1) * 86400
    rows["counters"] = [{"key": key, "ends_at": midnight, "count": 1234}]
    config, engine = alembic.config.Config(), open_engine(address, Path())
    config.set_main_option("script_location", str(Path(store.__file__).with_name("migrations")))
    with engine.begin() as connection:
        config.attributes["connection"] = connection
        alembic.command.upgrade(config, "0001")
        for name, found in rows.items():
            values = ", ".join(f":{column}" for column in found[0])
            connection.execute(sa.text(f"INSERT INTO {name} VALUES ({values})"), found)
    engine.dispose()

    database = connect(address)
    [listed] = history.History(database).page("blog", "ann")["conversations"]
    assert listed["title"] == "My order?"
    assert catch_up(database) == 0
    with database.reading() as connection:
        blog, shop = (overview(connection, site, 7) for site in ("blog", "shop"))
        assert (blog.total.conversations, blog.total.answered, blog.total.unanswered) == (3, 2, 1)
        written_in = {message["conversation_id"] for message in rows["messages"]}
        assert shop.total.conversations == len(written_in) - len(BASIC)
        assert shop.tokens_today == {"shop": 1234}
        assert transcripts.matching(connection, Filters(unanswered="1", site="blog")) == [
            "Bitcoin?"
        ]
        failed = {row["conversation_id"] for row in rows["calls"] if row["state"] == "unknown"}
        assert set() < failed <= set(transcripts.matching(connection, Filters(failed="1")))
        assert len(transcripts.matching(connection, Filters(q="REFUNDS", site="shop"))) == 1
