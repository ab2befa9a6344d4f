import asyncio
from datetime import date
from decimal import Decimal

import pytest

import pagehand
from pagehand._runtime.page import Response
from support.pages import MemoryPage, call

HTML = "<!doctype html><title>Traceback</title>"


@pytest.fixture
def page(monkeypatch):
    page = MemoryPage()
    monkeypatch.setattr(pagehand, "_page", lambda: page)
    return page


def request(*arguments, **keywords):
    return asyncio.run(pagehand.request(*arguments, **keywords))


def answer(status, text="", redirected_to=None):
    return Response(
        status, f"https://shop.example{redirected_to or '/api'}", bool(redirected_to), text
    )


def test_the_query_and_the_body_are_encoded(page):
    params = {"q": "a&b é", "n": (1, 2), "on": False, "no": None, "day": date(2026, 1, 31)}
    request("post", "items?x=1", params=params, json={"price": Decimal("1.50")})
    [sent] = page.fetched
    query = "x=1&q=a%26b+%C3%A9&n=1&n=2&on=false&day=2026-01-31"
    assert (sent["method"], sent["url"]) == ("POST", f"https://shop.example/cart/items?{query}")
    assert sent["body"] == '{"price":"1.50"}'
    assert sent["headers"]["Content-Type"] == "application/json"


@pytest.mark.parametrize(
    ("cookies", "attributes", "header"),
    [
        ({"csrftoken": "right"}, {"csrfmiddlewaretoken": "stale"}, "X-CSRFToken"),
        ({}, {"csrfmiddlewaretoken": "right"}, "X-CSRFToken"),
        ({}, {'meta[name="csrf-token"]': "right"}, "X-CSRF-Token"),
        ({"XSRF-TOKEN": "right"}, {}, "X-XSRF-TOKEN"),
    ],
)
def test_only_a_write_carries_the_csrf_token(page, cookies, attributes, header):
    page.cookies, page.attributes = cookies, attributes
    request("DELETE", "/api")
    request("GET", "/api")
    assert [sent["headers"].get(header) for sent in page.fetched] == ["right", None]


@pytest.mark.parametrize(("text", "value"), [('{"a": 1}', {"a": 1}), ("", None), ("\n", None)])
def test_the_answer_is_parsed(page, text, value):
    page.answer = answer(200, text)
    assert request("GET", "/api") == value


@pytest.mark.parametrize(
    ("response", "message"),
    [
        (answer(401), r"not signed in.*answered 401"),
        (answer(200, HTML, "/login?next=/api"), r"not signed in.*redirected to /login\)"),
        (answer(404, '{"detail": "No such order"}'), "^GET /api answered 404: No such order$"),
        (answer(400, '{"size": ["Too big"]}'), r'400: {"size":\["Too big"\]}$'),
        (answer(400, f'{{"error": "{"x" * 999}"}}'), "400: x{300}$"),
        (answer(500, HTML), r"^GET /api answered 500\.$"),
        (answer(200, HTML), "answered 200, but not with JSON"),
    ],
)
def test_a_bad_answer_is_a_readable_error(page, response, message):
    page.answer = response
    with pytest.raises(pagehand.ToolError, match=message) as caught:
        request("GET", "/api", params={"private": 1})
    assert caught.value.status == response.status


@pytest.mark.parametrize(
    ("method", "response", "state"),
    [
        ("POST", ConnectionError(), "unknown"),
        ("POST", answer(502, HTML), "unknown"),
        ("POST", answer(504, HTML), "unknown"),
        ("POST", answer(200, "OK"), "unknown"),
        ("POST", answer(200, HTML, "/cart/"), "unknown"),
        ("POST", answer(200, HTML, "/authors/7/"), "unknown"),
        ("POST", answer(404, HTML, "/thanks/"), "unknown"),
        ("POST", answer(200, HTML, "/accounts/login/"), "failed"),
        ("POST", answer(200, HTML, "/users/sign_in"), "failed"),
        ("POST", answer(200, HTML, "/anmelden/?next=/api"), "failed"),
        ("POST", answer(409, '{"error": "Shipped"}'), "failed"),
        ("POST", answer(204), "succeeded"),
        ("GET", ConnectionError(), "failed"),
        ("GET", answer(504), "failed"),
    ],
)
def test_a_write_that_may_have_arrived_is_never_called_failed(page, method, response, state):
    page.answer = response
    page.chat.register_tool(
        name="send", description="Send.", handler=lambda: pagehand.request(method, "/api")
    )
    assert call(page, "send")[0] == state


def test_a_wrong_request_is_refused_before_it_is_sent(page):
    with pytest.raises(ValueError, match="own origin"):
        request("GET", "//other.example/api")
    with pytest.raises(ValueError, match="pass params="):
        request("GET", "/api", json={})
    assert page.fetched == []


def test_outside_a_page_it_says_so():
    with pytest.raises(RuntimeError, match="only in a page"):
        request("GET", "/api")


@pytest.mark.parametrize(
    "path",
    [
        *(f"/api/orders/{value}" for value in ("..", ".", "../me", "./7", "..?a", "..#a", ".. ")),
        *(f"/api/{dots}/me" for dots in ("%2e%2E", ".%2e", "%2E", "%252e%252e", "%25%32%65")),
        *(f"/api/{dots}/me" for dots in (".\t.", "\n..\r", "%2\te", "..;", "..;a=b", "..%3B")),
        *(f"/api/7{slash}..{slash}me" for slash in ("\\", "%2f", "%5C", "%252F")),
        *("/api/..%00", "/api/..%3Fa", "./items", "../api", " ../api", "https:../api"),
        "https://shop.example/api/../me",
    ],
)
def test_a_dot_segment_is_refused_however_it_is_spelt(page, path):
    with pytest.raises(ValueError, match=r"as a segment.*params="):
        request("GET", path)
    assert page.fetched == []


@pytest.mark.parametrize(
    "path",
    [
        *("/.well-known/a", "/a..b", "/v1.2/a.", "/...", "/..a", "/a;..", "/100%25", "items/3"),
        *("/api?next=/../me", "/api#/../me"),
    ],
)
def test_other_dots_are_sent(page, path):
    request("GET", path, params={"file": "../a"})
    assert len(page.fetched) == 1
