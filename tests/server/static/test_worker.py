"""A static site's worker serves the same table of routes as the server."""

import asyncio
import json
import zipfile

import pytest

from pagehand_server.core.config import parse_config
from pagehand_server.static.worker import start
from support.client import question
from support.static import Storage


class Browser(Storage):
    async def embed(self, text):
        return "[1.0]"


@pytest.fixture
def browser():
    return Browser()


@pytest.fixture
def send(browser, tmp_path):
    """Gives a response's status, and its JSON or its events."""
    config = parse_config({"sites": {"shop": {"origins": ["https://shop.example"]}}})
    settings = {
        "limits": config.limits.model_dump(),
        "sites": {"shop": {"config": config.sites["shop"].model_dump()}},
        "release": "release",
        "dimensions": 1,
        "maxCharacters": 100,
    }
    zipfile.ZipFile(library := tmp_path / "library.zip", "w").close()
    answer = start(browser, json.dumps(settings), "shop", str(library))

    def send(path, token="", tab="one", body=None):
        text = "" if body is None else json.dumps(body)
        response = json.loads(asyncio.run(answer(path, token, tab, text)))
        if response["type"] == "application/json":
            return response["status"], json.loads(response["body"])
        return response["status"], [json.loads(e[5:]) for e in response["body"].split("\n\n")[:-1]]

    return send


@pytest.fixture
def token(send):
    """Of a conversation in which the tab "one" has asked the message "first"."""
    status, created = send("conversations", body={"site": "shop"})
    assert (status, created["snapshot"]["owner"]) == (201, None)
    run = {"threadId": "t", "runId": "r", "messages": [question("Hello", "first")]}
    assert send("runs", created["token"], body=run)[1][-1]["type"] == "RUN_FINISHED"
    return created["token"]


def test_it_knows_tabs_and_honours_since(send, token):
    _, whole = send("conversation", token)
    assert (whole["owner"], len(whole["messages"])) == ("one", 2)
    rest = whole | {"since": "first", "messages": whole["messages"][1:]}
    assert send("conversation?since=first", token) == (200, rest)
    assert send("conversation/stop", token, "two", {"since": "first"}) == (200, rest)
    assert send("conversation/stop", token, "two") == (200, whole)
    _, taken = send("conversation/take", token, "two", {"from": "one"})
    assert (taken["accepted"], taken["snapshot"]["owner"]) == (True, "two")
    assert send("conversation", token, "a b")[0] == 400


def test_a_record_from_before_there_were_owners_has_none(send, token, browser):
    record = json.loads(browser[token]["conversation"])
    del record["owner"]
    browser[token]["conversation"] = json.dumps(record)
    _, snapshot = send("conversation", token)
    assert (snapshot["owner"], len(snapshot["messages"])) == (None, 2)


def test_it_is_a_site_without_history(send):
    listing = send("history?site=shop")
    assert listing == send("history/delete", body={"site": "shop", "id": "1"})
    assert (listing[0], listing[1]["code"]) == (403, "no_history")
    assert send("elsewhere")[1]["code"] == "no_route"
