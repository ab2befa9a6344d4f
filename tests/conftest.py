import asyncio
import gc
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from support.chromium import lightest

pytest_plugins = ["support.skips"]

# Python takes seconds to start in the page, and more on a busy machine.
expect.set_options(timeout=30_000)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What the tests import stays to the end, so the garbage collector need not search it."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


@contextmanager
def _as_running_loop(loop):
    """Playwright marks its event loop as running between calls, which keeps `asyncio.run` out."""
    before = asyncio._get_running_loop()
    asyncio._set_running_loop(loop)
    try:
        yield
    finally:
        asyncio._set_running_loop(before)


@pytest.fixture(scope="session")
def _launched():
    """One Chromium for each worker, and the event loop that drives it."""
    with sync_playwright() as playwright:
        browser, loop = lightest(playwright), asyncio.get_running_loop()
        with _as_running_loop(None):
            yield browser, loop
        browser.close()


@pytest.fixture(scope="module")
def browser(_launched):
    """A module that uses it cannot call `asyncio.run`. The other modules can."""
    browser, loop = _launched
    with _as_running_loop(loop):
        yield browser
        for context in browser.contexts:
            context.close()


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()
