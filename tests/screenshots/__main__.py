"""`python build.py screenshots`: takes the manual's pictures, and writes them to docs/images/."""

import argparse
import io
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from screenshots.scenes import SCENES
from support.chromium import lightest
from support.shared import ROOT

IMAGES = ROOT / "docs" / "images"


def take(browser, scene):
    """Returns the scene's picture, as the bytes of a PNG."""
    size = {"width": 1440, "height": 900}
    with (
        tempfile.TemporaryDirectory() as folder,
        browser.new_context(viewport=size, locale="en-US", reduced_motion="reduce") as context,
    ):
        context.set_default_timeout(90_000)
        return scene(context.new_page(), Path(folder))


def save(png, path):
    """A palette of 256 colours keeps the file small."""
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=3, dither=Image.Dither.NONE).save(
        path, optimize=True
    )


def main():
    parser = argparse.ArgumentParser(prog="python build.py screenshots")
    about = f"of {', '.join(SCENES)} (default: all)"
    parser.add_argument("names", nargs="*", metavar="NAME", help=about)
    names = parser.parse_args().names or SCENES
    if unknown := [name for name in names if name not in SCENES]:
        parser.error(f"{unknown[0]!r} is not a picture; use {', '.join(SCENES)}")
    expect.set_options(timeout=90_000)
    with sync_playwright() as playwright, lightest(playwright) as browser:
        for name in names:
            path = IMAGES / f"{name}.png"
            save(take(browser, SCENES[name]), path)
            print(f"{path.relative_to(ROOT)}: {path.stat().st_size // 1000} kB", flush=True)


main()
