"""Spans for runs, steps and calls, with nothing in them that anyone said."""

import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from pagehand_server import sign_identity
from pagehand_server.service import tracing
from support import agents
from support.script import calling
from support.servers import serving


@pytest.fixture
def spans(monkeypatch):
    """Sets an SDK up, for this test only, and gives what it has collected."""
    exporter, provider = InMemorySpanExporter(), TracerProvider(shutdown_on_exit=False)
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    monkeypatch.setattr(trace, "_TRACER_PROVIDER", provider)
    monkeypatch.setattr(tracing, "_tracer", trace.ProxyTracer("pagehand"))
    monkeypatch.setenv("PAGEHAND_IDENTITY_SECRET", "an identity secret, for these tests")
    yield exporter.get_finished_spans
    assert "private" not in "".join(span.to_json() for span in exporter.get_finished_spans())


def named(spans, start):
    return [span for span in spans() if span.name.startswith(start)]


def test_a_turn_with_a_model(spans, start):
    server = start()
    server.http.headers["Pagehand-Identity"] = sign_identity("private user")
    client = server.client()
    context = [{"description": "page", "value": '{"title": "private page"}'}]
    message = calling(("get_order", {"id": "private"}), ("private_name", {}))
    client.complete(*client.ask(message, context=context).pending, {"error": "private"})
    client.run()
    client.ask("say private answer")
    runs, steps = named(spans, "pagehand.run"), named(spans, "chat ")
    assert [step.parent.span_id for step in steps] == [run.context.span_id for run in runs]
    assert [run.attributes["gen_ai.conversation.id"] for run in runs] == [client.id] * 3
    assert steps[0].attributes["gen_ai.request.model"] == server.mock.model
    assert steps[0].attributes["gen_ai.provider.name"] == "openai"
    assert steps[0].attributes["gen_ai.usage.input_tokens"] > 0
    assert steps[0].attributes["gen_ai.usage.output_tokens"] > 0
    assert steps[0].attributes["pagehand.tokens"] > 0
    unknown, order = named(spans, "execute_tool")
    assert (unknown.name, order.name) == ("execute_tool unknown", "execute_tool get_order")
    assert (order.attributes["pagehand.call.runner"], order.status.is_ok) == ("page", False)


def test_an_agents_calls_and_failure(spans, tmp_path):
    with agents.started(tmp_path, {"shop": {"agent": "support.agents:agent"}}) as server:
        steps = [("refund", {"amount": 1}), ("broken", {"fatal": False})]
        server.client("shop").ask(agents.plan(steps, [("broken", {"fatal": True})]))
    [run], [step] = named(spans, "pagehand.run"), named(spans, "invoke_agent")
    assert (run.attributes["error.type"], step.status.is_ok) == ("model", False)
    about = [span.attributes for span in named(spans, "execute_tool")]
    assert [one["pagehand.call.state"] for one in about] == ["succeeded", "failed", "unknown"]
    assert {one["pagehand.call.runner"] for one in about} == {"agent"}


def test_an_endpoint_joins_the_trace_and_a_hang_up_ends_its_spans(spans, tmp_path, caplog):
    agents.reset()
    endpoint = agents.Endpoint()
    endpoint.answers = [[agents.says("private"), agents.HOLD]]
    with serving(endpoint.app) as address, agents.started(tmp_path, {"a": {"agent": address}}) as s:
        events = s.client("a").events({"id": "m", "role": "user", "content": "private"})
        next(event for event in events if event["type"] == "TEXT_MESSAGE_CONTENT")
        events.close()
        assert agents.gate.cancelled.wait(10)
    [step], [_] = named(spans, "invoke_agent"), named(spans, "pagehand.run")
    ids = f"{step.context.trace_id:032x}-{step.context.span_id:016x}"
    assert ids in endpoint.headers[0]["traceparent"]
    assert caplog.text == ""


def test_without_an_sdk_no_span_is_made(start, monkeypatch):
    monkeypatch.setattr(tracing, "_tracer", None)
    client = start().client()
    assert client.complete(*client.ask(calling(("get_cart", {}))).pending, 1)
    assert client.run().snapshot["turn"] == "closed"


@pytest.mark.parametrize(
    ("name", "base_url", "provider", "model"),
    [
        ("anthropic:claude", None, "anthropic", "claude"),
        ("bedrock:us.claude-v1:0", None, "aws.bedrock", "us.claude-v1:0"),
        ("google:gemini", None, "gcp.gemini", "gemini"),
        ("qwen3:8b", "http://localhost:11434/v1", "openai", "qwen3:8b"),
        ("basic", None, "pagehand", "basic"),
    ],
)
def test_a_model_is_named_as_the_conventions_say(name, base_url, provider, model):
    about = {"gen_ai.provider.name": provider, "gen_ai.request.model": model}
    assert tracing.about_model(name, base_url) == about
