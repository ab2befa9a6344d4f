"""`request` beyond JSON, and against the refusals of real frameworks."""

import asyncio
import json
import subprocess
import sys

import httpx2
import pytest
from fastapi import FastAPI
from pydantic import BaseModel, Field

import pagehand
from pagehand import File
from pagehand._runtime.page import Response
from pagehand.testing import load
from support.pages import Frame, MemoryPage

RELOAD = "Please reload the page."
SIGN_IN = "You are not signed in, or your login has expired. Please sign in first."
# Django's settings are global, so it answers from a process of its own.
DJANGO = """
import json, django
from django.conf import settings
settings.configure(SECRET_KEY="x")
django.setup()
from django.http import HttpRequest
from django.utils import translation
from django.views.csrf import csrf_failure
pages = {}
for language, _ in settings.LANGUAGES:
    with translation.override(language):
        pages[language] = csrf_failure(HttpRequest()).content.decode()
print(json.dumps(pages))
"""


@pytest.fixture
def page(monkeypatch):
    page = MemoryPage()
    page.cookies, page.attributes = {"csrftoken": "cookie"}, {"csrf-token": "meta"}
    monkeypatch.setattr(pagehand, "_page", lambda: page)
    return page


def request(*arguments, **keywords):
    return asyncio.run(pagehand.request(*arguments, **keywords))


def refusal(page, status, body):
    page.fetched.clear()
    page.answer = Response(
        status, page.url, False, body if isinstance(body, str) else json.dumps(body)
    )
    with pytest.raises(pagehand.RequestError) as caught:
        request("POST", "/api", json={})
    return caught.value


def test_djangos_refusal_is_known_in_every_language(page):
    pages = json.loads(subprocess.check_output([sys.executable, "-c", DJANGO]))
    assert len(set(pages.values())) > 50
    for text in pages.values():
        assert RELOAD in refusal(page, 403, text).notice and len(page.fetched) == 2


@pytest.mark.parametrize(
    ("status", "body", "sent", "about_token"),
    [
        (403, {"detail": "CSRF Failed: CSRF token missing."}, 2, True),
        (400, "<h1>Bad Request</h1>\n<p>The CSRF tokens do not match.</p>", 2, True),
        (400, {"error": "The CSRF token has expired."}, 2, True),
        (419, {"message": "CSRF token mismatch."}, 2, True),
        (422, {"exception": "#<ActionController::InvalidAuthenticityToken: …>"}, 2, True),
        (422, {"status": 422, "error": "Unprocessable Content"}, 1, True),
        (422, "<title>The change you wanted was rejected (422)</title>", 1, True),
        (403, {"code": "rest_cookie_invalid_nonce", "message": "Cookie check failed"}, 1, True),
        (400, {"title": ["The CSRF token is missing."]}, 1, False),
        (422, {"error": "A title cannot be CSRF token"}, 1, False),
        (403, {"detail": "You may not publish “About CSRF”."}, 1, False),
        (403, "<script>window.CSRF = 1</script><!-- CSRF -->Not yours", 1, False),
    ],
)
def test_a_write_is_repeated_only_after_a_certain_refusal(page, status, body, sent, about_token):
    error = refusal(page, status, body)
    assert (len(page.fetched), RELOAD in error.notice) == (sent, about_token)


def test_laravels_cookie_is_tried_without_the_pages_old_token(page):
    page.cookies = {"XSRF-TOKEN": "fresh"}
    refusal(page, 419, "")
    assert [sent["headers"].get("X-CSRF-Token") for sent in page.fetched] == ["meta", None]
    assert page.fetched[1]["headers"]["X-XSRF-TOKEN"] == "fresh"


class Line(BaseModel):
    count: int = Field(ge=1)


class Order(BaseModel):
    title: str = Field(max_length=3)
    lines: list[Line]


def test_fastapis_messages_come_by_field_without_the_input(page):
    app = FastAPI()

    @app.post("/")
    def take(order: Order): ...

    async def post():
        async with httpx2.AsyncClient(transport=httpx2.ASGITransport(app)) as client:
            return await client.post(
                "http://site/", json={"title": "x" * 999, "lines": [{"count": 0}]}
            )

    answer = asyncio.run(post())
    error = refusal(page, answer.status_code, answer.text)
    assert json.loads(str(error).partition("422: ")[2]) == {
        "title": ["String should have at most 3 characters"],
        "lines[0].count": ["Input should be greater than or equal to 1"],
    }
    assert error.notice == "The site did not accept that."


def test_no_field_hides_the_others(page):
    fields = {name: ["This field is required."] for name in ["message", "detail", *"abcdefghijkl"]}
    assert json.loads(str(refusal(page, 400, fields)).partition("400: ")[2]) == fields
    laravel = {"message": "Invalid.", "errors": {"a": ["Short."]}}
    assert str(refusal(page, 422, laravel)).endswith('Invalid. {"a":["Short."]}')


def test_given_headers_replace_the_usual_ones(page):
    given = {"accept": "text/csv", "Authorization": "Bearer a", "x-csrftoken": "mine"}
    request("POST", "/api", headers=given)
    assert page.fetched[0]["headers"] == given | {"X-Requested-With": "XMLHttpRequest"}


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"headers": {"A": "b\r\nC: d"}}, "one line"),
        ({"json": {}, "data": {}}, "one body"),
        ({"data": "a=1"}, "dict of fields"),
        ({"files": {"a": b"x"}}, "must be pagehand.File"),
        ({"returns": "xml"}, "returns is"),
    ],
)
def test_a_wrong_request_is_not_sent(page, keywords, words):
    with pytest.raises((TypeError, ValueError), match=words):
        request("POST", "/api", **keywords)
    assert page.fetched == []


def test_text_may_come_after_a_redirect_but_not_from_the_login_page(page):
    latin = {"content-type": "text/html; charset=ISO-8859-1"}
    page.answer = Response(200, "https://shop.example/thanks", True, "\ufffd", latin, b"\xe9")
    assert request("POST", "/form", data={}, returns="text") == "é"
    page.answer = Response(200, "https://shop.example/login?next=/a", True, "<html>")
    with pytest.raises(pagehand.RequestError, match="not signed in"):
        request("GET", "/a", returns="bytes")


@pytest.mark.parametrize(
    ("status", "path", "redirected"),
    [(200, "/form", False), (422, "/form", False), (200, "/admin/auth/user/2/change/", True)],
)
def test_a_response_tells_a_rejected_form_from_a_saved_one(page, status, path, redirected):
    url, latin = f"https://shop.example{path}", {"content-type": "text/html; charset=ISO-8859-1"}
    page.answer = Response(status, url, redirected, "\ufffd", latin, b"\xe9")
    response = request("POST", "/form", data={}, returns="response")
    assert vars(response) == {"status": status, "url": url, "redirected": redirected, "text": "é"}


@pytest.mark.parametrize(
    ("status", "path", "text", "words"),
    [
        (200, "/accounts/login/?next=/form", "<html>", "not signed in"),
        (401, "/form", "", "not signed in"),
        (403, "/form", "CSRF verification failed.", "failed the CSRF check"),
        (500, "/form", "<html>", "answered 500"),
    ],
)
def test_a_response_still_raises_for_a_failed_login_or_a_doubt(page, status, path, text, words):
    page.answer = Response(status, f"https://shop.example{path}", path != "/form", text)
    with pytest.raises(pagehand.RequestError, match=words):
        request("POST", "/form", data={}, returns="response")


def test_a_sites_test_reads_forms_and_answers_with_bytes(tmp_path):
    (tmp_path / "tools.py").write_text("")
    file, data = File("é.bin", b"\xff\r\n--\x00\n"), {"a": ["1", "é &"], "b": ""}
    with load(tmp_path / "tools.py", api={"*": b"\xff"}) as page:
        for files in (None, {"f": file, "none": None}):
            answer = page.run(
                pagehand.request, "POST", "/", data=data, files=files, returns="bytes"
            )
            assert answer == b"\xff"
    assert [(sent.data, sent.files) for sent in page.requests] == [(data, {}), (data, {"f": file})]


@pytest.mark.parametrize(
    ("error", "status", "notice", "detail"),
    [
        (pagehand.ToolError("Sold out."), 200, "Sold out.", "Sold out."),
        (KeyError("sku"), 200, None, "'sku'"),
        (None, 401, SIGN_IN, "GET /api answered 401"),
        (None, 404, "No such order", "GET /api answered 404: No such order"),
        (None, 500, "The site could not do that just now.", "answered 500: No such order"),
    ],
)
def test_an_error_has_words_for_the_visitor_and_for_the_model(page, error, status, notice, detail):
    page.answer = Response(status, page.url, False, '{"detail": "No such order"}')

    @page.chat.tool
    async def fail():
        """Fail."""
        await pagehand.request("GET", "/api")
        raise error

    async def run():
        frame = Frame(page)
        frame.post(id=1, method="tools/call", params={"name": "fail"})
        return (await frame.answer(1))["result"]

    result = asyncio.run(run())
    assert result["_meta"]["pagehand"].get("notice") == notice
    assert detail in result["content"][0]["text"]
