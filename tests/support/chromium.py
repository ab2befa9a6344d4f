"""How the tests start Chromium."""

import os
import shutil
from pathlib import Path

#: Switches off the work that no test needs.
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    # With no graphics card, plain drawing costs less than the emulation of one.
    "--disable-gpu",
    "--disable-software-rasterizer",
    # A test's Python is gone before it gains from V8's optimizer, which is then a quarter of the
    # test's cost. With this budget, only WebAssembly that runs for long is optimized.
    "--js-flags=--wasm-tiering-budget=1000000000 --wasm-lazy-validation",
]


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
