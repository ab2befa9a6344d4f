"""Serves the table of routes over HTTP. A body is read only once its sender is let in."""

from functools import partial

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from ..core.errors import Refusal
from ..core.openings import TAB_HEADER, read_tab
from ..core.routes import ROUTES, Incoming, Json
from ..core.run import Run
from . import history
from .assistant import Assistant
from .bodies import BODIES, checked, receive, stated_size
from .event_stream import EventStream
from .identity import HEADER
from .quotas import client_address
from .tracing import traced_run
from .visit import Visit

_PRIVATE = {"Cache-Control": "no-store"}
_HISTORY = {"history": "GET", "history/delete": "POST"}


def api_routes(assistant: Assistant) -> list[Route]:
    methods = {path: method for path, (method, _) in ROUTES.items()} | _HISTORY
    return [
        Route(f"/{path}", partial(_serve, assistant, path), methods=[method])
        for path, method in methods.items()
    ]


async def _serve(assistant: Assistant, path: str, request: Request) -> Response:
    visit = Visit(assistant, client_address(request))
    await assistant.pace.before(
        visit.address, min(stated_size(request), assistant.limits.body_bytes)
    )
    try:
        answer = _answer_history if path in _HISTORY else _answer
        return await answer(assistant, visit, path, request)
    finally:
        await assistant.pace.after(visit.address, visit.seconds)


async def _answer(assistant: Assistant, visit: Visit, path: str, request: Request) -> Response:
    creates = path == "conversations"
    token = "" if creates else _token(request)
    identity = assistant.identities.verify(request.headers.get(HEADER))
    subject, tab = identity.user, read_tab(request.headers.get(TAB_HEADER), token)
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
        body = checked(data, BODIES[path], assistant.limits)
        if creates:
            assistant.identities.admit(identity, body["site"])
        if path == "runs":
            assistant.quotas.count_visitor(visit.visitor)
        return body

    site, body = await visit.work(admit), dict(request.query_params)
    visit.site_key = site
    if path in BODIES:
        body = await visit.work(partial(read, await receive(request, assistant.limits)))
    incoming = Incoming(visit, token, tab, body, request.path_params.get("id", ""), subject, site)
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
    data = await receive(request, assistant.limits)
    body = await visit.work(partial(checked, data, history.Deletion, assistant.limits))
    await visit.work(partial(history.delete, assistant, identity, body))
    return JSONResponse({}, headers=_PRIVATE)


def refused(request: Request, error: Exception) -> Response:
    assert isinstance(error, Refusal)
    return JSONResponse(error.body, error.status, _PRIVATE)


def _token(request: Request) -> str:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not token:
        raise Refusal(401, "no_token", "Send the conversation's token as Authorization: Bearer.")
    return token
