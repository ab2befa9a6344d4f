"""How the tests start Chromium."""

import os
import shutil

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def chromium():
    return os.environ.get("PAGEHAND_CHROMIUM") or shutil.which("chromium")
