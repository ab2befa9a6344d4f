"""examples/django, with the `basic` model: as it comes, and under stricter settings on WSGI."""

import re
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from playwright.sync_api import expect

from pagehand_server import create_app
from support.examples import (
    answer,
    conversation_status,
    copy_example,
    python_server,
    sign_in,
    uvicorn,
)
from support.servers import serving
from support.visitor import Visitor

PASSWORD = "a-password-for-the-test"
NEW_USER = "createsuperuser --no-input --email= --username"
STRICT = """
from todo.settings import *

DEBUG = False
ALLOWED_HOSTS = ["127.0.0.1"]
CSRF_USE_SESSIONS = True
ROOT_URLCONF = "strict_urls"
MIDDLEWARE = ["strict_urls.policy", *MIDDLEWARE]
STATIC_ROOT = BASE_DIR / "collected"
STORAGES = {
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.ManifestStaticFilesStorage"}
}
"""
STRICT_URLS = """
from django.conf import settings
from django.urls import path
from django.views.static import serve
from todo.urls import urlpatterns

urlpatterns += [path("static/<path:path>", serve, {"document_root": settings.STATIC_ROOT})]


def policy(get_response):
    def middleware(request):
        request.csp_nonce = "RANDOM"
        response = get_response(request)
        response["Content-Security-Policy"] = "script-src 'nonce-RANDOM' 'wasm-unsafe-eval'"
        return response

    return middleware
"""


@pytest.fixture
def port(tmp_path, monkeypatch):
    monkeypatch.setenv("DJANGO_SUPERUSER_PASSWORD", PASSWORD)
    return copy_example("django", tmp_path)


def manage(folder, *commands):
    """In one process, since each would spend most of its time on importing Django."""
    commands = ("migrate", *(f"{NEW_USER}={name}" for name in ("demo", "other")), *commands)
    script = "from django.core.management import call_command\n"
    script += "".join(f"call_command(*{command.split()})\n" for command in commands)
    subprocess.run([sys.executable, "manage.py", "shell", "-c", script], cwd=folder, check=True)


def sql(folder, statement):
    with closing(sqlite3.connect(folder / "todo.db")) as database, database:
        return database.execute(statement).fetchall()


def sign_in_and_use_both_tools(visitor, origin, assistant):
    page = visitor.page
    headers = page.goto(origin).headers
    assert headers["x-frame-options"] == "DENY"
    assert headers["cross-origin-opener-policy"] == "same-origin"
    sign_in(page, "demo", PASSWORD)
    assert page.url == f"{origin}/my/tasks/"
    visitor.launcher.click()
    answer(visitor, "Add a task to water the plants", allow=True)
    expect(page.locator("#tasks li")).to_have_text(["water the plants"])
    expect(answer(visitor, "What are my tasks?")).to_contain_text("water the plants")
    assert page.request.post(f"{origin}/api/tasks/", data={"title": "No token"}).status == 403

    identity = page.locator("script[data-identity]").get_attribute("data-identity")
    assert conversation_status(visitor, assistant, "todo", identity) == 200
    assert conversation_status(visitor, assistant, "todo") == 403


def change_user_in_another_tab(visitor, origin):
    with visitor.page.context.new_page() as tab:
        tab.goto(origin)
        tab.get_by_role("button", name="Sign out").click()
        sign_in(tab, "other", PASSWORD)
    expect(visitor.log.locator(".bubble")).to_have_count(0)
    visitor.send("What are my tasks?")
    expect(visitor.frame.get_by_role("alert")).to_contain_text("reload this page")
    expect(visitor.log.locator(".activity")).to_have_count(0)
    visitor.button("Reload").click()
    expect(visitor.log.locator(".assistant").last).not_to_contain_text("water the plants")
    visitor.until_idle()
    # The conversation is the new user's, and so opens for nobody else.
    assert conversation_status(visitor, f"{origin}/assistant", "todo") == 403


def hand_over(visitor, folder):
    """The ticket has what this user said before the page load, and nothing of the last user's."""
    expect(answer(visitor, "I want to talk to a human", allow=True)).to_contain_text("1")
    owned = "todo_ticket JOIN auth_user ON auth_user.id = owner_id"
    [(owner, transcript)] = sql(folder, f"SELECT username, transcript FROM {owned}")
    assert owner == "other" and "plants" not in transcript
    assert transcript.startswith("user: What are my tasks?\n\nassistant: ")
    assert transcript.endswith("user: I want to talk to a human")


def expire_the_login(visitor, folder):
    sql(folder, "UPDATE django_session SET expire_date = '2000-01-01'")
    expired = re.compile(r"login (has|may have) expired")
    expect(answer(visitor, "Add a task to call the bank", allow=True)).to_contain_text(expired)
    expect(answer(visitor, "What are my tasks?")).to_contain_text(expired)
    assert sql(folder, "SELECT title FROM todo_task") == [("water the plants",)]


def test_mounted_on_the_same_origin_with_no_lifespan(tmp_path, port, page):
    manage(tmp_path, "makemigrations --check")
    with uvicorn("todo.asgi:application", port, tmp_path) as origin:
        visitor = Visitor(page)
        sign_in_and_use_both_tools(visitor, origin, f"{origin}/assistant")
        change_user_in_another_tab(visitor, origin)
        # A login renews Django's token, so this tab's own Sign out form needs the new one.
        page.reload()
        expect(visitor.input).to_be_visible()
        hand_over(visitor, tmp_path)
        expire_the_login(visitor, tmp_path)

        page.get_by_role("button", name="Sign out").click()
        expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
        assert not page.evaluate("JSON.parse(sessionStorage['pagehand:todo']).token")
        assert [url for url in visitor.requests if not url.startswith(origin)] == []
        assert visitor.thrown == []


def test_beside_wsgi_with_hashed_names_a_nonce_and_the_token_in_the_session(
    tmp_path, port, page, monkeypatch
):
    (tmp_path / "strict.py").write_text(STRICT)
    (tmp_path / "strict_urls.py").write_text(STRICT_URLS)
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "strict")
    monkeypatch.setenv("PAGEHAND_IDENTITY_SECRET", "shared by the site and its assistant")
    manage(tmp_path, "collectstatic --no-input")
    runserver = ["manage.py", "runserver", "--noreload", port]
    with serving(create_app(tmp_path / "pagehand.toml")) as address:
        assistant = address.replace("127.0.0.1", "localhost")
        with python_server(runserver, port, tmp_path, {"PAGEHAND_URL": assistant}) as origin:
            # From before the site turned CSRF_USE_SESSIONS on.
            page.context.add_cookies([{"name": "csrftoken", "value": "x" * 32, "url": origin}])
            visitor = Visitor(page)
            sign_in_and_use_both_tools(visitor, origin, assistant)
            expire_the_login(visitor, tmp_path)

    fetched = {re.sub(r"\b[0-9a-f]{12}\b", "HASH", url) for url in visitor.requests if ".py" in url}
    assert fetched == {f"{origin}/static/todo/{name}.HASH.py" for name in ("tools", "task_list")}
    assert f"{origin}/pagehand/identity/" in visitor.requests
    assert visitor.thrown == []
