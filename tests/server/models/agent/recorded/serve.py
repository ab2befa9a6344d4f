"""Serves one Python framework's agent over AG-UI, for `record.py`.

Usage: python serve.py FRAMEWORK PORT MODEL_ORIGIN, in an environment that has that framework.
"""

import sys
import urllib.request

import uvicorn
from fastapi import FastAPI

FRAMEWORK, PORT, MODEL = sys.argv[1:]
API = f"{MODEL}/v1"


def refund(amount: int) -> str:
    """Pays money back."""
    with urllib.request.urlopen(f"{MODEL}/refund") as response:
        return response.read().decode()


def close_account(name: str) -> str:
    """Closes an account."""
    return refund(0)


def microsoft():
    from agent_framework import Agent, tool
    from agent_framework.openai import OpenAIChatCompletionClient
    from agent_framework_ag_ui import AgentFrameworkAgent, add_agent_framework_fastapi_endpoint

    client = OpenAIChatCompletionClient(model="scripted", base_url=API, api_key="unused")
    tools = [refund, tool(close_account, approval_mode="always_require")]
    app = FastAPI()
    agent = AgentFrameworkAgent(
        Agent(client, name="support", tools=tools), require_confirmation=False
    )
    add_agent_framework_fastapi_endpoint(
        app, agent, "/agui", authorization_scope_resolver=lambda: "shop"
    )
    return app


def adk():
    from ag_ui_adk import ADKAgent, AGUIToolset, add_adk_fastapi_endpoint
    from google.adk.agents import LlmAgent
    from google.adk.models.lite_llm import LiteLlm
    from google.adk.tools import FunctionTool

    model = LiteLlm("openai/scripted", api_base=API, api_key="unused")
    tools = [refund, FunctionTool(close_account, require_confirmation=True), AGUIToolset()]
    agent = LlmAgent(name="support", model=model, tools=tools)
    served = ADKAgent(agent, app_name="shop", user_id="visitor")
    app = FastAPI()
    add_adk_fastapi_endpoint(app, served, "/agui")
    return app


def agno():
    from agno.agent import Agent
    from agno.db.in_memory import InMemoryDb
    from agno.models.openai import OpenAIChat
    from agno.os import AgentOS
    from agno.os.interfaces.agui import AGUI
    from agno.tools import tool

    model = OpenAIChat(id="scripted", base_url=API, api_key="unused")
    tools = [refund, tool(requires_confirmation=True)(close_account)]
    agent = Agent(
        model=model, tools=tools, db=InMemoryDb(), add_history_to_context=True, telemetry=False
    )
    return AgentOS(agents=[agent], interfaces=[AGUI(agent=agent)], telemetry=False).get_app()


make = {"microsoft": microsoft, "adk": adk, "agno": agno}[FRAMEWORK]
uvicorn.run(make(), host="127.0.0.1", port=int(PORT), log_level="warning")
