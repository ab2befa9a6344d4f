"""`pagehand demo`: the static shop on one origin, and its assistant on another."""

import secrets
import tempfile
import threading
import webbrowser
from pathlib import Path

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Receive, Scope, Send

from ..app import build_app
from ..core.config import parse_config
from ..core.errors import SetupError
from ..core.model import BASIC
from ..dashboard import sign_in_link
from ..http.assets import BUILT
from .listen import address, listen, serve

HOST = "127.0.0.1"
DEFAULT_PORT = 8000
# The demo's "How it works" panel, in demo/js/panel.js, gives the same two commands.
REAL_MODEL = """
The model is "basic", which needs no key but only matches words. To try a language model:

  pagehand demo --model anthropic:claude-sonnet-4-6    # hosted; set ANTHROPIC_API_KEY first
  pagehand demo --model llama3.2:3b --base-url http://localhost:11434/v1    # local, with Ollama

In a checkout of Pagehand, write "python build.py demo" for "pagehand demo"."""


def shop_site(origins: list[str]) -> dict[str, object]:
    """Returns the shop's table of settings, for the demo's server and for its static export."""
    return {
        "origins": origins,
        "title": "Slow Kettle",
        "greeting": "Hello! Ask about our teas, your cart or an order.",
        "instructions": "This site is a tea shop. Its order tools need a signed-in visitor.",
        "articles": str(BUILT / "demo" / "help"),
    }


def run_demo(port: int | None, model: str, base_url: str | None, *, open_browser: bool) -> None:
    try:
        shop_listener = listen(HOST, DEFAULT_PORT if port is None else port)
    except SetupError:
        if port is not None:
            raise
        shop_listener = listen(HOST, 0)
    with shop_listener, listen(HOST, 0) as listener, tempfile.TemporaryDirectory() as folder:
        shop_url, assistant_url = address(shop_listener), address(listener)
        site = shop_site([shop_url, shop_url.replace(HOST, "localhost")])
        settings = {
            "model": model,
            "base_url": base_url,
            "database": f"sqlite:///{Path(folder) / 'demo.db'}",
            "sites": {"shop": site},
        }
        secret = secrets.token_urlsafe()
        assistant = build_app(parse_config(settings, "the demo's options"), secret)
        shop = _shop(assistant_url)
        shop_address = shop_listener.getsockname()

        async def by_port(scope: Scope, receive: Receive, send: Send) -> None:
            app = shop if scope.get("server") == shop_address else assistant
            await app(scope, receive, send)

        print(f"Shop:      {shop_url}/\nAssistant: {assistant_url}/")
        print(f"Dashboard: {assistant_url}/dashboard/{sign_in_link(secret)}")
        print("The dashboard's link signs in for an hour. Ctrl-C stops all three.")
        print(REAL_MODEL if model == BASIC else f"\nThe model is {model}.", flush=True)
        if open_browser:
            # This has its own thread, since a browser that runs in the terminal blocks until it is
            # closed.
            threading.Thread(target=webbrowser.open, args=[shop_url], daemon=True).start()
        serve(by_port, shop_listener, listener)


def _shop(assistant_url: str) -> Starlette:
    """Returns an app that serves the shop, with its pages loading the chat from `assistant_url`."""
    folder = BUILT / "demo"

    async def page(request: Request) -> Response:
        path = folder / f"{request.path_params.get('name', 'index')}.html"
        if path not in folder.glob("*.html"):
            return Response("Not Found", 404)
        html = path.read_text(encoding="utf-8")
        return HTMLResponse(html.replace('src="assistant/', f'src="{assistant_url}/'))

    files = Mount("/", StaticFiles(directory=folder))
    return Starlette(routes=[Route("/", page), Route("/{name}.html", page), files])
