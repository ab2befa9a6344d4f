"""How the tests start Chromium."""

import os
import shutil
from pathlib import Path

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def chromium():
    return os.environ.get("PAGEHAND_CHROMIUM") or shutil.which("chromium")


def lightest(playwright):
    """The headless shell where it lies beside Chromium: a test then takes a third less time."""
    path = chromium()
    shell = path and shutil.which("chromium-headless-shell", path=Path(path).parent)
    # As in Chromium itself, the frame has a process of its own.
    return playwright.chromium.launch(
        executable_path=shell or path, args=[*QUIET, "--site-per-process"]
    )
