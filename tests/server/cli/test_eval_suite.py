"""`pagehand eval` with conversations: what passes, what is a miss, and a transcript's case."""

import json
from itertools import cycle
from pathlib import Path

import pytest
import yaml
from starlette.testclient import TestClient

from pagehand_server import create_app
from pagehand_server.cli import main
from support.client import Client, tool
from support.documentation import write
from support.provider_mocks import Failure, mock_provider
from support.script import DONE, calling, obey

TOOLS = '''
import pagehand

chat = pagehand.get_instance()
chat.set_context(lambda: {"plan": "gold"})


@chat.tool(read_only=True)
async def status(id: str, full: bool = False):
    """An order's status."""
    print("looking")
    return await pagehand.request("GET", "/api/order", params={"id": id})


async def about(id: str):
    if id == "shipped":
        raise pagehand.ToolError("Too late.")
    assert id != "broken"
    return pagehand.Confirm(f"Cancel {id}?", show=pagehand.Table([{"Refund": 15}]), danger=True)


@chat.tool(confirm=about)
async def cancel(id: str):
    """Cancels an order."""
    return await pagehand.request("POST", f"/api/cancel/{id}")


@chat.tool(confirm=False)
def note(text: str):
    """Saves a note."""
    return text


@chat.tool
def count(sheet: pagehand.File):
    """Counts a file's bytes."""
    return len(sheet.data)
'''
API = {"GET /api/order": {"status": "Shipped"}, "POST /api/cancel/7": {}}
SITE = '[sites.shop]\norigins = ["https://shop.example"]\n'


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, {"tools.py": TOOLS, "sheet.csv": "tea"})


@pytest.fixture
def model():
    with mock_provider("chat", obey, key=None) as mock:
        mock.configure = lambda more="": Path("pagehand.toml").write_text(
            f'model = "{mock.model}"\nbase_url = "{mock.base_url}"\n{SITE}{more}'
        )
        mock.configure()
        yield mock


@pytest.fixture
def play(capsys):
    """Plays a case for each list of turns, or a file's text, and returns the JSON of each."""

    def play(cases, *options, **scene):
        if not isinstance(cases, str):
            listed = [{"name": f"case {n}", "turns": turns} for n, turns in enumerate(cases)]
            cases = yaml.safe_dump({"api": API, **scene, "cases": listed})
        Path("cases.yaml").write_text(cases, encoding="utf-8")
        assert main(["eval", "cases.yaml", "--json", *(options or ["--tools", "tools.py"])]) == 0
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return play


def turn(*made, **expected):
    return {"say": calling(*made), **expected}


def entry(name, card=None, ends=None, **arguments):
    given = {"tool": name, "arguments": arguments, "card": card, "ends": ends}
    return {key: value for key, value in given.items() if value}


STATUS, CANCEL = ("status", {"id": "7"}), ("cancel", {"id": "7"})
EDITED = {"press": "allow", "edit": {"id": "7"}, "shows": ["cancel 7?", 15], "danger": True}
# Each turn, and a part of its one miss.
TURNS = [
    (turn(STATUS, calls=entry("status", id=7), never="cancel", answer="results ARE in"), None),
    (turn(STATUS), None),
    (turn(STATUS, ("status", {"id": "8"}), calls=["status", entry("status", id=7)]), None),
    (turn(STATUS, calls=["status", "status"]), "status was not called"),
    (turn(STATUS, calls=entry("status", id=8)), 'status {"id": 8} was not called'),
    (turn(STATUS, calls=entry("status", full=True)), "was not called"),
    (turn(STATUS, never="stat*"), "under `never`"),
    (turn(STATUS, never=entry("status", id=8)), None),
    (turn(STATUS, calls=entry("status", card="allow")), "showed no card"),
    (turn(("status", {}), calls="status"), "ended as failed, not succeeded"),
    (turn(("note", {"text": "x"})), "The write note"),
    (turn(("note", {"text": "x"}), calls="note"), None),
    (turn(CANCEL), "showed a card, but is not under `calls`"),
    (turn(CANCEL, calls="cancel"), "Say what the visitor does"),
    (turn(CANCEL, calls=entry("cancel", "decline"), answer=DONE), None),
    (turn(("cancel", {"id": "8"}), calls=entry("cancel", EDITED, id=8)), None),
    (turn(("cancel", {"id": "8"}), calls=entry("cancel", "allow")), '"POST /api/cancel/8"'),
    (turn(CANCEL, calls=entry("cancel", {"press": "allow", "shows": 5})), 'not show "5"'),
    (turn(CANCEL, calls=entry("cancel", {"press": "allow", "danger": False})), "dangerous"),
    (turn(CANCEL, calls=entry("cancel", {"press": "allow", "edit": {"id": 1}})), "be allowed"),
    (turn(("cancel", {"id": "shipped"}), calls=entry("cancel", ends="failed")), None),
    (turn(("cancel", {"id": "broken"}), calls=entry("cancel", "decline")), "The preview of"),
    (turn(("count", {}), calls=entry("count", "allow")), "needs a file for sheet"),
    ({"say": "say It is **15** days", "answer": "is 15 days", "not_in_answer": 5}, None),
    ({"say": "say No", "answer": "Yes"}, 'does not hold "Yes"'),
    ({"say": "say No", "not_in_answer": "no"}, 'holds "no"'),
    ({"say": "say No [source:returns]", "cites": "returns"}, 'does not cite "returns"'),
    ({"say": "x" * 4001}, "limits.message_chars"),
]


def test_what_passes_and_what_is_a_miss(model, play):
    played = play([[each] for each, _ in TURNS])
    for (each, miss), result in zip(TURNS, played, strict=True):
        assert [miss in text for text in result["misses"]] == [True] * bool(miss), (each, result)
    assert not Path("pagehand.db").exists()


def test_the_model_gets_what_it_would_on_the_site(model, play):
    write(Path(), {"help/returns.md": "# Returns\n\nWithin 30 days."})
    more = 'instructions = "Be brief."\narticles = "help"\nrequire_identity = true\n'
    model.configure(more + "daily_tokens = 1")
    card = {"press": "allow", "files": {"sheet": "sheet.csv"}}
    turns = [
        turn(STATUS, ("count", {}), calls=entry("count", card)),
        turn(("search_entries", {"query": "returns"}), never="*"),
        {"say": "say Thirty [source:returns]", "cites": "Returns"},
    ]
    assert play([turns], page={"title": "Your orders"})[0]["misses"] == []
    first, second = model.requests[:2]
    assert "Be brief." in first.system
    assert "gold" in first.aside
    assert "Your orders" in first.aside
    assert list(map(json.loads, second.results)) == [{"status": "Shipped"}, 3]


def test_repeats_show_what_is_flaky_and_a_share_fails_the_build(model, capsys):
    answers = cycle(["Yes", "No"])
    model.script = lambda request: next(answers)
    cases = "cases: [{name: Asks, turns: [{say: Well, answer: yes, never: cancle}]}]"
    Path("cases.yaml").write_text(cases)
    command = ["eval", "cases.yaml", "--repeat", "2"]
    assert [main(command), main([*command, "--fail-under", "50%"])] == [0, 0]
    assert main([*command, "--fail-under", "0.51"]) == 1
    out, err = capsys.readouterr()
    assert '  answered  No\n  MISS      The answer does not hold "yes".' in out
    assert "FLAKY   1/2  Asks\n\n1 of 2 passed (50%). 1 of 1 cases is flaky." in out
    assert 'had a tool "cancle"' in err
    assert "1 of 2 passed, and --fail-under asks for 51%" in err

    model.script = lambda request: Failure(400, "No such model")
    assert main(command) == 1
    assert "answered only 0 of 2" in capsys.readouterr().err


def test_an_operation_runs_with_its_own_card(model, play):
    id = {"name": "id", "in": "path", "required": True, "schema": {"type": "integer"}}
    methods = {m: {"operationId": f"{m}_device", "parameters": [id]} for m in ("get", "delete")}
    document = {"openapi": "3.1.0", "paths": {"/devices/{id}": methods}}
    Path("openapi.json").write_text(json.dumps(document))
    model.configure('[sites.shop.api]\nopenapi = "openapi.json"\nreads = ["*"]\nwrites = ["*"]')
    card = {"press": "allow", "shows": "Router", "danger": True}
    turns = [
        turn(("get_device", {"id": 4}), calls="get_device"),
        turn(("delete_device", {"id": 4}), calls=entry("delete_device", card)),
    ]
    api = {"GET /devices/4": {"id": 4, "name": "Router"}, "DELETE /devices/4": None}
    assert play([turns], "--site", "shop", api=api)[0]["misses"] == []
    assert [json.loads(r.results[0]) for r in model.requests[1::2]] == [
        {"id": 4, "name": "Router"},
        {"done": True},
    ]


AGENT = """
import json
from pathlib import Path

from pydantic_ai import Agent, DeferredToolRequests
from pydantic_ai.models.function import DeltaToolCall, FunctionModel


async def step(messages, info):
    last = messages[-1].parts[0]
    if last.part_kind == "user-prompt" or "tool_name" not in vars(last):
        yield {0: DeltaToolCall("status", json.dumps({"id": "7"}))}
    elif last.tool_name == "status":
        yield {0: DeltaToolCall("refund", json.dumps({"amount": 15}))}
    else:
        yield str(last.content)


agent = Agent(FunctionModel(stream_function=step), output_type=[str, DeferredToolRequests])


@agent.tool_plain(requires_approval=True)
def refund(amount: int) -> str:
    return f"Paid {amount}"
"""


def test_an_agents_own_calls_and_approvals(play):
    write(Path(), {"refunding.py": AGENT, "pagehand.toml": SITE + 'agent = "refunding:agent"'})
    allowed = entry("refund", {"press": "allow", "shows": 15}, amount=15)
    cases = [
        [{"say": "Refund it", "calls": ["status", allowed], "answer": "Paid 15"}],
        [{"say": "Refund it", "calls": entry("refund", "decline"), "not_in_answer": "Paid"}],
        [{"say": "Refund it"}],
    ]
    assert [len(played["misses"]) for played in play(cases)] == [0, 0, 1]


def test_a_transcript_downloads_as_a_case_that_passes(model, play, monkeypatch):
    secret, schema = "the dashboard's secret", {"type": "object", "properties": {"id": {}}}
    monkeypatch.setenv("PAGEHAND_ADMIN_SECRET", secret)
    with TestClient(create_app("pagehand.toml")) as http:
        tools = [tool("status", schema, readOnly=True), tool("cancel", schema)]
        chat = Client(http, tools=tools)
        chat.ask("say no: #1, 0042 \u2028 café")
        chat.complete(*chat.ask(calling(STATUS)).pending, "a private result")
        chat.run()
        chat.decline(*chat.ask(calling(CANCEL)).pending)
        chat.run()
        chat.ask(calling(CANCEL))
        [id] = chat.ask(calling(("cancel", {"id": "8"}))).pending
        chat._act(id, "claim", claimant="frame", approved=True, arguments='{"id": "7"}')
        chat.report(id, "a private result")
        chat.run()

        path = f"/dashboard/conversations/{chat.id}"
        assert http.get(f"{path}/case.yaml", follow_redirects=False).is_redirect
        http.post("/dashboard/sign-in", data={"secret": secret})
        assert f'conversations/{chat.id}/case.yaml"' in http.get(path).text
        text = http.get(f"{path}/case.yaml").text

    assert "private" not in text
    assert DONE not in text
    cards = [t["calls"][0].get("card") for t in yaml.safe_load(text)["cases"][0]["turns"][1:]]
    assert cards == [None, "decline", "nothing", {"press": "allow", "edit": {"id": "7"}}]
    assert play(text)[0]["misses"] == [
        'Nothing answers "GET /api/order". Give its answer under `api`.'
    ]
    [played] = play(text.replace("api: {}", f"api: {json.dumps(API)}"))
    assert (played["misses"], len(played["turns"])) == ([], 5)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["cases.yaml", "--site", "blog"], "with --site: shop"),
        (["cases.yaml", "--tools", "nothing.py"], "got nothing.py"),
        (["cases.yaml", "--tools", "sheet.csv"], 'did not load for the case "A". NameError'),
        (["cases.jsonl", "--tools", "tools.py"], "A JSONL case brings its own tools"),
    ],
)
def test_a_wrong_option_is_named(model, capsys, options, message):
    Path("cases.yaml").write_text("cases: [{name: A, turns: [{say: Hello}]}]")
    assert main(["eval", *options]) == 1
    assert message in capsys.readouterr().err
