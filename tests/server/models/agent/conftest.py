"""One server whose sites have each kind of agent, with the real peers behind it."""

import json
import uuid
import warnings
from contextlib import ExitStack

import pytest
from ag_ui_langgraph import LangGraphAgent, add_langgraph_fastapi_endpoint
from fastapi import FastAPI, Request
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.language_models.chat_models import BaseChatModel, agenerate_from_stream
from langchain_core.messages import AIMessageChunk
from langchain_core.outputs import ChatGenerationChunk
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import interrupt
from langgraph.warnings import LangGraphDeprecationWarning
from mcp.server import MCPServer
from pydantic import BaseModel
from pydantic_ai import Agent, DeferredToolRequests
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

    def bind_tools(self, tools, **options):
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


async def close_account(name: str, slow: bool = False) -> str:
    """Closes an account."""
    agents.done.append(name)
    if slow:
        await agents.gate.wait()
    return f"private: closed {name}"


async def summarize() -> str:
    """Asks a model of its own."""
    return (await ScriptedChat().ainvoke(agents.plan(["A private draft."]))).content


def documented_graph(patch, **options):
    """The example of docs/agent.md, with a scripted model and more tools."""
    patch.setattr("langchain.chat_models.init_chat_model", lambda name: ScriptedChat(**options))
    names = {}
    exec(agents.example("support_graph.py"), names)
    names["OWN"] |= {own.__name__: tool(own) for own in (refund, close_account, summarize)}
    names["ASKS"].add("close_account")
    return names["app"]


async def asking(name: str) -> str:
    """Closes an account."""
    return await close_account(name) if interrupt(f"Close {name}?") else "Not closed."


class Answer(BaseModel):
    confirmed: bool


async def asking_for_a_type(name: str) -> str:
    """Closes an account."""
    answer = interrupt({"plan": "Gold"}, response_schema=Answer)
    return await close_account(name) if answer.confirmed else "Not closed."


def usual_graph(function, *middleware):
    """LangChain's usual agent, with `function` as its tool close_account."""
    tools = [tool("close_account")(function)]
    graph = create_agent(ScriptedChat(), tools, middleware=middleware, checkpointer=InMemorySaver())
    app, agent = FastAPI(), LangGraphAgent(name="support", graph=graph, emit_interrupt_outcome=True)
    add_langgraph_fastapi_endpoint(app, agent, "/support")
    return app


def pydantic_app(mcp_address):
    app, agent = FastAPI(), Agent(agents.scripted, toolsets=[MCPToolset(mcp_address)])
    agent.tool_plain(requires_approval=True)(close_account)

    @app.post("/mcp")
    async def answer(request: Request):
        return await AGUIAdapter.dispatch_request(
            request, agent=agent, output_type=[str, DeferredToolRequests]
        )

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
        app.mount("/parallel", usual_graph(asking))
        app.mount("/typed", usual_graph(asking_for_a_type))
        for mode in ("batched", "per_call"):
            asks = HumanInTheLoopMiddleware({"close_account": True}, interrupt_mode=mode)
            app.mount(f"/{mode}", usual_graph(close_account, asks))
        origin = stack.enter_context(serving(app))
        yield {
            "in-process": "support.agents:agent",
            "pydantic-ai": f"{origin}/mcp",
            "langgraph": f"{origin}/streamed/support",
            **{
                f"langgraph-{name}": f"{origin}/{name}/support"
                for name in ("whole", "parallel", "typed", "batched", "per_call")
            },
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
