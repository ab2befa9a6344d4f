"""Serves the document in which a model's code runs.

It is built here rather than served as a file, so that it can never be sent without its policy.
"""

import base64
import hashlib

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from ..core.config import Config


def sandbox_route(config: Config, script: str) -> Route:
    page = f'<!doctype html><meta charset="utf-8"><title>Sandbox</title><script>{script}</script>'
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = (
        # This gives the document an opaque origin, even in a tab of its own. It has no cookies,
        # storage, forms or navigation.
        "sandbox allow-scripts; default-src 'none'; base-uri 'none'; form-action 'none'; "
        # The document's workers inherit these rules. Pyodide's own modules reach them as data:
        # URLs.
        f"script-src 'sha256-{digest}' 'wasm-unsafe-eval' data:; worker-src data:"
    )

    async def serve(request: Request) -> Response:
        site = config.sites.get(request.query_params.get("key", ""))
        ancestors = " ".join(site.origins) if site else "'none'"
        headers = {
            "Content-Security-Policy": f"{policy}; frame-ancestors {ancestors}",
            # A page that isolates itself from other origins cannot embed a document without these
            # two headers.
            "Cross-Origin-Embedder-Policy": "require-corp",
            "Cross-Origin-Resource-Policy": "cross-origin",
            "Cache-Control": "no-cache",
            "X-Content-Type-Options": "nosniff",
        }
        return HTMLResponse(page, 200 if site else 404, headers)

    return Route("/sandbox.html", serve)
