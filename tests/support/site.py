"""A site with a real login: an HttpOnly session cookie and a CSRF check, as in Django."""

import asyncio
import mimetypes

from starlette.applications import Starlette
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route

SESSION = "secret-session-value"
CSRF = "csrf-token-value"


class Site:
    def __init__(self):
        #: By path: text, bytes, or a whole Response.
        self.files = {}
        self.headers = {}
        #: The bodies that reached /api/write.
        self.writes = []
        methods = ["GET", "POST", "PUT", "DELETE"]
        self.app = Starlette(
            routes=[
                Route("/login", self.login),
                Route("/api/me", self.me, methods=methods),
                Route("/api/write", self.write, methods=["POST"]),
                Route("/api/status/{status:int}", self.status, methods=methods),
                Route("/{path:path}", self.file, methods=methods),
            ]
        )

    async def login(self, request):
        response = HTMLResponse("<h1>Sign in</h1>")
        if "user" in request.query_params:
            response.set_cookie("session", SESSION, httponly=True)
            response.set_cookie("csrftoken", CSRF)
        return response

    async def me(self, request):
        if request.cookies.get("session") != SESSION:
            return RedirectResponse("/login?next=/api/me", 302)
        if request.method != "GET" and request.headers.get("X-CSRFToken") != CSRF:
            return JSONResponse({"detail": "CSRF token missing"}, 403)
        body = await request.json() if await request.body() else None
        query = request.query_params.multi_items()
        return JSONResponse({"user": "customer", "query": query, "body": body})

    async def write(self, request):
        body = await request.json()
        self.writes.append(body)
        await asyncio.sleep(body.get("seconds", 0))
        return JSONResponse({"written": len(self.writes)})

    async def status(self, request):
        return JSONResponse({"detail": "No such order"}, request.path_params["status"])

    async def file(self, request):
        path = "/" + request.path_params["path"]
        content = self.files.get(path)
        if content is None:
            return Response(status_code=204 if path == "/favicon.ico" else 404)
        if isinstance(content, Response):
            return content
        kind = mimetypes.guess_type(path)[0] or "text/html"
        return Response(content, media_type=kind, headers=self.headers)
