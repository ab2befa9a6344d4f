"""The routes that the chat frame calls. docs/protocol.md describes them."""

import time
from collections.abc import Callable
from functools import partial
from typing import Annotated, Literal, TypeVar

from ag_ui.core import RunAgentInput
from pydantic import BaseModel, Field, ValidationError
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from pagehand._contract.json_data import dumps

from ..core import intake
from ..core.actions import act
from ..core.conversation import Conversation
from ..core.errors import Refusal
from ..core.run import Run
from ..core.snapshot import snapshot
from ..core.text import parse_json, storable
from .assistant import Assistant
from .event_stream import EventStream
from .quotas import client_address

Body = TypeVar("Body", bound=BaseModel)
Result = TypeVar("Result")

_PRIVATE = {"Cache-Control": "no-store"}


class _Create(BaseModel):
    site: str


class _Claim(BaseModel):
    claimant: Annotated[str, Field(pattern=r"^[\w-]{1,100}$")]
    approved: bool = False


class _Report(BaseModel):
    state: Literal["succeeded", "failed", "unknown"]
    result: str
    duration_ms: Annotated[float | None, Field(alias="durationMs", ge=0, le=1e9)] = None


#: With the body of each, if it has one.
_ACTIONS: dict[str, type[BaseModel] | None] = {
    "claim": _Claim,
    "decline": None,
    "abandon": None,
    "result": _Report,
}


class Api:
    def __init__(self, assistant: Assistant) -> None:
        self._assistant = assistant
        self.routes = [
            Route("/conversations", self._create, methods=["POST"]),
            Route("/conversation", self._read),
            Route("/conversation/stop", self._stop, methods=["POST"]),
            Route("/runs", self._run, methods=["POST"]),
            *(
                Route(f"/calls/{{id}}/{action}", partial(self._act, action), methods=["POST"])
                for action in _ACTIONS
            ),
        ]

    async def _create(self, request: Request) -> Response:
        body = await self._body(request, _Create)
        assistant = self._assistant
        assistant.site(body.site)
        subject = self._subject(request)

        def create() -> tuple[str, Conversation]:
            assistant.quotas.count_address("conversations", client_address(request))
            return assistant.store.create(body.site, subject)

        token, conversation = await assistant.work(create)
        return JSONResponse({"token": token, "snapshot": snapshot(conversation)}, 201, _PRIVATE)

    async def _read(self, request: Request) -> Response:
        conversation, _ = await self._change(request, lambda c: c.expire(time.time()))
        return JSONResponse(snapshot(conversation), headers=_PRIVATE)

    async def _stop(self, request: Request) -> Response:
        conversation, _ = await self._change(request, Conversation.stop)
        return JSONResponse(snapshot(conversation), headers=_PRIVATE)

    async def _run(self, request: Request) -> Response:
        given = (await self._body(request, RunAgentInput)).model_dump(by_alias=True)
        assistant, token, subject = self._assistant, _token(request), self._subject(request)

        def accept(conversation: Conversation) -> None:
            conversation.admit(subject)
            intake.accept(conversation, given, assistant.site(conversation.site), assistant.limits)

        def start() -> Run:
            assistant.quotas.count_address("runs", client_address(request))
            # A token has one conversation, but a signed-in visitor may hold many tokens.
            assistant.quotas.count_visitor(subject or token)
            conversation, _ = assistant.store.change(token, accept)
            run = Run(assistant, token, conversation, given)
            assistant.offers.record(conversation.site, list(run.offer.tools))
            return run

        run = await assistant.work(start)
        return EventStream(run.events(), _PRIVATE)

    async def _act(self, action: str, request: Request) -> Response:
        kind, id = _ACTIONS[action], request.path_params["id"]
        body = (await self._body(request, kind)).model_dump(by_alias=True) if kind else {}
        conversation, accepted = await self._change(
            request, lambda c: act(c, self._assistant.site(c.site), id, action, body)
        )
        answer = {"accepted": accepted, "snapshot": snapshot(conversation)}
        return JSONResponse(answer, headers=_PRIVATE)

    async def _change(
        self, request: Request, change: Callable[[Conversation], Result]
    ) -> tuple[Conversation, Result]:
        token, subject = _token(request), self._subject(request)

        def admitted(conversation: Conversation) -> Result:
            conversation.admit(subject)
            return change(conversation)

        return await self._assistant.change(token, admitted)

    def _subject(self, request: Request) -> str | None:
        return self._assistant.identities.subject(request.headers.get("Pagehand-Identity"))

    async def _body(self, request: Request, kind: type[Body]) -> Body:
        limit = self._assistant.config.limits.body_bytes
        data = bytearray()
        async for chunk in request.stream():
            data += chunk
            if len(data) > limit:
                raise Refusal(413, "too_large", f"The body is over limits.body_bytes, {limit}.")
        try:
            return kind.model_validate_json(storable(dumps(parse_json(bytes(data)))))
        except ValidationError as error:
            problem = error.errors()[0]
            where = ".".join(map(str, problem["loc"])) or "The body"
            raise Refusal(400, "bad_request", f"{where}: {problem['msg']}"[:300]) from None
        except ValueError as error:
            raise Refusal(400, "bad_request", f"The body is not JSON: {error}") from None


def refused(request: Request, error: Exception) -> Response:
    assert isinstance(error, Refusal)
    return JSONResponse({"code": error.code, "error": str(error)}, error.status, _PRIVATE)


def _token(request: Request) -> str:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not token:
        raise Refusal(401, "no_token", "Send the conversation's token as Authorization: Bearer.")
    return token
