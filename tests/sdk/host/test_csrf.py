"""A write from a page whose cookie and markup hold different CSRF tokens."""

import asyncio

import pytest

import pagehand
from pagehand._runtime.page import Response
from support.pages import MemoryPage

REFUSED = Response(403, MemoryPage.url, False, "<p>CSRF verification failed.</p>")


class TwoTokens(MemoryPage):
    def __init__(self, right, refusal=REFUSED):
        super().__init__()
        self.cookies, self.attributes = {"csrftoken": "cookie"}, {"csrf-token": "meta"}
        self.right, self.refusal, self.tried = right, refusal, []

    async def fetch(self, method, url, headers, body):
        self.tried.append(headers["X-CSRFToken"])
        return Response(201, url, False, body) if self.tried[-1] == self.right else self.refusal


def post(page, monkeypatch):
    monkeypatch.setattr(pagehand, "_page", lambda: page)
    return asyncio.run(pagehand.request("POST", "/api", json={"n": 1}))


@pytest.mark.parametrize("tried", [["cookie"], ["cookie", "meta"]])
def test_either_token_may_be_the_right_one(monkeypatch, tried):
    page = TwoTokens(right=tried[-1])
    assert post(page, monkeypatch) == {"n": 1}
    assert page.tried == tried


def test_when_both_are_refused_the_visitor_learns_what_to_do(monkeypatch):
    with pytest.raises(pagehand.ToolError, match="login may have expired; reload") as caught:
        post(TwoTokens(right=None), monkeypatch)
    assert caught.value.status == 403


@pytest.mark.parametrize(
    ("status", "redirected", "text"),
    [
        (403, False, '{"detail": "Not your order"}'),
        (403, False, '<body data-header="X-CSRF-Token"><input name="csrfmiddlewaretoken">'),
        (403, True, REFUSED.text),
        (500, False, REFUSED.text),
    ],
)
def test_a_write_that_the_view_may_have_seen_is_not_repeated(monkeypatch, status, redirected, text):
    page = TwoTokens("meta", Response(status, MemoryPage.url, redirected, text))
    with pytest.raises(pagehand.ToolError):
        post(page, monkeypatch)
    assert page.tried == ["cookie"]
