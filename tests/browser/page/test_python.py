"""What is particular to Python handlers, on real Pyodide."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from support import hint_cases, schema_suite
from support.script import calling
from support.shared import shared_data
from support.site import SESSION
from support.visitor import Visitor

ID = "12345678-1234-5678-1234-567812345678"


@pytest.fixture(scope="module")
def opened(browser, stage):
    source = (Path(__file__).parents[1] / "pages" / "handlers.py").read_text()
    with browser.new_context() as context:
        visitor = Visitor(context.new_page(), stage).open(stage.publish(source))
        visitor.offered()
        yield visitor


@pytest.fixture
def visitor(opened):
    opened.button("New conversation").click()
    opened.page.context.clear_cookies()
    yield opened
    assert opened.thrown == []


def python(visitor, source):
    """Run `source` in the page, and return its `result`."""
    return json.loads(visitor.page.evaluate("async source => await python(source)", source))


def sign_in(visitor):
    visitor.page.evaluate("fetch('/login?user=customer')")


def test_arguments_arrive_as_their_types_and_go_back_as_json(visitor):
    line = {"size": "l", "price": "19.90", "tags": ["b", "a"]}
    result = visitor.call("typed", line=line, on="2026-02-28", id=ID)
    assert result["kinds"] == ["Line", "Size", "Decimal", "date", "UUID", "NoneType"]
    assert result["values"] == [line | {"tags": ["a", "b"]}, "2026-02-28", ID]


def test_an_argument_that_does_not_convert_names_its_field(visitor):
    line = {"size": "l", "price": 1, "tags": []}
    error = visitor.call("typed", line=line, on="2026-02-30", id=ID)["error"]
    assert error.startswith('Invalid arguments for tool "typed": on')


def test_the_page_checks_patterns(visitor):
    assert visitor.call("coded", code="AB") == "ran"
    assert "code: 'ab' does not match" in visitor.call("coded", code="ab")["error"]


def test_fetch_carries_the_login_and_only_declarations_leave_the_page(visitor, stage):
    sign_in(visitor)
    sent = []
    visitor.page.on("request", lambda r: r.url.startswith(stage.assistant) and sent.append(r))
    result = visitor.call("plain_fetch")
    assert result["me"]["user"] == "customer"
    assert "session" not in result["cookies"]
    wire = " ".join(f"{request.all_headers()} {request.post_data}" for request in sent)
    assert "Give the arguments back." in wire
    assert SESSION not in wire
    assert "a constant that stays" not in wire


def test_request_encodes_the_query(visitor):
    sign_in(visitor)
    params = {"q": "a&b=c é#", "n": [1, 2], "on": True, "none": None}
    assert visitor.call("request", method="get", path="api/me?a=1", params=params)["query"] == [
        ["a", "1"],
        ["q", "a&b=c é#"],
        ["n", "1"],
        ["n", "2"],
        ["on", "true"],
    ]


def test_request_sends_the_csrf_token(visitor):
    sign_in(visitor)
    post = {"method": "POST", "path": "/api/me", "body": {"a": 1}}
    assert visitor.call("request", **post)["body"] == {"a": 1}
    visitor.page.context.clear_cookies(name="csrftoken")
    assert visitor.call("request", **post) == {
        "error": "Error executing tool: POST /api/me answered 403: CSRF token missing"
    }


@pytest.mark.parametrize(
    ("path", "message"),
    [
        (
            "/api/me",
            "not signed in, or the login has expired (GET /api/me was redirected to /login)",
        ),
        ("/api/status/401", "not signed in"),
        ("/api/status/404", "GET /api/status/404 answered 404: No such order"),
        ("/", "answered 200, but not with JSON"),
        ("//elsewhere.invalid/x", "only calls the page's own origin"),
        ("/\\elsewhere.invalid/x", "only calls the page's own origin"),
    ],
)
def test_request_raises_readable_errors(visitor, path, message):
    assert message in visitor.call("request", method="GET", path=path)["error"]


def test_a_post_with_no_answer_is_unknown(visitor):
    visitor.page.route("**/api/write", lambda route: route.abort(), times=1)
    assert visitor.call("request", method="POST", path="/api/write")["outcome"] == "unknown"


@pytest.mark.parametrize(
    "how",
    [
        "loop",
        "loop after await",
        "time.sleep",
        "imported sleep",
        "polling",
        "regex",
        "child task",
        "loop after cancellation",
    ],
)
def test_the_deadline_stops_a_stuck_handler_and_the_next_call_works(visitor, how):
    assert "timed out after 0.3 s" in visitor.call("stuck", how=how)["error"]
    assert visitor.call("nap") == "rested"


def test_handlers_that_block_run_side_by_side(visitor, stage):
    visitor.ask(calling(("meet", {"name": "a"}), ("meet", {"name": "b"})))
    assert stage.results == [["a", True], ["b", True]]


def test_stop_ends_a_sleeping_handler(visitor):
    visitor.send(calling(("doze", {})))
    expect(visitor.log).to_contain_text("Dozing")
    visitor.button("Stop").click()
    assert visitor.logged("Woken")
    visitor.until_idle()
    assert visitor.call("nap") == "rested"


def test_a_stuck_write_is_unknown(visitor):
    assert visitor.call("stuck_write")["outcome"] == "unknown"


def test_a_traceback_names_the_file_and_stays_in_the_console(visitor):
    assert visitor.call("leave") == {"error": "Error executing tool: Bye"}
    assert visitor.logged("Traceback", 'tools.py", line', 'raise SystemExit("Bye")')
    expect(visitor.log).not_to_contain_text("Traceback")


def test_the_chat_api(visitor):
    python(
        visitor,
        "import builtins; seen = builtins.seen = []\n"
        "chat.on('ready', lambda: seen.append('ready'))\n"
        "builtins.off = [chat.on(event, seen.append) for event in ('status', 'message', 'call')]\n"
        "chat.close()",
    )
    expect(visitor.input).to_be_hidden()
    text = 'call [["nap", {}]]'
    sending = f"result = [chat.status, chat.send_message({text!r}), chat.sendMessage('Again')]"
    assert python(visitor, sending) == ["idle", "sent", "busy"]
    expect(visitor.input).to_be_visible()
    visitor.until_idle()

    seen = python(visitor, "[stop() for stop in off]; result = seen")
    assert [item for item in seen if isinstance(item, str)][:2] == ["ready", "thinking"]
    assert seen[-1] == "idle"
    assert "answering" in seen
    events = [item for item in seen if isinstance(item, dict)]
    assert [e.get("role") or e["state"] for e in events] == [
        "user",
        "running",
        "succeeded",
        "assistant",
    ]
    assert events[2]["result"] == "rested"
    visitor.ask("Unheard")
    assert python(visitor, "result = seen") == seen


def test_hints_on_the_pages_python(visitor):
    files = {p.name: p.read_text() for p in Path(hint_cases.__file__).parent.glob("*.py")}
    assert python(
        visitor,
        "import pathlib; folder = pathlib.Path('hint_cases'); folder.mkdir()\n"
        f"for name, text in {files!r}.items(): (folder / name).write_text(text)\n"
        "import importlib, sys; importlib.invalidate_caches(); import hint_cases\n"
        "result = [sys.version_info >= (3, 14), len([check() for check in hint_cases.CHECKS])]",
    ) >= [True, len(hint_cases.CHECKS)]


@pytest.mark.parametrize(("draft", "total"), [("draft2020-12", 1250), ("draft7", 904)])
def test_the_official_schema_suite_scores_as_it_does_natively(visitor, draft, total):
    files = sorted((shared_data("json-schema") / draft).glob("*.json"))
    groups = [group for path in files for group in json.loads(path.read_bytes())]
    native = schema_suite.verdicts(draft, groups)
    source = Path(schema_suite.__file__).read_text()
    call = f"\nresult = verdicts({draft!r}, json.loads({json.dumps(groups)!r}))"
    assert python(visitor, source + call) == native
    assert len(native) == total
    # The rest use \p{…} in a pattern, which Python's `re` lacks.
    assert native.count(True) == {"draft2020-12": 1245, "draft7": 904}[draft]


def test_real_definitions_reach_the_model_intact(visitor):
    definitions = json.loads((shared_data("tools") / "definitions.json").read_bytes())
    refusals = python(
        visitor,
        "import builtins; builtins.before = chat.get_registered_tools(); result = {}\n"
        "[chat.unregister_tool(tool['name']) for tool in before]\n"
        f"for definition in json.loads({json.dumps(definitions)!r}):\n"
        "    try: chat.register_tool(definition, handler=lambda _: None, read_only=True)\n"
        "    except ValueError as error: result[definition['name']] = str(error)",
    )
    offered = visitor.offered()
    python(
        visitor,
        "[chat.unregister_tool(tool['name']) for tool in chat.get_registered_tools()]\n"
        "[chat.register_tool(tool) for tool in before]",
    )
    assert list(refusals) == ["createEvent"]
    assert "pattern" in refusals["createEvent"]
    assert "is not a 'regex'" in refusals["createEvent"]
    good = [d for d in definitions if d["name"] != "createEvent"]
    assert len(good) == 49
    for definition in good:
        assert offered[definition["name"]] == {
            "description": definition["description"],
            "parameters": {"type": "object", "properties": {}, **(definition["parameters"] or {})},
        }
