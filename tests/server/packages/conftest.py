import json
from pathlib import Path

import pytest

from pagehand_server.core.config import parse_config
from pagehand_server.packages import package_files
from support import wheels


@pytest.fixture
def shelves(monkeypatch, tmp_path):
    with wheels.shelves(monkeypatch, tmp_path) as stock:
        yield stock


@pytest.fixture
def configure(shelves):
    def configure(**lists):
        sites = {k: {"origins": ["https://a.example"], "packages": v} for k, v in lists.items()}
        return parse_config({"sites": sites, "packages_url": shelves.mirror})

    return configure


@pytest.fixture
def start(configure):
    """Starts a site with these requirements. Returns the versions in the lock."""

    def start(*requirements):
        package_files(configure(shop=list(requirements)))
        pins = json.loads(Path("pagehand.lock").read_bytes())["sites"]["shop"]["packages"]
        return {name: pin["version"] for name, pin in pins.items()}

    return start
