"""A step in which the agent began a tool is never started again by itself."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import httpx2
import pytest

from pagehand_server import sign_identity
from support import agents
from support.agents import HOLD, done, gate, plan, requests
from support.client import Client, question, tool
from support.servers import PAGEHAND, eventually, running

SLOW = ("refund", {"amount": 5, "slow": True})
QUICK = ("refund", {"amount": 5})


@contextmanager
def held(client, message, states):
    """Asks, and reads until the agent waits and its calls are in `states`. Then hangs up."""
    with closing(client.events(question(message))) as events:
        next(events)
        assert gate.reached.wait(15)
        eventually(lambda: client.states() == states)
        yield events


def ending(client):
    snapshot = client.snapshot()
    return snapshot["turn"], snapshot["messages"][-1]["ending"]


def test_a_hang_up_during_a_tool(server):
    client = server.client("shop")
    with held(client, plan([SLOW]), ["claimed"]):
        pass
    run = client.run()
    assert (run.text, run.pending, ending(client)) == ("", [], ("failed", "interrupted"))
    assert (client.states(), len(requests)) == (["unknown"], 1)
    [result] = json.loads(client.retry().text.removeprefix("Results: "))
    assert (result["outcome"], len(done)) == ("unknown", 1)


def test_a_hang_up_after_a_tool_keeps_its_result(server):
    client = server.client("shop")
    with held(client, plan([QUICK], [HOLD, "Paid."]), ["succeeded"]):
        pass
    assert (client.run().text, ending(client)) == ("", ("failed", "interrupted"))
    gate.opened.set()
    assert client.retry().text == "Paid."
    assert requests[-1][1:] == [("assistant", "refund"), ("tool", {"receipt": "private-5"})]
    assert len(done) == 1


@pytest.mark.parametrize("kind", ["pydantic-ai", "langgraph"])
def test_an_endpoints_cut_step_waits_for_retry_though_it_announced_no_call(server):
    client = server.client("shop")
    with held(client, plan([HOLD, "Hello."]), []):
        pass
    assert (client.run().text, ending(client), len(requests)) == ("", ("failed", "interrupted"), 1)
    gate.opened.set()
    assert client.retry().text == "Hello."


@pytest.mark.parametrize("kind", ["in-process"])
def test_a_hang_up_before_any_tool_is_taken_up_again(server):
    client = server.client("shop")
    with held(client, plan([HOLD, QUICK], ["Paid."]), []):
        pass
    with closing(client.events()) as events:
        next(events)
        eventually(lambda: len(requests) == 2)
        gate.opened.set()
        *_, last, _ = events
    assert (last["snapshot"]["messages"][-1]["text"], ending(client)) == ("Paid.", ("closed", None))
    assert len(done) == 1


@pytest.mark.parametrize("kind", ["langgraph", "langgraph-whole"])
def test_a_tool_that_the_page_offers_too_counts_as_begun(server):
    client = server.client("shop", [tool("refund")])
    with closing(client.events(question(plan([SLOW])))) as events:
        next(events)
        assert gate.reached.wait(15)
        # The question, the lease, that the agent may act unseen, and that it may have acted.
        eventually(lambda: client.snapshot()["version"] >= 4)
    assert (client.run().pending, ending(client)) == ([], ("failed", "interrupted"))
    assert len(done) == 1


@pytest.mark.parametrize("kind", ["in-process"])
class TestAnyAgent:
    def test_a_call_is_stored_before_its_tool_starts(self, server, monkeypatch):
        client, found = server.client("shop"), []

        class Looking(list):
            def append(self, item):
                found.append([call["state"] for call in server.stored(client)])

        monkeypatch.setattr(agents, "done", Looking())
        client.ask(plan([QUICK], [QUICK]))
        assert found == [["claimed"], ["succeeded", "claimed"]]

    @pytest.mark.parametrize(("steps", "states"), [([SLOW], ["claimed"]), ([HOLD, QUICK], [])])
    def test_a_second_tab_waits_for_the_first(self, server, start, peers, steps, states):
        first = server.client("shop")
        second = start({"shop": {"agent": peers["in-process"]}}).client("shop")
        second.token = first.token
        with held(first, plan(steps, ["Paid."]), states) as events:
            waiting = second.events()
            assert [next(waiting)["type"] for _ in range(2)] == ["RUN_STARTED", "STATE_SNAPSHOT"]
            gate.opened.set()
            *_, ours, _ = events
            *_, theirs, last = waiting
        assert ours == theirs and last["type"] == "RUN_FINISHED"
        assert (ours["snapshot"]["messages"][-1]["text"], len(done)) == ("Paid.", 1)

    def test_the_step_goes_on_once_while_its_turn_changes_hands(self, server):
        first = server.client("shop").in_tab("one")
        second = first.in_tab("two")
        with held(first, plan([SLOW], ["Paid."]), ["claimed"]) as events:
            assert len(second.run().events) == 3
            first.http.headers["Pagehand-Identity"] = sign_identity("ann", site="shop")
            assert second.take("one") and second.states() == ["claimed"]
            gate.opened.set()
            assert second.run().snapshot["messages"][-1]["text"] == "Paid."
            assert list(events)[-1]["type"] == "RUN_FINISHED"
        assert (first.states(), len(done)) == (["succeeded"], 1)

    def test_runs_that_start_together_take_one_step(self, server):
        client, message = server.client("shop"), question(plan([QUICK], ["Paid."]))
        barrier = threading.Barrier(4)

        def run(_):
            barrier.wait()
            return client.run(message).snapshot["messages"][-1]["text"]

        with ThreadPoolExecutor(4) as pool:
            assert set(pool.map(run, range(4))) == {"Paid."}
        assert len(done) == 1

    def test_a_slow_tool_keeps_its_lease(self, server, monkeypatch):
        monkeypatch.setattr("pagehand_server.core.lease.LEASE", 1.5)
        client = server.client("shop")
        with held(client, plan([SLOW], ["Paid."]), ["claimed"]) as events:
            first = server.stored(client)[0]["deadline"]
            eventually(lambda: server.stored(client)[0]["deadline"] > first + 1.5)
            assert client.states() == ["claimed"]
            gate.opened.set()
            list(events)
        assert ending(client) == ("closed", None)

    def test_a_new_message_ends_the_step(self, server):
        client = server.client("shop")
        with held(client, plan([SLOW]), ["claimed"]) as events:
            assert client.ask(plan(["Hello."])).text == "Hello."
            assert list(events)[-1]["type"] == "RUN_FINISHED"
        assert gate.cancelled.wait(10)
        endings = [message["ending"] for message in client.snapshot()["messages"]]
        assert (client.states(), endings) == (["unknown"], [None, None, "interrupted", None, None])

    def test_a_retry_that_is_sent_again_starts_nothing(self, server):
        client = server.client("shop")
        with held(client, plan([SLOW], [SLOW]), ["claimed"]):
            pass
        retry = {"retry": True, "after": client.run().snapshot["messages"][-1]["id"]}
        with closing(client.events(forwardedProps=retry)) as events:
            next(events)
            eventually(lambda: len(done) == 2)
        eventually(lambda: ending(client) == ("failed", "interrupted"))
        assert client.run(forwardedProps=retry).snapshot["turn"] == "failed"
        assert len(requests) == 2


# LangGraph lets a node that is under way run to its end.
@pytest.mark.parametrize("kind", ["in-process", "pydantic-ai"])
def test_stop_ends_the_agents_run_though_the_client_stays(server):
    client = server.client("shop")
    with held(client, plan([SLOW]), ["claimed"]) as events:
        client.stop()
        assert list(events)[-1]["type"] == "RUN_FINISHED"
    assert gate.cancelled.wait(10)
    assert (client.states(), ending(client)) == (["unknown"], ("stopped", "interrupted"))


def test_a_killed_server(start, endpoint, tmp_path, monkeypatch):
    endpoint.answers = [[*agents.calls("refund"), HOLD]]
    text = f'[sites.shop]\norigins = ["https://shop.example"]\nagent = "{endpoint.address}"'
    (tmp_path / "pagehand.toml").write_text(text)
    with running([*PAGEHAND, "serve", "--port", "0"], tmp_path) as process:
        origin = process.stdout.readline().split()[3].rstrip(",")
        with httpx2.Client(base_url=origin, trust_env=False, timeout=30) as http:
            client = Client(http)
            with held(client, "Pay me.", ["claimed"]):
                process.kill()
                process.wait()
    client.http = start({"shop": {"agent": endpoint.address}}).http
    waiting = client.events()
    assert [next(waiting) for _ in range(2)][1]["snapshot"]["turn"] == "open"
    clock = time.time
    monkeypatch.setattr("time.time", lambda: clock() + 10)
    assert list(waiting)[-1]["type"] == "RUN_FINISHED"
    assert (client.states(), ending(client)) == (["unknown"], ("failed", "interrupted"))
    assert len(endpoint.inputs) == 1
