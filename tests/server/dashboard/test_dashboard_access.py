import time

import jwt
import pytest

from pagehand_server.dashboard import access, sign_in_link
from support.history import conversation, write


@pytest.fixture
def later(monkeypatch):
    """Stops the clock, and moves it on by some seconds."""
    now = [time.time()]
    monkeypatch.setattr(time, "time", lambda: now[0])
    return lambda seconds: now.__setitem__(0, now[0] + seconds)


def test_nothing_is_shown_or_deleted_before_signing_in(stranger, database):
    [id] = write(database, conversation("Where is my parcel?"))
    for path in (
        "",
        "overview",
        "questions",
        "tools",
        f"conversations/{id}",
        "export.csv",
        "export.jsonl",
    ):
        response = stranger.get(path)
        assert response.url.path == "/help/dashboard/sign-in"
        assert "parcel" not in response.text
    assert stranger.post(f"conversations/{id}/delete").url.path == "/help/dashboard/sign-in"
    stranger.sign_in()
    assert stranger.listed() == ["Where is my parcel?"]


def test_the_cookie_is_kept_to_the_dashboard_and_from_scripts(stranger):
    header = stranger.sign_in(follow_redirects=False).headers["Set-Cookie"]
    [cookie] = stranger.cookies.jar
    assert (cookie.path, cookie.secure) == ("/help/dashboard", False)
    assert "HttpOnly" in header and "SameSite=lax" in header


def test_the_cookie_is_secure_over_https(stranger, replica):
    direct = replica(origin="https://assistant.example").sign_in(follow_redirects=False)
    proxied = stranger.sign_in(headers={"X-Forwarded-Proto": "https"}, follow_redirects=False)
    assert all("; Secure" in response.headers["Set-Cookie"] for response in (direct, proxied))


def test_a_link_signs_in_and_leaves_the_address(stranger):
    response = stranger.get(sign_in_link(stranger.secret))
    assert str(response.url) == "http://127.0.0.1:8001/help/dashboard/"
    assert stranger.signed_in


def test_a_link_that_is_old_cut_or_not_ours_does_not(stranger, later):
    claims = {"aud": "pagehand-dashboard", "exp": time.time() + 60}
    links = [
        sign_in_link("another secret, as long"),
        sign_in_link(stranger.secret)[:-9],
        f"sign-in?token={jwt.encode(claims, None, 'none')}",
        "sign-in?token=%00%ff.é.",
    ]
    later(-access.LINK_SECONDS - 1)
    for link in [*links, sign_in_link(stranger.secret)]:
        response = stranger.get(link)
        assert (response.status_code, stranger.signed_in) == (403, False)
        assert "has expired or is incomplete" in response.text


def test_a_session_holds_on_every_replica_until_signing_out(operator, replica):
    other, rotated = replica(), replica(secret="the secret after a change")
    other.cookies = rotated.cookies = dict(operator.cookies)
    assert (other.signed_in, rotated.signed_in) == (True, False)
    operator.post("sign-out", data=other.form)
    assert (operator.signed_in, other.signed_in) == (False, False)


def test_a_session_ends(later, operator):
    operator.cookies = dict(operator.cookies)  # With no expiry of its own.
    later(access.SESSION_SECONDS - 1)
    assert operator.signed_in
    later(2)
    assert not operator.signed_in


def test_attempts_are_limited_by_address_across_replicas(stranger, replica, later):
    other = replica()
    for _ in range(access.ATTEMPTS // 2):
        assert stranger.sign_in("wrong").status_code == 403
        assert other.get("sign-in?token=wrong").status_code == 403
    locked = stranger.sign_in()
    assert (locked.status_code, stranger.signed_in) == (429, False)
    assert stranger.get(sign_in_link(stranger.secret)).status_code == 429
    assert other.sign_in(headers={"Test-Address": "there"}).status_code == 200
    later(int(locked.headers["Retry-After"]))
    assert stranger.sign_in().status_code == 200


def test_signing_in_rightly_uses_up_no_attempt(stranger):
    for _ in range(access.ATTEMPTS + 1):
        stranger.cookies.clear()
        assert stranger.sign_in(follow_redirects=False).status_code == 303


@pytest.mark.parametrize(
    ("destination", "reached"),
    [
        ("tools?days=7", "tools?days=7"),
        *((bad, "") for bad in ("//shop.example", "https://shop.example", "../../x", "?\r\nA: b")),
    ],
)
def test_signing_in_leads_only_to_the_dashboard(stranger, destination, reached):
    form = {"secret": stranger.secret, "next": destination}
    response = stranger.post("sign-in", data=form, follow_redirects=False)
    assert response.headers["Location"] == f"./{reached}"


def test_an_action_needs_this_sessions_form_from_this_origin(operator, replica, database):
    [id] = write(database, conversation("Keep me"))
    other = replica()
    other.sign_in()
    form = operator.form
    for action in (f"conversations/{id}/delete", "sign-out"):
        for data, headers in [
            ({}, {}),
            ({"form_token": "é"}, {}),
            (other.form, {}),
            (form, {"Sec-Fetch-Site": "same-site"}),
            (form, {"Origin": "http://127.0.0.1:8000"}),
            (form, {"Origin": "null"}),
        ]:
            assert operator.post(action, data=data, headers=headers).status_code == 403
        assert operator.get(action).status_code == 405
    assert operator.listed() == ["Keep me"]


def test_a_form_that_is_too_large_or_not_text_is_refused(stranger):
    assert stranger.sign_in("x" * 20_000).status_code == 413
    assert stranger.post("sign-in", content=b"secret=\xff%ff\0&&=").status_code == 403


def test_every_response_has_the_policy_and_is_not_cached(operator):
    for path in ("", "tools", "conversations/none", "export.csv", "sign-in", "?days=2"):
        headers = operator.get(path, follow_redirects=False).headers
        policy = headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
        assert "script-src" not in policy and "unsafe" not in policy
        assert headers["Cache-Control"] == "no-store"
