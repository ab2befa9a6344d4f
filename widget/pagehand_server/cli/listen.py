"""Opens ports and serves on them."""

import asyncio
import socket
from functools import partial

import uvicorn
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..core.errors import SetupError

#: How many seconds answers under way get to finish after SIGTERM. The frame resumes any that are
#: cut off.
SHUTDOWN_SECONDS = 10


def listen(host: str, port: int) -> socket.socket:
    """Opens a listening socket. Call it before printing the address, so that the address works."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        raise SetupError(
            f"Cannot listen on {host}:{port}: {error}. Choose another with --port."
        ) from None
    # Accepted connections inherit this option. Without it, each small write waits for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def serve(app: ASGIApp, *listeners: socket.socket) -> None:
    config = uvicorn.Config(
        partial(_ending_quietly, app),
        interface="asgi3",
        log_level="warning",
        proxy_headers=False,  # The app reads these itself, by the config's trusted_proxies.
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    uvicorn.Server(config).run(list(listeners))


async def _ending_quietly(app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
    """Runs the app, and ends a request cleanly if a shutdown cancels it.

    uvicorn would log that as a crash and answer 500.
    """
    sent: Message = {}

    async def noting(message: Message) -> None:
        nonlocal sent
        sent = message
        await send(message)

    try:
        await app(scope, receive, noting)
    except asyncio.CancelledError:
        if scope["type"] != "http":
            raise
        # The frame retries after a 503, or after a run's stream ends early. Any other response is
        # left unfinished, so that the client sees that it was cut.
        if not sent:
            await Response(status_code=503)(scope, receive, send)
        elif scope["path"].endswith("/runs") and sent.get("more_body", True):
            await send({"type": "http.response.body"})
