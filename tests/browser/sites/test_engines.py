"""The main job in Firefox and WebKit. Playwright cannot drive Debian's builds; Selenium can."""

import os
from contextlib import contextmanager, suppress

import pytest
from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.webkitgtk.service import Service as WebKitService

from support.demo import demo
from support.servers import PAGEHAND, eventually, running
from tooling.engines import MISSING, find_firefox, find_webkit


@contextmanager
def firefox():
    browser, driver = find_firefox() or pytest.skip(MISSING)
    options = webdriver.FirefoxOptions()
    options.binary_location = browser
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as session:
        yield session


@contextmanager
def webkit():
    driver, xvfb = find_webkit() or pytest.skip(MISSING)
    with running([xvfb, "-displayfd", "1", "-screen", "0", "1280x900x24"]) as display:
        environment = {**os.environ, "DISPLAY": f":{display.stdout.readline().strip()}"}
        service = WebKitService(driver, env=environment)
        with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as session:
            yield session


@pytest.fixture(scope="module")
def shop():
    with demo(PAGEHAND) as addresses:
        yield addresses["Shop"]


# Selenium's WebKitGTK class calls its own deprecated code.
@pytest.mark.filterwarnings("ignore:setting remote_server_addr:DeprecationWarning")
@pytest.mark.parametrize("engine", [firefox, webkit])
def test_the_main_job_and_a_confirmed_write(engine, shop):
    with engine() as browser:

        def shown(selector, text="", within=browser):
            def look():
                with suppress(StaleElementReferenceException):
                    found = within.find_elements(By.CSS_SELECTOR, selector)
                    return next((e for e in found if e.is_displayed() and text in e.text), None)

            return eventually(look, seconds=90)

        browser.set_window_size(1280, 900)
        browser.get(shop)
        shown("button", "Sign in").click()
        chat = eventually(lambda: browser.find_elements(By.TAG_NAME, "pagehand-chat"))[0]
        shown("button", within=chat.shadow_root).click()
        browser.switch_to.frame(shown("iframe[title=Chat]", within=chat.shadow_root))
        shown("textarea").click()
        shown("textarea").send_keys("where is order 1042?", Keys.ENTER)
        shown("[role=log] .assistant:not([aria-live=off])")
        assert "Heron Post" in shown("[role=log]").text
        shown("textarea").send_keys("cancel order 1043", Keys.ENTER)
        shown(".card", "Cancel order 1043?")
        shown("button", "Allow").click()
        shown(".assistant", "Cancelled")
