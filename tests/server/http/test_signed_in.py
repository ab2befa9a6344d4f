"""A site with `require_identity`, tokens that are bound to a site, and wildcard origins."""

import re
import time

import jwt
import pytest

from pagehand_server import sign_identity
from pagehand_server.core.config import parse_config
from pagehand_server.core.errors import SetupError
from pagehand_server.core.routes import ROUTES
from pagehand_server.service.identity import LINK_SECONDS
from pagehand_server.static.export import assistant_files
from support.script import calling

SECRET = "an identity secret, for these tests"
PRIVATE = {"require_identity": True}


@pytest.fixture(autouse=True)
def secret(monkeypatch):
    monkeypatch.setenv("PAGEHAND_IDENTITY_SECRET", SECRET)


def outcome(server, path, identity, token=None, method="POST", **body):
    headers = {"Pagehand-Identity": identity or "", "Authorization": f"Bearer {token}"}
    response = server.http.request(method, f"/api/{path}", json=body, headers=headers)
    return response.status_code, response.json().get("code")


def test_every_route_asks_who_it_is_before_it_says_whose_the_conversation_is(start):
    server = start(sites={"desk": PRIVATE})
    server.http.headers["Pagehand-Identity"] = sign_identity(7, site="desk")
    token = server.client("desk").token
    for identity, code in (
        (None, "no_identity"),
        (sign_identity(7, site="desk", expires_in=-1), "bad_identity"),
        (sign_identity(7, site="shop"), "bad_identity"),
        (sign_identity(8, site="shop"), "bad_identity"),
        (sign_identity(7), "bad_identity"),
    ):
        for path, route in ROUTES.items():
            sent = f"{path}?site=desk", identity, token, route.method
            assert outcome(server, *sent, site="desk", id="1") == (401, code), path
    other = sign_identity(8, site="desk")
    assert outcome(server, "conversation", other, token, "GET") == (403, "other_user")
    assert server.mock.requests == []
    for public in ("/frame.html?key=desk", "/pagehand.js", "/health"):
        assert server.http.get(public, headers={"Pagehand-Identity": ""}).status_code == 200


def test_which_sites_take_a_token(start):
    server = start(sites={"desk": PRIVATE})

    def takers(identity):
        keys = ("shop", "desk")
        return [k for k in keys if outcome(server, "conversations", identity, site=k)[0] == 201]

    def bound(sites):
        return jwt.encode({"sub": "7", "exp": time.time() + 60, "aud": sites}, SECRET)

    assert takers(None) == takers(sign_identity(7)) == ["shop"]
    assert takers(sign_identity(7, site="desk")) == ["desk"]
    assert takers(bound(["shop", "desk"])) == ["shop", "desk"]
    for sites in ("helpdesk shop", "", [], {"desk": 1}, 7):
        assert takers(bound(sites)) == []
    with pytest.raises(ValueError, match="site="):
        sign_identity(7, site="")


def test_an_only_site_takes_a_token_that_names_none(start):
    server = start(sites={"shop": PRIVATE})
    assert outcome(server, "conversations", sign_identity(7), site="shop") == (201, None)
    assert outcome(server, "conversation", None, "unknown", "GET") == (401, "no_identity")


def test_a_sources_link_opens_its_article_for_a_while(start, tmp_path, later):
    (folder := tmp_path / "articles").mkdir()
    for name in ("refunds", "salaries"):
        (folder / f"{name}.md").write_text(f"# {name}\n\nInternal words.")
    site = PRIVATE | {"articles": str(folder)}
    server = start(sites={"desk": site, "twin": site})
    identity = server.http.headers["Pagehand-Identity"] = sign_identity(7, site="desk")
    client = server.client("desk")
    client.ask(calling(("get_entry", {"id": "refunds"})))
    [source] = client.ask("say So [source:refunds]").snapshot["messages"][-1]["sources"]
    signature = source["signature"]
    assert signature not in str(server.seen) + str(server.stored(client.calls()[0]["id"]))

    def read(path="desk/refunds", signature="", identity=""):
        sent = {"params": {"signature": signature}, "headers": {"Pagehand-Identity": identity}}
        response = server.http.get(f"/articles/{path}.html", **sent)
        assert ("Internal" in response.text) == (response.status_code == 200)
        assert "private" in response.headers["Cache-Control"]
        return response.status_code

    assert read(signature=signature) == read(identity=identity) == 200
    assert read() == read("desk/missing") == read("twin/refunds", identity=identity) == 401
    assert read("desk/salaries", signature) == read("twin/refunds", signature) == 401
    for wrong in (f"9{signature}", signature[:-1], identity, "é.é", "."):
        assert read(signature=wrong) == 401
    assert outcome(server, "conversations", signature, site="desk") == (401, "bad_identity")

    later(LINK_SECONDS + 1)
    assert read(signature=signature) == 401
    assert read(signature=client.snapshot()["messages"][-1]["sources"][0]["signature"]) == 200


def test_it_needs_a_secret_and_a_server(start, monkeypatch):
    config = parse_config({"sites": {"desk": {"origins": ["https://a.example"], **PRIVATE}}})
    with pytest.raises(SetupError, match=r"sites\.desk has require_identity"):
        assistant_files(config)
    monkeypatch.delenv("PAGEHAND_IDENTITY_SECRET")
    with pytest.raises(SetupError, match=r"sites\.desk .* PAGEHAND_IDENTITY_SECRET"):
        start(sites={"desk": PRIVATE})


def test_a_wildcard_stands_only_for_subdomains(start):
    server = start(sites={"shop": {"origins": ["HTTPS://*.Bücher.example:443/"]}})
    policy = server.http.get("/frame.html?key=shop").headers["Content-Security-Policy"]
    assert re.search("frame-ancestors ([^;]*)", policy)[1] == "https://*.xn--bcher-kva.example"
    hosts = ("*", "*.", "*a.example", "a.*.example", "*.*.example", "*.0.0.1", "a.example:*")
    for origin in ("*", "*.a.example", *(f"https://{host}" for host in hosts)):
        with pytest.raises(SetupError, match="wildcard"):
            parse_config({"sites": {"shop": {"origins": [origin]}}})
