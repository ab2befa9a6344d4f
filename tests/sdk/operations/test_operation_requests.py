"""The request that an operation makes, from its OpenAPI description to the page's `fetch`."""

import base64
import json

import pytest

from pagehand import RequestError
from pagehand._contract.errors import ArgumentError
from support.openapi import (
    INTEGER,
    TEXT,
    ApiPage,
    catalog,
    document,
    operation,
    parameter,
    record,
    returning,
)

VALUES = ("a b", ["x", "y,z"], {"R": 1, "G": True})
FILE = {"type": "string", "format": "binary"}
PHOTO = {"name": "cat.png", "type": "image/png", "data": base64.b64encode(b"\x89PNG").decode()}


def page_with(given, method="post", path="/x", **options):
    return ApiPage(document({path: {method: given}}), **options)


@pytest.mark.parametrize(
    ("place", "style", "explode", "written"),
    [
        ("path", None, None, ("a%20b", "x,y%2Cz", "R,1,G,true")),
        ("path", "simple", True, ("a%20b", "x,y%2Cz", "R=1,G=true")),
        ("path", "label", False, (".a%20b", ".x,y%2Cz", ".R,1,G,true")),
        ("path", "label", True, (".a%20b", ".x.y%2Cz", ".R=1.G=true")),
        ("path", "matrix", False, (";c=a%20b", ";c=x,y%2Cz", ";c=R,1,G,true")),
        ("path", "matrix", True, (";c=a%20b", ";c=x;c=y%2Cz", ";R=1;G=true")),
        ("query", None, None, ("c=a%20b", "c=x&c=y%2Cz", "R=1&G=true")),
        ("query", "form", False, ("c=a%20b", "c=x,y%2Cz", "c=R,1,G,true")),
        ("query", "spaceDelimited", None, ("c=a%20b", "c=x%20y%2Cz", "c=R%201%20G%20true")),
        ("query", "pipeDelimited", None, ("c=a%20b", "c=x%7Cy%2Cz", "c=R%7C1%7CG%7Ctrue")),
        ("query", "deepObject", True, ("c=a%20b", "c=x&c=y%2Cz", "c%5BR%5D=1&c%5BG%5D=true")),
    ],
)
def test_every_style(place, style, explode, written):
    how = {key: v for key, v in {"style": style, "explode": explode}.items() if v is not None}
    given = parameter("c", {"type": ["string", "array", "object"]}, place, **how)
    path, start = ("/x/{c}", "/x/") if place == "path" else ("/x", "/x?")
    page = page_with(operation("x", given), "get", path)
    assert [page.request("x", {"c": v}).path for v in VALUES] == [start + w for w in written]


def test_a_parameter_may_be_json_and_a_null_is_left_out():
    as_json = {"name": "f", "in": "query", "content": {"application/json": {"schema": {}}}}
    page = page_with(operation("x", as_json, parameter("n", {})), "get")
    assert page.request("x", {"f": {"a": "&"}, "n": None}).path == "/x?f=%7B%22a%22%3A%22%26%22%7D"


USERS = document(
    {
        "/users/{id}": {"get": operation("user")},
        "/users/export": {"get": operation("export")},
        "/users/{id}:disable": {"get": operation("disable")},
    },
    servers=[{"url": "https://api.example/v1"}],
)


@pytest.mark.parametrize(
    "value",
    [
        "",
        ".",
        "..",
        " ..",
        "../a",
        "a/b",
        "a\\b",
        "%2e%2e",
        "a%252Fb",
        "a\n",
        "export",
        "7:disable",
    ],
)
def test_a_value_cannot_leave_its_place_in_the_path(value):
    page = ApiPage(catalog(USERS, ["user"]))
    with pytest.raises(ArgumentError):
        page.call("user", {"id": value})
    assert page.sent == []


def test_other_values_are_escaped_under_the_base_path():
    assert ApiPage(USERS).request("user", {"id": "a?b#é;"}).path == "/v1/users/a%3Fb%23%C3%A9%3B"
    assert ApiPage(catalog(USERS, base_path="")).request("user", {"id": 7}).path == "/users/7"


def test_each_argument_goes_to_its_own_place():
    body = record(name=TEXT, tag={**TEXT, "nullable": True}) | {"additionalProperties": INTEGER}
    media = "application/merge-patch+json"
    page = page_with(operation("x", parameter("id"), body=body, media=media), "patch", "/x/{id}")
    sent = page.request("x", {"id": 1, "id_query": "q", "tag": None, "n": 2, "_fields": ["id"]})
    assert (sent.method, sent.path, sent.body) == ("PATCH", "/x/1?id=q", '{"tag":null,"n":2}')
    assert sent.headers["Content-Type"] == media


def test_bodies_of_other_kinds():
    listed = page_with(operation("x", body={"type": "array"}))
    assert listed.request("x", {"body": [1]}).body == "[1]"
    text = page_with(operation("x", body=TEXT, media="text/plain"))
    assert text.request("x", {"body": "Hi"}).body == "Hi"
    raw = page_with(operation("x", body=FILE, media="image/*"))
    sent = raw.request("x", files={"file": PHOTO})
    assert (sent.headers["Content-Type"], sent.body) == ("image/png", b"\x89PNG")
    with pytest.raises(ArgumentError, match="chose no file"):
        raw.call("x")

    kind = "application/x-www-form-urlencoded"
    given = operation("x", body=record(a={}, b={}, c={}), media=kind)
    given["requestBody"]["content"][kind]["encoding"] = {"b": {"explode": False}}
    sent = page_with(given).request("x", {"a": [1, "é"], "b": [1, 2], "c": False})
    assert sent.body == "a=1&a=%C3%A9&b=1%2C2&c=false"


def test_a_form_with_a_file_is_multipart_only_when_one_is_chosen():
    given = operation("x", body=record(name=TEXT, photo=FILE))
    content = given["requestBody"]["content"]
    content["multipart/form-data"] = content["application/json"]
    page = page_with(given)
    tool = page.catalog.declaration("x")
    assert tool.files == ({"name": "photo", "required": False},)
    assert "photo" not in tool.parameters["properties"]
    assert page.request("x", {"name": "Tom"}).body == '{"name":"Tom"}'
    body = page.request("x", {"name": "Tom"}, files={"photo": PHOTO}).body
    assert b'name="name"\r\n\r\nTom' in body
    assert b'filename="cat.png"\r\nContent-Type: image/png\r\n\r\n\x89PNG' in body


def test_the_sites_headers_are_asked_for_each_time():
    async def headers():
        return {"Authorization": f"Bearer {len(page.sent)}"}

    page = page_with(operation("x"), "get")
    page.api_headers = headers
    assert [page.request("x").headers["Authorization"] for _ in "12"] == ["Bearer 0", "Bearer 1"]
    page.api_headers = lambda: "Bearer secret"
    with pytest.raises(TypeError, match=r"must return a dict; got str\.$"):
        page.call("x")


def test_answers_that_are_not_plain_records():
    assert page_with(operation("x")).call("x") == {"done": True}
    job = {"id": 1, "error": "Disk full"}
    assert page_with(operation("x"), answer=job).call("x") == {"result": job}
    assert page_with(operation("x"), answer={"error": "No"}).call("x") == {"error": "No"}
    with pytest.raises(RequestError, match=r'400: \{"name":\["Too long."\]\}'):
        page_with(operation("x"), answer={"name": ["Too long."]}, status=400).call("x")

    given = operation("x", **returning(FILE, "application/pdf"))
    page = page_with(given, "get", "/bills/7.pdf", answer=b"%PDF")
    assert page.call("x") == {"file": "7.pdf", "bytes": 4}
    assert json.loads(page.shown[0])["type"] == "application/pdf"
