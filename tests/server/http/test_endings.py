"""How a step ends, and what a step may cost, on each provider's wire."""

import itertools
import threading

import pytest

from support.provider_mocks import WIRES, Failure, Step
from support.script import obey

every_wire = pytest.mark.parametrize("wire", WIRES)


def replying(*replies):
    replies = list(replies)
    return lambda request: replies.pop(0)


def last(run):
    message = run.snapshot["messages"][-1]
    return message["text"], message["ending"], run.snapshot["turn"]


@every_wire
def test_a_cut_step_runs_no_call_and_can_be_continued(start, wire):
    half = Step(["It has sh", ("pay", {})], "cut")
    server = start(replying(half, Step([("pay", {})], "cut"), "ipped.", "Bye."), wire)
    client = server.client()
    run = client.ask("Where is it?")
    assert last(run) == ("It has sh", "cut", "closed")
    assert (run.error, run.pending, run.of("TOOL_CALL_START")) == (None, [], [])
    assert client.run().text == ""
    assert last(client.retry()) == ("", "cut", "closed")
    assert server.seen.messages[1].content == "It has sh"
    assert "Go on" in server.seen.messages[2].content
    assert last(client.retry()) == ("ipped.", None, "closed")
    assert client.retry().text == "" and client.calls() == []
    assert client.ask("Thanks").text == "Bye."


@every_wire
@pytest.mark.parametrize("ending", ["refused", "filtered"])
def test_a_refusal_or_a_filter_is_shown_and_does_not_haunt_the_chat(start, wire, ending):
    server = start(replying(Step(["I cannot", ("pay", {})], ending), "Hello."), wire)
    client = server.client()
    # These two have one word for both.
    shown = {"anthropic": "refused", "gemini": "filtered"}.get(wire, ending)
    assert last(client.ask("Something vile")) == ("I cannot", shown, "closed")
    assert client.retry().text == "" and client.calls() == []
    assert client.ask("Hi").text == "Hello."
    assert "vile" not in str(server.seen.raw)


def test_a_prompt_that_a_filter_turns_down_is_shown_as_filtered(start):
    client = start(replying(Failure(400, "No", error={"code": "content_filter"}))).client()
    assert last(client.ask("Something vile")) == ("", "filtered", "closed")


@every_wire
def test_a_stream_that_just_ends_runs_no_call(start, wire):
    client = start(
        replying(Step([("pay", "" if wire != "gemini" else {})], "silent")), wire
    ).client()
    run = client.ask("Pay")
    assert client.calls() == []
    assert last(run)[1] == "cut" if wire == "chat" else run.error["code"] == "model"


def test_an_endpoint_that_never_says_how_a_step_ended_still_works(start):
    client = start(replying(Step([("pay", {})], "silent"), Step("Paid.", "silent"))).client()
    assert client.complete(*client.ask("Pay").pending, True)
    assert last(client.run()) == ("Paid.", None, "closed")


@every_wire
def test_silence_finishes_a_turn_only_after_a_write_that_succeeded(start, wire):
    client = start(replying([("pay", {})], "", [("get_cart", {})], ""), wire).client()
    assert client.complete(*client.ask("Pay").pending, True)
    run = client.run()
    assert (run.error, last(run)) == (None, ("", None, "closed"))
    assert client.complete(*client.ask("My cart?").pending, [])
    assert client.run().error["code"] == "model"


@every_wire
def test_the_limits_of_a_step(start, wire):
    replies = replying("x" * 50, "x" * 51, [("get_cart", {})] * 3, [("get_cart", {})] * 2)
    client = start(replies, wire, limits={"answer_chars": 50, "calls_per_step": 2}).client()
    assert last(client.ask("One")) == ("x" * 50, None, "closed")
    assert last(client.ask("Two")) == ("x" * 50, "cut", "closed")
    assert last(client.ask("Three")) == ("", "cut", "closed")
    assert len(client.retry().pending) == 2


def call(index, **function):
    return {"tool_calls": [{"index": index, "id": f"c{index}", "function": function}]}


@pytest.mark.parametrize(
    "delta",
    [
        lambda n: {"content": "and on "},
        lambda n: {"content": "hm </think>"},
        lambda n: {"reasoning_content": "and on "},
        lambda n: call(n, name="pay", arguments="{}"),
        lambda n: call(0, arguments="    ") if n else call(0, name="pay"),
    ],
    ids=["text", "leaks", "reasoning", "calls", "arguments"],
)
def test_an_endless_stream_is_hung_up_on(start, delta):
    server, hung_up = start(lambda request: "", limits={"answer_chars": 100}), threading.Event()

    def endless(text, calls):
        try:
            for n in itertools.count():
                yield {"id": "1", "choices": [{"index": 0, "delta": delta(n)}]}
        finally:
            hung_up.set()

    server.mock.wire.stream = endless
    client = server.client()
    assert last(client.ask("Go"))[1:] == ("cut", "closed")
    assert hung_up.wait(30) and client.calls() == []


@every_wire
def test_a_request_that_the_provider_refuses_costs_nothing(start, wire):
    replies = replying(Failure(400, "Too long"), Failure(400, "Too long"), "Hello.")
    client = start(replies, wire, sites={"shop": {"daily_tokens": 100}}).client()
    assert [client.ask("Hi").error["code"] for _ in range(2)] == ["model", "model"]
    assert client.retry().text == "Hello."


def test_leaked_reasoning_is_neither_stored_nor_sent_again(start):
    server = start(replying("They want a secret.\n</think>\n\nHello.", "Bye."))
    client = server.client()
    run = client.ask("Hi")
    assert last(run) == ("Hello.", None, "closed")
    assert len(run.of("TEXT_MESSAGE_START")) == len(run.of("TEXT_MESSAGE_END")) == 2
    client.ask("Thanks")
    assert server.seen.messages[1].content.strip() == "Hello."
    assert "secret" not in str(server.seen.raw)


def test_a_typed_yes_tells_the_model_that_nothing_was_done(start):
    server = start(obey)
    client = server.client()
    client.ask('call [["cancel_order", {"id": "1"}]]')
    client.ask("yes")
    [result] = (message.content for message in server.seen.messages if message.role == "tool")
    assert client.states() == ["declined"]
    assert "nothing was done" in result and "nothing was done" in server.seen.system
