"""The dashboard's routes.

Every link, redirect and cookie path is relative, so it works under any prefix, even one that a
proxy strips without saying so.
"""

import re
from collections.abc import Callable, Collection, Mapping
from urllib.parse import parse_qsl

from anyio import CapacityLimiter, to_thread
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from ..core.errors import Refusal
from ..store import Counters, Database
from . import access
from .filters import as_query
from .gaps import Embed
from .pages import FILES, HEADERS
from .views import EXPORTS, Views
from .visit import COOKIE, Visit

_FORM_BYTES = 16_384
_DESTINATION = re.compile(
    r"(overview|questions|tools|conversations/\w+|export\.(csv|jsonl))?(\?[!-~]*)?", re.ASCII
)

_View = Callable[[Visit], Response]


def dashboard_routes(
    database: Database,
    secret: str,
    sites: Collection[str],
    client_address: Callable[[Request], str],
    caps: Mapping[str, int] | None = None,
    embed: Embed | None = None,
) -> list[BaseRoute]:
    """Returns the dashboard's routes, to be mounted under a prefix.

    `client_address` says whose sign-in attempts count together. `caps` has each site's
    `daily_tokens`, and `embed` is the server's embedder, if it has one anyway.
    """
    views = Views(database, sites, caps or {}, embed)
    return _Dashboard(database, secret, client_address).routes(views)


class _Dashboard:
    def __init__(
        self, database: Database, secret: str, client_address: Callable[[Request], str]
    ) -> None:
        self._access = access.Access(Counters(database), secret)
        self._client_address = client_address
        # The dashboard has its own limit on threads. Anybody can try to sign in, and with a locked
        # database those requests would fill the shared ones.
        self._threads = CapacityLimiter(8)

    def routes(self, views: Views) -> list[BaseRoute]:
        return [
            self._route("", views.conversations),
            self._route("overview", views.overview),
            self._route("questions", views.questions),
            self._route("conversations/{id}", views.transcript),
            self._route("conversations/{id}/case.yaml", views.case),
            self._route("conversations/{id}/link", views.link),
            self._route("conversations/{id}/delete", views.delete, "POST"),
            self._route("user/delete", views.delete_user, "POST"),
            self._route("tools", views.tools),
            *(self._route(f"export.{kind}", views.export) for kind in EXPORTS),
            self._route("sign-out", self._sign_out, "POST"),
            self._route("sign-in", self._sign_in, "GET", "POST", public=True),
            *(self._route(name, _file, public=True) for name in FILES),
        ]

    def _route(self, path: str, view: _View, *methods: str, public: bool = False) -> Route:
        async def endpoint(request: Request) -> Response:
            visit = Visit(request, path, "../" * path.count("/") or "./")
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

    def _respond(self, view: _View, visit: Visit, public: bool) -> Response:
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

    def _sign_in(self, visit: Visit) -> Response:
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

    def _sign_out(self, visit: Visit) -> Response:
        self._access.close(visit.session)
        return _with_cookie(visit.redirect("sign-in"), visit.request, "", 0)


def _file(visit: Visit) -> Response:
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
    """Returns where to go after signing in: `path` if it is a page of the dashboard, or else ""."""
    return path if _DESTINATION.fullmatch(path) else ""


def _with_cookie(response: Response, request: Request, session: str, seconds: int) -> Response:
    # With no path, a browser limits the cookie to the folder that set it, which is the dashboard's.
    secure = access.is_secure(request)
    response.set_cookie(COOKIE, session, seconds, path=None, secure=secure, httponly=True)
    return response
