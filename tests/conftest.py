import pytest
from playwright.sync_api import expect, sync_playwright

from support.chromium import lightest

pytest_plugins = ["support.skips"]

# Python takes seconds to start in the page, and more on a busy machine.
expect.set_options(timeout=30_000)


# Not for the whole session: while Playwright runs, its event loop keeps `asyncio.run` out.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        browser = lightest(playwright)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()
