"""Puts the server together."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from .core.config import Config
from .core.errors import Refusal, SetupError
from .http.api import api_routes, refused
from .http.articles import article_routes
from .http.assets import web_routes
from .http.clients import client_address
from .http.health import Health
from .packages import package_routes
from .service.assistant import Assistant

ADMIN_SECRET = "PAGEHAND_ADMIN_SECRET"
_SECRET_CHARS = 16


def build_app(
    config: Config, admin_secret: str | None = None, *, file: Path | None = None
) -> Starlette:
    """Builds the server's ASGI app.

    All set-up happens here, so that a SetupError comes now and not at the first visitor, and
    because a mounted app may get no start-up event. If the config came from `file`, the server
    follows edits of the instructions there.
    """
    secret = admin_secret or os.environ.get(ADMIN_SECRET, "")
    if 0 < len(secret) < _SECRET_CHARS:
        raise SetupError(f"{ADMIN_SECRET} must have at least {_SECRET_CHARS} characters.")
    web = [*package_routes(config), *web_routes(config)]
    assistant = Assistant(config, file)

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        yield
        await assistant.close()

    routes: list[BaseRoute] = [
        Mount("/api", routes=api_routes(assistant)),
        Route("/health", Health(assistant.database).answer),
    ]
    if secret:
        from .dashboard import catch_up, dashboard_routes

        assistant.sweeper.chores.append(catch_up)
        caps = {key: site.daily_tokens for key, site in config.sites.items()}
        pages = dashboard_routes(
            assistant.database, secret, caps, client_address, caps, assistant.embed
        )
        routes += [Route("/dashboard", _add_slash), Mount("/dashboard", routes=pages)]
    articles = article_routes(assistant.content.libraries, config.sites, assistant.identities)
    return Starlette(
        routes=[*routes, *articles, *web],
        middleware=[Middleware(ProxyHeadersMiddleware, config.trusted_proxies)],
        exception_handlers={
            Refusal: refused,
            ClientDisconnect: lambda request, error: Response(status_code=400),
        },
        lifespan=lifespan,
    )


def _add_slash(request: Request) -> Response:
    return Response(status_code=308, headers={"Location": "dashboard/"})
