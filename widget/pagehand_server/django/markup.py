"""Writes the tags that put the chat on a page."""

import json
import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from django.forms.utils import flatatt
from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.templatetags.static import static
from django.urls import NoReverseMatch, reverse
from django.utils.html import escape, format_html, format_html_join

from .identity import identity_of
from .options import read_options


@dataclass(frozen=True)
class Chat:
    """What a page asks of its chat."""

    #: Static files: the Python script, and then the modules that it imports.
    files: Sequence[str] = ()
    #: The script tag's `data-` attributes, by their names without that prefix.
    data: Mapping[str, object] = field(default_factory=dict)
    #: Whether this is the admin's chat, which has the tool `navigate`.
    admin: bool = False
    #: Whether the page only says who is signed in, and shows no chat.
    hidden: bool = False


def write_tags(request: HttpRequest, chat: Chat) -> str:
    options, identity = read_options(), identity_of(request)
    # `cache_page` stores a page before any middleware has added `Vary: Cookie`, and would hand this
    # user's token to the next visitor. Django's cache reads this flag before it stores a page.
    request._cache_update_cache = False
    nonce = _nonce(request)
    data: dict[str, object] = {"key": options.site, "identity": identity}
    if identity and not chat.hidden:
        data["load"] = "idle"
    data |= chat.data
    if declarations := data.get("declarations"):
        data["declarations"] = static(declarations)
    # A docked chat narrows the page, so its script must run before the page is first drawn.
    common = {"nonce": nonce, "defer": not data.get("dock")}
    scripts = [{"src": f"{options.url}/pagehand.js", **_prefixed(data), **common}]
    renewal = _renewal_url() if identity else None
    setup = {"renew": renewal, "admin": chat.admin, "hidden": chat.hidden}
    if any(setup.values()):
        scripts.append({"src": static("pagehand/django.js"), **_prefixed(setup), **common})
    if chat.files:
        script, *modules = chat.files
        config = _config(script, modules)
        scripts.append({"type": "py", "src": static(script), "config": config, "nonce": nonce})
    tags = format_html_join("", "\n<script{}></script>", ([flatatt(each)] for each in scripts))
    # Under CSRF_USE_SESSIONS or CSRF_COOKIE_HTTPONLY, `pagehand.request` has only this token.
    html: str = format_html('<meta name="csrf-token" content="{}">{}', get_token(request), tags)
    return html


def _prefixed(data: Mapping[str, object]) -> dict[str, object]:
    # Django marks a template's own strings as safe, though a quote in one would end the attribute.
    return {
        f"data-{name.replace('_', '-')}": escape(value) if isinstance(value, str) else value
        for name, value in data.items()
    }


def _config(script: str, modules: Sequence[str]) -> str | None:
    """Returns PyScript's config, which gives each module the path that it has beside the script."""
    folder = posixpath.join(posixpath.dirname(script), "")
    files = {static(module): module.removeprefix(folder) for module in modules}
    return json.dumps({"files": files}) if files else None


def _nonce(request: HttpRequest) -> str | None:
    """Returns the request's CSP nonce, from django-csp or from Django's own middleware."""
    # Both are lazy, and count as false until they have been read.
    nonce = getattr(request, "csp_nonce", getattr(request, "_csp_nonce", None))
    return None if nonce is None else str(nonce)


def _renewal_url() -> str | None:
    try:
        return str(reverse("pagehand:identity"))
    except NoReverseMatch:
        return None
