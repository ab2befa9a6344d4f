"""History over HTTP: who may list, open and delete, and one conversation on two devices."""

import copy

import pytest

from pagehand_server import sign_identity
from support.client import Client, Refused, tool
from support.script import calling

SITES = {"shop": {"history": True}, "club": {"history": True}, "blog": {}}


class User(Client):
    def __init__(self, server, user, site="shop", **signing):
        self.site = site
        self.identity = user and sign_identity(user, **{"site": site} | signing)
        super().__init__(server.http, site, [tool("pay", confirm=False)])

    @property
    def headers(self):
        return super().headers | ({"Pagehand-Identity": self.identity} if self.identity else {})

    def listed(self, query=""):
        page = self.request("GET", f"history?site={self.site}{query}")
        return [listed["title"] for listed in page["conversations"]]

    def opening(self, id, name="phone"):
        return self.but(id=id, token=f"{id}.{name}")

    def but(self, **changes):
        other = copy.copy(self)
        vars(other).update(changes)
        return other

    def delete(self, id):
        self.request("POST", "history/delete", {"site": self.site, "id": id})


@pytest.fixture
def server(start, monkeypatch):
    monkeypatch.setenv("PAGEHAND_IDENTITY_SECRET", "s" * 32)
    return start(sites=SITES)


def refusal(action, *arguments):
    with pytest.raises(Refused) as raised:
        action(*arguments)
    return raised.value.status, raised.value.code


def test_a_user_goes_on_with_a_conversation_anywhere_and_deletes_it(server):
    laptop, second = User(server, "ann"), User(server, "ann")
    laptop.ask("First")
    second.ask("Second " + "x" * 500)
    assert [title[:6] for title in laptop.but(token=None).listed()] == ["Second", "First"]
    second.opening(laptop.id).ask("More")
    assert next(m.content for m in server.seen.messages if m.role == "user") == "First"
    assert laptop.snapshot()["messages"][2]["text"] == "More"
    assert [len(title) for title in laptop.listed()] == [5, 120]
    for _ in range(2):
        second.delete(laptop.id)
    assert refusal(laptop.snapshot) == (404, "no_conversation")
    assert len(second.listed()) == 1


def test_nobody_else_lists_opens_or_deletes_it(server):
    ann, nobody, blog = User(server, "ann"), User(server, None), User(server, "ann", "blog")
    for one in (ann, nobody, blog):
        one.ask("Private")
    bob, club = User(server, "bob"), User(server, "ann", "club")
    assert bob.listed() == club.listed() == []
    for other in (bob, club):
        other.delete(ann.id)
    ann.delete(nobody.id)
    assert ann.listed() == ["Private"] == [nobody.snapshot()["messages"][0]["text"]]

    for other, id in ((bob, ann.id), (nobody, ann.id), (ann, nobody.id), (blog, blog.id)):
        assert refusal(other.opening(id).snapshot) == (404, "no_conversation")
    assert refusal(blog.listed) == refusal(blog.delete, blog.id) == (403, "no_history")
    assert refusal(ann.but(identity=None).listed) == (401, "no_identity")
    expired = sign_identity("ann", site="shop", expires_in=-5)
    for identity in (club.identity, sign_identity("ann"), expired):
        other = ann.opening(ann.id).but(identity=identity)
        assert refusal(other.listed)[0] == refusal(other.snapshot)[0] == 401
        assert refusal(other.delete, ann.id)[0] == 401


def test_a_bad_request_is_named(server):
    ann = User(server, "ann")
    assert refusal(ann.listed, "&before=nan_1") == (400, "bad_request")
    assert refusal(ann.delete, None) == (400, "bad_request")
    assert refusal(ann.but(site="nowhere").listed)[0] == 404


@pytest.mark.parametrize("swap", [False, True])
def test_another_device_neither_repeats_nor_ends_a_running_write(server, swap):
    laptop = User(server, "ann")
    first, second = (laptop, laptop.opening(laptop.id))[:: -1 if swap else 1]
    [id] = first.ask(calling(("pay", {}))).pending
    assert first.claim(id)
    for other in (second, laptop.opening(laptop.id, "tablet")):
        assert not other.claim(id)
        assert not other.abandon(id)
        assert other.stop()["turn"] == "open"
        assert refusal(other.ask, "Meanwhile") == (409, "busy")
    assert first.report(id, "Paid")
    assert second.ask("Meanwhile").text == "Noted."
    assert first.states() == ["succeeded"]


def test_a_write_ends_when_its_own_device_gives_it_up_or_its_time_is_over(server, later):
    laptop = User(server, "ann")
    phone = laptop.opening(laptop.id)
    [id] = phone.ask(calling(("pay", {}))).pending
    assert phone.claim(id)
    assert phone.abandon(id)
    [id] = phone.ask(calling(("pay", {}))).pending
    assert phone.claim(id, approved=True)
    later(120)
    assert laptop.ask("Meanwhile").text == "Noted."
    assert laptop.states() == ["unknown", "unknown"]
