"""Puts the chat on the admin's pages, for `PAGEHAND["admin"]`. `apps.py` installs it."""

import re
from dataclasses import replace

from django.contrib.admin.sites import AdminSite, all_sites
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from .markup import Chat, write_tags

# The selector takes the form that adds or changes a record, and not a list's search or actions.
_ADMIN = {"dock": True, "forms": "#content-main > form"}
_HEAD_END = re.compile(rb"</head\s*>", re.IGNORECASE)


class AdminChat(MiddlewareMixin):
    def process_view(self, request: HttpRequest, *_: object) -> None:
        # A `{% pagehand %}` in the page then replaces this, instead of writing a second chat.
        if _admin_sites(request):
            request.pagehand_admin_chat = Chat()

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if not (hasattr(request, "pagehand_admin_chat") and _is_page(request, response)):
            return response
        if not (end := _HEAD_END.search(page := response.content)):
            return response
        if any(site.has_permission(request) for site in _admin_sites(request)):
            chat = request.pagehand_admin_chat
            chat = replace(chat, data={**_ADMIN, **chat.data}, admin=True)
        else:
            chat = Chat(hidden=True)
        tags = write_tags(request, chat).encode(response.charset, "xmlcharrefreplace")
        response.content = page[: end.start()] + tags + page[end.start() :]
        if "Content-Length" in response:
            response["Content-Length"] = len(response.content)
        return response


def _admin_sites(request: HttpRequest) -> list[AdminSite]:
    """Returns the admin sites that have the name of the request's URL namespace.

    There are two if a project's own site has kept the name of Django's default one.
    """
    match = request.resolver_match
    name = dict(zip(match.app_names, match.namespaces, strict=False)).get("admin")
    return [site for site in all_sites if site.name == name]


def _is_page(request: HttpRequest, response: HttpResponse) -> bool:
    """Returns whether the response is a page to chat on.

    A download must not hold the user's token. A pop-up for a related record starts with a copy of
    its opener's storage, and would show the same conversation a second time.
    """
    return bool(
        response.get("Content-Type", "").startswith("text/html")
        and not response.streaming
        and response.status_code < 500
        and "Content-Disposition" not in response
        and "_popup" not in request.GET
    )
