"""The Django admin in `tests/browser/pages/bookshop`, with an assistant and a scripted model."""

from contextlib import contextmanager

from support.examples import free_port, python_server
from support.shared import ROOT
from support.stage import staged

FOLDER = ROOT / "tests/browser/pages/bookshop"


@contextmanager
def bookshop(folder):
    port = free_port()
    with staged(folder, {"origins": [f"http://127.0.0.1:{port}"]}) as stage:
        stage.database = folder / "books.db"
        command = ["run.py", port, stage.database, f"{stage.assistant}/pagehand.js"]
        with python_server(command, port, FOLDER) as origin:
            stage.admin = f"{origin}/admin"
            yield stage


def sign_in(page, stage):
    page.goto(f"{stage.admin}/login/?next=/admin/")
    page.get_by_label("Username").fill("staff")
    page.get_by_label("Password").fill("a-password-for-the-test")
    page.get_by_role("button", name="Log in").click()
    page.wait_for_url(f"{stage.admin}/")
