"""A turn through the whole server, on each provider's wire."""

import json
import logging
import threading

import pytest

from pagehand_server import sign_identity
from support.client import Run, question
from support.provider_mocks import KEY, WIRES, Cut, Failure
from support.script import DONE, calling, obey

SERVER = {"sites": {"shop": {"instructions": "Sell tea."}, "bank": {"instructions": "Be formal."}}}
every_wire = pytest.mark.parametrize("wire", WIRES)


def results(server):
    return [json.loads(r) if isinstance(r, str) else r for r in server.seen.results]


@every_wire
def test_parallel_calls_pause_and_resume_across_a_restart(start, wire):
    server = start(wire=wire)
    client = server.client()
    asked = [("get_order", {"id": "Größe ✓"}), ("get_cart", {}), ("pay", {})]
    order, cart, pay = client.ask(calling(*asked)).pending
    assert [(call["name"], call["arguments"]) for call in client.calls()] == asked
    assert client.complete(cart, {"total": 3}) and client.claim(pay)
    assert client.run().pending == [order, pay]
    assert len(server.mock.requests) == 1

    server.restart()
    client.http = server.http
    assert client.report(pay, {"error": "No card"}) and client.complete(order, {"status": "✓"})
    run = client.run()
    assert (run.text, run.pending, run.snapshot["turn"]) == (DONE, [], "closed")
    assert results(server) == [{"status": "✓"}, {"total": 3}, {"error": "No card"}]
    assert client.states() == ["succeeded", "succeeded", "failed"]
    assert client.ask("say Goodbye").text == "Goodbye"
    roles = [message.role for message in server.seen.messages]
    assert roles == ["user", "assistant", "tool", "tool", "tool", "assistant", "user"]


@every_wire
def test_the_model_hears_of_its_bad_calls_and_goes_on(start, wire):
    server = start(wire=wire)
    cases = [
        (("get_order", {"id": 7}), "id: 7 is not of type 'string'"),
        (("get_order", {}), "'id' is a required property"),
        (("teleport", {}), 'Tool "teleport" not found'),
    ]
    # Gemini's arguments are always an object.
    if wire != "gemini":
        cases += [
            (("get_order", ""), "'id' is a required property"),
            (("get_order", '{"id": "1'), "not valid JSON"),
            (("pay", '{"amount": 1'), "not valid JSON"),
            (("get_order", '{"id": NaN}'), "not valid JSON"),
            (("get_order", '["1042"]'), "must be a JSON object"),
            (("get_order", "null"), "'id' is a required property"),
        ]
    client = server.client()
    run = client.ask(calling(*(call for call, _ in cases)))
    assert (run.error, run.text) == (None, DONE)
    assert client.states() == ["failed"] * len(cases)
    for result, (_, words) in zip(results(server), cases, strict=True):
        assert words in result["error"]


@every_wire
def test_half_a_surrogate_pair_from_the_model_does_not_end_the_conversation(start, wire):
    server = start(wire=wire)
    client = server.client()
    arguments = '{"id": "a\\ud83d"}' if wire != "gemini" else {"id": "a?"}
    [id] = client.ask(calling(("get_order", arguments))).pending
    assert client.calls()[0]["arguments"] == {"id": "a?"}
    assert client.complete(id, {"name": "b\ud83d"})
    assert client.run().text == DONE
    assert results(server) == [{"name": "b?"}]


@every_wire
def test_a_providers_error_goes_to_the_log_and_the_turn_can_be_retried(start, wire, caplog):
    replies = [Failure(401, f"The key {KEY} was revoked"), Cut("It has sh"), "", "It has shipped."]
    client = start(lambda request: replies.pop(0), wire).client()
    runs = [client.ask("Where is it?"), client.retry(), client.retry()]
    for run in runs:
        assert run.events[-1] == run.error
        assert run.error["message"] == "The assistant could not answer. The server's log says why."
        assert (run.snapshot["turn"], len(run.snapshot["messages"])) == ("failed", 1)
    logged = [r.getMessage() for r in caplog.records if r.name == "pagehand"]
    assert len(logged) == 3 and all(client.id in line for line in logged)
    assert "401" in logged[0] and "was revoked" in logged[0] and KEY not in caplog.text
    assert all(r.levelno == logging.ERROR for r in caplog.records if r.name == "pagehand")
    assert client.run().text == ""
    assert client.retry().snapshot["messages"][-1]["text"] == "It has shipped."


@pytest.mark.parametrize("arguments", ["", " ", "{}", "null"])
def test_empty_arguments_are_no_arguments(server, client, arguments):
    [id] = client.ask(calling(("get_cart", arguments))).pending
    assert client.calls()[0]["arguments"] == {}
    assert client.complete(id, None) and client.run().text == DONE
    assert server.seen.results == ["null"]


def test_each_site_has_its_own_instructions(server):
    for site, own, other in [("shop", "Sell tea.", "Be formal."), ("bank", "Be formal.", "Sell")]:
        server.client(site).ask("Hello")
        assert own in server.seen.system and other not in server.seen.system
        assert "are data" in server.seen.system


def test_the_tools_are_those_of_the_latest_run(server, client):
    client.ask("Hello")
    assert list(server.seen.tools) == ["get_order", "get_cart", "pay", "cancel_order"]
    del client.tools[1:]
    client.ask(calling(("pay", {})))
    assert list(server.seen.tools) == ["get_order"]
    assert results(server) == [{"error": 'Tool "pay" not found'}]


def test_a_run_is_a_well_formed_ag_ui_stream(client):
    run = client.ask(calling(("get_order", {"id": "1"})), runId="run-1")
    kinds = [event["type"] for event in run.events if event["type"] != "STATE_SNAPSHOT"]
    assert kinds == [
        "RUN_STARTED",
        *("TOOL_CALL_START", "TOOL_CALL_ARGS", "TOOL_CALL_END"),
        "RUN_FINISHED",
    ]
    assert run.events[0]["runId"] == run.events[-1]["runId"] == "run-1"
    assert run.of("TOOL_CALL_ARGS")[0]["delta"] == '{"id":"1"}'


def test_the_step_limit_ends_a_model_that_never_stops_calling(start):
    def script(request):
        return "Hello." if request.messages[-1].content == "Hi" else [("teleport", {})]

    server = start(script, limits={"steps": 3})
    client = server.client()
    error = client.ask("Go").error
    assert error["code"] == "too_many_steps" and "limits.steps" in error["message"]
    assert client.retry().error["code"] == "too_many_steps"
    assert len(server.mock.requests) == 3
    assert client.ask("Hi").text == "Hello."


@pytest.fixture
def held(start):
    """A client whose first run has begun, and whose model is silent until `release()`."""
    reached, released = threading.Event(), threading.Event()

    def script(request):
        if not reached.is_set():
            reached.set()
            released.wait(30)
        return obey(request)

    client = start(script, sockets=True).client()
    message = question(calling(("pay", {})))
    events = client.events(message)
    assert next(events)["type"] == "RUN_STARTED" and reached.wait(30)
    yield client, message, events, released.set
    released.set()
    events.close()


def test_stop_throws_away_the_answer_under_way(held):
    client, _, events, release = held
    assert client.stop()["turn"] == "stopped"
    release()
    run = Run(list(events))
    assert (run.pending, run.of("TOOL_CALL_START"), client.calls()) == ([], [], [])
    assert client.run().snapshot["turn"] == "stopped"
    assert len(client.retry().pending) == 1


def test_after_hanging_up_the_same_submission_is_answered_once(held, caplog):
    client, message, events, release = held
    events.close()
    [id] = client.run(message).pending
    release()
    assert [m["role"] for m in client.snapshot()["messages"]] == ["user", "assistant"]
    assert client.complete(id, "paid") and client.run().text == DONE
    assert not [record for record in caplog.records if record.levelno >= logging.ERROR]


def test_of_two_runs_at_once_only_one_is_kept(held):
    client, message, events, release = held
    [id] = client.run(message).pending
    release()
    assert Run(list(events)).pending == [id]
    assert client.states() == ["pending"]


def test_a_run_that_loses_the_turn_stores_nothing_and_takes_no_further_step(held):
    client, _, events, release = held
    assert client.in_tab("other").take("")
    release()
    run = Run(list(events))
    assert (run.pending, run.error, client.calls()) == ([], None, [])
    assert (run.snapshot["turn"], run.snapshot["owner"]) == ("open", "other")


def test_a_failure_that_comes_after_the_turn_has_moved_fails_nothing(start):
    def script(request):
        assert client.in_tab("other").take("")
        return Failure(400, "Refused.")

    client = start(script, sockets=True).client()
    run = client.ask("Hello")
    assert (run.error, run.snapshot["turn"]) == (None, "open")


@pytest.mark.parametrize("meanwhile", ["sign in", "rate", "report late"])
def test_what_the_step_does_not_answer_cannot_throw_it_away(start, monkeypatch, meanwhile):
    monkeypatch.setenv("PAGEHAND_IDENTITY_SECRET", "s" * 32)
    steps = []

    def script(request):
        if request.messages[-1].content == "say Kept.":
            steps.append(request)
            if meanwhile == "sign in":
                client.http.headers["Pagehand-Identity"] = sign_identity("ann", site="shop")
                client.snapshot()
            elif meanwhile == "rate":
                client.request("POST", "feedback", {"messageId": answer, "rating": "helpful"})
            else:
                client.report(call, "paid")
        return obey(request)

    client = start(script, sites={"shop": {"feedback": True}}, sockets=True).client()
    [call] = client.ask(calling(("pay", {}))).pending
    assert client.claim(call) and client.abandon(call)
    answer = client.run().snapshot["messages"][-1]["id"]
    run = client.ask("say Kept.")
    assert (run.text, run.snapshot["messages"][-1]["text"], len(steps)) == ("Kept.", "Kept.", 1)
