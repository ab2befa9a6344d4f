"""One server whose sites have each kind of agent, with the real peers behind it."""

import json
import uuid
import warnings
from contextlib import ExitStack

import pytest
from fastapi import FastAPI, Request
from langchain_core.language_models.chat_models import BaseChatModel, agenerate_from_stream
from langchain_core.messages import AIMessageChunk
from langchain_core.outputs import ChatGenerationChunk
from langchain_core.tools import tool
from langgraph.warnings import LangGraphDeprecationWarning
from mcp.server import MCPServer
from pydantic_ai import Agent
from pydantic_ai.mcp import MCPToolset
from pydantic_ai.ui.ag_ui import AGUIAdapter

from support import agents
from support.servers import serving

TOKEN = "the-token-of-the-agents"


class ScriptedChat(BaseChatModel):
    """With `disable_streaming`, LangGraph's AG-UI package streams nothing of it."""

    @property
    def _llm_type(self):
        return "scripted"

    def bind_tools(self, tools):
        return self

    def _generate(self, *given, **options):
        raise NotImplementedError

    async def _agenerate(self, messages, stop=None, run_manager=None):
        return await agenerate_from_stream(self._astream(messages))

    async def _astream(self, messages, stop=None, run_manager=None):
        roles = {"human": "user", "ai": "assistant", "tool": "tool"}
        history = []
        for message in messages:
            if message.content != "":
                is_json = message.type == "tool" and message.content[:1] in ("{", "[")
                content = json.loads(message.content) if is_json else message.content
                history.append((roles[message.type], content))
            history += [("assistant", call["name"]) for call in getattr(message, "tool_calls", ())]
        nth = 0
        async for piece in agents.follow(history):
            if isinstance(piece, str):
                yield ChatGenerationChunk(message=AIMessageChunk(piece))
                continue
            # Whole in one chunk, as Gemini's come. The package then streams no arguments.
            call = {"name": piece[0], "args": json.dumps(piece[1]), "id": uuid.uuid4().hex}
            chunk = AIMessageChunk("", tool_call_chunks=[call | {"index": (nth := nth + 1)}])
            yield ChatGenerationChunk(message=chunk)


async def refund(amount: int, slow: bool = False) -> dict:
    """Pays money back."""
    agents.done.append((amount, None))
    if slow:
        await agents.gate.wait()
    return {"receipt": f"private-{amount}"}


def documented_graph(patch, **options):
    """The example of docs/agent.md, with a scripted model and one more tool."""
    patch.setattr("langchain.chat_models.init_chat_model", lambda name: ScriptedChat(**options))
    names = {}
    exec(agents.example("support_graph.py"), names)
    names["OWN"]["refund"] = tool(refund)
    return names["app"]


def pydantic_app(mcp_address):
    app, agent = FastAPI(), Agent(agents.scripted, toolsets=[MCPToolset(mcp_address)])

    @app.post("/mcp")
    async def answer(request: Request):
        return await AGUIAdapter.dispatch_request(request, agent=agent)

    return app


@pytest.fixture(scope="package")
def peers():
    """By site, its `agent`."""
    with ExitStack() as stack:
        patch = stack.enter_context(pytest.MonkeyPatch.context())
        patch.setenv("LANGSMITH_TRACING", "false")
        mcp = MCPServer("billing", log_level="WARNING")
        mcp.tool()(refund)
        address = stack.enter_context(serving(mcp.streamable_http_app()))
        app = pydantic_app(f"{address}/mcp")
        app.mount("/streamed", documented_graph(patch))
        app.mount("/whole", documented_graph(patch, disable_streaming=True))
        origin = stack.enter_context(serving(app))
        yield {
            "in-process": "support.agents:agent",
            "pydantic-ai": f"{origin}/mcp",
            "langgraph": f"{origin}/streamed/support",
            "langgraph-whole": f"{origin}/whole/support",
        }


@pytest.fixture(autouse=True)
def fresh(monkeypatch):
    monkeypatch.setenv("PAGEHAND_AGENT_TOKEN", TOKEN)
    monkeypatch.setenv("PAGEHAND_IDENTITY_SECRET", "an identity secret, for these tests")
    monkeypatch.setattr("pagehand_server.models.agent.model.PULSE_SECONDS", 0.1)
    # ag-ui-langgraph calls methods that LangGraph has deprecated.
    warnings.filterwarnings("ignore", category=LangGraphDeprecationWarning)
    agents.reset()
    yield
    agents.gate.opened.set()


@pytest.fixture
def start(tmp_path):
    """Starts a server with these sites. Each call is another replica."""
    with ExitStack() as stack:
        yield lambda sites, **more: stack.enter_context(agents.started(tmp_path, sites, **more))


@pytest.fixture(params=["in-process", "pydantic-ai", "langgraph", "langgraph-whole"])
def kind(request):
    return request.param


@pytest.fixture
def server(start, peers, kind):
    return start({"shop": {"agent": peers[kind]}})


@pytest.fixture
def endpoint():
    """One that sends whatever events a test gives it."""
    endpoint = agents.Endpoint()
    with serving(endpoint.app) as endpoint.address:
        yield endpoint
