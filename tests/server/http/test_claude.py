"""What Claude needs of a request: markers for its cache, and only reasoning that is still valid."""

import hashlib
import json

import pytest
from pydantic_ai.providers.openrouter import OpenRouterProvider

from support.client import tool
from support.provider_mocks import Failure, Step


def on_page(name):
    return [{"description": "page", "value": json.dumps({"excerpt": f"All about {name}."})}]


def using(server, model, **settings):
    server.mock.wire.model = model
    server._config |= {"model": model, "base_url": None, "model_settings": settings}
    server.restart()
    return server.client(tools=[tool("look", readOnly=True)])


def marked(request):
    return ["cache_control" in json.dumps(message) for message in request.raw["messages"]]


@pytest.mark.parametrize(
    ("settings", "count", "marks_history"),
    [
        ({"anthropic_cache": False}, 0, False),
        ({"anthropic_cache_messages": False}, 0, False),
        ({"cache": False}, 0, False),
        ({"cache": True, "anthropic_cache": False}, 0, False),
        ({"anthropic_cache_instructions": True}, 1, False),
        ({"cache": {"messages": False}}, 2, False),
        ({"anthropic_cache": True}, 2, True),
        ({"cache": "1h"}, 4, True),
    ],
)
def test_a_sites_own_caching_keys_decide(start, settings, count, marks_history):
    server = start(wire="anthropic")
    client = using(server, server.mock.model, **settings)
    client.ask("One")
    client.ask("Two")
    sent = json.dumps(server.seen.raw)
    assert sent.count("cache_control") == count
    assert marked(server.seen)[1] == marks_history
    assert ('"1h"' in sent) == ("1h" in settings.values()) and not (
        '"1h"' in sent and '"5m"' in sent
    )


@pytest.mark.parametrize(
    ("model", "settings", "expected"),
    [
        ("anthropic/claude-sonnet-4.6", {}, [True, True, False, True]),
        ("anthropic/claude-sonnet-4.6", {"cache": False}, [False] * 4),
        ("mistralai/mistral-large", {}, [False] * 4),
    ],
)
def test_claude_on_openrouter_gets_markers(start, monkeypatch, model, settings, expected):
    def refuse(request):
        return Failure(400, "The mock does not speak OpenRouter's stream.")

    server = start(lambda request: refuse(request) if len(request.messages) > 1 else "Hello.")
    first = server.client()
    first.ask("One")
    monkeypatch.setenv("OPENROUTER_API_KEY", server.mock.key)
    monkeypatch.setattr(OpenRouterProvider, "base_url", server.mock.base_url)
    client = using(server, f"openrouter:{model}", **settings)
    client.token, client.id = first.token, first.id
    client.ask("Two")
    assert marked(server.seen) == expected


def prefix(body, messages):
    """A digest of what a block of thinking is bound to, which leaves out the cache's markers."""
    text = json.dumps([body["tools"], body["system"], messages])
    plain = json.loads(text, object_hook=lambda block: block | {"cache_control": None})
    return hashlib.sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()


def thinking(request):
    """For each block of thinking in a request, whether its prefix is the one that produced it."""
    body = request.raw
    return [
        block["thinking"] == prefix(body, body["messages"][:at])
        for at, message in enumerate(body["messages"])
        for block in message["content"]
        if block["type"] == "thinking"
    ]


def thinker(request):
    calls = sum(message.role == "tool" for message in request.messages)
    wanted = 3 * sum(message.content == "Look" for message in request.messages)
    reply = [("look", {})] if calls < wanted else "Done."
    return Step(reply, reasoning=prefix(request.raw, request.raw["messages"]))


def test_only_reasoning_whose_prefix_is_unchanged_is_sent_back(start):
    server = start(thinker, wire="anthropic", limits={"history_chars": 12_000})
    client = using(server, "anthropic:claude-sonnet-5-5")

    def look(*pages, result="seen"):
        run, counts = client.ask("Look", context=on_page(pages[0])), []
        for page in pages[1:]:
            counts.append(len(thinking(server.seen)))
            client.complete(run.pending[0], result)
            run = client.run(context=on_page(page))
        assert run.text == "Done."
        return [*counts, len(thinking(server.seen))]

    client.ask("Hello")
    client.ask("Hello")
    assert thinking(server.seen) == [True]
    assert look("tea", "tea", "tea", "tea") == [2, 3, 4, 5]
    assert look("tea", "tea", "mugs", "mugs") == [2, 3, 2, 3]
    client.tools.append(tool("other"))
    assert look("tea", "tea", "tea", "tea", result="x" * 1000) == [0, 1, 2, 3]
    for _ in range(2):
        look("tea", "mugs", "tea", "tea", result="x" * 1000)
    assert "shortened" in json.dumps(server.seen.raw)
    assert all(all(thinking(request)) for request in server.mock.requests)


def test_a_model_that_does_not_bind_keeps_its_reasoning(start):
    server = start(thinker, wire="anthropic")
    client = server.client()
    client.ask("Hello", context=on_page("tea"))
    client.ask("Hello", context=on_page("mugs"))
    assert len(thinking(server.seen)) == 1
