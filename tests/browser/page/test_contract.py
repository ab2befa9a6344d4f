"""The rules for a call, for tools in either language, as the model and the visitor see them."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from support.script import DONE, calling, obey
from support.visitor import Visitor

PAGES = Path(__file__).parents[1] / "pages"
SOURCES = {"python": "contract.py", "javascript": "contract.js"}


@pytest.fixture(scope="module", params=SOURCES)
def opened(request, browser, stage):
    source = (PAGES / SOURCES[request.param]).read_text()
    with browser.new_context() as context:
        visitor = Visitor(context.new_page(), stage)
        visitor.open(stage.publish(**{request.param: source}))
        visitor.offered()
        visitor.language = request.param
        yield visitor


@pytest.fixture
def visitor(opened, stage):
    opened.button("New conversation").click()
    opened.page.evaluate("trace.length = 0")
    yield opened
    stage.script = obey
    assert opened.thrown == stage.model.refusals == []


def trace(visitor):
    return visitor.page.evaluate("trace")


def register(visitor, **definition):
    """Returns the error, or ""."""
    definition = {"name": "extra", "description": "Extra.", "returns": 1, **definition}
    given = {key: value for key, value in definition.items() if value is not ...}
    return visitor.page.evaluate("text => register(text)", json.dumps(given))


def unregister(visitor, name):
    return visitor.page.evaluate("name => unregister(name)", name)


@pytest.mark.parametrize("value", [None, False, 0, "", "é🫖", [1, {"a": None}], {"error": None}])
def test_a_value_reaches_the_model_as_its_json(visitor, stage, value):
    visitor.call("echo", value=value)
    exact = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    assert stage.model.requests[-1].results == [exact]
    expect(visitor.log.locator("[data-state=succeeded]")).to_have_text("echo")
    expect(visitor.log).to_contain_text(DONE)


def test_a_pattern_holds_though_the_server_skips_it(visitor):
    code = {"type": "string", "pattern": "^[0-9]+$"}
    parameters = {"type": "object", "properties": {"code": code}}
    assert register(visitor, parameters=parameters, readOnly=True) == ""
    assert "The handler did not run" in visitor.call("extra", code="7/refund")["error"]
    assert visitor.call("extra", code="7") == 1
    unregister(visitor, "extra")


def test_a_promise_is_awaited(visitor):
    assert visitor.call("promise") == {"a": [1, None]}


def test_an_error_object_passes_unchanged_and_counts_as_failed(visitor):
    value = {"error": "Out of stock", "back": "Monday"}
    assert visitor.call("echo", value=value) == value
    expect(visitor.log.locator("[data-state=failed]")).to_be_visible()


def test_a_long_result_keeps_whole_leading_items(visitor, stage):
    *items, note = visitor.call("many", count=50_000)
    assert 3900 < len(stage.model.requests[-1].results[0]) <= 4000
    assert items == [{"n": n, "text": "x" * 50} for n in range(len(items))]
    assert note == {"truncated": f"{50_000 - len(items)} of 50000 items left out"}


def test_what_a_handler_raises_goes_to_the_model_and_the_trace_to_the_console(visitor):
    assert visitor.call("fail", message="No {name} $& here") == {
        "error": "Error executing tool: No {name} $& here"
    }
    assert visitor.logged("fail", "raised", "No {name}")


def test_a_name_that_was_never_registered(visitor):
    assert visitor.call("missing") == {"error": 'Tool "missing" not found'}


def test_a_handler_is_looked_up_when_its_call_starts(visitor, stage):
    register(visitor, confirm=True, returns="old")
    visitor.send(calling(("extra", {})))
    expect(visitor.button("Allow")).to_be_visible()
    register(visitor, confirm=True, returns="new")
    visitor.button("Allow").click()
    expect(visitor.log).to_contain_text(DONE)
    assert stage.results == ["new"]

    visitor.send(calling(("extra", {})))
    expect(visitor.button("Allow")).to_be_visible()
    unregister(visitor, "extra")
    visitor.button("Allow").click()
    expect(visitor.log.get_by_text(DONE)).to_have_count(2)
    assert stage.results == [{"error": 'Tool "extra" not found'}]


@pytest.mark.parametrize("arguments", [{}, {"quantity": 0}, {"quantity": "2"}])
def test_bad_arguments_name_the_field_and_run_nothing(visitor, arguments):
    error = visitor.call("order", **arguments)["error"]
    assert "quantity" in error
    assert "did not run" in error
    assert trace(visitor) == []


@pytest.mark.parametrize("name", ["circular", "element"])
def test_a_value_that_cannot_be_serialized(visitor, name):
    result = visitor.call(name)
    assert "ran to its end, but its result could not be serialized" in result["error"]
    assert result["outcome"] == "unknown"


@pytest.mark.parametrize(
    ("by", "method", "path", "outcome"),
    [
        ("fetch", "POST", "/api/status/200", "unknown"),
        ("fetch", "POST", "/api/status/409", None),
        ("fetch", "POST", "/api/me", None),  # It redirects to the login page.
        ("fetch", "GET", "/api/status/503", None),
        ("request", "DELETE", "/api/status/524", "unknown"),
        ("xhr", "PUT", "/api/status/503", "unknown"),
        ("xhr", "POST", "/api/me", None),
    ],
)
def test_a_write_that_raises_is_unknown_unless_the_site_refused_it(
    visitor, by, method, path, outcome
):
    functions = "[fetch, XMLHttpRequest.prototype.send, WebSocket.prototype.send]"
    visitor.page.evaluate(f"void (window.before = {functions})")
    assert visitor.call("send", by=by, method=method, path=path).get("outcome") == outcome
    expect(visitor.log.locator(f"[data-state={outcome or 'failed'}]")).to_be_visible()
    assert visitor.page.evaluate(f"{functions}.every((now, n) => now === before[n])")


def test_a_handlers_own_error_and_a_read_are_failed_whatever_they_sent(visitor):
    posted = {"by": "request", "method": "POST", "path": "/api/status/200"}
    assert visitor.call("send", **posted, error="Sold out") == {"error": "Sold out"}
    assert visitor.call("search", **posted) == {"error": "Error executing tool: No receipt"}
    expect(visitor.log.locator("[data-state=failed]")).to_have_count(2)


def test_a_number_that_json_lacks_becomes_null(visitor):
    assert visitor.call("not_a_number") == [1, None, None]


def test_masked_errors_stay_in_the_page(visitor):
    visitor.page.evaluate("mask(true)")
    result = visitor.call("fail", message="Secret")
    visitor.page.evaluate("mask(false)")
    assert result == {"error": "Error executing tool: the tool failed"}


@pytest.mark.parametrize("number", [1234567890123456789, -(2**53) - 1])
def test_a_long_number_is_exact_or_refused(visitor, stage, number):
    visitor.page.evaluate("calls = []; void Pagehand.on('call', (call) => calls.push(call))")
    visitor.send(calling(("checked_echo", {"value": [number]})))
    expect(visitor.log.get_by_role("group")).to_contain_text(f"Value{number}")
    visitor.button("Allow").click()
    expect(visitor.log).to_contain_text(DONE)
    assert visitor.page.evaluate("calls.at(-1).arguments") == {"value": [str(number)]}
    if visitor.language == "python":
        assert stage.results == [[number]]
        assert visitor.page.evaluate("heard()") == f"[{number}] [{number}]"
    else:
        assert f"cannot hold {number} exactly" in stage.results[0]["error"]


def test_a_read_that_runs_out_of_time_fails(visitor):
    assert visitor.call("hasty_read", seconds=60) == {
        "error": 'Tool "hasty_read" timed out after 0.2 s. The handler ran but did not finish.'
    }
    assert trace(visitor)[-1] == "cancelled"


def test_a_write_that_runs_out_of_time_is_unknown_and_then_needs_approval(visitor, stage):
    result = visitor.call("hasty_write", seconds=60)
    assert result["outcome"] == "unknown"
    assert "may have happened" in result["error"]
    expect(visitor.log).to_contain_text("it may have happened")

    visitor.send(calling(("hasty_write", {"seconds": 0})))
    expect(visitor.log).to_contain_text("may already have happened")
    assert len(trace(visitor)) == 2
    visitor.button("Allow").click()
    expect(visitor.log.get_by_text(DONE)).to_have_count(2)
    assert stage.results[0].startswith("call_")


def test_the_card_shows_the_question_and_a_declined_call_does_not_run(visitor, stage):
    visitor.send(calling(("guarded", {"quantity": 3})))
    expect(visitor.log.get_by_role("group")).to_contain_text("Order 3 more?Decline")
    visitor.button("Decline").click()
    expect(visitor.log).to_contain_text(DONE)
    assert stage.results == [{"error": 'Tool "guarded" did not run: the visitor declined it.'}]
    assert trace(visitor) == []


def test_reads_run_side_by_side_and_writes_in_order(visitor, stage):
    def step(tool):
        visitor.page.evaluate("trace.length = 0")
        asked = len(stage.model.requests)
        visitor.ask(calling((tool, {"seconds": 1, "tag": 1}), (tool, {"seconds": 0, "tag": 2})))
        assert len(stage.model.requests) == asked + 2
        assert len(set(stage.results)) == 2
        return trace(visitor)

    assert step("read")[-1] == "end 1"
    assert step("write") == ["start 1", "end 1", "start 2", "end 2"]


@pytest.mark.parametrize(("tool", "state"), [("read", "cancelled"), ("write", "unknown")])
def test_progress_shows_and_stop_cancels_the_handler(visitor, stage, tool, state):
    visitor.send(calling((tool, {"seconds": 60})))
    label = "Reading slowly" if tool == "read" else "write"
    expect(visitor.log.locator(".activity")).to_have_text(f"{label} · Halfway there")
    visitor.button("Stop").click()
    expect(visitor.log.locator(f"[data-state={state}]")).to_be_visible()
    visitor.wait(lambda: trace(visitor)[-1] == "cancelled")

    visitor.ask("And now?")
    [result] = [m.content for m in stage.model.requests[-1].messages if m.role == "tool"]
    assert "pressed Stop" in result
    assert ('"outcome":"unknown"' in result) == (tool == "write")


def test_a_change_between_two_messages_counts_for_the_second(visitor):
    assert "extra" not in visitor.offered()
    assert register(visitor, name="  extra ", parameters=None) == ""
    extra = visitor.offered()["extra"]
    assert extra["description"].splitlines()[0] == "Extra."
    assert extra["parameters"] == {"type": "object", "properties": {}}
    assert unregister(visitor, "extra") is True
    assert unregister(visitor, "extra") is False
    assert "extra" not in visitor.offered()


def test_registered_tools_can_be_registered_again(visitor):
    before = visitor.offered()
    assert json.loads(visitor.page.evaluate("registerAgain()")) == list(before)
    assert visitor.offered() == before
    assert visitor.call("echo", value=1) == 1


@pytest.mark.parametrize(
    ("definition", "named"),
    [
        ({"name": "2fast"}, "name"),
        ({"name": "with-dash"}, "name"),
        ({"name": "x" * 65}, "name"),
        ({"name": ...}, "name"),
        ({"name": "get_entry"}, "reserved"),
        ({"description": " "}, "description"),
        ({"returns": ...}, "handler"),
        ({"returns": ..., "handler": "text"}, "handler"),
        ({"parameters": {"id": {"type": "string"}}}, "properties"),
        ({"parameters": {"type": "array"}}, "object"),
        ({"parameters": {"type": "object", "properties": {"a": {"type": "str"}}}}, "a.type"),
        ({"inputSchema": {"type": "object"}}, "parameters"),
        ({"timeout": 0}, "timeout"),
        ({"readOnly": "yes"}, "nly must be"),
        ({"examples": "Where?"}, "examples"),
        *(({key: True}, "confirm") for key in ("confrim", "Confirm", "comfirm", "confirmed")),
        ({"confirm": "Cancel {order}?"}, "order"),
    ],
)
def test_registration_raises_at_once_and_names_the_field(visitor, definition, named):
    assert named in register(visitor, **definition)
    assert unregister(visitor, "extra") is False


@pytest.mark.parametrize("key", ["config", "category", "uniform", "icon"])
def test_a_key_of_the_sites_own_is_allowed(visitor, key):
    assert register(visitor, **{key: 1}) == ""
    assert unregister(visitor, "extra") is True
    assert visitor.language == "python" or visitor.logged("unknown field", key)


def test_one_tool_too_many(visitor):
    names = [f"filler_{n}" for n in range(64 - len(visitor.offered()))]
    assert {register(visitor, name=name) for name in names} == {""}
    assert "at most 64 tools" in register(visitor)
    assert register(visitor, name=names[0]) == ""
    assert len(visitor.offered()) == 64
    for name in names:
        unregister(visitor, name)
