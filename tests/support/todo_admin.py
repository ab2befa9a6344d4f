"""The admin of examples/django, with some tasks, an assistant beside it and a scripted model."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from unittest.mock import patch

from support.examples import copy_example, python_server
from support.stage import staged

PASSWORD = "a-password-for-the-test"
TITLES = ["Renew the domain", "Order new badges", "Book the autumn audit", "Update the price list"]
TITLES += ["Answer the supplier", "Plan the team lunch"]
STOCK = f"""
from django.contrib.auth.models import User
from django.core.management import call_command
call_command("migrate", verbosity=0)
owners = [User.objects.create_superuser("ada", password={PASSWORD!r})]
owners.append(User.objects.create_user("ben"))
for index, title in enumerate({TITLES}):
    owners[index % 2].tasks.create(title=title)
"""


@contextmanager
def todo_admin(folder, *, stock):
    """With `stock`, the admin has no template and no tool of the example's."""
    port = copy_example("django", folder)
    settings = folder / "todo/settings.py"
    settings.write_text(settings.read_text().replace('"site": "todo"', '"site": "shop"'))
    if stock:
        (folder / "todo/templates/admin/base_site.html").unlink()
    subprocess.run([sys.executable, "manage.py", "shell", "-c", STOCK], cwd=folder, check=True)
    with (
        patch.dict(os.environ, PAGEHAND_IDENTITY_SECRET="shared by the site and its assistant"),
        staged(folder, {"origins": [f"http://127.0.0.1:{port}"]}) as stage,
        python_server(
            ["manage.py", "runserver", "--noreload", port],
            port,
            folder,
            {"PAGEHAND_URL": stage.assistant},
        ) as origin,
    ):
        stage.admin = f"{origin}/admin"
        yield stage


def sign_in(page, stage):
    page.goto(f"{stage.admin}/")
    page.get_by_label("Username").fill("ada")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()
    page.wait_for_url(f"{stage.admin}/")


def tick(page, *titles):
    for title in titles:
        page.get_by_role("row", name=title).get_by_role("checkbox").check()


def mark_ticked_rows(request):
    """A model that has only what the request says of the page."""
    if request.results:
        return "They are done."
    return [
        ("mark_done", {"ids": [int(id) for id in re.findall(r'"value": ?"(\d+)"', request.aside)]})
    ]
