"""When built-in tools are offered, and the options of `init`."""

import datetime
import json
from collections import UserDict

import pytest

import pagehand
from pagehand._contract.rules import MAX_TOOLS
from support.pages import Frame, call
from support.stores import StorePage


@pytest.fixture
def page(monkeypatch):
    page = StorePage(kind="shopify", root="/")
    monkeypatch.setattr(pagehand, "_page", lambda: page)
    monkeypatch.setattr(pagehand, "_chat", lambda: page.chat)
    return page


def listed(page):
    frame = Frame(page)
    frame.post(id=1, method="tools/list")
    return {tool["name"]: tool["_meta"]["pagehand"] for tool in frame.heard[0]["result"]["tools"]}


def test_the_switches(page):
    assert list(listed(page)) == ["search_products"]
    assert call(page, "navigate", {"path": "/"})[1] == {"error": 'Tool "navigate" not found'}
    pagehand.init(built_in_tools={"navigate": True})
    pagehand.init({"builtInTools": {"catalog": False}})
    [(name, options)] = listed(page).items()
    assert (name, options["builtIn"], options["confirm"]) == ("navigate", True, "Go to {path}?")
    assert listed(StorePage()) == {}


def test_a_sites_tool_wins_until_it_is_unregistered(page):
    assert page.chat.unregister_tool("search_products") is False
    page.chat.register_tool(name="search_products", description="Mine.", handler=lambda: "mine")
    assert "builtIn" not in listed(page)["search_products"]
    assert call(page, "search_products")[1] == "mine"
    assert page.chat.unregister_tool("search_products") is True
    assert listed(page)["search_products"]["builtIn"] is True


def test_built_ins_take_no_room(page):
    chat = pagehand.init(built_in_tools={"navigate": True})
    for n in range(MAX_TOOLS):
        chat.register_tool(name=f"tool_{n}", description="One of many.", handler=lambda: None)
    assert (len(listed(page)), len(chat.get_registered_tools())) == (MAX_TOOLS + 2, MAX_TOOLS)


@pytest.mark.parametrize(
    "options",
    [
        {"built_in_tools": {"search_products": False}},
        {"built_in_tools": {"navigate": "no"}},
        {"built_in_tools": ["navigate"]},
        {"on_navigate": "/"},
        {"mask_errors": "yes"},
    ],
)
def test_a_bad_option_is_named(page, options):
    with pytest.raises(TypeError, match=next(iter(options))):
        pagehand.init(**options)


def test_masking_lets_only_a_tool_errors_message_through(page):
    class Lazy(UserDict):
        def items(self):
            raise OSError("password=1")

    def crashes():
        """Fail."""
        raise OSError("password=1")

    def crashes_late():
        """Fail while the result is read."""
        return Lazy()

    def refuses():
        """Refuse."""
        raise pagehand.ToolError("Sold out")

    pagehand.init(tools=[crashes, crashes_late, refuses], maskErrors=True)
    pagehand.init(built_in_tools={"catalog": False})
    assert call(page, "crashes")[1] == {"error": "Error executing tool: the tool failed"}
    assert "password" not in json.dumps(call(page, "crashes_late"))
    assert call(page, "refuses")[1] == {"error": "Error executing tool: Sold out"}
    assert "password=1" in page.errors[0]
    pagehand.init(mask_errors=False)
    assert "password=1" in call(page, "crashes")[1]["error"]


def test_context_identity_and_reset(page):
    chat = page.chat
    chat.set_context({"due": datetime.date(2030, 1, 2), "tags": {"b", "a"}})
    chat.setContext(None)
    chat.identify("token")
    chat.reset()
    with pytest.raises(TypeError, match=r"set_context.*type object"):
        chat.set_context({"user": object()})
    with pytest.raises(TypeError, match="got bytes"):
        chat.identify(b"token")
    assert page.commands == [
        ("setContext", {"due": "2030-01-02", "tags": ["a", "b"]}),
        ("setContext", None),
        ("identify", "token"),
        ("reset",),
    ]
