import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

pytest_plugins = ["support.skips"]

# Python takes seconds to start in the page, and more on a busy machine.
expect.set_options(timeout=30_000)

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


# Not for the whole session: while Playwright runs, its event loop keeps `asyncio.run` out.
@pytest.fixture(scope="module")
def browser():
    path = os.environ.get("PAGEHAND_CHROMIUM") or shutil.which("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()
