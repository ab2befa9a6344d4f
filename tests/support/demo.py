"""The demo, from any installed `pagehand` or as a static site, and its main job."""

import re
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import expect

from pagehand_server.cli.demo_site import export_demo
from support.servers import running
from support.visitor import Visitor


@contextmanager
def demo(command, cwd=None, options=()):
    """Yields the addresses that the demo prints, by name."""
    with running([*command, "demo", "--port", "0", "--no-open", *options], cwd) as process:
        addresses = {}
        for line in process.stdout:
            name, found, url = line.partition(": ")
            if not found:
                break
            addresses[name] = url.strip()
        assert addresses, "The demo did not start"
        yield addresses


def run_main_job(browser, command, cwd):
    with demo(command, cwd) as addresses, browser.new_context() as context:
        shop, assistant = addresses["Shop"], addresses["Assistant"]
        visitor = Visitor(context.new_page())
        visitor.page.goto(shop)
        visitor.page.get_by_role("button", name="Sign in").click()
        visitor.launcher.click()
        visitor.send("where is order 1042?")
        expect(visitor.log).to_contain_text("Heron Post")
        expect(visitor.log).to_contain_text("Shipped")

        assert shop != assistant
        assert visitor.page.frames[1].url.startswith(assistant)
        assert [url for url in visitor.requests if not url.startswith((shop, assistant))] == []
        assert visitor.thrown == []


@contextmanager
def hosted(folder):
    """Yields the address at which `python -m http.server` serves a folder."""
    command = [sys.executable, "-u", "-m", "http.server", "0", "--bind", "127.0.0.1"]
    with running(command, folder, stderr=subprocess.DEVNULL) as process:
        yield re.search(r"http://[\d.:]+/", process.stdout.readline())[0]


@contextmanager
def static_demo(folder):
    """The demo as `build.py` writes it, under a sub-path. Yields its addresses, as `demo` does."""
    export_demo(folder / "some" / "shop")
    with hosted(folder) as root:
        yield {"Shop": f"{root}some/shop/", "Assistant": f"{root}some/shop/assistant/"}
