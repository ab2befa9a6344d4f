import re

import pytest
import sqlalchemy as sa

from pagehand._contract.outcome import returned
from pagehand_server.core.conversation import Message
from pagehand_server.core.errors import Refusal
from pagehand_server.dashboard import catch_up
from pagehand_server.store import Counters, Offers, Store, retention, tables
from pagehand_server.store.retention import delete_conversation, sweep
from support.stored import paused, read, rows, together

DAY = 86_400


def test_one_conversation_is_deleted_with_all_its_parts(store, database):
    gone, kept = paused(store), paused(store)
    id = read(store, gone).id
    assert not delete_conversation(database, id + "\0")
    assert delete_conversation(database, id)
    assert not delete_conversation(database, id)
    with pytest.raises(Refusal, match="No conversation"):
        read(store, gone)
    assert len(read(store, kept).messages) == rows(database, tables.messages) == 2
    assert rows(database, tables.calls) == 1


def test_age_counts_from_the_last_change(store, database, clock):
    idle, active = paused(store), paused(store)
    clock.now += 80 * DAY
    read(store, idle)
    store.change(active, lambda conversation: conversation.stop())
    clock.now += 10 * DAY
    assert sweep(database, 90) == 0
    clock.now += 1
    assert sweep(database, 90) == 1
    assert read(store, active).turn == "stopped"


def test_ended_counters_and_stale_offers_go_too(database, clock):
    counters, offers = Counters(database), Offers(database)
    counters.add("old", 60)
    offers.record("shop", ["old", "pay"])
    clock.now += 2 * DAY
    counters.add("new", 60)
    offers.record("shop", ["pay"])
    assert sweep(database, 1.5) == 0
    assert rows(database, tables.counters) == counters.read("new") == 1
    assert rows(database, tables.offers) == 1


def test_replicas_sweep_at_once_in_batches(connect, address, store, database, clock, monkeypatch):
    monkeypatch.setattr(retention, "BATCH", 4)
    for _ in range(30):
        paused(store)
    clock.now += 2 * DAY
    paused(store)
    assert sum(together(lambda one: sweep(one, 1), [database, connect(address)])) == 30
    assert rows(database, tables.conversations) == rows(database, tables.calls) == 1


def test_a_sweep_leaves_a_conversation_that_is_being_resumed(connect, postgres, clock):
    database = connect(postgres.new_database())
    store = Store(database)
    token = paused(store)
    clock.now += 2 * DAY

    def resume(conversation):
        conversation.stop()
        return sweep(database, 1)

    assert store.change(token, resume)[1] == sweep(database, 1) == 0


def _in_files(folder):
    data = b"".join(path.read_bytes() for path in folder.glob("pagehand.db*"))
    return {int(number) for number in re.findall(rb"secret(\d+);", data)}


@pytest.fixture
def file(connect, tmp_path):
    return connect(f"sqlite:///{tmp_path / 'pagehand.db'}")


def test_deleted_text_is_in_none_of_sqlites_files(file, tmp_path, clock):
    store = Store(file)

    def write(n, times):
        def finish(conversation):
            conversation.claim("call_1", "tab", False, 3.0)
            conversation.report("call_1", returned(f"secret{n};"), 4000, None)
            conversation.answer(Message("last", "assistant", "Done.", 4.0))
            conversation.rate("last", "unhelpful", f"secret{n};")

        return store.change(paused(store, f"secret{n};" * times), finish)[0].id

    write(1, 1)
    write(2, 2000)
    clock.now += 2 * DAY
    ids = [write(3, 1), write(4, 2000), write(5, 1)]
    catch_up(file)
    assert _in_files(tmp_path) == {1, 2, 3, 4, 5}
    sweep(file, 1)
    assert _in_files(tmp_path) == {3, 4, 5}
    for id in ids[:2]:
        delete_conversation(file, id)
    assert _in_files(tmp_path) == {5}


def test_a_sweep_with_no_room_for_a_batch_deletes_one_at_a_time(
    store, database, clock, monkeypatch
):
    for _ in range(3):
        paused(store)
    clock.now += 2 * DAY

    def ask_to_erase(database, connection):
        if connection.scalar(sa.select(sa.func.count(tables.conversations.c.id))) < left.pop():
            raise Refusal(503, "unavailable", "The disk is full.")

    left = [0, 1, 2, 2]
    monkeypatch.setattr(retention, "ask_to_erase", ask_to_erase)
    assert sweep(database, 1) == 3 and not left
