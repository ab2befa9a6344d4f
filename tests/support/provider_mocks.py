"""Strict loopback stand-ins for the model providers, driven by one wire-neutral script."""

import json
import re
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count, pairwise, takewhile

from pagehand_server.core.prompt import ASIDE
from support import provider_wires
from support.provider_wires import Message, Refused, WireCall

_WIRES = {
    "responses": provider_wires.Responses,
    "chat": provider_wires.ChatCompletions,
    "anthropic": provider_wires.Anthropic,
    "gemini": provider_wires.Gemini,
}
WIRES = list(_WIRES)
KEY = "mock-key-0123456789"


@dataclass
class Failure:
    status: int
    message: str
    headers: dict = field(default_factory=lambda: {"Retry-After-Ms": "1"})
    #: More fields for the body's `error`.
    error: dict = field(default_factory=dict)


@dataclass
class Cut:
    """A reply whose connection drops after the text."""

    text: str


@dataclass
class Step:
    """A reply with more to it. `ending` is as a message's; "silent" leaves the last events out."""

    reply: str | list
    ending: str | None = None
    reasoning: str = ""
    #: For every call, in place of a fresh one.
    call_id: object = None


@dataclass
class Request:
    system: str
    tools: dict[str, dict]
    messages: list[Message]
    raw: dict
    #: What followed the visitor's latest message. It is no part of that message in `messages`.
    aside: str = ""

    @property
    def results(self):
        """The tool messages that end the request: strings, but objects on Gemini's wire."""
        last = takewhile(lambda message: message.role == "tool", reversed(self.messages))
        return [message.content for message in last][::-1]


@contextmanager
def mock_provider(wire, script, *, key=KEY, **quirks):
    """Serve `script(request)`, which returns text, [(name, arguments)], a Step, Failure or Cut.

    Strings in the list are text that comes before the calls. With `key=None` no key is needed.
    The chat wire has Ollama's quirks: `same_index=True` and `empty_arguments=True`.
    The mock has `model`, `base_url`, `env`, `requests` (those the script saw) and `refusals`.
    What the script raises is raised again when the block ends.
    """
    mock = _Mock(_WIRES[wire](**quirks), script, key)
    thread = threading.Thread(target=mock.serve_forever, args=(0.01,), daemon=True)
    thread.start()
    try:
        yield mock
    finally:
        mock.shutdown()
        mock.server_close()
        thread.join()
        if mock.faults:
            raise mock.faults[0]


class _Mock(ThreadingHTTPServer):
    def __init__(self, wire, script, key):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.wire, self.script, self.key = wire, script, key
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.model = wire.model
        chat = isinstance(wire, provider_wires.ChatCompletions)
        self.base_url = f"{self.origin}/v1" if chat else None
        self.env = wire.env(self.origin, key or "")
        self.requests, self.refusals, self.faults = [], [], []
        self.call_numbers = count(1)

    def read(self, path, headers, body):
        if path.partition("?")[0] != self.wire.path:
            raise Refused(f"Unknown path {path}")
        if self.key and self.wire.key(headers) != self.key:
            # OpenAI, too, repeats part of a wrong key.
            raise Refused(f"Incorrect API key provided: {self.wire.key(headers)}")
        if not (body.get("stream") or "alt=sse" in path):
            raise Refused("Expected a streamed turn")
        system, tools, messages = self.wire.read(body)
        if len(dict(tools)) < len(tools):
            raise Refused("Tool names must be unique")
        _check_pairs(messages)
        _check_order(messages)
        calls = [call for message in messages for call in message.calls]
        for call in calls:
            self.wire.check(call)
        if len({call.id for call in calls}) < len(calls):
            raise Refused("Call ids must be unique")
        if re.search("[\ud800-\udfff]", json.dumps(body, ensure_ascii=False)):
            raise Refused("The body has half a surrogate pair")
        aside = ""
        for message in messages:
            if message.role == "user" and not aside:
                message.content, _, aside = message.content.partition(f"\n\n{ASIDE}\n\n")
        return Request("\n\n".join(filter(None, system)), dict(tools), messages, body, aside)


def _check_pairs(messages):
    waiting = []
    for message in [*messages, Message("end")]:
        if message.role == "tool":
            if message.call_id not in waiting:
                raise Refused(f"A result names the unknown call {message.call_id}")
            waiting.remove(message.call_id)
        elif waiting:
            raise Refused(f"No result follows the call {waiting[0]}")
        else:
            waiting = [call.id for call in message.calls]
    if not messages or messages[-1].role == "assistant":
        raise Refused("The conversation must end with a user message or a result")


def _check_order(messages):
    """As the strictest do: Mistral's API, and the chat templates of Mistral and Gemma."""
    for before, after in pairwise([Message("assistant", "-"), *messages]):
        if after.role != "tool" and (after.role == "user") != (before.role == "assistant"):
            raise Refused(f"Unexpected role {after.role!r} after role {before.role!r}")
        if after.role != "tool" and not (after.content or after.calls):
            raise Refused(f"A message of the role {after.role!r} is empty")


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *arguments):
        pass

    def do_POST(self):
        mock = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        try:
            request = mock.read(self.path, self.headers, body)
            mock.requests.append(request)
            reply = mock.script(request)
        except Refused as refusal:
            mock.refusals.append(str(refusal))
            reply = Failure(400, str(refusal))
        except BaseException as fault:
            mock.faults.append(fault)
            reply = Failure(400, f"The mock failed: {fault!r}")
        # A client that was stopped has hung up.
        with suppress(ConnectionError):
            if isinstance(reply, Failure):
                self.fail(reply)
            else:
                self.stream(reply)

    def start(self, status, headers):
        self.send_response(status)
        for name, value in (headers | {"Connection": "close"}).items():
            self.send_header(name, value)
        self.end_headers()

    def fail(self, failure):
        answer = self.server.wire.error(failure.status, failure.message)
        answer["error"] |= failure.error
        body = json.dumps(answer).encode()
        headers = {"Content-Type": "application/json", "Content-Length": str(len(body))}
        self.start(failure.status, headers | failure.headers)
        self.wfile.write(body)

    def stream(self, reply):
        mock, cut = self.server, isinstance(reply, Cut)
        step = reply if isinstance(reply, Step) else Step(reply.text if cut else reply)
        parts = [step.reply] if isinstance(step.reply, str) else step.reply
        text = "".join(part for part in parts if isinstance(part, str))
        calls = [
            WireCall(step.call_id or f"call_{next(mock.call_numbers)}", *part)
            for part in parts
            if not isinstance(part, str)
        ]
        more = (step.ending, step.reasoning) if step is reply else ()
        events = mock.wire.stream(text, calls, *more)
        if cut or step.ending == "silent":
            events = list(events)[: -mock.wire.closing_events]
        self.start(200, {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"})
        for event in events:
            name = f"event: {event['type']}\n" if mock.wire.named_events else ""
            data = event if isinstance(event, str) else json.dumps(event, ensure_ascii=False)
            self.send_chunk(f"{name}data: {data}\n\n".encode(errors="backslashreplace"))
        if not cut:
            self.send_chunk(b"")

    def send_chunk(self, data):
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
