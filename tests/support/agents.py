"""A site's agents with scripted models, and a server in front of them."""

import asyncio
import json
import re
import sqlite3
import threading
import uuid
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import httpx2
from pydantic_ai import Agent, ModelRetry, RunContext
from pydantic_ai.messages import ToolReturnPart, UserPromptPart
from pydantic_ai.models.function import DeltaToolCall, FunctionModel
from starlette.applications import Starlette
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from pagehand_server import Visitor, create_app
from support.client import Client, tool
from support.servers import serving

ORDER = {"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"]}
TOOLS = [tool("get_order", ORDER, readOnly=True), tool("cancel_order", ORDER, confirm=True)]
FINISHED = {"type": "RUN_FINISHED"}
HOLD = "(hold)"


def plan(*responses):
    """The message that makes a scripted model give these responses, then repeat its results.

    Each is a list of text, `(name, arguments)` and HOLD, at which it waits for `gate`.
    """
    return json.dumps(responses)


class Gate:
    def __init__(self):
        self.reset()

    def reset(self):
        self.reached, self.opened, self.cancelled = (threading.Event() for _ in range(3))

    async def wait(self):
        opened, cancelled = self.opened, self.cancelled
        self.reached.set()
        try:
            while not opened.is_set():
                await asyncio.sleep(0.01)
        except asyncio.CancelledError:
            cancelled.set()
            raise


gate = Gate()
#: What the agents' own tools did, and what their models were asked.
done, requests = [], []


def reset():
    gate.opened.set()
    gate.reset()
    done.clear()
    requests.clear()


async def follow(history):
    """The pieces of the next response. `history` is of (role, content)."""
    requests.append(history)
    asked = max(i for i, (role, _) in enumerate(history) if role == "user")
    # The page's text may follow the plan.
    responses, since = json.JSONDecoder().raw_decode(history[asked][1])[0], history[asked:]
    results = [content for role, content in since if role == "tool"]
    answered = len(results)
    for response in responses:
        if (answered := answered - sum(isinstance(piece, list) for piece in response)) < 0:
            break
        if not any(isinstance(piece, list) for piece in response):
            break
    else:
        response = [f"Results: {json.dumps(results)}"]
    for piece in response:
        if piece == HOLD:
            await gate.wait()
        else:
            yield piece


async def _stream(messages, info):
    history = []
    for part in (part for message in messages for part in message.parts):
        if isinstance(part, UserPromptPart):
            history.append(("user", part.content))
        elif isinstance(part, ToolReturnPart):
            history.append(("tool", part.content))
        elif part.part_kind in ("text", "tool-call"):
            history.append(("assistant", getattr(part, "tool_name", None) or part.content))
    scripted.told = info
    nth = 0
    async for piece in follow(history):
        if isinstance(piece, str):
            yield piece
        else:
            call = DeltaToolCall(piece[0], json.dumps(piece[1]), tool_call_id=uuid.uuid4().hex)
            yield {(nth := nth + 1): call}


scripted = FunctionModel(stream_function=_stream)
agent = Agent(scripted, deps_type=Visitor)


@agent.tool
async def refund(context: RunContext[Visitor], amount: int, slow: bool = False) -> dict:
    done.append((amount, context.deps))
    if slow:
        await gate.wait()
    return {"receipt": f"private-{amount}"}


@agent.tool_plain(requires_approval=True)
async def close_account(name: str, slow: bool = False) -> str:
    done.append(name)
    if slow:
        await gate.wait()
    return f"private: closed {name}"


@agent.tool_plain
def broken(fatal: bool) -> str:
    raise RuntimeError("private cause") if fatal else ModelRetry("private advice")


@agent.tool_plain(ui_visibility="private")
def discreet() -> str:
    return "private note"


class Endpoint:
    """Answers each run with the next of `answers`: a Response, or events, bytes and HOLD."""

    def __init__(self):
        self.answers, self.inputs, self.headers = [], [], []
        self.app = Starlette(routes=[Route("/", self._answer, methods=["POST"])])

    async def _answer(self, request):
        self.inputs.append(await request.json())
        self.headers.append(request.headers)
        if isinstance(answer := self.answers.pop(0), Response):
            return answer

        async def lines():
            for event in answer:
                if event == HOLD:
                    await gate.wait()
                else:
                    yield event if isinstance(event, bytes) else f"data: {json.dumps(event)}\n\n"

        headers = {"Set-Cookie": "thread=1"}
        return StreamingResponse(lines(), headers=headers, media_type="text/event-stream")


def says(text, id="m"):
    return {"type": "TEXT_MESSAGE_CONTENT", "messageId": id, "delta": text}


def calls(name, arguments=None, id="c", result=None):
    about = {"toolCallId": id}
    yield {"type": "TOOL_CALL_START", **about, "toolCallName": name}
    yield {"type": "TOOL_CALL_ARGS", **about, "delta": json.dumps(arguments or {})}
    yield {"type": "TOOL_CALL_END", **about}
    if result is not None:
        yield {"type": "TOOL_CALL_RESULT", **about, "messageId": f"r{id}", "content": result}


def example(name):
    """The code of a file in docs/agent.md."""
    text = (Path(__file__).parents[2] / "docs" / "agent.md").read_text(encoding="utf-8")
    return re.search(rf"```python\n(# {re.escape(name)}\n.*?)```", text, re.DOTALL)[1]


def config(folder, sites, **more):
    origins = {"origins": ["https://shop.example"]}
    return {
        "database": f"sqlite:///{folder / 'pagehand.db'}",
        "sites": {key: origins | site for key, site in sites.items()},
        **more,
    }


class Server:
    def __init__(self, http, folder):
        self.http, self._folder = http, folder

    def client(self, site, tools=TOOLS):
        return Client(self.http, site, tools)

    def stored(self, client):
        """The rows of a conversation's calls."""
        query = "SELECT * FROM calls WHERE conversation_id = ? ORDER BY message_position, position"
        with closing(sqlite3.connect(self._folder / "pagehand.db")) as database:
            database.row_factory = sqlite3.Row
            return [dict(row) for row in database.execute(query, [client.id])]


@contextmanager
def started(folder, sites, **more):
    with ExitStack() as stack:
        origin = stack.enter_context(serving(create_app(config(folder, sites, **more))))
        http = stack.enter_context(httpx2.Client(base_url=origin, trust_env=False, timeout=30))
        yield Server(http, folder)
