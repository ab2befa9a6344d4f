"""Serves the table of routes over HTTP: checks bodies and tokens, and counts requests."""

from functools import partial
from typing import Annotated, Literal

from ag_ui.core import RunAgentInput
from pydantic import BaseModel, Field, ValidationError
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from ..core.errors import Refusal
from ..core.intake import body_text
from ..core.routes import ROUTES, Incoming, Json
from ..core.run import Run
from .assistant import Assistant
from .event_stream import EventStream
from .quotas import client_address

_PRIVATE = {"Cache-Control": "no-store"}


class _Create(BaseModel):
    site: str


class _Claim(BaseModel):
    claimant: Annotated[str, Field(pattern=r"^[\w-]{1,100}$")]
    approved: bool = False


class _Report(BaseModel):
    state: Literal["succeeded", "failed", "unknown"]
    result: str
    reason: str | None = None
    notice: str | None = None
    duration_ms: Annotated[float | None, Field(alias="durationMs", ge=0, le=1e9)] = None


_BODIES: dict[str, type[BaseModel]] = {
    "conversations": _Create,
    "runs": RunAgentInput,
    "calls/{id}/claim": _Claim,
    "calls/{id}/result": _Report,
}


def api_routes(assistant: Assistant) -> list[Route]:
    return [
        Route(f"/{path}", partial(_serve, assistant, path), methods=[method])
        for path, (method, _) in ROUTES.items()
    ]


async def _serve(assistant: Assistant, path: str, request: Request) -> Response:
    body = await _body(assistant, request, _BODIES[path]) if path in _BODIES else {}
    creates = path == "conversations"
    token = "" if creates else _token(request)
    subject = assistant.identities.subject(request.headers.get("Pagehand-Identity"))

    def count() -> None:
        assistant.quotas.count_address(path, client_address(request))
        if not creates:
            # A token has one conversation, but a signed-in visitor may hold many tokens.
            assistant.quotas.count_visitor(subject or token)

    if creates or path == "runs":
        await assistant.work(count)
    incoming = Incoming(assistant, token, body, request.path_params.get("id", ""), subject)
    answer = await ROUTES[path][1](incoming)
    if not isinstance(answer, Run):
        return JSONResponse(answer, 201 if creates else 200, _PRIVATE)
    site, names = answer.conversation.site, list(answer.offer.tools)
    await assistant.work(lambda: assistant.offers.record(site, names))
    return EventStream(answer.events(), _PRIVATE)


async def _body(assistant: Assistant, request: Request, kind: type[BaseModel]) -> Json:
    data = bytearray()
    async for chunk in request.stream():
        data += chunk
        if len(data) > assistant.limits.body_bytes:
            break
    try:
        body = kind.model_validate_json(body_text(bytes(data), assistant.limits))
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"])) or "The body"
        raise Refusal(400, "bad_request", f"{where}: {problem['msg']}"[:300]) from None
    return body.model_dump(by_alias=True)


def refused(request: Request, error: Exception) -> Response:
    assert isinstance(error, Refusal)
    return JSONResponse(error.body, error.status, _PRIVATE)


def _token(request: Request) -> str:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not token:
        raise Refusal(401, "no_token", "Send the conversation's token as Authorization: Bearer.")
    return token
