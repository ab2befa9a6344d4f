"""A user's list of conversations, and the way in by id."""

import secrets

import pytest

from pagehand_server.core.errors import Refusal
from pagehand_server.store import history
from support.history import conversation, write


def titles(database, subject, site="shop"):
    """From all pages."""
    found, before = [], ""
    while before is not None:
        page = history.History(database).page(site, subject, before)
        assert len(page["conversations"]) <= history.PAGE_SIZE
        found += [listed["title"] for listed in page["conversations"]]
        before = page["next"]
    return found


def test_the_pages_hold_each_conversation_once_the_latest_first(database, store):
    count = 2 * history.PAGE_SIZE + 1
    write(database, *(conversation(str(n), subject="ann", at=n // 3 + 0.1) for n in range(count)))
    store.create("shop", "ann")  # Nobody wrote in it.
    found = list(map(int, titles(database, "ann")))
    assert sorted(found) == list(range(count))
    assert [n // 3 for n in found] == sorted((n // 3 for n in found), reverse=True)


def test_only_exactly_that_user_on_that_site_lists_or_deletes_one(database):
    # Too long for a PostgreSQL index, and alike in all that the index holds.
    long = secrets.token_urlsafe(6000)
    users = ["42", "142", "42 ", "ann", "Ann", "%", f"{long}a", f"{long}b"]
    ids = write(database, *(conversation(user[-9:], subject=user) for user in users))
    ids += write(database, conversation("Blog", subject="42", site="blog"), conversation("Nobody"))
    assert database.ping()
    for id in ids:
        for user in ("42", f"{long}a"):
            history.History(database).delete("shop", user, id)
    left = {user: [] if user in ("42", f"{long}a") else [user[-9:]] for user in users}
    assert {user: titles(database, user) for user in users} == left
    assert titles(database, "42", "blog") == ["Blog"]


def test_an_id_opens_only_a_conversation_that_is_already_that_users(store):
    (_, own), (_, anonymous) = store.create("shop", "ann"), store.create("shop", None)
    assert store.change(f"{own.id}.tab", lambda c: c.admit("ann"))[0].id == own.id
    for token in (f"{anonymous.id}.tab", own.id, f"{own.id}."):
        with pytest.raises(Refusal, match="No conversation"):
            store.change(token, lambda c: c.admit("ann"))


@pytest.mark.parametrize("address", ["sqlite"], indirect=True)
def test_a_page_takes_the_same_work_with_ten_times_the_conversations(database):
    def steps(numbers):
        users = ("ann", "bob", None)
        write(database, *(conversation("q", subject=u, at=n) for n in numbers for u in users))
        counted = []
        with database.reading() as connection:
            sqlite = connection.connection.driver_connection
        sqlite.set_progress_handler(lambda: counted.append(1), 1)
        for before in ("", "30_a"):
            assert history.History(database).page("shop", "ann", before)["next"]
        sqlite.set_progress_handler(None, 1)
        return len(counted)

    assert 0 < steps(range(60)) * 1.1 >= steps(range(60, 600))
