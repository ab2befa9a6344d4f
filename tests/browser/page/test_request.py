"""Headers, forms, files and bytes, through a real browser's fetch."""

import pytest
from playwright.sync_api import expect
from starlette.responses import JSONResponse
from starlette.routing import Route

from pagehand import File
from pagehand.testing import Request
from support.visitor import Visitor

TOOLS = '''
import pagehand
from js import fetch
from pyodide.ffi import to_js
from pyodide.http import pyfetch
from pyscript import fetch as pyscript_fetch

@pagehand.get_instance().tool(confirm=False)
async def post_then_read(by: str) -> dict:
    """Post, then ask who is signed in."""
    if by == "js":
        await fetch("/api/status/200", to_js({"method": "POST"}))
    else:
        await {"pyodide": pyfetch, "pyscript": pyscript_fetch}[by]("/api/status/200", method="POST")
    return await pagehand.request("GET", "/api/me")

@pagehand.get_instance().tool(confirm=False)
async def exchange() -> list:
    """Fetch a file, and send it back."""
    data = await pagehand.request("GET", "/all.bin", returns="bytes")
    await pagehand.request("POST", "/echo", data={"a": "é &"}, headers={"X-WP-Nonce": "n"})
    files = {"sheet": pagehand.File("é.bin", data)}
    return [await pagehand.request("POST", "/echo", data={"a": 1}, files=files, returns="text")]

@pagehand.get_instance().tool(read_only=True)
async def whoami() -> dict:
    """Ask who is signed in."""
    return await pagehand.request("GET", "/api/me")
'''


@pytest.fixture(scope="module")
def opened(browser, stage):
    with browser.new_context() as context:
        yield Visitor(context.new_page(), stage).open(stage.publish(TOOLS))


@pytest.fixture
def visitor(opened, stage):
    opened.button("New conversation").click()
    yield opened
    assert opened.thrown == stage.model.refusals == []


def test_what_is_sent_and_received_arrives_whole(visitor, stage, monkeypatch):
    sent = []

    async def echo(request):
        body = await request.body()
        body = body if "multipart" in request.headers["content-type"] else body.decode()
        sent.append(Request("POST", str(request.url), request.headers, body))
        return JSONResponse("é")

    router = stage.site.app.router
    monkeypatch.setattr(router, "routes", [Route("/echo", echo, methods=["POST"]), *router.routes])
    stage.site.files["/all.bin"] = bytes(range(256))
    assert visitor.call("exchange") == ['"é"']
    form, upload = sent
    assert (form.data, form.headers["x-wp-nonce"]) == ({"a": "é &"}, "n")
    assert (upload.data, upload.files) == ({"a": "1"}, {"sheet": File("é.bin", bytes(range(256)))})


def test_a_refusal_has_words_for_the_visitor_and_detail_for_the_model(visitor, stage):
    assert "GET /api/me" in visitor.call("whoami")["error"]
    expect(visitor.log).to_contain_text("Please sign in first")
    expect(visitor.log).not_to_contain_text("/api/me")
    assert visitor.logged("GET /api/me")


@pytest.mark.parametrize("by", ["js", "pyodide", "pyscript"])
def test_a_post_by_an_imported_fetch_is_seen_and_both_readers_get_the_cause(visitor, by):
    result = visitor.call("post_then_read", by=by)
    assert result["outcome"] == "unknown"
    assert "GET /api/me was redirected to /login" in result["error"]
    expect(visitor.log).to_contain_text("it may have happened · You are not signed in")
