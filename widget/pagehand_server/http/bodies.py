"""Reads a request's body within the limits, and checks it against its route's shape."""

import sys
from typing import Any

import ag_ui.core
from pydantic import BaseModel, Field, ValidationError, create_model
from starlette.requests import Request

from ..core.bodies import Body
from ..core.config import Limits
from ..core.contract import dumps
from ..core.errors import Refusal
from ..core.intake import body_text, check_size
from ..core.routes import Json
from ..core.text import storable

# Above this many faults only their number is reported. pydantic describes all of a body's faults or
# none, and describing thousands is slow.
_DESCRIBED = 100


def model_of(body: Body) -> type[BaseModel]:
    if isinstance(body, str):
        model: type[BaseModel] = getattr(ag_ui.core, body)
        return model
    fields: dict[str, Any] = {name: (one.kind, Field(**one.rules)) for name, one in body.items()}
    return create_model("Body", **fields)


def stated_size(request: Request) -> int:
    """Returns the body's size as its sender states it. A chunked body counts as endless."""
    if "Transfer-Encoding" in request.headers:
        return sys.maxsize
    stated = request.headers.get("Content-Length", "")
    return int(stated[:20]) if stated.isdecimal() else 0


async def receive(request: Request, limits: Limits) -> bytes:
    """Returns a request's body. A GET has none, so its query is returned instead, as JSON."""
    if request.method != "POST":
        return storable(dumps(dict(request.query_params))).encode()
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
