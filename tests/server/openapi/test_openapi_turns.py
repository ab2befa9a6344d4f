"""A site's API in the whole server: what the model is shown, and what a page can fetch."""

import json
import logging

import pytest
from starlette.responses import JSONResponse

from pagehand_server import sign_identity
from pagehand_server.core.errors import SetupError
from pagehand_server.openapi import cache
from support.client import tool
from support.examples import free_port
from support.openapi import warehouse
from support.script import calling
from support.servers import eventually, serving
from support.whole_server import started

LISTS = {"reads": ["*", "!secrets_*"], "writes": ["*", "!secrets_*"]}


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("api") / "openapi.json"
    path.write_text(json.dumps(warehouse()))
    return str(path)


@pytest.fixture(scope="module")
def server(tmp_path_factory, file):
    small = {
        "openapi": file,
        "reads": ["racks_retrieve"],
        "writes": ["racks_*"],
        "base_path": "/x/",
    }
    sites = {
        "shop": {"api": {"openapi": file, **LISTS}},
        "small": {"api": small},
        "closed": {"api": small, "require_identity": True},
        "none": {},
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PAGEHAND_IDENTITY_SECRET", "thirty-two or more random characters")
        with started(tmp_path_factory.mktemp("server"), sites=sites) as server:
            yield server


def search(server, client, query):
    client.ask(calling(("find_tools", {"query": query})))
    return [found["name"] for found in json.loads(server.seen.results[0])["tools"]]


def test_a_small_api_is_offered_as_it_is(server):
    server.client("small", []).ask("Hello")
    tools = server.seen.tools
    assert list(tools) == ["racks_create", "racks_retrieve", "racks_update", "racks_destroy"]
    assert tools["racks_retrieve"]["description"] == "GET /api/racks/{id}/: Get a rack"
    assert "shows the visitor a card" in tools["racks_create"]["description"]


def test_a_large_api_is_searched_and_what_was_found_outlasts_a_restart(server, monkeypatch):
    client = server.client(tools=[])
    client.ask("Hello")
    assert list(server.seen.tools) == ["find_tools"]
    assert "run_python" not in server.seen.tools["find_tools"]["description"]

    found = search(server, client, "list the power panels")
    assert (found[0], len(found)) == ("power_panels_list", 8)
    tools = server.seen.tools
    assert list(tools) == ["find_tools", *found]
    assert len(json.dumps(server.seen.raw)) < 24_000

    # The second start reads and embeds nothing.
    monkeypatch.setattr(cache, "read_operations", None)
    monkeypatch.setattr("pagehand_server.articles.search.embedder.Embedder.matrix", None)
    server.restart()
    client.http = server.http
    client.ask("And now?")
    assert server.seen.tools == tools


def test_a_change_is_found_with_the_list_that_gives_its_id(server):
    found = search(server, server.client(), "remove the invoice for Acme and add a customer")
    assert {"invoices_destroy", "invoices_list", "customers_create"} <= set(found)


def test_every_argument_can_be_found_and_used(server):
    client = server.client(tools=[])
    search(server, client, "list the devices by field31__gt")
    shown = server.seen.tools["devices_list"]["parameters"]["properties"]
    assert {"field31__gt", "limit", "_fields"} <= shown.keys()
    assert "field39__lt" not in shown

    assert search(server, client, "devices_list") == ["devices_list"]
    told = json.dumps(server.seen.tools["devices_list"])
    assert all(f"field{n}__icontains" in told for n in range(40))
    assert len(json.dumps(server.seen.raw["tools"][-1])) < 16_000

    calls = [("racks_list", {"field39__lt": "x"}), ("racks_list", {"colour": "red"})]
    client.ask(calling(*calls))
    used, unknown = client.calls()[-2:]
    assert (used["state"], used["readOnly"]) == ("pending", True)
    assert "'colour' was unexpected" in unknown["error"]


def test_many_searches_do_not_fill_the_prompt(server):
    client = server.client(tools=[])
    for kind in ("devices", "invoices", "power_panels", "racks", "customers"):
        search(server, client, f"{kind}_list")
    assert "customers_list" in server.seen.tools
    assert "devices_list" not in server.seen.tools


def test_only_listed_operations_are_found_called_or_given_out(server):
    client = server.client()
    for query in ("list the secrets", "secrets_list", ""):
        assert not [name for name in search(server, client, query) if "secret" in name]
        answer = server.http.get("/api/operations", params={"site": "shop", "query": query})
        assert answer.json()["names"] and "secret" not in answer.text
    client.ask(calling(("secrets_list", {})))
    assert client.calls()[-1]["reason"] == "notFound"
    answer = server.http.get("/api/operation?site=shop&name=secrets_list")
    assert answer.json() == {"operation": None}
    assert server.http.get("/api/operation?site=none&name=racks_list").status_code == 404


def test_a_site_that_requires_identity_gives_operations_only_to_its_users(server):
    for route in ("operation?name=racks_retrieve&", "operations?"):
        assert server.http.get(f"/api/{route}site=closed").status_code == 401
    headers = {"Pagehand-Identity": sign_identity("7", site="closed")}
    answer = server.http.get("/api/operation?site=closed&name=racks_retrieve", headers=headers)
    assert answer.json()["operation"]["plan"]["base"] == "/x"


def test_every_write_asks_and_a_change_waits_for_its_preview(server):
    client = server.client()
    calls = [("racks_create", {}), ("racks_update", {"id": 1}), ("racks_destroy", {"id": 1})]
    client.ask(calling(*calls))
    assert client.states() == ["awaiting_approval"] * 3
    assert ["preview" in call["approval"] for call in client.calls()] == [False, True, True]
    assert list(client.calls()[2]["approval"]["form"]["parameters"]["properties"]) == ["id"]


def test_a_pages_tool_wins_and_code_is_told_of_the_search(server):
    client = server.client(tools=[tool("racks_list", description="Own."), tool("run_python")])
    search(server, client, "list the racks")
    assert server.seen.tools["racks_list"]["description"].startswith("Own.")
    assert "tools.NAME" in server.seen.tools["find_tools"]["description"]
    client.ask(calling(("racks_list", {})))
    assert client.states()[-1] == "awaiting_approval"


def test_the_assistant_starts_before_the_site_that_serves_its_file(start, caplog):
    async def site(scope, receive, send):
        if scope["type"] == "http":
            await JSONResponse(warehouse())(scope, receive, send)

    port = free_port()
    api = {"openapi": f"http://127.0.0.1:{port}/schema?key=hidden", "reads": ["racks_retrieve"]}
    with caplog.at_level(logging.WARNING, "pagehand"):
        server = start(sites={"shop": {"api": api}})
    assert "is waiting for its OpenAPI file" in caplog.text
    assert f":{port}/schema" in caplog.text and "hidden" not in caplog.text
    client = server.client(tools=[])
    assert "still waiting" in client.ask("Hello").warnings[0]
    address = "/api/operation?site=shop&name=racks_retrieve"
    assert server.http.get(address).status_code == 503

    with serving(site, port):
        eventually(lambda: server.http.get(address).is_success)
    assert client.ask("Hello").warnings == []
    assert list(server.seen.tools) == ["racks_retrieve"]


def test_a_missing_file_stops_the_start(start, tmp_path):
    with pytest.raises(SetupError, match="Cannot read the OpenAPI file"):
        start(sites={"shop": {"api": {"openapi": str(tmp_path / "gone.yaml"), "reads": []}}})


AGENT = """
import json

from pydantic_ai import Agent
from pydantic_ai.models.function import DeltaToolCall, FunctionModel


async def script(messages, info):
    if "racks_list" in [tool.name for tool in info.function_tools]:
        yield {0: DeltaToolCall("racks_list", json.dumps({"status": "full"}))}
    else:
        yield {0: DeltaToolCall("find_tools", json.dumps({"query": "list the racks"}))}


agent = Agent(FunctionModel(stream_function=script))
"""


def test_an_agent_finds_and_then_calls(start, file, tmp_path, monkeypatch):
    (tmp_path / "rack_agent.py").write_text(AGENT)
    monkeypatch.syspath_prepend(tmp_path)
    site = {"agent": "rack_agent:agent", "api": {"openapi": file, **LISTS}}
    client = start(sites={"shop": site}).client(tools=[])
    assert client.ask("Which racks are full?").pending
    assert [(call["name"], call["state"]) for call in client.calls()] == [
        ("find_tools", "succeeded"),
        ("racks_list", "pending"),
    ]
