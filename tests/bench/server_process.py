"""A server to measure, in a process of its own: `python server_process.py KIND CONFIG_JSON`."""

import json
import resource
import sys
import time

from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

from pagehand_server import create_app
from pagehand_server.cli.listen import address, listen, serve


def bare_adapter(config):
    """pydantic-ai's own AG-UI adapter, which stores nothing and checks nothing."""
    from pydantic_ai import Agent, DeferredToolRequests
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider
    from pydantic_ai.ui.ag_ui import AGUIAdapter

    provider = OpenAIProvider(base_url=config["base_url"], api_key="none")
    profile = {"openai_supports_strict_tool_definition": False}
    model = OpenAIChatModel(config["model"], provider=provider, profile=profile)
    agent = Agent(model, output_type=[str, DeferredToolRequests])

    async def run(request):
        return await AGUIAdapter.dispatch_request(request, agent=agent)

    return Starlette(routes=[Route("/runs", run, methods=["POST"])])


async def usage(request):
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak * (1 if sys.platform == "darwin" else 1024) / 1e6
    return JSONResponse({"cpu_ms": time.process_time() * 1000, "peak_mb": megabytes})


if __name__ == "__main__":
    app = {"pagehand": create_app, "bare": bare_adapter}[sys.argv[1]](json.loads(sys.argv[2]))
    app.router.routes.insert(0, Route("/usage", usage))
    with listen("127.0.0.1", 0) as listener:
        print(address(listener), flush=True)
        serve(app, listener)
