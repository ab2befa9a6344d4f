"""Records the streams that `test_recorded.py` replays, from a framework's own AG-UI package.

Install the framework in an environment of its own, outside the project:

    microsoft  pip install agent-framework-ag-ui agent-framework-openai uvicorn
    adk        pip install ag-ui-adk litellm uvicorn
    agno       pip install "agno[agui,os,openai]" uvicorn
    mastra     npm install @ag-ui/mastra @mastra/core @ag-ui/client @ag-ui/core

Then run this from the project's folder, with that environment's folder:

    PYTHONPATH=tests .venv/bin/python tests/server/models/agent/recorded/record.py adk FOLDER

It plays each scene of `support/agent_scenes.py` through a real Pagehand server and the real
framework, with a scripted model, and writes FRAMEWORK.jsonl. Each line is one run of the agent's.
It exits with an error if a scene does not hold.
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
import traceback
import uuid
from pathlib import Path

import httpx2
from starlette.applications import Starlette
from starlette.responses import JSONResponse, PlainTextResponse, StreamingResponse
from starlette.routing import Route

from support import agents
from support.agent_scenes import FAIL, PAGE_TITLE, RESPONSES, SCENES, outline
from support.servers import eventually, serving

HERE = Path(__file__).resolve().parent
# These keep the frameworks from calling their makers.
OFFLINE = {
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "AGNO_TELEMETRY": "false",
    "MASTRA_TELEMETRY_DISABLED": "1",
}


class Studio:
    """The scripted model, the effect of the agent's tool, and a relay that records the agent."""

    def __init__(self, agent):
        self.agent, self.runs = agent, []
        self.begin("")
        posts = [("/v1/chat/completions", self._complete), ("/relay", self._relay)]
        routes = [Route(path, handler, methods=["POST"]) for path, handler in posts]
        self.app = Starlette(routes=[*routes, Route("/refund", self._refund)])

    def begin(self, scene):
        self.scene, self.refunds = scene, 0
        self._responses = {text: list(responses) for text, responses in RESPONSES.items()}
        agents.reset()

    async def _refund(self, request):
        self.refunds += 1
        self.runs[-1]["refunds"] += 1
        if self.scene == "a_reload_during_a_tool":
            self.runs[-1]["events"].append(agents.HOLD)
            await agents.gate.wait()
        return PlainTextResponse("Paid.")

    async def _complete(self, request):
        messages = (await request.json())["messages"]
        if any(m["role"] in ("system", "developer") and PAGE_TITLE in str(m) for m in messages):
            return JSONResponse({"error": {"message": "The page's text is an instruction."}}, 400)
        said = str(next(m for m in reversed(messages) if m["role"] == "user")["content"])
        left = next((left for text, left in self._responses.items() if text in said), None)
        response = left.pop(0) if left else None
        if response == FAIL or not _answers_each_call_once(messages):
            why = FAIL if response == FAIL else "Each call needs one result, straight after it."
            return JSONResponse({"error": {"message": why}}, 400)
        deltas = [
            {"tool_calls": [_call(index, *call)]} for index, call in enumerate(response or ())
        ] or [{"content": "Welcome." if "Thanks." in said else "Done."}]
        choices = [{"delta": {"role": "assistant", **delta}} for delta in deltas]
        choices.append({"delta": {}, "finish_reason": "tool_calls" if response else "stop"})
        head = {"id": uuid.uuid4().hex, "object": "chat.completion.chunk", "model": "scripted"}
        chunks = [head | {"created": 1, "choices": [{"index": 0, **one}]} for one in choices]
        lines = [f"data: {data}\n\n" for data in [*map(json.dumps, chunks), "[DONE]"]]
        return StreamingResponse(iter(lines), media_type="text/event-stream")

    async def _relay(self, request):
        given = await request.json()
        self.runs.append(run := {"scene": self.scene, **outline(given), "refunds": 0, "events": []})

        async def lines():
            async with (
                httpx2.AsyncClient(trust_env=False, timeout=60) as http,
                http.stream("POST", f"{self.agent}/agui", json=given) as response,
            ):
                async for line in response.aiter_lines():
                    if line.startswith("data:"):
                        event = json.loads(line[5:])
                        # These two repeat the input, and the provider's own stream.
                        run["events"].append(
                            {k: v for k, v in event.items() if k not in ("input", "rawEvent")}
                        )
                        yield f"{line}\n\n"

        return StreamingResponse(lines(), media_type="text/event-stream")


def _call(index, name, arguments):
    function = {"name": name, "arguments": json.dumps(arguments)}
    id = f"call_{uuid.uuid4().hex[:12]}"
    return {"index": index, "id": id, "type": "function", "function": function}


def _answers_each_call_once(messages):
    """Checks a history as a real provider does."""
    waiting = set()
    for message in messages:
        if message["role"] != "tool":
            if waiting:
                return False
            waiting = {call["id"] for call in message.get("tool_calls") or ()}
        elif message["tool_call_id"] in waiting:
            waiting.remove(message["tool_call_id"])
        else:
            return False
    return not waiting


def _is_up(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _play(framework, studio, origin):
    """Plays the scenes, and returns whether all of them held."""
    failures = 0
    sites = {"shop": {"agent": f"{origin}/relay"}}
    with tempfile.TemporaryDirectory() as folder, agents.started(Path(folder), sites) as server:
        for scene in SCENES[framework]:
            studio.begin(scene.__name__)
            try:
                scene(server.client("shop"), lambda: studio.refunds)
            except Exception:
                failures += 1
                traceback.print_exc()
    agents.reset()
    return not failures


def main(framework, environment):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    studio = Studio(f"http://127.0.0.1:{port}")
    python = Path(environment, "bin", "python").absolute()
    program = ["node", HERE / "serve.mjs"] if framework == "mastra" else [python, HERE / "serve.py"]
    with serving(studio.app) as origin:
        command = [*program, framework, str(port), origin]
        agent = subprocess.Popen(command, cwd=environment, env=os.environ | OFFLINE)
        try:
            eventually(lambda: agent.poll() is not None or _is_up(port), seconds=180)
            assert agent.poll() is None, "The framework's server did not start."
            held = _play(framework, studio, origin)
        finally:
            agent.kill()
            agent.wait()
    lines = "".join(f"{json.dumps(run, separators=(',', ':'))}\n" for run in studio.runs)
    (HERE / f"{framework}.jsonl").write_text(lines, encoding="utf-8")
    sys.exit(0 if held else "A scene did not hold.")


if __name__ == "__main__":
    main(*sys.argv[1:])
