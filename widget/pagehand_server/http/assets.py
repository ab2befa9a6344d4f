"""Serves the built web files: the loader, the Python runtime and the chat frame."""

import functools
import logging
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from jinja2.utils import htmlsafe_json_dumps
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from ..core.config import Config, Site
from ..core.errors import SetupError
from .sandbox import sandbox_route

BUILT = Path(__file__).parents[1] / "_built"

logger = logging.getLogger("pagehand")

# The media types are listed here, because the system's own table is unreliable, above all on
# Windows.
_TYPES = {
    ".js": "text/javascript; charset=utf-8",
    ".mjs": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".json": "application/json",
    ".wasm": "application/wasm",
    ".zip": "application/zip",
}
# These folders are named after their content, so no file in one ever changes.
_LASTING = re.compile(r"/runtime/[0-9a-f]{16}/")
_FRAME_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'"
)
_NO_SITE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Chat</title>
<main style="font: 1rem/1.5 system-ui, sans-serif; margin: 2rem 1.5rem">
<p>This chat is not available, because its assistant has no site with this key.</p>
</main>
"""
# Any page may frame this notice, since an unknown site has no list of origins.
_NO_SITE_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
}


def frame_template() -> str:
    if not (BUILT / "web" / "frame.html").exists():
        raise SetupError("The web files are not built. In a checkout, run: python build.py demo")
    return (BUILT / "web" / "frame.html").read_text(encoding="utf-8")


def frame_policy(sites: Iterable[Site], *more: str) -> str:
    """Returns the frame's Content-Security-Policy.

    It allows the images of cards, from the sites' origins, and those that a tool has drawn, as
    blobs.
    """
    images = dict.fromkeys(o for site in sites for o in (*site.origins, *site.image_origins))
    return f"img-src {' '.join(['blob:', *more, *images])}; {_FRAME_POLICY}"


def frame_site(config: Config, key: str) -> dict[str, Any]:
    """Returns a site's settings for the frame. `widget/web/protocol/types.js` has their shape."""
    site = config.sites[key]
    return {
        "key": key,
        "origins": site.origins,
        "imageOrigins": [*site.origins, *site.image_origins],
        "basic": config.uses_basic(key),
        "pageContext": site.page_context,
        "forms": site.forms,
        "requireIdentity": site.require_identity,
        "feedback": site.feedback,
        "history": site.history,
        "api": site.api is not None,
        **site.look(),
        "limits": {
            "maxTools": site.max_tools,
            "maxResultChars": site.max_result_chars,
            "timeout": site.timeout,
        },
    }


def web_routes(config: Config) -> list[BaseRoute]:
    template = frame_template()
    sandbox = sandbox_route(config, (BUILT / "web/sandbox/document.js").read_text(encoding="utf-8"))

    async def frame(request: Request) -> Response:
        key = request.query_params.get("key", "")
        if (site := config.sites.get(key)) is None:
            _warn_of_unknown(key[:100])
            return HTMLResponse(_NO_SITE, 404, _NO_SITE_HEADERS)
        ancestors = " ".join(site.origins)
        headers = {
            "Content-Security-Policy": f"{frame_policy([site])}; frame-ancestors {ancestors}",
            "Cache-Control": "no-cache",
            "X-Content-Type-Options": "nosniff",
            # A page with an embedder policy shows only frames that have one too. "require-corp"
            # would block most cards' images, so it is sent only to a page that asks for it.
            "Cross-Origin-Embedder-Policy": (
                "require-corp" if "isolated" in request.query_params else "credentialless"
            ),
            "Cross-Origin-Resource-Policy": "cross-origin",
        }
        if request.headers.get("Sec-Fetch-Site") == "same-site":
            # This asks for a process of the frame's own, which keeps it usable while Python blocks
            # the page.
            headers["Origin-Agent-Cluster"] = "?1"
        data = htmlsafe_json_dumps(frame_site(config, key))
        return HTMLResponse(template.replace("{{ site }}", data), headers=headers)

    return [Route("/frame.html", frame), sandbox, Mount("/", _Files(directory=BUILT / "web"))]


@functools.lru_cache(maxsize=100)
def _warn_of_unknown(key: str) -> None:
    """Logs an unknown site key once, rather than for each visitor of the mistyped page."""
    logger.warning("A page asked for the site %r, which the config lacks.", key)


class _Files(StaticFiles):
    """Public files, compressed at build time, that any origin may load."""

    def file_response(
        self,
        full_path: str | os.PathLike[str],
        stat_result: os.stat_result,
        scope: Scope,
        status_code: int = 200,
    ) -> Response:
        path = Path(full_path)
        lasting = _LASTING.search(scope["path"])
        headers = {
            "Content-Type": _TYPES.get(path.suffix, "text/plain; charset=utf-8"),
            "Access-Control-Allow-Origin": "*",
            "Cross-Origin-Resource-Policy": "cross-origin",
            "Cache-Control": "public, max-age=31536000, immutable" if lasting else "no-cache",
            "Vary": "Accept-Encoding",
            "X-Content-Type-Options": "nosniff",
        }
        accepted = Headers(scope=scope).get("Accept-Encoding", "").replace(" ", "").split(",")
        for encoding, suffix in (("br", ".br"), ("gzip", ".gz")):
            packed = path.with_name(path.name + suffix)
            if encoding in accepted and packed.exists():
                path, stat_result = packed, packed.stat()
                headers["Content-Encoding"] = encoding
                break
        response = super().file_response(path, stat_result, scope, status_code)
        response.headers.update(headers)
        return response
