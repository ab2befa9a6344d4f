"""The dashboard's routes.

Every link, redirect and cookie path is relative, so it works under any prefix, even one that a
proxy strips without saying so.
"""

import re
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl

from anyio import CapacityLimiter, to_thread
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response, StreamingResponse
from starlette.routing import BaseRoute, Route

from ..core.errors import Refusal
from ..core.text import storable
from ..store import Counters, Database
from ..store.retention import delete_conversation
from . import access, export, transcripts, usage
from .filters import Filters, as_query
from .pages import FILES, HEADERS, render

COOKIE = "pagehand_dashboard"
_FORM_BYTES = 16_384
_DESTINATION = re.compile(r"(tools|conversations/\w+|export\.(csv|jsonl))?(\?[!-~]*)?", re.ASCII)
_EXPORTS = {
    "jsonl": (export.jsonl, "application/x-ndjson"),
    "csv": (export.spreadsheet, "text/csv"),
}


def dashboard_routes(
    database: Database,
    secret: str,
    sites: Collection[str],
    client_address: Callable[[Request], str],
) -> list[BaseRoute]:
    """The routes to mount. `client_address` says whose sign-in attempts count together."""
    return _Dashboard(database, secret, sites, client_address).routes()


@dataclass
class _Visit:
    request: Request
    #: The route's own path, and the way back from it to the dashboard's first page.
    path: str
    root: str
    form: dict[str, str] = field(default_factory=dict)
    #: Empty until the session is known to be open.
    form_token: str = ""

    @property
    def session(self) -> str:
        return self.request.cookies.get(COOKIE, "")

    @property
    def id(self) -> str:
        return storable(self.request.path_params["id"])

    def page(self, template: str, status: int = 200, **context: Any) -> Response:
        return render(template, status, root=self.root, form_token=self.form_token, **context)

    def redirect(self, path: str) -> Response:
        return RedirectResponse(self.root + path, 303)


_View = Callable[[_Visit], Response]


class _Dashboard:
    def __init__(
        self,
        database: Database,
        secret: str,
        sites: Collection[str],
        client_address: Callable[[Request], str],
    ) -> None:
        self._database = database
        self._access = access.Access(Counters(database), secret)
        self._sites = sorted(sites)
        self._client_address = client_address
        # Anybody can try to sign in, and a locked database must not fill the shared threads.
        self._threads = CapacityLimiter(8)

    def routes(self) -> list[BaseRoute]:
        return [
            self._route("", self._conversations),
            self._route("conversations/{id}", self._transcript),
            self._route("conversations/{id}/delete", self._delete, "POST"),
            self._route("tools", self._tools),
            *(self._route(f"export.{kind}", self._export) for kind in _EXPORTS),
            self._route("sign-out", self._sign_out, "POST"),
            self._route("sign-in", self._sign_in, "GET", "POST", public=True),
            *(self._route(name, _file, public=True) for name in FILES),
        ]

    def _route(self, path: str, view: _View, *methods: str, public: bool = False) -> Route:
        async def endpoint(request: Request) -> Response:
            visit = _Visit(request, path, "../" * path.count("/") or "./")
            try:
                if request.method == "POST":
                    visit.form = await _form(request)
                response = await to_thread.run_sync(
                    self._respond, view, visit, public, limiter=self._threads
                )
            except Refusal as refusal:
                response = visit.page("refusal.html", refusal.status, refusal=refusal)
            for name, value in HEADERS.items():
                response.headers.setdefault(name, value)
            return response

        return Route(f"/{path}", endpoint, methods=methods or ["GET"])

    def _respond(self, view: _View, visit: _Visit, public: bool) -> Response:
        if public:
            return view(visit)
        request = visit.request
        if not self._access.is_open(visit.session):
            here = visit.path.format(**request.path_params)
            here += f"?{request.url.query}" if request.url.query else ""
            return visit.redirect(f"sign-in{as_query({'next': _destination(here)})}")
        visit.form_token = self._access.form_token(visit.session)
        sent = visit.form.get("form_token", "")
        if request.method == "POST" and not self._access.is_form_token(visit.session, sent):
            raise Refusal(403, "stale", "That form is out of date. Open its page and try again.")
        return view(visit)

    def _sign_in(self, visit: _Visit) -> Response:
        request = visit.request
        destination = _destination(visit.form.get("next", request.query_params.get("next", "")))
        if self._access.is_open(visit.session):
            return visit.redirect(destination)
        address = self._client_address(request)
        try:
            if request.method == "POST":
                session = self._access.with_secret(visit.form.get("secret", ""), address)
            elif token := request.query_params.get("token"):
                session = self._access.with_link(token, address)
            else:
                return visit.page("sign_in.html", next=destination, refusal=None)
        except Refusal as refusal:
            response = visit.page("sign_in.html", refusal.status, next=destination, refusal=refusal)
            if refusal.status == 429:
                response.headers["Retry-After"] = str(access.seconds_locked())
            return response
        return _with_cookie(visit.redirect(destination), request, session, access.SESSION_SECONDS)

    def _sign_out(self, visit: _Visit) -> Response:
        self._access.close(visit.session)
        return _with_cookie(visit.redirect("sign-in"), visit.request, "", 0)

    def _conversations(self, visit: _Visit) -> Response:
        query = visit.request.query_params
        filters = Filters.read(query)
        with self._database.reading() as connection:
            page = transcripts.page(
                connection, filters, query.get("before", ""), query.get("after", "")
            )
            tools = {*usage.offered_names(connection, filters)}
        tools.update(*(transcript.tools for transcript in page.transcripts))
        return visit.page(
            "conversations.html",
            page=page,
            filters=filters,
            sites=self._sites,
            tools=sorted(tools),
            deleted="deleted" in query,
        )

    def _transcript(self, visit: _Visit) -> Response:
        filters = Filters.read(visit.request.query_params)
        with self._database.reading() as connection:
            found = transcripts.load(connection, [visit.id])
        if not found:
            raise _gone()
        return visit.page("transcript.html", transcript=found[0], filters=filters)

    def _delete(self, visit: _Visit) -> Response:
        filters = Filters.read(visit.request.query_params)
        if not delete_conversation(self._database, visit.id):
            raise _gone()
        return visit.redirect(filters.query(deleted="1"))

    def _tools(self, visit: _Visit) -> Response:
        given = Filters.read(visit.request.query_params)
        filters = Filters(site=given.site, days=given.days)
        with self._database.reading() as connection:
            used, idle = usage.usage(connection, filters), usage.never_called(connection, filters)
        context = {"filters": filters, "sites": self._sites, "max_names": usage.MAX_NAMES}
        return visit.page("tools.html", 200, used=used, idle=idle, **context)

    def _export(self, visit: _Visit) -> Response:
        kind = visit.path.partition(".")[2]
        write, media_type = _EXPORTS[kind]
        name = f"conversations-{time.strftime('%Y-%m-%d', time.gmtime())}.{kind}"
        return StreamingResponse(
            write(self._database, Filters.read(visit.request.query_params)),
            headers={"Content-Disposition": f'attachment; filename="{name}"'},
            media_type=media_type,
        )


def _file(visit: _Visit) -> Response:
    content, media_type = FILES[visit.path]
    return Response(content, headers={"Cache-Control": "max-age=300"}, media_type=media_type)


async def _form(request: Request) -> dict[str, str]:
    if access.is_cross_origin(request):
        raise Refusal(403, "cross_origin", "That form was sent from another site. Nothing changed.")
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > _FORM_BYTES:
            raise Refusal(413, "too_large", f"A form takes at most {_FORM_BYTES:,} bytes.")
    return dict(parse_qsl(body.decode(errors="replace")))


def _destination(path: str) -> str:
    """Where to go after signing in: only ever a page of the dashboard."""
    return path if _DESTINATION.fullmatch(path) else ""


def _with_cookie(response: Response, request: Request, session: str, seconds: int) -> Response:
    # With no path, a browser keeps the cookie for the folder that set it: the dashboard's own.
    secure = access.is_secure(request)
    response.set_cookie(COOKIE, session, seconds, path=None, secure=secure, httponly=True)
    return response


def _gone() -> Refusal:
    return Refusal(
        404, "no_conversation", "There is no such conversation. It may have been deleted."
    )
