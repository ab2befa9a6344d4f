"""The shape of each route's body, and reading one within the limits."""

import sys
from typing import Annotated, Literal

from ag_ui.core import RunAgentInput
from pydantic import BaseModel, Field, ValidationError
from starlette.requests import Request

from ..core.config import Limits
from ..core.contract import MAX_DISPLAYS
from ..core.conversation import Rating
from ..core.errors import Refusal
from ..core.intake import body_text, check_size
from ..core.routes import Json

# pydantic describes all of a body's faults or none, and describing thousands is slow.
_DESCRIBED = 100

_DisplayKind = Literal["table", "chart", "cards", "file", "image"]


class _Create(BaseModel):
    site: str


class _Act(BaseModel):
    since: str | None = None


class _Take(_Act):
    gone: Annotated[str | None, Field(alias="from")]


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


BODIES: dict[str, type[BaseModel]] = {
    "conversations": _Create,
    "conversation/stop": _Act,
    "conversation/take": _Take,
    "calls/{id}/decline": _Act,
    "calls/{id}/abandon": _Act,
    "runs": RunAgentInput,
    "feedback": _Feedback,
    "calls/{id}/claim": _Claim,
    "calls/{id}/refuse": _Report,
    "calls/{id}/result": _Report,
}


def stated_size(request: Request) -> int:
    """As the sender states it. A chunked body, which states none, may be of any size."""
    if "Transfer-Encoding" in request.headers:
        return sys.maxsize
    stated = request.headers.get("Content-Length", "")
    return int(stated[:20]) if stated.isdecimal() else 0


async def receive(request: Request, limits: Limits) -> bytes:
    data = bytearray()
    async for chunk in request.stream():
        data += chunk
        check_size(len(data), limits)
    return bytes(data)


def checked(data: bytes, kind: type[BaseModel], limits: Limits) -> Json:
    try:
        return kind.model_validate_json(body_text(data, limits)).model_dump(by_alias=True)
    except ValidationError as error:
        if (count := error.error_count()) > _DESCRIBED:
            raise Refusal(400, "bad_request", f"{count} of the body's fields are wrong.") from None
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"])) or "The body"
        raise Refusal(400, "bad_request", f"{where}: {problem['msg']}"[:300]) from None
