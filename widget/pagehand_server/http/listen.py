"""Opens ports and serves on them."""

import socket

import uvicorn
from starlette.types import ASGIApp

from ..core.errors import SetupError

#: Seconds that answers under way get to finish after SIGTERM. Their frames resume any that do not.
SHUTDOWN_SECONDS = 10


def listen(host: str, port: int) -> socket.socket:
    """Bound before anything is announced, so that an address that is printed works."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        raise SetupError(
            f"Cannot listen on {host}:{port}: {error}. Choose another with --port."
        ) from None
    # Accepted connections inherit this; without it each small write waits for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def serve(app: ASGIApp, *listeners: socket.socket) -> None:
    config = uvicorn.Config(
        app,
        log_level="warning",
        proxy_headers=False,  # The app reads them, from the config's trusted_proxies.
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    uvicorn.Server(config).run(list(listeners))
