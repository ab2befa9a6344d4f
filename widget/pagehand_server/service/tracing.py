"""OpenTelemetry spans for runs, steps and calls. They hold names, ids, counts and codes only.

An exception's message may quote a visitor, so none is recorded.
"""

import math
import time
from collections.abc import AsyncGenerator, Callable
from contextlib import AbstractContextManager, aclosing
from typing import TypeVar

from opentelemetry import trace
from opentelemetry.trace import Span, SpanKind, StatusCode

from ..core.backend import Result
from ..core.calls import CallRecord
from ..core.conversation import Conversation
from ..core.model import BASIC, StepEnd, StepEvent
from ..core.run import Events, Run
from ..core.usage import Usage

Item = TypeVar("Item")
Change = Callable[[Conversation], Result]

_tracer = trace.get_tracer("pagehand")

# The names that OpenTelemetry's conventions give to providers, by pydantic-ai's prefix. A prefix
# such as "openai-responses" counts as its first word, unless it is listed whole.
_PROVIDERS = {
    "openai": "openai",
    "azure": "azure.ai.openai",
    "bedrock": "aws.bedrock",
    "google": "gcp.gemini",
    "google-cloud": "gcp.vertex_ai",
    "mistral": "mistral_ai",
    "xai": "x_ai",
}


def is_on() -> bool:
    """Returns whether an OpenTelemetry SDK is set up.

    This is asked for each request, since a site may set one up after it has made the app.
    """
    idle = trace.ProxyTracerProvider, trace.NoOpTracerProvider
    return not isinstance(trace.get_tracer_provider(), idle)


def traced_run(run: Run) -> Events:
    return _run_events(run) if is_on() else run.events()


async def _run_events(run: Run) -> Events:
    span = _tracer.start_span("pagehand.run", attributes=_about(run.conversation))
    async with aclosing(_within(span, run.events())) as events:
        async for event in events:
            if event["type"] == "RUN_ERROR":
                _mark(span, event["code"])
            yield event


def about_model(name: str, base_url: str | None) -> dict[str, str]:
    """Returns the attributes that name a configured model and its provider."""
    if base_url is not None:
        # The conventions name the API that is spoken. Here a colon is part of the model's name.
        provider, model = "openai", name
    elif name == BASIC:
        provider, model = "pagehand", name
    else:
        prefix, _, model = name.partition(":")
        prefix = prefix.removeprefix("gateway/")
        provider = _PROVIDERS.get(prefix) or _PROVIDERS.get(prefix.partition("-")[0], prefix)
    return {"gen_ai.provider.name": provider, "gen_ai.request.model": model}


async def traced_step(
    source: AsyncGenerator[StepEvent], model: dict[str, str] | None
) -> AsyncGenerator[StepEvent]:
    """Passes a step's events on within a span.

    `model` comes from `about_model`. It is None for an agent, whose address could hold a secret.
    """
    operation = "chat" if model else "invoke_agent"
    about = {"gen_ai.operation.name": operation} | (model or {"gen_ai.provider.name": "ag-ui"})
    name = f"{operation} {about.get('gen_ai.request.model', '')}".strip()
    span = _tracer.start_span(name, kind=SpanKind.CLIENT, attributes=about)
    async with aclosing(_within(span, source)) as events:
        async for event in events:
            if isinstance(event, StepEnd):
                span.set_attribute("pagehand.ending", event.ending or "finished")
                if event.tokens:
                    span.set_attribute("pagehand.tokens", event.tokens)
                if event.usage:
                    span.set_attributes(_about_usage(event.usage))
            yield event


def watching_calls(change: Change[Result], ended: list[CallRecord]) -> Change[Result]:
    """Wraps `change`, so that it also puts the calls that it ends into `ended`."""

    def watched(conversation: Conversation) -> Result:
        before = {call.id for call in _final_calls(conversation)}
        result = change(conversation)
        ended[:] = [call for call in _final_calls(conversation) if call.id not in before]
        return result

    return watched


def _final_calls(conversation: Conversation) -> list[CallRecord]:
    """Returns the calls whose outcome is final.

    The calls of an agent's running step are left out, since the agent may still report that one of
    them failed.
    """
    since = conversation.lease["since"] if conversation.lease else math.inf
    return [call for call in conversation.calls() if not call.is_open and call.created_at < since]


def trace_calls(conversation: Conversation, ended: list[CallRecord]) -> None:
    """Records a span for each ended call.

    The span is made only at the end, because a call may last across requests and replicas.
    """
    for call in ended:
        # A model may have made up an unknown tool's name from the visitor's words, so it is not
        # recorded.
        name = "unknown" if call.reason == "notFound" else call.name
        runner = "agent" if call.by_agent else "server" if call.sources is not None else "page"
        about = _about(conversation) | {
            "gen_ai.operation.name": "execute_tool",
            "gen_ai.tool.name": name,
            "gen_ai.tool.call.id": call.id,
            "pagehand.call.state": call.state,
            "pagehand.call.runner": runner,
        }
        start = int(call.created_at * 1e9)
        span = _tracer.start_span(f"execute_tool {name}", attributes=about, start_time=start)
        if call.duration_ms is not None:
            span.set_attribute("pagehand.call.duration_ms", call.duration_ms)
        if call.state in ("failed", "unknown"):
            _mark(span, call.state)
        own_time = call.duration_ms if call.by_agent else None
        span.end(max(start, time.time_ns()) if own_time is None else start + int(own_time * 1e6))


async def _within(span: Span, source: AsyncGenerator[Item]) -> AsyncGenerator[Item]:
    """Passes the items of `source` on, and ends the span after them.

    The span is current only while `source` works, because a generator shares its caller's context.
    """

    def current() -> AbstractContextManager[Span]:
        return trace.use_span(span, record_exception=False, set_status_on_exception=False)

    try:
        while True:
            with current():
                item = await anext(source, None)
            if item is None:
                return
            yield item
    except Exception as error:
        _mark(span, type(error).__name__)
        raise
    finally:
        try:
            with current():
                await source.aclose()
        finally:
            span.end()


def _about(conversation: Conversation) -> dict[str, str]:
    return {"pagehand.site": conversation.site, "gen_ai.conversation.id": conversation.id}


def _about_usage(usage: Usage) -> dict[str, int]:
    """Returns the counts that were reported. A provider that reports none leaves them at 0."""
    counts = {
        "input_tokens": usage.input,
        "output_tokens": usage.output,
        "cache_read.input_tokens": usage.read,
        "cache_creation.input_tokens": usage.written,
    }
    return {f"gen_ai.usage.{name}": count for name, count in counts.items() if count}


def _mark(span: Span, kind: str) -> None:
    span.set_status(StatusCode.ERROR)
    span.set_attribute("error.type", kind)
