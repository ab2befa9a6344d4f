"""Serves the table of routes over HTTP. A body is read only once its sender is let in."""

import sys
from functools import partial
from typing import Annotated, Literal

from ag_ui.core import RunAgentInput
from pydantic import BaseModel, Field, ValidationError
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from ..core.config import Limits
from ..core.contract import MAX_DISPLAYS
from ..core.conversation import Rating
from ..core.errors import Refusal
from ..core.intake import body_text, check_size
from ..core.routes import ROUTES, Incoming, Json
from ..core.run import Run
from . import history
from .assistant import Assistant
from .event_stream import EventStream
from .identity import HEADER
from .quotas import client_address
from .tracing import traced_run
from .visit import Visit

_PRIVATE = {"Cache-Control": "no-store"}
# pydantic describes all of a body's faults or none, and describing thousands is slow.
_DESCRIBED = 100

_DisplayKind = Literal["table", "chart", "cards", "file", "image"]


class _Create(BaseModel):
    site: str


class _Act(BaseModel):
    since: str | None = None


class _Claim(_Act):
    claimant: Annotated[str, Field(pattern=r"^[\w-]{1,100}$")]
    approved: bool = False
    arguments: str | None = None


class _Report(_Act):
    state: Literal["succeeded", "failed", "unknown"]
    result: str
    reason: str | None = None
    notice: str | None = None
    displays: Annotated[list[_DisplayKind] | None, Field(max_length=MAX_DISPLAYS)] = None
    duration_ms: Annotated[float | None, Field(alias="durationMs", ge=0, le=1e9)] = None


class _Feedback(BaseModel):
    message_id: Annotated[str, Field(alias="messageId")]
    rating: Rating | None
    comment: Annotated[str | None, Field(max_length=1000)] = None


_BODIES: dict[str, type[BaseModel]] = {
    "conversations": _Create,
    "runs": RunAgentInput,
    "feedback": _Feedback,
    "calls/{id}/claim": _Claim,
    "calls/{id}/refuse": _Report,
    "calls/{id}/result": _Report,
}
_HISTORY = {"history": "GET", "history/delete": "POST"}


def api_routes(assistant: Assistant) -> list[Route]:
    methods = {path: method for path, (method, _) in ROUTES.items()} | _HISTORY
    return [
        Route(f"/{path}", partial(_serve, assistant, path), methods=[method])
        for path, method in methods.items()
    ]


async def _serve(assistant: Assistant, path: str, request: Request) -> Response:
    visit = Visit(assistant, client_address(request))
    await assistant.pace.before(visit.address, min(_size(request), assistant.limits.body_bytes))
    try:
        answer = _answer_history if path in _HISTORY else _answer
        return await answer(assistant, visit, path, request)
    finally:
        await assistant.pace.after(visit.address, visit.seconds)


async def _answer(assistant: Assistant, visit: Visit, path: str, request: Request) -> Response:
    creates = path == "conversations"
    token = "" if creates else _token(request)
    identity = assistant.identities.verify(request.headers.get(HEADER))
    subject = identity.user
    visit.token, visit.visitor = token, subject or token

    def admit() -> str:
        if head := None if creates else assistant.store.head(token):
            # First, so that a frame renews its token and does not give the conversation up.
            assistant.identities.admit(identity, head.site)
            history.check_opening(assistant, identity, token, head)
            head.admit(subject)
        if creates or path == "runs":
            assistant.quotas.count_address(path, visit.address)
        return head.site if head else ""

    def read(data: bytes) -> Json:
        body = _checked(data, _BODIES[path], assistant.limits)
        if creates:
            assistant.identities.admit(identity, body["site"])
        if path == "runs":
            assistant.quotas.count_visitor(visit.visitor)
        return body

    site, body = await visit.work(admit), {}
    visit.site_key = site
    if path in _BODIES:
        body = await visit.work(partial(read, await _receive(request, assistant.limits)))
    incoming = Incoming(visit, token, body, request.path_params.get("id", ""), subject, site)
    answer = await ROUTES[path][1](incoming)
    if not isinstance(answer, Run):
        return JSONResponse(answer, 201 if creates else 200, _PRIVATE)
    await visit.work(partial(assistant.offers.record, site, list(answer.offer.tools)))
    return EventStream(traced_run(answer), _PRIVATE)


async def _answer_history(
    assistant: Assistant, visit: Visit, path: str, request: Request
) -> Response:
    identity = assistant.identities.verify(request.headers.get(HEADER))
    if path == "history":
        answer = partial(history.listing, assistant, identity, request.query_params)
        return JSONResponse(await visit.work(answer), headers=_PRIVATE)
    data = await _receive(request, assistant.limits)
    body = await visit.work(partial(_checked, data, history.Deletion, assistant.limits))
    await visit.work(partial(history.delete, assistant, identity, body))
    return JSONResponse({}, headers=_PRIVATE)


def _size(request: Request) -> int:
    """As the sender states it. A chunked body, which states none, may be of any size."""
    if "Transfer-Encoding" in request.headers:
        return sys.maxsize
    stated = request.headers.get("Content-Length", "")
    return int(stated[:20]) if stated.isdecimal() else 0


async def _receive(request: Request, limits: Limits) -> bytes:
    data = bytearray()
    async for chunk in request.stream():
        data += chunk
        check_size(len(data), limits)
    return bytes(data)


def _checked(data: bytes, kind: type[BaseModel], limits: Limits) -> Json:
    try:
        return kind.model_validate_json(body_text(data, limits)).model_dump(by_alias=True)
    except ValidationError as error:
        if (count := error.error_count()) > _DESCRIBED:
            raise Refusal(400, "bad_request", f"{count} of the body's fields are wrong.") from None
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"])) or "The body"
        raise Refusal(400, "bad_request", f"{where}: {problem['msg']}"[:300]) from None


def refused(request: Request, error: Exception) -> Response:
    assert isinstance(error, Refusal)
    return JSONResponse(error.body, error.status, _PRIVATE)


def _token(request: Request) -> str:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not token:
        raise Refusal(401, "no_token", "Send the conversation's token as Authorization: Bearer.")
    return token
