"""Writes `COMMIT/stored/` in tests/released/, by using that release as a visitor does.

Run it once, with the Python of a built checkout of the release:

    PYTHONPATH=CHECKOUT/tests:tests/support CHECKOUT/.venv/bin/python THIS_FILE COMMIT
"""

import json
import os
import shutil
import sqlite3
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from playwright.sync_api import expect, sync_playwright
from release import RELEASED, SECRET, released_site, signed_in, static_site

from support.script import calling
from support.visitor import Visitor


def save(name, value):
    path = RELEASED / sys.argv[1] / "stored" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("x", encoding="utf-8") as file:
        file.write(value if isinstance(value, str) else json.dumps(value, indent=1) + "\n")


def tab_storage(page, origin):
    page.goto(f"{origin}/no-chat", wait_until="commit")
    return page.evaluate("({...sessionStorage})")


def origin_storage(context, origin):
    """The site's localStorage and IndexedDB."""
    origins = context.storage_state(indexed_db=True)["origins"]
    (stored,) = (each for each in origins if each["origin"] == origin)
    return stored | {"origin": None}


def write_server(page, folder):
    with released_site(folder) as stage:
        visitor = Visitor(page, stage).open(signed_in(stage, "user-7"))
        visitor.ask("say Grüß dich, 世界.")
        visitor.call("get_stock", sku="tea")
        expect(visitor.log).to_contain_text("Gang 12")
        # The write runs, but its result never leaves, and the next message waits behind it.
        page.route("**/result", lambda route: route.abort())
        visitor.send(calling(("pay", {"sum": 9.5})))
        visitor.button("Allow").click()
        visitor.wait(lambda: page.evaluate("paid"))
        visitor.send("say The draft arrived.")
        visitor.wait(lambda: "The draft" in page.evaluate("sessionStorage['pagehand:shop']"))
        stage.site.files["/no-chat"] = "<h1>No chat</h1>"
        save("tab.json", tab_storage(page, stage.origin))

        second = Visitor(page.context.new_page(), stage).open(signed_in(stage, "user-7"))
        second.send(calling(("pay", {"sum": 4})))
        expect(second.button("Allow")).to_be_visible()
        save("card.json", tab_storage(second.page, stage.origin))
        save("origin.json", origin_storage(page.context, stage.origin))
        save("time.json", int(time.time()))
    with closing(sqlite3.connect(folder / "pagehand.db")) as database:
        save("database.sql", "\n".join(database.iterdump()) + "\n")


def write_static(page, folder):
    with static_site(folder) as origin:
        visitor = Visitor(page).open(f"{origin}/static.html")
        visitor.send("Water the plants")
        visitor.button("Decline").click()
        visitor.send("Please water the plants")
        visitor.button("Allow").click()
        expect(visitor.log).to_contain_text("Watered 1 times")
        visitor.until_idle()
        tab = tab_storage(page, origin)
        save("static.json", {"tab": tab, "origin": origin_storage(page.context, origin)})


if __name__ == "__main__":
    os.environ["PAGEHAND_IDENTITY_SECRET"] = SECRET
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for write in (write_server, write_static):
            with tempfile.TemporaryDirectory() as scratch, browser.new_context() as context:
                write(context.new_page(), Path(scratch))
