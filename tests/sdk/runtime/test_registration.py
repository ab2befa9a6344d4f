import asyncio

import pytest

import pagehand
from support.pages import Frame, MemoryPage, call

ORDER = {"type": "object", "properties": {"id": {"type": "string"}}}
ECHO = {"name": "echo", "description": "Echo.", "parameters": ORDER, "handler": lambda given: given}


@pytest.fixture
def page(monkeypatch):
    page = MemoryPage()
    monkeypatch.setattr(pagehand, "_page", lambda: page)
    monkeypatch.setattr(pagehand, "_chat", lambda: page.chat)
    return page


def listed(page):
    frame = Frame(page)
    frame.post(id=1, method="tools/list")
    return frame.heard[0]["result"]["tools"]


def holding(schema):
    return {"parameters": {"type": "object", "properties": {"id": schema}}}


@pytest.mark.parametrize(
    ("change", "words"),
    [
        *[
            ({"name": n}, "name must be")
            for n in [None, "", "1st", "a-b", "é", "a" * 65, "a\nb", 7]
        ],
        ({"name": " get_entry "}, "reserved"),
        ({"description": " "}, 'Tool "echo": description is missing'),
        ({"handler": None}, r"handler \(or execute\) must be a function"),
        ({"handler": "echo"}, "must be a function; got 'echo'"),
        ({"handler": lambda id, size: 0}, "as one dict.*use @chat.tool"),
        ({"handler": lambda: 0}, "as one dict"),
        ({"execute": print}, "handler and execute are the same field"),
        ({"parameters": {"id": {"type": "string"}}}, "around the fields"),
        ({"parameters": {"type": "array"}}, '"type": "object"'),
        (holding({"type": "text"}), r"properties\.id\.type: 'text'"),
        (holding({"minimum": "1"}), r"properties\.id\.minimum: '1' is not of type 'number'"),
        (holding({"required": True}), r"properties\.id\.required: True is not of type 'array'"),
        (holding({"pattern": "("}), r"properties\.id\.pattern.*unterminated"),
        (holding({"pattern": "a{99999999999999999999}"}), "not a valid JSON Schema"),
        (holding({"default": {1}}), "must be a JSON Schema, but"),
        (holding({"$ref": "#/$defs/id"}), "points at nothing"),
        ({"label": 5}, "label must be text"),
        ({"readOnly": "yes"}, "read_only must be True or False"),
        ({"confirm": ""}, "confirm must be True, False or a question"),
        ({"confirm": "Cancel {order}?"}, "confirm uses {order}, but the parameters are: id"),
        *[({"timeout": t}, "timeout must") for t in [0, "5", True, float("nan"), 10**400]],
        ({"examples": "Echo this"}, "examples must be a list"),
        ({"confrim": True}, "did you mean 'confirm'"),
        ({"inputSchema": ORDER}, "did you mean 'parameters'"),
    ],
)
def test_a_bad_definition_names_its_field_and_leaves_the_old_tool(page, change, words):
    page.chat.register_tool(ECHO)
    with pytest.raises(ValueError, match=words):
        page.chat.register_tool(ECHO | change)
    assert page.chat.get_registered_tools() == [ECHO]


def test_mixing_up_the_two_forms_says_which_to_use(page):
    for attempt, words in [
        (lambda: page.chat.register_tool(print), "use chat.tool"),
        (lambda: page.chat.tool("echo"), r"@chat.tool\(name="),
        (lambda: page.chat.tool(readonly=True), "no option 'readonly'"),
        (lambda: page.chat.unregister_tool(print), "the tool's name"),
        (lambda: pagehand.init(tool=[]), "no option 'tool'"),
    ]:
        with pytest.raises(TypeError, match=words):
            attempt()


def test_one_tool_too_many_is_refused_but_a_replacement_is_not(page):
    for number in range(64):
        page.chat.register_tool(ECHO, name=f"t{number}", parameters=None)
    with pytest.raises(ValueError, match="at most 64 tools"):
        page.chat.register_tool(ECHO)
    page.chat.register_tool(ECHO, name=" t0 ", handler=lambda given: "new")
    assert call(page, "t0") == ("succeeded", "new")
    assert page.chat.unregister_tool("t0") and not page.chat.unregister_tool("t0")
    assert call(page, "t0") == ("failed", {"error": 'Tool "t0" not found'})
    page.chat.register_tool(ECHO)


def test_the_mirrors_mean_the_same(page):
    mirrored = {**ECHO, "handler": None, "execute": ECHO["handler"], "mine": "is kept"}
    chat = pagehand.getInstance()
    chat.registerTool(mirrored, displayName="Echoing", readOnly=True)
    first = listed(page)
    assert call(page, "echo", {"id": "1"}) == ("succeeded", {"id": "1"})
    assert chat.getRegisteredTools()[0]["mine"] == "is kept"
    assert chat.unregisterTool("echo")
    chat.register_tool(**ECHO, label="Echoing", read_only=True)
    assert listed(page) == first
    assert chat.sendMessage("Hi") == "sent" and page.commands == [("sendMessage", "Hi")]


def test_only_the_declaration_is_listed(page):
    page.chat.register_tool(ECHO | {"secret": "stays"}, confirm="Echo {id}?", timeout=2)
    options = {"label": None, "readOnly": False, "confirm": "Echo {id}?", "timeout": 2}
    assert listed(page) == [
        {
            "name": "echo",
            "description": "Echo.",
            "inputSchema": ORDER,
            "annotations": {"readOnlyHint": False},
            "_meta": {"pagehand": options | {"examples": []}},
        }
    ]


def test_a_decorated_function_stays_itself_and_survives_a_round_trip(page):
    async def double(number: int, call: pagehand.Call):
        """Double a number."""
        await asyncio.sleep(0)
        return [number * 2, call.id]

    assert page.chat.tool(name=None, label="Doubling")(double) is double
    [definition], before = page.chat.get_registered_tools(), listed(page)
    page.chat.unregister_tool("double")
    page.chat.register_tool(definition)
    assert listed(page) == before
    assert call(page, "double", {"number": 2}, callId="c1") == ("succeeded", [4, "c1"])


def test_init_takes_dicts_and_functions_and_keeps_a_decorators_options(page):
    @page.chat.tool(confirm=True)
    def pay():
        """Pay."""

    def look():
        """Look."""

    assert pagehand.init({"apiKey": "shop"}, tools=[ECHO, pay, look]) is page.chat
    assert page.commands == [("init", {"apiKey": "shop"})]
    confirms = {tool["name"]: tool["_meta"]["pagehand"]["confirm"] for tool in listed(page)}
    assert confirms == {"pay": True, "echo": None, "look": None}
