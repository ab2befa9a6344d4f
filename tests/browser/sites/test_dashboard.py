"""The dashboard of a whole server that is mounted under a prefix, as an operator uses it."""

import json
from contextlib import closing
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.testclient import TestClient

from pagehand_server import create_app
from pagehand_server.dashboard import sign_in_link
from pagehand_server.store import Database, tables
from support.axe import violations
from support.client import Client, tool
from support.history import PRIVATE, call, conversation, write
from support.provider_mocks import mock_provider
from support.script import calling, obey
from support.servers import serving
from support.site import Site

SECRET = "a secret of the tests"

ANSWER = """## Your order
It **shipped** [source:returns]. [Track it](https://shop.example/track) or [see all](/orders).

| | Item | Reference | Price |
|---|---|---|--:|
| 1 | Hoodie | HOODIE_BLUE_LARGE_2026_LIMITED_EDITION | 45.00 |
"""


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    address = f"sqlite:///{tmp_path_factory.mktemp('dashboard') / 'pagehand.db'}"
    with mock_provider("chat", obey, key=None) as model, pytest.MonkeyPatch.context() as patch:
        patch.setenv("PAGEHAND_ADMIN_SECRET", SECRET)
        sites = {"shop": {"origins": ["https://shop.example"]}}
        config = {"model": model.model, "base_url": model.base_url, "sites": sites}
        app = create_app(config | {"database": address})
        with (
            TestClient(app) as api,
            serving(Starlette(routes=[Mount("/help", app)])) as origin,
            closing(Database(address)) as database,
        ):
            yield SimpleNamespace(api=api, database=database, url=f"{origin}/help/dashboard/")


@pytest.fixture
def server(running):
    with running.database.writing() as connection:
        for table in (tables.conversations, tables.offers):
            connection.execute(table.delete())
    return running


def press(page, target, key="Enter"):
    """Reach `target` with Tab alone, and press a key on it."""
    for _ in range(40):
        if target.evaluate("element => element === document.activeElement"):
            assert target.evaluate("element => getComputedStyle(element).outlineStyle") == "solid"
            return page.keyboard.press(key)
        page.keyboard.press("Tab")
    pytest.fail(f"Tab never reaches {target}")


def test_a_real_turn_is_found_read_exported_and_deleted_by_keyboard(page, server):
    client = Client(server.api, tools=[tool("get_cart", readOnly=True), tool("pay", confirm=False)])
    [id] = client.ask(calling(("get_cart", {}))).pending
    client.complete(id, {"card": PRIVATE})
    client.run()
    write(server.database, conversation("Another question"))

    def go(role, name):
        with page.expect_navigation():
            press(page, page.get_by_role(role, name=name))

    page.goto(server.url + "tools")
    expect(page.get_by_label("Admin secret")).to_be_focused()
    page.keyboard.type(SECRET)
    go("button", "Sign in")
    expect(page.get_by_role("region", name="never called")).to_contain_text("pay")
    go("link", "Conversations")
    press(page, page.get_by_role("searchbox"), "End")
    page.keyboard.type("CART")
    go("button", "Apply")
    with page.expect_download() as download:
        press(page, page.get_by_role("link", name="Export JSONL"))
    assert json.loads(download.value.path().read_text())["id"] == client.id
    go("link", "get_cart")
    expect(page.locator(".call")).to_contain_text("Succeeded")
    assert PRIVATE not in page.content()
    press(page, page.get_by_text("Delete conversation"))
    go("button", "Delete for good")
    expect(page.get_by_role("status")).to_have_text("The conversation was deleted.")
    expect(page.get_by_role("heading", name="Nothing matches")).to_be_visible()
    go("button", "Sign out")
    page.goto(server.url)
    expect(page.get_by_role("heading")).to_have_text("Sign in")


def test_a_page_on_another_port_cannot_delete_even_with_the_form_token(page, server):
    [id] = write(server.database, conversation("Keep me"))
    page.goto(server.url + sign_in_link(SECRET))
    token = page.locator("[name=form_token]").input_value()
    site = Site()
    site.files["/"] = (
        f'<!doctype html><form method="post" action="{server.url}conversations/{id}/delete">'
        f'<input name="form_token" value="{token}"><button>Go</button></form>'
    )
    with serving(site.app) as origin:
        page.goto(origin)
        page.get_by_role("button").click()
        expect(page.get_by_text("sent from another site")).to_be_visible()
    page.goto(server.url)
    expect(page.get_by_role("link", name="Keep me")).to_be_visible()


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 320)])
def test_every_state_passes_axe_fits_the_window_and_keeps_the_policy(page, server, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    page.add_init_script(
        "window.blocked = [];"
        "addEventListener('securitypolicyviolation', e => blocked.push(e.violatedDirective))"
    )

    def check(path=None):
        if path is not None:
            page.goto(server.url + path)
        assert page.evaluate("blocked") == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width, page.url
        assert violations(page) == [], page.url

    for path in ("sign-in?token=old", sign_in_link(SECRET), "overview", "conversations/gone"):
        check(path)
    sources = [{"id": "returns", "title": "Returns", "url": "https://shop.example/returns"}]
    made = [
        call("search_entries", ms=9, arguments={"query": "x" * 200}, sources=sources),
        call("a_very_long_name_" * 3, "failed", 1200, {"items": [{"id": 1}]}, label="Looking"),
        call("pay", "unknown", late_result="1"),
        call("pay", "declined"),
    ]
    first = conversation("طلبي " + "long" * 60, made, ANSWER, turn="failed", subject="ada")
    id, *_ = write(server.database, first, *(conversation("Hello", ago=60) for _ in range(26)))
    Client(server.api, tools=[tool("unused")]).ask("Hello")
    check("?deleted=1&site=shop")
    check("tools")
    notes = {"rating": "unhelpful", "comment": "No" * 200}
    write(server.database, conversation("Why?", notes=notes, subject="ada"))
    check("overview")
    for path in ("?user=ada", "questions"):
        page.goto(server.url + path)
        page.locator("summary").first.click()
        check()
    page.goto(f"{server.url}conversations/{id}")
    page.get_by_text("Delete conversation").click()
    check()
