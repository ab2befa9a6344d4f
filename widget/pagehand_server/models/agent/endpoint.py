"""An agent behind an AG-UI endpoint."""

import json
from collections.abc import AsyncGenerator
from contextlib import aclosing
from http.cookiejar import DefaultCookiePolicy
from typing import cast

import httpx2
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from ...core.contract import dumps
from ...core.errors import ModelFailure, SetupError
from ...core.model import Prompt
from ..llm.providers import key_from
from .fields import Json

TOKEN = "PAGEHAND_AGENT_TOKEN"

_CONNECT_SECONDS = 10
# The largest event that is read. It is large because LangGraph sends its whole thread in one.
_EVENT_BYTES = 16_000_000
_ADVICE = {
    **dict.fromkeys((401, 403), f"Check {TOKEN}."),
    **dict.fromkeys((301, 302, 307, 308, 404, 405), "Check the address, and its last slash."),
}


class Endpoint:
    is_remote = True

    def __init__(self, site: str, address: str) -> None:
        try:
            self._url = httpx2.URL(address)
            valid = self._url.scheme in ("http", "https") and self._url.host
        except httpx2.InvalidURL:
            valid = False
        if not valid:
            raise SetupError(
                f'sites.{site}.agent: expected an address such as "https://agents.example/support".'
            )
        token = key_from(TOKEN)
        self._client = httpx2.AsyncClient(
            headers={"Authorization": f"Bearer {token}"} if token else {},
            # There is no read timeout, since a keep-alive comment would reset it. The step times
            # the agent's silence itself.
            timeout=httpx2.Timeout(None, connect=_CONNECT_SECONDS),
            limits=httpx2.Limits(max_connections=None),
        )
        # Cookies are refused. One client serves every visitor, so a cookie from one visitor's run
        # would be sent with the next visitor's.
        self._client.cookies.jar.set_policy(DefaultCookiePolicy(allowed_domains=[]))

    async def run(self, given: Json, prompt: Prompt) -> AsyncGenerator[object]:
        """Posts a run to the agent, and yields its events.

        The request is never retried, because the first attempt may have started a tool.
        """
        headers = {"Content-Type": "application/json", "Accept": "text/event-stream"}
        TraceContextTextMapPropagator().inject(headers)
        where = f"The agent at {self._url.scheme}://{self._url.netloc.decode()}"
        request = self._client.stream("POST", self._url, content=dumps(given), headers=headers)
        try:
            async with request as response:
                if not response.is_success:
                    status = response.status_code
                    text = f"{where} answered {status}. {_ADVICE.get(status, '')}"
                    raise ModelFailure(text.strip(), unbilled=True)
                source = aiter(httpx2.EventSource(response, _EVENT_BYTES))
                async with aclosing(cast(AsyncGenerator[httpx2.ServerSentEvent], source)) as events:
                    async for event in events:
                        if event.data:
                            yield json.loads(event.data)
        except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
            text = f"{where} cannot be reached ({error!r}). Check that it is running."
            raise ModelFailure(text, unbilled=True) from None
        except (httpx2.HTTPError, json.JSONDecodeError) as error:
            raise ModelFailure(f"{where} sent no whole stream of events: {error!s:.200}") from None

    async def close(self) -> None:
        await self._client.aclose()
