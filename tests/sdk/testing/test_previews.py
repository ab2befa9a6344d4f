"""A tool's `confirm` function, as the SDK runs it and as `pagehand.testing` reports it."""

import json

import pytest

import pagehand
from pagehand.testing import Preview, Response, load

TOOLS = """
import asyncio, datetime, pagehand
chat = pagehand.get_instance()
ran = []

async def about(id: int, day: datetime.date, force: bool = False):
    device = await pagehand.request("GET", f"/api/devices/{id}")
    if device["locked"]:
        raise pagehand.ToolError("That device is locked.")
    table = pagehand.Table([{"Day": day.strftime("%d %b")}])
    return pagehand.Confirm(f"Retire {device['name']}?", show=table, danger=force)

@chat.tool(confirm=about)
def retire(id: int, day: datetime.date, force: bool = True, note: str = ""):
    "Retire a device."
    ran.append(id)

@chat.tool(confirm=lambda sheet: f"Import {len(sheet.data)} bytes?")
def upload(sheet: pagehand.File):
    "Import a sheet."

def add(name, confirm, **options):
    handler = lambda arguments: ran.append(name)
    chat.register_tool(name=name, description="Do.", handler=handler, confirm=confirm, **options)

add("plain", lambda arguments: f"Do {arguments['n']}?")
add("empty", lambda arguments: None)
add("broken", lambda arguments: 1 / 0)
add("slow", lambda arguments: asyncio.sleep(60), timeout=0.05)
"""
API = {
    "GET /api/devices/1": {"name": "edge-1", "locked": False},
    "GET /api/devices/2": {"name": "edge-2", "locked": True},
    "GET /api/devices/3": Response(404),
}
DAY = "2027-03-01"


@pytest.fixture
def page(tmp_path):
    (tmp_path / "tools.py").write_text(TOOLS)
    with load(tmp_path / "tools.py", api=API) as page:
        yield page


def test_a_preview_gets_the_handlers_typed_arguments_and_defaults(page):
    preview = page.preview("retire", id=1, day=DAY)
    assert (preview.question, preview.danger) == ("Retire edge-1?", True)
    assert preview.show["rows"] == [["01 Mar"]]
    assert page.module.ran == []
    assert page.call("retire", id=1, day=DAY).preview == preview
    assert page.module.ran == [1]


def test_it_gets_one_dict_where_the_handler_does_and_a_chosen_file(page):
    assert page.preview("plain", n=2) == Preview("Do 2?")
    assert page.preview("upload", sheet=pagehand.File("a.csv", b"abc")) == Preview(
        "Import 3 bytes?"
    )


def test_only_a_mark_is_declared_and_a_definition_registers_again(page):
    options = json.loads(json.dumps(page.tools["retire"].options()))
    assert (options["confirm"], options["preview"]) == (True, True)
    page.run(lambda: page.module.chat.register_tool(page.module.chat.get_registered_tools()[0]))
    assert page.preview("retire", id=1, day=DAY).question == "Retire edge-1?"


@pytest.mark.parametrize(
    ("arguments", "error"), [({"id": 2, "day": DAY}, "is locked"), ({"id": 1, "day": "?"}, "day")]
)
def test_its_own_error_and_wrong_arguments_fail_the_call(page, arguments, error):
    result = page.call("retire", arguments)
    assert (result.state, result.preview, page.module.ran) == ("failed", None, [])
    assert error in result.value["error"]


@pytest.mark.parametrize(
    ("name", "arguments", "error"),
    [
        ("retire", {"id": 3, "day": DAY}, "404"),
        ("empty", {}, "must return a question"),
        ("broken", {}, "division"),
        ("slow", {}, "timed out"),
    ],
)
def test_any_other_failure_leaves_a_dangerous_card(page, name, arguments, error):
    result = page.call(name, arguments)
    assert (result.state, result.preview.question, result.preview.danger) == (
        "succeeded",
        None,
        True,
    )
    assert error in result.preview.error
    assert error not in result.text


def test_a_parameter_that_the_handler_lacks_is_an_error_at_registration(page):
    def pay(amount: int):
        """Pay."""

    with pytest.raises(pagehand.RegistrationError, match=r'confirm takes "amuont".*amount'):
        page.run(page.module.chat.tool, pay, confirm=lambda amuont: "Pay?")
