"""Writes this version's database into `written/`, for test_written.py to open in later ones.

Run it once for a release that changes what is stored, with that release's code and its name:

    PYTHONPATH=tests .venv/bin/python tests/server/store/write_database.py NAME
"""

import copy
import json
import os
import sqlite3
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

from starlette.testclient import TestClient

from pagehand_server import create_app, sign_identity
from pagehand_server.core.calls import WAIT
from support.client import Client, tool
from support.provider_mocks import mock_provider
from support.script import calling, obey

SECRET = "not a secret: it signs this script's one user"
TOOLS = [
    tool("get_order", {"type": "object"}, readOnly=True, label="Checking your order"),
    tool("pay", {"type": "object"}, confirm=False),
    tool("cancel_order", confirm="Cancel the order?"),
]
ARTICLE = "# Refunds\n\nA refund reaches your card within five days of the return.\n"
READ, PAY, CANCEL = ("get_order", {"id": "é-7 📦"}), ("pay", {"sum": 9.5}), ("cancel_order", {})


def answered(client):
    found, missing = client.ask(calling(READ, READ)).pending
    client.complete(found, {"status": "shipped"})
    client.complete(missing, {"error": "No such order."})
    client.run()
    client.decline(*client.ask(calling(CANCEL)).pending)
    client.run()
    client.ask(calling(PAY))
    client.stop()


def unknown(client):
    (call,) = client.ask(calling(PAY)).pending
    client.claim(call)
    client.abandon(call)
    client.report(call, "paid, but late")
    client.run()


def expired(client):
    earlier = time.time() - WAIT - 1
    with patch("time.time", lambda: earlier):
        client.ask(calling(PAY))


def paused(client):
    client.claim(client.ask(calling(PAY, READ, CANCEL)).pending[0])


def card(client):
    client.ask(calling(CANCEL))


def cited(client):
    client.ask(calling(("search_entries", {"query": "When do I get my refund?"})))
    client.ask("say Within five days. [source:refunds]")


def signed_in(client):
    client.http.headers["Pagehand-Identity"] = sign_identity("user-7", secret=SECRET)
    client.ask("say Grüß dich, 世界.")


def writing(client):
    """The user's second device, which opened the conversation from history, runs a write."""
    signed_in(client)
    device = copy.copy(client)
    device.token = f"{client.id}.phone"
    device.claim(*device.ask(calling(PAY)).pending)


def write(folder, target):
    (folder / "help").mkdir()
    (folder / "help/refunds.md").write_text(ARTICLE)
    site = {"origins": ["https://shop.example"], "articles": str(folder / "help"), "history": True}
    conversations = {}
    with mock_provider("chat", obey) as mock:
        os.environ.update(mock.env, PAGEHAND_IDENTITY_SECRET=SECRET)
        config = {"model": mock.model, "base_url": mock.base_url, "sites": {"shop": site}}
        app = create_app(config | {"database": f"sqlite:///{folder / 'pagehand.db'}"})
        with TestClient(app) as http:
            for act in (answered, unknown, expired, paused, card, cited, signed_in, writing):
                act(client := Client(http, tools=TOOLS))
                conversations[act.__name__] = {
                    "token": client.token,
                    "user": "user-7" if act in (signed_in, writing) else None,
                    "snapshot": client.snapshot(),
                }
    target.mkdir(parents=True)
    about = {"time": time.time(), "tools": TOOLS, "conversations": conversations}
    (target / "expected.json").write_text(json.dumps(about, indent=1) + "\n", encoding="utf-8")
    with closing(sqlite3.connect(folder / "pagehand.db")) as database:
        (target / "dump.sql").write_text("\n".join(database.iterdump()) + "\n", encoding="utf-8")


if __name__ == "__main__":
    [name] = sys.argv[1:]
    with tempfile.TemporaryDirectory() as scratch:
        write(Path(scratch), Path(__file__).with_name("written") / name)
