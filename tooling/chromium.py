"""Finding or installing a Chromium for the browser tests."""

import os
import shutil
from pathlib import Path

from tooling.commands import BuildError, output, say, succeeds
from tooling.debian import install_debian
from tooling.environment import PYTHON

SETTING = "PAGEHAND_CHROMIUM"
NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
PLAYWRIGHT_PATH = """\
import sys
from playwright.sync_api import sync_playwright
with sync_playwright() as playwright:
    sys.stdout.buffer.write(playwright.chromium.executable_path.encode())
"""


def ensure_chromium() -> str:
    """The path of a Chromium that runs."""
    if setting := os.environ.get(SETTING):
        found = _working(setting)
        if found is None:
            raise BuildError(
                f"{SETTING} should name a Chromium that runs, but it is {setting!r}. "
                "Correct it, or unset it to have one found or installed."
            )
        return found
    found = _on_path() or _from_playwright() or _install_debian() or _install_playwright()
    if found is None:
        raise BuildError(
            "The tests need Chromium. None is on PATH, and none could be installed. "
            "Run one of these, then try again:\n"
            "  sudo apt-get install chromium    (on Debian)\n"
            f'  "{PYTHON}" -m playwright install --with-deps chromium\n'
            f"Or set {SETTING} to the path of a Chromium or Chrome that you have."
        )
    return found


def install_debians_chromium() -> None:
    """The part of `ensure_chromium` that can start before Playwright is installed."""
    if not os.environ.get(SETTING) and not _on_path():
        _install_debian()


def _working(program: str) -> str | None:
    found = shutil.which(program)
    if found is None:
        return None
    path = str(Path(found).absolute())
    # A launcher may lack its browser, and a download its libraries. On Windows, asking for the
    # version would open a window.
    return path if os.name == "nt" or output(path, "--version") is not None else None


def _on_path() -> str | None:
    return next(filter(None, map(_working, NAMES)), None)


def _from_playwright() -> str | None:
    path = output(PYTHON, "-c", PLAYWRIGHT_PATH)
    return _working(path) if path else None


def _install_debian() -> str | None:
    installed = install_debian("Chromium", "chromium", "chromium-headless-shell")
    return _on_path() if installed else None


def _install_playwright() -> str | None:
    say("Installing Playwright's Chromium")
    succeeds(PYTHON, "-m", "playwright", "install", "--no-shell", "chromium")
    return _from_playwright()
