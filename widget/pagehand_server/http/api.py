"""Serves the table of routes over HTTP. Any token is checked before the body is read."""

from functools import partial

from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from ..core.errors import Refusal
from ..core.openings import TAB_HEADER, read_tab, read_token
from ..core.routes import ROUTES, Incoming, Json
from ..core.run import Run
from ..service.assistant import Assistant
from ..service.identity import HEADER, Identity
from ..service.tracing import traced_run
from ..service.visit import Visit
from .bodies import checked, model_of, receive, stated_size
from .clients import client_address
from .event_stream import EventStream

_PRIVATE = {"Cache-Control": "no-store"}
_MODELS: dict[str, type[BaseModel]] = {path: model_of(row.body) for path, row in ROUTES.items()}


def api_routes(assistant: Assistant) -> list[Route]:
    return [
        Route(f"/{path}", partial(_serve, assistant, path), methods=[row.method])
        for path, row in ROUTES.items()
    ]


async def _serve(assistant: Assistant, path: str, request: Request) -> Response:
    visit = Visit(assistant, client_address(request))
    await assistant.pace.before(
        visit.address, min(stated_size(request), assistant.limits.body_bytes)
    )
    try:
        row = ROUTES[path]
        answer = await row.handler(await _admit(assistant, visit, path, request))
        if not isinstance(answer, Run):
            return JSONResponse(answer, row.status, _PRIVATE)
        await visit.work(partial(assistant.offers.record, visit.site_key, list(answer.offer.tools)))
        return EventStream(traced_run(answer), _PRIVATE)
    finally:
        await assistant.pace.after(visit.address, visit.seconds)


async def _admit(assistant: Assistant, visit: Visit, path: str, request: Request) -> Incoming:
    """Checks a request's identity, token, quotas and body, and returns it for its handler.

    Raises Refusal if any check fails.
    """
    admission = ROUTES[path].admission
    token = _token(request) if admission.by_token else ""
    identity = assistant.identities.verify(request.headers.get(HEADER))
    tab = read_tab(request.headers.get(TAB_HEADER), token)
    visit.token, visit.visitor = token, identity.user or token

    def before_reading() -> None:
        if admission.by_token:
            visit.site_key = _open(assistant, identity, token)
        if admission.counts_address:
            assistant.quotas.count_address(path, visit.address)

    def read(data: bytes) -> Json:
        body = checked(data, _MODELS[path], assistant.limits)
        if not admission.by_token:
            assistant.identities.admit(identity, body["site"])
        if admission.counts_visitor:
            assistant.quotas.count_visitor(visit.visitor)
        return body

    await visit.work(before_reading)
    body = await visit.work(partial(read, await receive(request, assistant.limits)))
    call_id = request.path_params.get("id", "")
    return Incoming(visit, token, tab, body, call_id, identity.user, visit.site_key)


def _open(assistant: Assistant, identity: Identity, token: str) -> str:
    """Returns the key of the conversation's site. Raises Refusal if access is denied."""
    head = assistant.store.head(token)
    # The identity is checked first, so that a frame whose identity token is refused renews it,
    # rather than giving the conversation up.
    assistant.identities.admit(identity, head.site)
    # A conversation's id is no secret, so to anyone but its user it must look as if it did not
    # exist.
    by_id = bool(read_token(token)[0])
    if by_id and not (head.subject == identity.user and assistant.site(head.site).history):
        raise Refusal(404, "no_conversation", "No conversation has this token.")
    head.admit(identity.user)
    return head.site


def refused(request: Request, error: Exception) -> Response:
    assert isinstance(error, Refusal)
    return JSONResponse(error.body, error.status, _PRIVATE)


def _token(request: Request) -> str:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not token:
        raise Refusal(401, "no_token", "Send the conversation's token as Authorization: Bearer.")
    return token
