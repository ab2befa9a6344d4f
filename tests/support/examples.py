"""The starter and the example sites, run as their docs say but on free ports."""

import shutil
import socket
import sys
from contextlib import contextmanager

from playwright.sync_api import expect

from support.servers import eventually, running
from support.shared import ROOT


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def move_port(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert f":{old}" in text
    path.write_text(text.replace(f":{old}", f":{new}"), encoding="utf-8")


def copy_example(name, folder):
    """Returns the port that the copy's pagehand.toml expects the site on."""
    leftovers = shutil.ignore_patterns("*.db*", "__pycache__")
    shutil.copytree(ROOT / "examples" / name, folder, ignore=leftovers, dirs_exist_ok=True)
    move_port(folder / "pagehand.toml", 8000, port := free_port())
    return port


@contextmanager
def python_server(arguments, port, cwd, env=None):
    """Runs `python ARGUMENTS`, and yields its origin once it listens."""

    def listening():
        assert process.poll() is None, f"{arguments} ended with {process.returncode}"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with running([sys.executable, *map(str, arguments)], cwd, env) as process:
        eventually(listening, seconds=120)
        yield f"http://127.0.0.1:{port}"


def uvicorn(app, port, cwd):
    options = ["--port", port, "--lifespan", "off", "--no-access-log"]
    return python_server(["-m", "uvicorn", app, *options], port, cwd)


def sign_in(page, username, password):
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("heading", name="My tasks")).to_be_visible()


def answer(visitor, question, allow=False):
    """Ask the `basic` model, and return its answer."""
    answers = visitor.log.locator(".assistant")
    before = answers.count()
    visitor.send(question)
    if allow:
        visitor.button("Allow").click()
    expect(answers).to_have_count(before + 1)
    visitor.until_idle()
    return answers.last


def conversation_status(visitor, assistant, key, identity=None):
    """What the assistant answers to somebody who has the tab's token, and this identity."""
    token = visitor.page.evaluate(f"JSON.parse(sessionStorage['pagehand:{key}']).token")
    headers = {"Authorization": f"Bearer {token}", "Pagehand-Identity": identity or ""}
    return visitor.page.request.get(f"{assistant}/api/conversation", headers=headers).status
