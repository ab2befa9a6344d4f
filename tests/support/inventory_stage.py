"""The site of `inventory.py`, with its assistant and a scripted model."""

from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx2

from pagehand_server import create_app
from support.examples import free_port, python_server
from support.provider_mocks import mock_provider
from support.servers import eventually, serving
from support.stage import Stage
from support.visitor import Visitor


@contextmanager
def inventory_staged(folder):
    """The assistant starts first, and gets the OpenAPI file once the site is up."""
    stage, port = Stage(), free_port()
    stage.origin = f"http://127.0.0.1:{port}"
    api = {
        "openapi": f"{stage.origin}/api/schema/",
        "reads": ["*", "!users_*"],
        "writes": ["*", "!users_*"],
    }
    with ExitStack() as stack:
        stage.model = stack.enter_context(
            mock_provider("chat", lambda request: stage.script(request), key=None)
        )
        config = {
            "model": stage.model.model,
            "base_url": stage.model.base_url,
            "database": f"sqlite:///{folder / 'pagehand.db'}",
            "sites": {"app": {"origins": [stage.origin], "api": api}},
        }
        assistant = stack.enter_context(serving(create_app(config)))
        stage.assistant = assistant.replace("127.0.0.1", "localhost")
        site = Path(__file__).with_name("inventory.py")
        stack.enter_context(python_server(["-P", site, port, stage.assistant], port, folder))
        listing = f"{assistant}/api/operations?site=app"
        eventually(lambda: httpx2.get(listing, trust_env=False).is_success, seconds=120)
        yield stage


def signed_in(page, stage, user, path="/"):
    """Signs in on Django's own form, and opens the chat."""
    page.goto(f"{stage.origin}/accounts/login/?next={path}")
    page.get_by_label("Username").fill(user)
    page.get_by_label("Password").fill("password")
    page.get_by_role("button", name="Log in").click()
    page.wait_for_url(stage.origin + path)
    return Visitor(page, stage).open(stage.origin + path)
