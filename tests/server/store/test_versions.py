"""The database and a static site's store raise a version for the same changes."""

import asyncio
from types import SimpleNamespace

import pytest

from pagehand._contract.outcome import returned
from pagehand_server.core.conversation import Message
from pagehand_server.static.store import Store as StaticStore
from pagehand_server.store import Store
from support.static import Storage
from support.stored import paused, read

#: One after another: a change, and whether it raises the version.
CHANGES = {
    "a claim": (lambda c: c.claim("call_1", "tab", False, 3.0), True),
    "an abandon": (lambda c: c.abandon("call_1"), True),
    "a late result": (lambda c: c.report("call_1", returned("late"), 4000, None), False),
    "an answer": (lambda c: c.answer(Message("last", "assistant", "Done.", 4.0)), True),
    "a rating": (lambda c: c.rate("last", "helpful", "Good"), False),
    "a mishap": (lambda c: setattr(c.messages[0], "mishap", "failed"), False),
    "a user": (lambda c: c.admit("ann"), True),
    "an owner": (lambda c: setattr(c, "owner", ""), True),
    "a message": (lambda c: c.ask("next", "More", 5.0), True),
    "a stop": (lambda c: c.stop(), True),
}


@pytest.fixture(params=["database", "static"])
def either(request, connect, tmp_path):
    if request.param == "database":
        return Store(connect(f"sqlite:///{tmp_path / 'pagehand.db'}"))
    static = StaticStore(Storage(), "release")
    return SimpleNamespace(
        create=lambda site: asyncio.run(static.create(site)),
        change=lambda token, change: asyncio.run(static.change(token, change)),
    )


def test_every_change_is_stored_and_all_but_notes_raise_the_version(either, clock):
    token = paused(either)
    for name, (change, raises) in CHANGES.items():
        clock.now += 1
        before = read(either, token)
        changed, _ = either.change(token, change)
        assert read(either, token) == changed != before, name
        assert changed.version == before.version + raises, name
        assert changed.updated_at == (clock.now if raises else before.updated_at), name
