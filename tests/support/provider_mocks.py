"""Strict loopback stand-ins for the model providers, driven by one wire-neutral script."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count, takewhile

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


@dataclass
class Cut:
    """A reply whose connection drops after the text."""

    text: str


@dataclass
class Request:
    system: str
    tools: dict[str, dict]
    messages: list[Message]
    raw: dict

    @property
    def results(self):
        """The tool messages that end the request: strings, but objects on Gemini's wire."""
        last = takewhile(lambda message: message.role == "tool", reversed(self.messages))
        return [message.content for message in last][::-1]


@contextmanager
def mock_provider(wire, script, *, key=KEY, **quirks):
    """Serve `script(request)`, which returns text, [(name, arguments)], a Failure or a Cut.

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
        return Request("\n\n".join(filter(None, system)), dict(tools), messages, body)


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
        body = json.dumps(self.server.wire.error(failure.status, failure.message)).encode()
        headers = {"Content-Type": "application/json", "Content-Length": str(len(body))}
        self.start(failure.status, headers | {"Retry-After-Ms": "1"})
        self.wfile.write(body)

    def stream(self, reply):
        mock, cut = self.server, isinstance(reply, Cut)
        parts = [reply.text] if cut else [reply] if isinstance(reply, str) else reply
        text = "".join(part for part in parts if isinstance(part, str))
        calls = [
            WireCall(f"call_{next(mock.call_numbers)}", *part)
            for part in parts
            if not isinstance(part, str)
        ]
        events = mock.wire.stream(text, calls)
        self.start(200, {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"})
        for event in list(events)[: -mock.wire.closing_events] if cut else events:
            name = f"event: {event['type']}\n" if mock.wire.named_events else ""
            data = event if isinstance(event, str) else json.dumps(event, ensure_ascii=False)
            self.send_chunk(f"{name}data: {data}\n\n".encode())
        if not cut:
            self.send_chunk(b"")

    def send_chunk(self, data):
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
