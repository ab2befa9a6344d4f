"""A Django REST framework site with no tool written: all come from its OpenAPI file."""

import pytest
from playwright.sync_api import expect

from support.inventory_stage import inventory_staged, signed_in
from support.script import calling

MOST_OFFLINE = """
from collections import Counter
offline, offset = Counter(), 0
while page := (await tools.devices_list(offset=offset))["results"]:
    offline.update(d["site"] for d in page if d["status"] == "offline" and len(d["notes"]) > 2000)
    offset += len(page)
print((await tools.sites_retrieve(id=offline.most_common()[0][0]))["name"], offset)
for name in ("users_list", "devices_destroy"):
    try:
        await getattr(tools, name)(id=1)
    except ToolError as error:
        print(error)
"""


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    with inventory_staged(tmp_path_factory.mktemp("inventory")) as stage:
        yield stage


def allowed(visitor):
    """Presses Allow, and returns what the model then got."""
    asked = len(visitor.stage.model.requests)
    visitor.button("Allow").click()
    visitor.wait(lambda: len(visitor.stage.model.requests) > asked)
    visitor.until_idle()
    return visitor.stage.results[0]


def test_an_editor_finds_reads_analyses_changes_and_deletes(page, stage):
    visitor = signed_in(page, stage, "editor")
    card = visitor.log.locator(".card")
    found = visitor.call("find_tools", query="list the devices")["tools"]
    assert found[0] == {"name": "devices_list"}
    assert not [url for url in visitor.requests if "operation" in url or "pyodide" in url]

    with page.expect_request("**/api/devices/") as sent:
        result = visitor.call("devices_list")
    assert sent.value.headers["x-team"] == "ops"
    assert [(d["id"], d["name"]) for d in result["results"]] == [
        (n, f"sw{n}") for n in range(1, 26)
    ]
    assert result["count"] == 60 and "offset=25" in result["_note"]
    assert visitor.call("devices_retrieve", id=2, _fields=["name"]) == {"name": "sw2"}
    fetched = [url.split("name=")[1] for url in visitor.requests if "api/operation?" in url]
    assert fetched == ["devices_list&site=app", "devices_retrieve&site=app"]

    counted, unlisted, write = visitor.call("run_python", code=MOST_OFFLINE)["output"].splitlines()
    assert counted == "Oslo 60"
    assert "not found" in unlisted and "only read-only tools" in write

    visitor.ask(calling(("devices_partial_update", {"id": 1, "name": "sw2"})))
    assert '{"name":["device with this name already exists."]}' in allowed(visitor)["error"]

    visitor.ask(calling(("devices_partial_update", {"id": 1, "status": "offline"})))
    page.reload()
    expect(card).to_contain_text("Change “sw1”?")
    expect(card.get_by_role("cell")).to_have_text(["status", "active", "offline"])
    file = {"name": "manual.txt", "mimeType": "text/plain", "buffer": b"Plug it in."}
    card.locator("input[type=file]").set_input_files(file)
    result = allowed(visitor)
    assert result["status"] == "offline" and result["manual"].endswith("/manual.txt")

    visitor.ask(calling(("devices_destroy", {"id": 3})))
    expect(card).to_contain_text("Delete “sw3”?")
    expect(card).to_contain_text("Check this carefully.")
    assert allowed(visitor) == {"done": True}
    assert page.request.get(f"{stage.origin}/api/devices/3/").status == 404
    assert visitor.thrown == []


def test_a_viewer_is_refused_by_the_site_and_told_so(page, stage):
    visitor = signed_in(page, stage, "viewer", "/?debug")
    visitor.ask(calling(("devices_destroy", {"id": 4})))
    refusal = "You do not have permission to perform this action."
    assert f"answered 403: {refusal}" in allowed(visitor)["error"]
    expect(visitor.log).to_contain_text(refusal)
    assert page.request.get(f"{stage.origin}/api/devices/4/").status == 200

    # A card whose record cannot be read can still be allowed.
    visitor.ask(calling(("sites_partial_update", {"id": 99, "name": "Rome"})))
    expect(visitor.log).to_contain_text("A preview of this action could not be made.")
    assert "403" in allowed(visitor)["error"]

    inspector = page.get_by_role("complementary", name="Pagehand inspector")
    search = inspector.get_by_role("searchbox")
    for query in ("list the users", "sites_list"):
        search.fill(query)
        with page.expect_response("**/api/operations?*"):
            search.press("Enter")
    tools = inspector.locator(".tools > li")
    expect(tools.locator("summary b")).to_have_text(["run_python", "sites_list"])
    tools.last.locator("summary").first.click()
    tools.last.get_by_role("button", name="Call").click()
    expect(inspector).to_contain_text("Berlin")
    assert not [url for url in visitor.requests if "users_" in url]
    assert visitor.thrown == []
