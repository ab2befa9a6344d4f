"""Whole turns with real agents: in process, pydantic-ai's app over MCP, and LangGraph."""

import json
import sys

import pytest

from pagehand_server import Visitor, sign_identity
from support import agents
from support.agents import TOOLS, done, plan, requests
from support.client import Refused, tool
from support.servers import serving

RECEIPT = {"receipt": "private-1234"}
REFUND, ORDER = ("refund", {"amount": 1234}), ("get_order", {"id": "7"})


def results(run):
    return json.loads(run.snapshot["messages"][-1]["text"].removeprefix("Results: "))


def test_own_and_page_calls_stay_in_the_history_once_and_in_order(server):
    client = server.client("shop")
    message = plan(["Paying.", REFUND], ["Looking.", ORDER])
    [call] = client.ask(message).pending
    assert client.calls()[1]["arguments"] == {"id": "7"}
    client.complete(call, {"status": "sent"})
    answer = client.run()
    assert results(answer) == [RECEIPT, {"status": "sent"}]
    assert client.ask(plan(["Bye."])).text == "Bye."
    assert requests[-1] == [
        ("user", message),
        *[("assistant", "Paying."), ("assistant", "refund"), ("tool", RECEIPT)],
        *[("assistant", "Looking."), ("assistant", "get_order"), ("tool", {"status": "sent"})],
        ("assistant", answer.text),
        ("user", plan(["Bye."])),
    ]
    texts = [message["text"] for message in client.snapshot()["messages"]]
    assert texts == [message, "Paying.", "Looking.", answer.text, plan(["Bye."]), "Bye."]
    assert len(done) == 1


def test_the_visitor_gets_only_the_name_and_state_of_an_own_call(server):
    client = server.client("shop")
    run = client.ask(plan([REFUND], ["Done."]).replace("1234", "1.234e3"))
    snapshots = [event["snapshot"]["messages"] for event in run.of("STATE_SNAPSHOT")]
    seen = [(c["name"], c["state"]) for all in snapshots for m in all for c in m["calls"]]
    assert list(dict.fromkeys(seen)) == [("refund", "claimed"), ("refund", "succeeded")]
    told = json.dumps([run.events, client.snapshot()])
    assert "private" not in told
    assert "1234.0" not in told and '"amount"' not in told
    [stored] = server.stored(client)
    assert json.loads(stored["arguments"]) == {"amount": 1234}
    assert json.loads(stored["result"]) == RECEIPT


def test_the_dashboard_shows_an_own_call_without_its_result(start, peers, monkeypatch):
    monkeypatch.setenv("PAGEHAND_ADMIN_SECRET", secret := "an admin secret, for this test")
    server = start({"shop": {"agent": peers["pydantic-ai"]}})
    client = server.client("shop")
    client.ask(plan([REFUND], ["Done."]).replace("1234", "1.234e3"))
    server.http.post("/dashboard/sign-in", data={"secret": secret})
    page = server.http.get(f"/dashboard/conversations/{client.id}").text
    assert "Run by the agent" in page and "<dd>1234" in page
    assert "private-1234" not in page


def test_one_response_with_both_kinds_of_call_and_an_approval(server):
    client = server.client("shop")
    [call] = client.ask(plan([("cancel_order", {"id": "7"}), REFUND])).pending
    assert client.states() == ["succeeded", "awaiting_approval"]
    assert not client.claim(call)
    assert client.claim(call, approved=True) and client.report(call, {"ok": True})
    assert results(client.run()) == [RECEIPT, {"ok": True}]
    # Both calls are one message again, before either result.
    assert [role for role, _ in requests[-1]] == ["user", "assistant", "assistant", "tool", "tool"]
    assert len(done) == 1


@pytest.mark.parametrize("kind", ["langgraph", "langgraph-whole"])
def test_a_model_that_a_tool_calls_is_not_heard(server):
    run = server.client("shop").ask(plan(["Wait.", ("summarize", {})], ["Done."]))
    assert requests[-1][-1] == ("tool", "A private draft.")
    assert run.text == "Wait.Done." and "private" not in json.dumps(run.events)


def test_bad_arguments_and_unknown_tools_go_back_to_the_agent(server):
    client = server.client("shop")
    run = client.ask(plan([("get_order", {"id": 7})], [("no_such_tool", {})]))
    assert client.states() == ["failed", "failed"]
    invalid, unknown = map(str, results(run))
    assert "Invalid arguments" in invalid and "no_such_tool" in unknown


def test_a_pages_tool_never_replaces_the_agents(server, kind, caplog):
    client = server.client("shop", [*TOOLS, tool("refund")])
    run = client.ask(plan([REFUND]))
    assert not run.of("TOOL_CALL_START")
    if kind == "pydantic-ai":
        assert (run.error["code"], done) == ("model", [])
        assert "refund" in caplog.text
        return
    assert (results(run), run.pending) == ([RECEIPT], [])
    assert client.calls()[0]["arguments"] == {}
    assert ("has a tool named refund" in caplog.text) == (kind == "in-process")


def test_articles_are_searched_and_cited(start, peers, kind, tmp_path):
    (tmp_path / "help").mkdir()
    (tmp_path / "help" / "returns.md").write_text("# Returns\n\nReturn a parcel within 30 days.")
    server = start({"shop": {"agent": peers[kind], "articles": str(tmp_path / "help")}})
    search = ("search_entries", {"query": "return a parcel"})
    run = server.client("shop").ask(plan([search], ["30 days. [source:returns] [source:other]"]))
    answer = run.snapshot["messages"][-1]
    assert (answer["text"], [s["title"] for s in answer["sources"]]) == ("30 days.", ["Returns"])
    assert "within 30 days" in str(requests[-1][-1])


@pytest.mark.parametrize("kind", ["in-process"])
def test_an_agent_in_process(server, caplog):
    server.http.headers["Pagehand-Identity"] = sign_identity("ada")
    client = server.client("shop")
    page = [{"description": "page", "value": '{"title": "Your invoices"}'}]
    run = client.ask(plan([REFUND, ("broken", {"fatal": False}), ("discreet", {})]), context=page)
    assert done == [(1234, Visitor("shop", client.id, "ada"))]
    assert "Your invoices" not in agents.scripted.told.instructions
    assert requests[0][-1][0] == "user" and "Your invoices" in requests[0][-1][1]
    assert client.states() == ["succeeded", "failed", "succeeded"]
    assert "private" not in json.dumps(run.snapshot["messages"][1])
    own = client.calls()[0]["id"]
    for act in (client.claim, client.abandon, client.decline, lambda id: client.report(id, 1)):
        with pytest.raises(Refused, match="no_call"):
            act(own)
    run = client.ask(plan([("refund", {"amount": 1, "slow": True}), ("broken", {"fatal": True})]))
    assert (run.error["code"], client.states()[3:]) == ("model", ["unknown", "unknown"])
    assert "in broken" in caplog.text
    assert "private cause" in caplog.text and "private cause" not in json.dumps(run.events)


def test_the_examples_of_the_docs(start, peers, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "unused")
    module = type(sys)("documented")
    exec(agents.example("support.py"), vars(module))
    module.agent.model = agents.scripted
    monkeypatch.setitem(sys.modules, "documented", module)
    names = {}
    exec(agents.example("support_app.py").replace("from support ", "from documented "), names)
    with serving(names["app"]) as origin:
        kinds = {"a": "documented:agent", "b": f"{origin}/support", "c": peers["langgraph"]}
        sites = {site: {"agent": agent} for site, agent in kinds.items()}
        server = start(sites)
        for user, invoices in (("ada", [{"number": "2041", "paid": False}]), ("bob", [])):
            server.http.headers["Pagehand-Identity"] = sign_identity(user)
            for site in sites:
                client = server.client(site)
                assert not client.ask(plan([("list_invoices", {})], ["Done."])).error
                # pydantic-ai writes an empty list as no text.
                assert (json.loads(server.stored(client)[0]["result"]) or []) == invoices
        monkeypatch.setenv("PAGEHAND_AGENT_TOKEN", "another-token")
        for site in "bc":
            assert server.client(site).ask(plan(["Hello."])).error["code"] == "model"
