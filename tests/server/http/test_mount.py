"""`create_app()` under a prefix, with no lifespan events; and the page that describes it."""

import re
import textwrap
from urllib.parse import urljoin

import pytest
from fastapi import FastAPI
from starlette.applications import Starlette
from starlette.middleware.gzip import GZipMiddleware
from starlette.responses import PlainTextResponse
from starlette.routing import Mount, Router
from starlette.testclient import TestClient

from pagehand_server import create_app
from support.client import Client, tool
from support.manual import block
from support.shared import ROOT

PREFIX = "/help/assistant"
SECRET = "the dashboard's secret"
CONFIG = '[sites.shop]\norigins = ["http://testserver"]\n'
SITE = PlainTextResponse("The site")


def in_fastapi(assistant):
    app = FastAPI()
    app.add_middleware(GZipMiddleware)
    app.mount(PREFIX, assistant)
    app.mount("/", SITE)
    return app


def in_starlette(assistant):
    return Starlette(routes=[Mount(PREFIX, assistant), Mount("/", SITE)])


def in_front(assistant):
    """As for Django. tests/browser/sites/test_django.py has Django itself behind it."""
    return Router([Mount(PREFIX, assistant)], default=SITE)


@pytest.fixture(scope="module")
def assistant(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mounted")
    (folder / "help").mkdir()
    (folder / "help/returns.md").write_text("# Returns\n\nSend it back within 30 days.")
    (folder / "pagehand.toml").write_text(CONFIG + 'articles = "help"')
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PAGEHAND_ADMIN_SECRET", SECRET)
        app = create_app(folder / "pagehand.toml")
    yield app
    with TestClient(app):  # The only lifespan, after the tests: it closes the database.
        pass


@pytest.fixture(
    params=[(in_fastapi, ""), (in_starlette, ""), (in_front, ""), (in_fastapi, "/proxied")],
    ids=["FastAPI", "Starlette", "in front of a site", "with a root path"],
)
def http(request, assistant):
    host, root = request.param
    # Outside a `with`, a TestClient sends no lifespan events.
    return TestClient(host(assistant), f"http://testserver{root}{PREFIX}/", root_path=root)


def test_the_files_and_pages_are_under_the_prefix(http):
    for path in ("pagehand.js", "page.js", "pagehand.zip", "runtime/interpreter.js", "health"):
        response = http.get(path)
        assert (response.status_code, response.text == "The site") == (200, False), path
    assert "30 days" in http.get("articles/shop/returns.html").text
    assert http.get("missing.js").status_code == 404

    frame = http.get("frame.html?key=shop")
    assert frame.headers["Content-Security-Policy"].endswith("frame-ancestors http://testserver")
    linked = re.findall(r'(?:src|href)="([^"]+)"', frame.text)
    assert linked
    for link in linked:
        response = http.get(urljoin(str(frame.url), link))
        assert response.headers["Content-Type"].startswith(("text/css", "text/javascript")), link


def test_the_site_keeps_every_other_path(http):
    for path in ("../../", "../../api/conversation", "../assistants", "../../pagehand.js"):
        assert http.get(urljoin(str(http.base_url), path)).text == "The site"


def test_a_turn_with_a_call_and_then_the_dashboard(http):
    cart = tool("get_cart", description="Return what is in the visitor's cart.", readOnly=True)
    client = Client(http, tools=[cart])
    [call] = client.ask("What is in my cart?").pending
    assert client.complete(call, {"item": "A blue mug"})
    assert "A blue mug" in client.run().text

    form = http.get("dashboard")
    assert str(form.url).startswith(f"{http.base_url}dashboard/sign-in")
    listed = http.post(form.url, data={"secret": SECRET})
    assert listed.url == f"{http.base_url}dashboard/"
    assert "A blue mug" in http.get(f"dashboard/conversations/{client.id}").text


def test_the_docs_starlette_app(tmp_path, monkeypatch):
    (tmp_path / "pagehand.toml").write_text(CONFIG)
    monkeypatch.chdir(tmp_path)
    exec(block("frameworks.md", "python", "Starlette("), names := {})
    assert TestClient(names["app"]).get("/assistant/health").json() == {"status": "ok"}


def test_the_docs_quote_the_examples_exactly():
    pages = ("docs/frameworks.md", "docs/django.md")
    text = "".join((ROOT / page).read_text(encoding="utf-8") for page in pages)
    quoted = re.findall(r"\]\(\.\./(examples/\S+)\):\n\n```\w+\n(.*?)```", text, re.DOTALL)
    assert {path.split("/")[1] for path, _ in quoted} == {"django", "fastapi"}
    for path, quote in quoted:
        source = (ROOT / path).read_text(encoding="utf-8")
        assert any(textwrap.indent(quote, " " * n) in source for n in range(9)), path
