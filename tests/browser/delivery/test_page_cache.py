"""Going back to a page that the browser has kept alive."""

import pytest

from support.chromium import QUIET, chromium
from support.turns import STEPS

RESTORED = "addEventListener('pageshow', (event) => { window.restored = event.persisted })"


@pytest.fixture(scope="module")
def caching(browser):
    caching = browser.browser_type.launch(
        executable_path=chromium(),
        args=QUIET,
        ignore_default_args=["--disable-back-forward-cache"],
    )
    yield caching
    caching.close()


@pytest.fixture
def page(caching):
    with caching.new_context() as context:
        context.add_init_script(RESTORED)
        yield context.new_page()


def test_the_turn_finishes_in_the_restored_page(shopper):
    for step in STEPS:
        shopper.check(*shopper.suffer(step, "back"))
        assert shopper.page.evaluate("restored")


def test_a_page_that_never_opened_the_chat_takes_up_the_turn(visitor, stage):
    visitor.page.goto(stage.shop())
    visitor.page.get_by_role("link", name="Other").click()
    visitor.launcher.click()
    turn = visitor.hold("streaming")
    visitor.back()
    assert visitor.page.evaluate("restored")
    visitor.check(turn, visitor.finish(turn))
