"""The main job and compiled packages in each engine."""

from contextlib import chdir, suppress

import pytest
from selenium.common import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from support.demo import demo
from support.engines import firefox, webkit
from support.manual import block
from support.script import calling
from support.servers import PAGEHAND, eventually
from support.stage import staged
from support.wheels import NO_MIRROR, REAL


@pytest.fixture(scope="module")
def shop():
    with demo(PAGEHAND) as addresses:
        yield addresses["Shop"]


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    """The example in docs/packages.md, with pydantic and numpy from the package index."""
    folder = tmp_path_factory.mktemp("stage")
    with chdir(folder), staged(folder, {"packages": REAL}, packages_url=NO_MIRROR) as stage:
        stage.page = stage.publish(block("packages.md", "python", "def spread"))
        yield stage


SPREADS = calling(*(("spread", {"sample": {"values": values}}) for values in ([1, 3, 1, 3], [1])))


def check_spreads(stage):
    spread, refused = stage.results
    assert spread == 1.0
    assert "The handler did not run" in refused["error"]


def test_pydantic_and_numpy_in_chromium(visitor, stage):
    visitor.open(stage.page).ask(SPREADS)
    check_spreads(stage)
    assert visitor.thrown == []


# Selenium's WebKitGTK class calls its own deprecated code.
@pytest.mark.filterwarnings("ignore:setting remote_server_addr:DeprecationWarning")
@pytest.mark.parametrize("engine", [firefox, webkit])
def test_the_main_job_a_confirmed_write_and_packages(engine, shop, stage):
    with engine() as browser:

        def shown(selector, text="", within=browser):
            def look():
                with suppress(StaleElementReferenceException):
                    found = within.find_elements(By.CSS_SELECTOR, selector)
                    return next((e for e in found if e.is_displayed() and text in e.text), None)

            return eventually(look, seconds=90)

        def open_chat():
            chat = eventually(lambda: browser.find_elements(By.TAG_NAME, "pagehand-chat"))[0]
            shown("button", within=chat.shadow_root).click()
            browser.switch_to.frame(shown("iframe[title=Chat]", within=chat.shadow_root))
            shown("textarea").click()

        browser.set_window_size(1280, 900)
        browser.get(shop)
        # By key: while the page is being drawn, a click can land beside its button.
        shown("button", "Sign in").send_keys(Keys.ENTER)
        shown("button", "Sign out")
        open_chat()
        shown("textarea").send_keys("where is order 1042?", Keys.ENTER)
        shown("[role=log] .assistant:not([aria-live=off])")
        assert "Heron Post" in shown("[role=log]").text
        shown("textarea").send_keys("cancel order 1043", Keys.ENTER)
        shown(".card", "Cancel order 1043?")
        shown("button", "Allow").click()
        shown(".assistant", "Cancelled")
        shown("textarea").send_keys("show my spending", Keys.ENTER)
        shown("figure canvas[style]")
        shown(".display table", "80.00")

        stage.model.requests.clear()
        browser.switch_to.default_content()
        browser.get(stage.page)
        open_chat()
        shown("textarea").send_keys(SPREADS, Keys.ENTER)
        eventually(lambda: len(stage.model.requests) == 2, seconds=90)
        check_spreads(stage)
