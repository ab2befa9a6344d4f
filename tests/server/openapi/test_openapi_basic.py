"""The `basic` model on a site whose API is too large to offer whole."""

import json

import pytest
from starlette.testclient import TestClient

from pagehand_server import create_app
from support.client import Client
from support.openapi import warehouse

DEVICES = {
    "_note": "Fields were left out to fit.",
    "count": 60,
    "next": "https://shop.example/api/devices/?offset=2",
    "results": [
        {"id": 1, "name": "gateway", "rack": {"id": 2, "name": "North"}},
        {"id": 2, "name": "printer", "rack": {"id": 9, "name": "South"}},
    ],
}


@pytest.fixture(scope="module")
def http(tmp_path_factory):
    folder = tmp_path_factory.mktemp("basic")
    (folder / "api.json").write_text(json.dumps(warehouse()))
    api = {"openapi": str(folder / "api.json"), "reads": ["*"], "writes": ["*"]}
    sites = {"shop": {"origins": ["https://shop.example"], "api": api}}
    with TestClient(create_app({"database": f"sqlite:///{folder}/a.db", "sites": sites})) as http:
        yield http


def made(client):
    return [(call["name"], call["arguments"]) for call in client.calls()]


def test_it_searches_with_the_message_and_shows_the_result_plainly(http):
    client = Client(http)
    [id] = client.ask("List the devices").pending
    assert made(client) == [("find_tools", {"query": "List the devices"}), ("devices_list", {})]
    client.complete(id, DEVICES)
    text = client.run().text
    assert "| 2 | printer | South |" in text and "There is more" in text
    assert "Fields were" not in text and "offset" not in text

    client.ask("Show invoice 12")
    assert made(client)[-1] == ("invoices_retrieve", {"id": 12})


def test_it_looks_a_record_up_by_name_and_asks_before_deleting_it(http):
    client = Client(http)
    [id] = client.ask("Delete the device printer").pending
    assert made(client)[-1] == ("devices_list", {})
    client.complete(id, DEVICES)
    [id] = client.run().pending
    assert made(client)[-1] == ("devices_destroy", {"id": 2})
    assert client.states()[-1] == "awaiting_approval"
    client.claim(id, approved=True)
    client.report(id, {"done": True})
    assert client.run().text == "Done."


def test_it_calls_no_operation_for_what_the_api_cannot_do(http):
    client = Client(http)
    assert "this site's records" in client.ask("Hello").text
    run = client.ask("Will it rain in Paris?")
    assert not run.pending and "Racks" not in run.text
    assert [name for name, _ in made(client)] == ["find_tools"]
