"""Serves the site in tests/released/, through public names alone, so that any release can."""

import shutil
import sqlite3
import subprocess
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from pagehand_server import create_app, sign_identity
from support.provider_mocks import mock_provider
from support.script import obey
from support.servers import PAGEHAND, serving
from support.stage import Stage

RELEASED = Path(__file__).parents[1] / "released"
SECRET = "not a secret: it signs these tests' users"


@contextmanager
def released_site(folder, dump=None):
    """Its page, scripts and config, with only the addresses changed. `dump` is its SQL."""
    stage = Stage()
    shutil.copytree(RELEASED / "help", folder / "help")
    if dump:
        with closing(sqlite3.connect(folder / "pagehand.db")) as database:
            database.executescript(dump)
    with ExitStack() as stack:
        stage.origin = stack.enter_context(serving(stage.site.app))
        stage.model = stack.enter_context(mock_provider("chat", obey, key=None))
        config = (RELEASED / "pagehand.toml").read_text(encoding="utf-8")
        config = config.replace("https://shop.example", stage.origin)
        config = config.replace("https://model.example/v1", stage.model.base_url)
        config = config.replace("the-model", stage.model.model)
        (folder / "pagehand.toml").write_text(config, encoding="utf-8")
        origin = stack.enter_context(serving(create_app(folder / "pagehand.toml")))
        stage.assistant = origin.replace("127.0.0.1", "localhost")
        for file in (RELEASED / "site").iterdir():
            text = file.read_text(encoding="utf-8")
            text = text.replace("https://assistant.example", stage.assistant)
            stage.site.files[f"/{file.name}"] = text
        yield stage


def signed_in(stage, user):
    """The address of the site's page as this user gets it."""
    identity = f'data-identity="{sign_identity(user, secret=SECRET)}"'
    page = stage.site.files["/index.html"].replace('data-identity=""', identity)
    stage.site.files[f"/{user}.html"] = page
    return f"{stage.origin}/{user}.html"


@contextmanager
def static_site(folder):
    """Yields the origin of an export, with `static.html` beside it."""
    shutil.copy(RELEASED / "site/static.html", folder)
    options = ["--config", RELEASED / "static.toml", "--out", folder / "assistant"]
    subprocess.run([*PAGEHAND, "export", *options], check=True)
    with serving(Starlette(routes=[Mount("/", StaticFiles(directory=folder))])) as origin:
        yield origin
