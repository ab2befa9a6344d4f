"""A conversation opens only for the user whom the site named."""

import time
from datetime import timedelta

import jwt
import pytest

from pagehand_server import sign_identity
from pagehand_server.core.errors import SetupError
from support.client import Refused
from support.script import calling

SECRET = "an identity secret, for these tests"


@pytest.fixture
def server(start, monkeypatch):
    monkeypatch.setenv("PAGEHAND_IDENTITY_SECRET", SECRET)
    return start()


def sign_in(server, token):
    server.http.headers.pop("Pagehand-Identity", None)
    server.http.headers.update({"Pagehand-Identity": token} if token else {})


def refusal(act):
    with pytest.raises(Refused) as raised:
        act()
    return raised.value


def test_the_first_user_keeps_a_conversation_and_nobody_else_gets_in(server):
    client = server.client()
    client.ask("Before signing in")
    sign_in(server, sign_identity(7))
    [call] = client.ask(calling(("pay", {}))).pending
    for other in (sign_identity(8), None):
        sign_in(server, other)
        for act in (client.snapshot, client.stop, client.run, lambda: client.claim(call)):
            assert refusal(act).code == "other_user"
    sign_in(server, sign_identity("7", secret=SECRET, expires_in=timedelta(days=1)))
    assert client.snapshot()["messages"][0]["text"] == "Before signing in"
    assert client.claim(call)


def test_a_conversation_is_its_users_from_the_start(server):
    sign_in(server, sign_identity(7))
    client = server.client()
    sign_in(server, sign_identity(8))
    assert refusal(client.snapshot).code == "other_user"


def test_tokens_that_are_refused(server):
    soon = time.time() + 60
    for token in (
        sign_identity(7, secret=SECRET[::-1]),
        sign_identity(7, expires_in=-1),
        jwt.encode({"sub": "7"}, SECRET),
        jwt.encode({"exp": soon}, SECRET),
        jwt.encode({"sub": "\0", "exp": soon}, SECRET),
        jwt.encode({"sub": "7", "exp": soon}, None, "none"),
        "not a token",
    ):
        sign_in(server, token)
        assert refusal(server.client).code == "bad_identity"


@pytest.mark.parametrize("claim", ["iat", "nbf"])
def test_the_sites_clock_may_be_a_minute_ahead(server, claim):
    def ahead(seconds):
        now = time.time()
        sign_in(server, jwt.encode({"sub": "7", "exp": now + 900, claim: now + seconds}, SECRET))
        return server.client()

    assert ahead(59).token
    assert "not yet valid" in refusal(lambda: ahead(120)).message


def test_a_missing_or_short_secret_is_named(start, monkeypatch):
    monkeypatch.delenv("PAGEHAND_IDENTITY_SECRET", raising=False)
    with pytest.raises(ValueError, match="PAGEHAND_IDENTITY_SECRET"):
        sign_identity(7)
    server = start()
    sign_in(server, sign_identity(7, secret=SECRET))
    assert "PAGEHAND_IDENTITY_SECRET is not set" in refusal(server.client).message
    monkeypatch.setenv("PAGEHAND_IDENTITY_SECRET", "short")
    with pytest.raises(SetupError, match="at least 32"):
        server.restart()


def test_an_anonymous_user_cannot_be_signed():
    """Django's AnonymousUser has the id None, which would make all such visitors one user."""
    with pytest.raises(ValueError, match="anonymous"):
        sign_identity(None, secret=SECRET)
