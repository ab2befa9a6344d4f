"""Firefox and WebKit. Playwright cannot drive Debian's builds; Selenium can."""

import os
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.webdriver.webkitgtk.service import Service as WebKitService

from support.servers import running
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
