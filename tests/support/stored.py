"""Conversations written straight to the store, and threads that race for them."""

import threading
from concurrent.futures import ThreadPoolExecutor

import sqlalchemy as sa

from pagehand_server.core.calls import CallRecord
from pagehand_server.core.conversation import Message


def paused(store, text="Pay.", calls=("call_1",)):
    """A conversation that waits for these writes, with `text` in every part. Returns its token."""

    def begin(conversation):
        conversation.ask("question", text, 1.0)
        made = [
            CallRecord(id, "pay", "Paying", {"note": text}, False, 30.0, 1.0, 9e9) for id in calls
        ]
        conversation.answer(Message("answer", "assistant", text, 2.0, {"said": text}, made))

    token, _ = store.create("shop")
    store.change(token, begin)
    return token


def read(store, token):
    return store.change(token, lambda conversation: None)[0]


def rows(database, table):
    with database.reading() as connection:
        return connection.scalar(sa.select(sa.func.count()).select_from(table))


def together(work, items):
    """`work(item)` for each item, all released at once."""
    items = list(items)
    barrier = threading.Barrier(len(items))

    def released(item):
        barrier.wait()
        return work(item)

    with ThreadPoolExecutor(len(items)) as pool:
        return list(pool.map(released, items))
