"""Databases that each release wrote (see write_database.py) still open whole, and go on."""

import json
import re
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest
from starlette.testclient import TestClient

from pagehand_server import create_app, sign_identity
from support.client import Client, Refused
from support.provider_mocks import mock_provider
from support.script import DONE, calling, obey

RELEASES = sorted(Path(__file__).with_name("written").glob("*/dump.sql"))
SECRET = "a secret of this test, and long enough"
STATES = "pending awaiting_approval claimed succeeded failed unknown declined cancelled expired"


class Release:
    def __init__(self, http, mock, expected):
        self._http, self.mock, self._tools = http, mock, expected["tools"]
        self.conversations = expected["conversations"]

    def open(self, name, *, signed_in=True):
        self._http.headers.pop("Pagehand-Identity", None)
        client, known = Client(self._http, tools=self._tools), self.conversations[name]
        client.token, client.id = known["token"], known["snapshot"]["id"]
        if known["user"] and signed_in:
            token = sign_identity(known["user"], secret=SECRET, expires_in=1e10)
            self._http.headers["Pagehand-Identity"] = token
        return client


@pytest.fixture
def edit():
    """What a test changes in the dump before it is loaded."""
    return lambda dump: dump


@pytest.fixture(params=RELEASES, ids=lambda dump: dump.parent.name)
def release(request, tmp_path, monkeypatch, edit):
    expected = json.loads(request.param.with_name("expected.json").read_text(encoding="utf-8"))
    with closing(sqlite3.connect(path := tmp_path / "pagehand.db")) as database:
        database.executescript(edit(request.param.read_text(encoding="utf-8")))
    # As if the upgrade came at once: nothing has expired, and nothing is swept.
    monkeypatch.setattr(time, "time", lambda: expected["time"])
    with mock_provider("chat", obey) as mock:
        for name, value in {**mock.env, "PAGEHAND_IDENTITY_SECRET": SECRET}.items():
            monkeypatch.setenv(name, value)
        config = {"model": mock.model, "base_url": mock.base_url, "database": f"sqlite:///{path}"}
        site = {"origins": ["https://shop.example"], "history": True}
        app = create_app(config | {"sites": {"shop": site}})
        with TestClient(app) as http:
            yield Release(http, mock, expected)
    assert mock.refusals == []


def like(old, new):
    """`new` without the keys that were added since `old`."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: like(old[key], value) for key, value in new.items() if key in old}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(like, old, new))
    return new


def as_today(snapshot):
    """59a1eff showed a card's form beside its approval, where today it is inside."""
    for call in (call for message in snapshot["messages"] for call in message["calls"]):
        if "form" in call:
            call["approval"]["form"] = call.pop("form")
    return snapshot


def test_there_is_a_release_to_open():
    assert RELEASES


def test_every_conversation_opens_whole(release):
    states = set()
    for name, known in release.conversations.items():
        client = release.open(name)
        then, now = as_today(known["snapshot"]), client.snapshot()
        assert like(then, now) == then
        assert now["owner"] == then.get("owner")
        states.update(client.states())
    assert states == set(STATES.split())
    with pytest.raises(Refused, match="other_user"):
        release.open("signed_in", signed_in=False).snapshot()


def test_every_conversation_goes_on(release):
    paused = release.open("paused")
    claimed, pending, awaiting = (call["id"] for call in paused.calls())
    assert not paused.claim(claimed, "another-tab")
    assert paused.report(claimed, "paid")
    assert paused.complete(pending, "shipped")
    assert not paused.claim(awaiting)
    assert paused.decline(awaiting)
    assert paused.run().text == DONE

    for name in release.conversations:
        assert release.open(name).ask("say Still here.").text == "Still here."
    release.open("answered").ask("And now?")
    assert '{"status":"shipped"}' in [m.content for m in release.mock.requests[-1].messages]

    cited = release.open("cited").ask("say As I said. [source:refunds]").snapshot["messages"][-1]
    assert [source["title"] for source in cited["sources"]] == ["Refunds"]
    repeated = release.open("unknown")
    repeated.ask(calling(("pay", {})))
    assert repeated.states() == ["unknown", "awaiting_approval"]


def with_a_pending_write(dump):
    """The paused turn's pending read, as the write that a release left with no card."""
    changed, count = re.subn(r",1(,30\.0,'pending')", r",0\1", dump)
    assert count == 1
    return changed


@pytest.mark.parametrize("edit", [with_a_pending_write])
def test_a_write_that_was_stored_as_pending_waits_for_allow(release):
    paused = release.open("paused")
    claimed, write, _ = (call["id"] for call in paused.calls())
    assert paused.snapshot()["version"] > release.conversations["paused"]["snapshot"]["version"]
    assert paused.states() == ["claimed", "awaiting_approval", "awaiting_approval"]
    assert paused.report(claimed, "paid")
    assert not paused.claim(write)
    assert paused.claim(write, approved=True)
    assert paused.calls()[1]["approval"] == {"question": None}


#: The last release that stored no owner of the turn.
before_owners = pytest.mark.parametrize(
    "release", [dump for dump in RELEASES if dump.parent.name == "59a1eff"], indirect=True
)


@before_owners
def test_a_card_goes_to_the_tab_that_answers_it(release):
    tab = release.open("card").in_tab("new")
    [card] = tab.calls()
    assert card["approval"]["form"]["template"] == "Cancel the order?"
    assert not tab.claim(card["id"])
    assert tab.claim(card["id"], approved=True)
    assert not tab.in_tab("other").claim(card["id"], approved=True)
    assert tab.report(card["id"], "cancelled")
    assert (tab.run().text, tab.snapshot()["owner"]) == (DONE, "new")


@before_owners
@pytest.mark.parametrize("state", ["succeeded", "unknown"])
def test_a_claimed_write_never_starts_again(release, state):
    tab = release.open("writing").in_tab("new")
    [write] = tab.calls()
    assert not tab.claim(write["id"], approved=True)
    assert tab.report(write["id"], "paid") if state == "succeeded" else tab.take(None)
    assert (tab.run().text, tab.states(), tab.snapshot()["owner"]) == (DONE, [state], "new")
