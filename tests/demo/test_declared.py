"""The demo's files for `data-declarations`. Run this file with Python to write them again."""

from pathlib import Path

import pytest

from pagehand.testing import load
from pagehand_server.cli.check import declarations

DEMO = Path(__file__).parents[2] / "demo"
#: By file, whether its visitor is signed in. The first is what `pagehand check` writes.
FILES = {"tools.json": True, "tools-signed-out.json": False}


def declared(name):
    with load(DEMO / "tools.py", js={"shop.isSignedIn": lambda: FILES[name]}) as page:
        return declarations.declarations_of(page)


@pytest.mark.parametrize("name", FILES)
def test_the_file_is_current(name):
    assert declarations.verify(DEMO / name, declared(name)) is None, f"Run `python {__file__}`."


if __name__ == "__main__":
    for name in FILES:
        declarations.write(DEMO / name, declared(name))
