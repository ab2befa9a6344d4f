import asyncio
import importlib.util
import json
import os
import socket
import threading
from contextlib import ExitStack

import pytest
from pydantic_ai.exceptions import ModelAPIError, ModelHTTPError
from pydantic_ai.messages import ModelMessagesTypeAdapter, ModelRequest
from pydantic_ai.models import ModelRequestParameters

from pagehand_server.core.errors import SetupError
from pagehand_server.models.llm import providers
from pagehand_server.models.llm.providers import (
    build_model,
    describe_error,
    open_stream,
    tool_definition,
    tool_return,
)
from support.provider_mocks import KEY, WIRES, Cut, Failure, mock_provider
from support.shared import shared_data

every_wire = pytest.mark.parametrize("wire", WIRES)
ORDER = {"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"]}
TOOLS = [tool_definition("get_order", "An order.", ORDER), tool_definition("cart", "Cart.", None)]
QUESTION = ModelRequest.user_text_prompt("Where is order 1042?", instructions="Be brief.")
CALLS = [("get_order", {"id": "1042"}), ("cart", {}), ("get_order", {"id": "Größe ✓"})]


@pytest.fixture(autouse=True)
def no_real_keys(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "ANTHROPIC_", "GOOGLE_", "GEMINI_", "DEEPSEEK_")):
            monkeypatch.delenv(name)


@pytest.fixture
def serve(monkeypatch):
    with ExitStack() as stack:

        def start(wire, script, **options):
            mock = stack.enter_context(mock_provider(wire, script, **options))
            for name, value in mock.env.items():
                monkeypatch.setenv(name, value)
            return mock

        yield start


def step(mock, messages, tools=TOOLS):
    """One turn on a new model, with the response stored and loaded as across a pause."""

    async def run():
        parameters = ModelRequestParameters(function_tools=tools)
        async with (
            build_model(mock.model, mock.base_url) as model,
            open_stream(model, messages, parameters, {}) as stream,
        ):
            async for _ in stream:
                pass
        return model, stream.get()

    model, response = asyncio.run(run())
    stored = ModelMessagesTypeAdapter.dump_json([response])
    return model, ModelMessagesTypeAdapter.validate_json(stored)[0]


def answers(model, response, results):
    pairs = zip(response.tool_calls, results, strict=False)
    return ModelRequest([tool_return(model, c.tool_name, c.tool_call_id, r) for c, r in pairs])


def calls_then_text(calls):
    return lambda request: "It has shipped. ✓" if request.results else calls


def failure_of(mock, messages=(QUESTION,)):
    with pytest.raises(ModelAPIError) as caught:
        step(mock, list(messages))
    return describe_error(caught.value)


def assert_parallel_calls_resume(mock):
    model, paused = step(mock, [QUESTION])
    assert [(call.tool_name, call.args_as_dict()) for call in paused.tool_calls] == CALLS
    _, final = step(mock, [QUESTION, paused, answers(model, paused, ['{"n":1}'] * 3)])
    assert final.text == "It has shipped. ✓"
    first, second = mock.requests
    # For Anthropic, pydantic-ai puts a note of its own first.
    assert first.system.endswith("Be brief.")
    assert second.system == first.system
    assert [message.role for message in second.messages] == ["user", "assistant", *["tool"] * 3]
    assert [(call.name, call.arguments) for call in second.messages[1].calls] == CALLS


@every_wire
@pytest.mark.parametrize("preamble", [[], ["Let me look."]])
def test_parallel_calls_pause_and_resume(serve, wire, preamble):
    assert_parallel_calls_resume(serve(wire, calls_then_text([*preamble, *CALLS])))


@pytest.mark.parametrize("same_index", [False, True])
def test_ollama_quirks_without_a_key(serve, monkeypatch, same_index):
    quirks = {"same_index": same_index, "empty_arguments": True}
    mock = serve("chat", calls_then_text(CALLS), key=None, **quirks)
    monkeypatch.delenv("OPENAI_API_KEY")
    assert_parallel_calls_resume(mock)
    assert mock.requests[0].raw["model"] == "llama3.2:3b"


@pytest.mark.parametrize(
    ("key", "base_url", "is_sent"),
    [
        ("sk-proj-0123456789", "https://llm.example/v1", False),
        ("sk-0123T3BlbkFJ4567", "https://llm.example/v1", False),
        ("sk-proj-0123456789", "https://api.openai.com/v1", True),
        ("sk-or-v1-0123456789", "https://llm.example/v1", True),
    ],
)
def test_a_key_of_openais_goes_to_no_other_host(monkeypatch, key, base_url, is_sent):
    monkeypatch.setenv("OPENAI_API_KEY", key)
    assert (build_model("any", base_url).client.api_key == key) == is_sent


@pytest.mark.parametrize("name", ["openai-chat:gpt-4.1-mock", "ollama:llama3.2:3b"])
def test_model_strings_on_the_chat_wire(serve, monkeypatch, name):
    mock = serve("chat", calls_then_text(CALLS), same_index=name.startswith("ollama"))
    monkeypatch.setenv("OLLAMA_BASE_URL", mock.base_url)
    monkeypatch.setenv("OLLAMA_API_KEY", KEY)
    mock.model, mock.base_url = name, None
    assert_parallel_calls_resume(mock)


@pytest.mark.parametrize("ending", ["/", "/chat/completions"])
def test_base_url_as_it_gets_pasted(serve, ending):
    mock = serve("chat", lambda request: "Hello")
    mock.base_url += ending
    assert step(mock, [QUESTION])[1].text == "Hello"


@every_wire
def test_results_go_without_a_wrapper(serve, wire):
    results = [
        '{"order_id": "1042", "note": null, "in_stock": [{"unit_price": 1.5}], "é": "✓"}',
        '{"error":"Tool \\"x\\" not found"}',
        '{"kind":"image-url","url":"a.png","media_type":"image/png"}',
        *["{}", "null", '""', '"text"', "0", "false", "[]", "[1]"],
    ]
    mock = serve(wire, calls_then_text([("cart", {})] * len(results)))
    model, paused = step(mock, [QUESTION])
    step(mock, [QUESTION, paused, answers(model, paused, results)])
    if wire == "gemini":
        values = map(json.loads, results)
        results = [value if isinstance(value, dict) else {"output": value} for value in values]
    assert mock.requests[1].results == results


def sent_tools(mock, definitions):
    step(mock, [QUESTION], [tool_definition(*definition) for definition in definitions])
    return mock.requests[-1].tools


@every_wire
def test_real_definitions_arrive_intact(serve, wire):
    everything = json.loads((shared_data("tools") / "definitions.json").read_bytes())
    valid = [tool for tool in everything if tool["name"] != "createEvent"]
    expected = {
        tool["name"]: {
            "description": tool["description"],
            "parameters": tool["parameters"] or {"type": "object", "properties": {}},
        }
        for tool in json.loads(json.dumps(valid))
    }
    definitions = [(tool["name"], tool["description"], tool["parameters"]) for tool in valid]
    assert len(expected) == 49
    assert sent_tools(serve(wire, lambda request: "Hello"), definitions) == expected


@every_wire
def test_keywords_that_pydantic_ai_would_rewrite_arrive_intact(serve, wire):
    schema = {
        "type": "object",
        "properties": {
            "unit_price": {"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 100},
            "title": {"type": ["string", "null"], "format": "date", "default": None, "title": "T"},
            "kind": {"const": "gift", "examples": ["gift"]},
            "counts": {"type": "object", "additionalProperties": {"$ref": "#/$defs/count"}},
            "either": {"oneOf": [{"type": "string", "minLength": 2}, {"enum": [1, None]}]},
        },
        "$defs": {"count": {"type": "integer", "multipleOf": 2}},
    }
    sent = sent_tools(
        serve(wire, lambda request: "Hi"), [("t", "T.", json.loads(json.dumps(schema)))]
    )
    assert sent["t"]["parameters"] == schema


@pytest.mark.parametrize("wire", ["responses", "anthropic"])
def test_forms_that_a_provider_refuses_are_restated(serve, wire):
    rule = {"anyOf": [{"required": ["ids"]}, {"required": ["all"]}]}
    schema = {"type": "object", "properties": {"ids": {"type": "array"}}, **rule}
    sent = sent_tools(serve(wire, lambda request: "Hi"), [("t", "T.", schema)])["t"]["parameters"]
    assert json.dumps(rule) in sent["description"]
    assert sent["properties"] == {"ids": {"type": "array", "items": {}}}
    assert schema == {"type": "object", "properties": {"ids": {"type": "array"}}, **rule}


@every_wire
def test_the_mock_refuses_unpaired_calls(serve, wire):
    mock = serve(wire, calls_then_text(CALLS))
    model, paused = step(mock, [QUESTION])
    partial = answers(model, paused, ["1"])
    assert "No result follows the call call_2" in failure_of(mock, [QUESTION, paused, partial])
    surplus = answers(model, paused, ["1"] * 3)
    surplus.parts.append(tool_return(model, "cart", "call_9", "1"))
    assert "unknown call call_9" in failure_of(mock, [QUESTION, paused, surplus])


def test_the_mock_refuses_a_lost_thought_signature(serve):
    mock = serve("gemini", calls_then_text(CALLS))
    model, paused = step(mock, [QUESTION])
    paused.tool_calls[0].provider_details = None
    history = [QUESTION, paused, answers(model, paused, ["1"] * 3)]
    assert "thought_signature" in failure_of(mock, history)


@every_wire
def test_a_wrong_key_is_named_but_not_shown(serve, monkeypatch, wire):
    mock = serve(wire, lambda request: "Hello")
    monkeypatch.setenv(next(name for name in mock.env if "KEY" in name), "wrong-0123456789")
    line = failure_of(mock)
    assert line.endswith("Incorrect API key provided: [hidden].")
    assert "400" in line


@every_wire
@pytest.mark.parametrize(("status", "attempts"), [(404, 1), (503, 2)])
def test_a_failure_gives_its_status_and_message(serve, wire, status, attempts):
    mock = serve(wire, lambda request: Failure(status, "Not\ntoday"))
    line = failure_of(mock)
    assert f"answered {status}" in line
    assert ": Not today." in line
    assert len(mock.requests) == attempts


@every_wire
def test_a_cut_stream_is_an_error(serve, wire):
    mock = serve(wire, lambda request: Cut("It has shipped, and"))
    assert f"connection to {mock.origin} failed" in failure_of(mock)


@every_wire
def test_an_unreachable_address_is_named(serve, monkeypatch, wire):
    monkeypatch.setattr(providers, "RETRIES", 0)
    mock = serve(wire, lambda request: "Hello")
    # Bound but not listening: the port is ours, and refuses.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        origin = f"http://127.0.0.1:{closed.getsockname()[1]}"
        for name, value in mock.env.items():
            monkeypatch.setenv(name, value.replace(mock.origin, origin))
        mock.base_url = mock.base_url and f"{origin}/v1"
        assert f"connection to {origin} failed" in failure_of(mock)


@every_wire
def test_a_silent_provider_times_out(serve, monkeypatch, wire):
    for name, value in {"RETRIES": 0, "HOSTED_TIMEOUT": 0.05, "ENDPOINT_TIMEOUT": 0.05}.items():
        monkeypatch.setattr(providers, name, value)
    released = threading.Event()
    mock = serve(wire, lambda request: str(released.wait(30)))
    try:
        assert f"{mock.origin} did not answer in time" in failure_of(mock)
    finally:
        released.set()


@every_wire
def test_building_sends_nothing(serve, wire):
    mock = serve(wire, lambda request: "Hello")
    connections = []
    mock.verify_request = lambda *request: connections.append(request) or True
    step(mock, [QUESTION])
    assert len(connections) == 1


@pytest.mark.parametrize(
    ("name", "base_url", "env", "words"),
    [
        ("openai:gpt-5", None, {}, "Set OPENAI_API_KEY"),
        ("openai-chat:gpt-5", None, {"OPENAI_API_KEY": ""}, "Set OPENAI_API_KEY"),
        ("anthropic:claude", None, {}, "Set ANTHROPIC_API_KEY"),
        ("anthropic:claude", None, {"ANTHROPIC_API_KEY": f"{KEY}\r"}, "a line end"),
        ("google:gemini", None, {}, "Set GOOGLE_API_KEY"),
        ("deepseek:chat", None, {}, r"Set DEEPSEEK_API_KEY in the environment\.$"),
        ("ollama:llama", None, {"OLLAMA_BASE_URL": ""}, "can't be set up.*OLLAMA_BASE_URL"),
        ("llama3.2:3b", None, {}, "unknown provider 'llama3.2'.*base_url"),
        ("gpt-5", None, {}, "provider:model"),
        ("openai:", None, {}, "provider:model"),
        ("test", None, {}, "provider:model"),
        ("llama", "localhost:11434", {}, "base_url must be"),
        ("llama", "http://127.0.0.1:port/v1", {}, "base_url must be"),
        ("", "http://127.0.0.1/v1", {}, "model is empty"),
    ],
)
def test_a_wrong_setting_names_the_fix(monkeypatch, name, base_url, env, words):
    for variable, value in env.items():
        monkeypatch.setenv(variable, value)
    with pytest.raises(SetupError, match=words) as caught:
        build_model(name, base_url)
    assert KEY not in str(caught.value)


@pytest.mark.skipif(importlib.util.find_spec("groq") is not None, reason="groq is installed")
def test_a_missing_package_is_named():
    with pytest.raises(SetupError, match=r"pydantic-ai-slim\[groq\]"):
        build_model("groq:llama", None)


def test_any_error_becomes_one_short_line_without_secrets():
    text = "at https://me:hunter2@host/?key=abc123 with sk-proj-abcd****wxyz\n" + "x" * 9000
    for error in [RuntimeError(text), ModelHTTPError(502, "m", text)]:
        line = describe_error(error)
        assert "at https://[hidden]@host/?key=[hidden] with [hidden] xxx" in line
        assert len(line) < 600
