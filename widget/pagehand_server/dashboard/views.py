"""The dashboard's views: the pages and actions of a signed-in operator."""

import time
from collections.abc import Collection, Mapping
from typing import Any

from starlette.responses import Response, StreamingResponse

from ..core.errors import Refusal
from ..store import Database
from ..store.expiry import expire_overdue
from ..store.retention import delete_conversation, delete_user
from . import export, gaps, overview, transcripts, usage
from .case import as_case
from .digests import catch_up
from .markdown import links
from .visit import Visit

EXPORTS = {
    "jsonl": (export.jsonl, "application/x-ndjson"),
    "csv": (export.spreadsheet, "text/csv"),
}
#: How long a page waits for figures to be brought up to date, before it says what is missing.
PATIENCE_SECONDS = 10
_GONE = "There is no such conversation. It may have been deleted."


class Views:
    def __init__(
        self,
        database: Database,
        sites: Collection[str],
        caps: Mapping[str, int],
        embed: gaps.Embed | None,
    ) -> None:
        self._database = database
        self._sites = sorted(sites)
        self._caps = caps
        self._embed = embed

    def overview(self, visit: Visit) -> Response:
        filters = visit.filters.only("site", "days")
        span = filters.days if filters.days in overview.SPANS else overview.USUAL_SPAN
        context = self._up_to_date()
        with self._database.reading() as connection:
            figures = overview.overview(connection, filters.site, int(span))
        caps = {site: cap for site, cap in self._caps.items() if filters.site in ("", site)}
        return visit.page(
            "overview.html", overview=figures, filters=filters, span=span, caps=caps, **context
        )

    def conversations(self, visit: Visit) -> Response:
        filters, place = visit.filters, visit.place
        context = self._up_to_date(digests=filters.is_derived)
        with self._database.reading() as connection:
            page = transcripts.page(
                connection, filters, place.get("before", ""), place.get("after", "")
            )
            tools = {*usage.offered_names(connection, filters)}
            # The user's own conversations are counted separately, since a search for their id also
            # finds other users' orders with that number.
            user = filters.user or filters.q
            theirs = transcripts.count_of_user(connection, user, filters.site) if user else 0
        tools.update(*(transcript.tools for transcript in page.transcripts))
        return visit.page(
            "conversations.html",
            page=page,
            filters=filters,
            place=place,
            tools=sorted(tools),
            theirs=theirs,
            deleted=visit.request.query_params.get("deleted"),
            **context,
        )

    def transcript(self, visit: Visit) -> Response:
        filters = visit.filters
        self._up_to_date(digests=False)
        with self._database.reading() as connection:
            found = transcripts.load(connection, [visit.id])
        if not found:
            raise Refusal(404, "no_conversation", _GONE)
        context = {"filters": filters, "place": visit.place, "back": _way_back(visit)}
        return visit.page("transcript.html", 200, transcript=found[0], **context)

    def case(self, visit: Visit) -> Response:
        with self._database.reading() as connection:
            found = transcripts.load(connection, [visit.id])
            if not found or not found[0].turns:
                raise Refusal(404, "no_conversation", _GONE)
            text = as_case(connection, found[0])
        headers = {"Content-Disposition": f'attachment; filename="case-{found[0].id}.yaml"'}
        return Response(text, headers=headers, media_type="application/yaml")

    def link(self, visit: Visit) -> Response:
        """Shows the whole address of a link in an answer, and asks before it is opened.

        The request names the link by its place, which keeps the address out of access logs.
        """
        query = visit.request.query_params
        with self._database.reading() as connection:
            found = transcripts.load(connection, [visit.id])
        steps = (step for transcript in found for turn in transcript.turns for step in turn.steps)
        for step in (step for step in steps if str(step.position) == query.get("message")):
            for index, link in enumerate(links(step.text)):
                if str(index) == query.get("index"):
                    return visit.page("link.html", link=link, id=visit.id, position=step.position)
        raise Refusal(404, "no_link", "There is no such link. It may have been deleted.")

    def questions(self, visit: Visit) -> Response:
        filters = visit.filters.only("site", "days", "unanswered", "unhelpful")
        context = self._up_to_date()
        with self._database.reading() as connection:
            rows = gaps.latest(connection, filters)
        return visit.page(
            "questions.html",
            groups=gaps.grouped(rows, self._embed),
            count=len(rows),
            most=gaps.MOST,
            in_full=visit.place.get("all", ""),
            by_meaning=self._embed is not None,
            filters=filters,
            deleted=visit.request.query_params.get("deleted"),
            **context,
        )

    def tools(self, visit: Visit) -> Response:
        filters = visit.filters.only("site", "days")
        context = self._up_to_date() | {"filters": filters, "max_names": usage.MAX_NAMES}
        with self._database.reading() as connection:
            used, idle = usage.usage(connection, filters), usage.never_called(connection, filters)
        return visit.page("tools.html", 200, used=used, idle=idle, **context)

    def export(self, visit: Visit) -> Response:
        kind = visit.path.partition(".")[2]
        write, media_type = EXPORTS[kind]
        name = f"conversations-{time.strftime('%Y-%m-%d', time.gmtime())}.{kind}"
        return StreamingResponse(
            write(self._database, visit.filters),
            headers={"Content-Disposition": f'attachment; filename="{name}"'},
            media_type=media_type,
        )

    def delete(self, visit: Visit) -> Response:
        """Deletes a conversation.

        It may be gone already, since a double click sends the form twice.
        """
        back = _way_back(visit, deleted="1")
        delete_conversation(self._database, visit.id)
        return visit.redirect(back)

    def delete_user(self, visit: Visit) -> Response:
        filters = visit.filters.only("user", "site")
        if not filters.user:
            raise Refusal(400, "bad_request", "The address names no user. Nothing was deleted.")
        delete_user(self._database, filters.user, filters.site or None)
        return visit.redirect(filters.query(deleted="user"))

    def _up_to_date(self, *, digests: bool = True) -> dict[str, Any]:
        """Does any upkeep that the sweeper has not done yet, and returns the context for a list."""
        end = time.monotonic() + PATIENCE_SECONDS

        def go_on() -> bool:
            return time.monotonic() < end

        expire_overdue(self._database, 0, go_on)
        return {"sites": self._sites, "behind": catch_up(self._database, go_on) if digests else 0}


def _way_back(visit: Visit, **more: str) -> str:
    place = visit.place
    path = "questions" if place.pop("from", "") else ""
    return path + visit.filters.query(**place, **more)
