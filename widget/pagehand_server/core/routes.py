"""The routes that the server and a static site's worker both answer. See docs/protocol.md."""

import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Literal

from . import approval, bodies, intake, turns
from .backend import Backend, History, Result
from .contract import ArgumentError
from .conversation import Conversation
from .errors import Refusal
from .model import CallRequest
from .offer import check_count
from .operations import WAITING, Operations
from .run import Run
from .snapshot import snapshot

Json = dict[str, Any]


@dataclass(frozen=True)
class Incoming:
    """A request, in the same form whether it came by HTTP or to a static site's worker."""

    backend: Backend
    #: The conversation's token. It is empty for a route that opens no conversation.
    token: str
    tab: str
    #: The request's body, or its query if the method is GET.
    body: Json
    call_id: str = ""
    subject: str | None = None
    #: The key of the conversation's site.
    site: str = ""

    async def change(self, change: Callable[[Conversation], Result]) -> tuple[Conversation, Result]:
        def admitted(conversation: Conversation) -> Result:
            conversation.admit(self.subject)
            return change(conversation)

        return await self.backend.change(self.token, admitted)

    async def act(self, action: Callable[[Conversation], bool]) -> Json:
        conversation, accepted = await self.change(action)
        return {"accepted": accepted, "snapshot": snapshot(conversation, self.body.get("since"))}

    async def act_as_owner(self, action: Callable[[Conversation], bool]) -> Json:
        return await self.act(
            lambda c: turns.as_owner(c, self.tab, self.call_id, lambda: action(c))
        )


async def _create(request: Incoming) -> Json:
    token, conversation = await request.backend.create(request.body["site"], request.subject)
    return {"token": token, "snapshot": snapshot(conversation)}


async def _show(request: Incoming, change: Callable[[Conversation], None]) -> Json:
    return snapshot((await request.change(change))[0], request.body.get("since"))


async def _read(request: Incoming) -> Json:
    return await _show(request, lambda c: c.expire(time.time()))


async def _stop(request: Incoming) -> Json:
    return await _show(request, lambda c: turns.stop(c, request.tab))


async def _take(request: Incoming) -> Json:
    return await request.act(lambda c: turns.inherit(c, request.tab, request.body["from"]))


async def _run(request: Incoming) -> Run:
    backend, given = request.backend, request.body
    site, limits = backend.site(request.site), backend.limits
    check_count(given.get("tools") or [], site)
    outcomes = await backend.work(lambda: intake.read_outcomes(given, site, limits))
    conversation, _ = await request.change(
        lambda c: intake.accept(c, request.tab, given, outcomes, site, limits)
    )
    return await backend.work(lambda: Run(backend, request.token, request.tab, conversation, given))


async def _claim(request: Incoming) -> Json:
    id, written = request.call_id, request.body.get("arguments")
    claimant, approved = request.body["claimant"], bool(request.body.get("approved"))

    def claim(conversation: Conversation) -> bool:
        conversation.expire(now := time.time())
        try:
            given = None if written is None else CallRequest("", written).parsed()
            if given is not None:
                most = request.backend.limits.message_chars
                approval.check_length(given, conversation.call(id, for_card=True).arguments, most)
            return turns.claim(conversation, request.tab, id, claimant, approved, now, given)
        except ArgumentError as error:
            raise Refusal(400, "bad_arguments", str(error)[:500]) from None

    return await request.act(claim)


async def _decline(request: Incoming) -> Json:
    return await request.act(lambda c: turns.decline(c, request.tab, request.call_id, time.time()))


async def _abandon(request: Incoming) -> Json:
    return await request.act_as_owner(lambda c: c.abandon(request.call_id))


async def _report(request: Incoming) -> Json:
    backend, body = request.backend, request.body
    site = backend.site(request.site)
    outcome = await backend.work(lambda: intake.outcome(body, site, backend.limits))
    about = body.get("durationMs"), body.get("displays")
    # Overdue calls are not expired first, because a result that an outage delayed is better than
    # the outcome "unknown".
    return await request.act(
        lambda c: c.report(request.call_id, outcome, site.max_result_chars, *about)
    )


async def _rate(request: Incoming) -> Json:
    if not request.backend.site(request.site).feedback:
        raise Refusal(403, "no_feedback", "The site does not have feedback = true.")
    body = request.body
    await request.change(lambda c: c.rate(body["messageId"], body["rating"], body.get("comment")))
    return {"rating": body["rating"]}


async def _refuse(request: Incoming) -> Json:
    backend, site = request.backend, request.backend.site(request.site)
    outcome = await backend.work(lambda: intake.outcome(request.body, site, backend.limits))
    return await request.act_as_owner(
        lambda c: c.refuse(request.call_id, outcome, site.max_result_chars)
    )


async def _list(request: Incoming) -> Json:
    history, site, user = _history_of(request)
    before = request.body.get("before") or ""
    return await request.backend.work(lambda: history.page(site, user, before))


async def _delete(request: Incoming) -> Json:
    history, site, user = _history_of(request)
    await request.backend.work(lambda: history.delete(site, user, request.body["id"]))
    return {}


def _history_of(request: Incoming) -> tuple[History, str, str]:
    """Returns the history, the site's key and the user. Raises Refusal if there is none."""
    site = request.body["site"]
    if (history := request.backend.history(site)) is None:
        raise Refusal(403, "no_history", "The site does not have history = true.")
    if request.subject is None:
        raise Refusal(401, "no_identity", "Only a signed-in user has a history.")
    return history, site, request.subject


async def _operation(request: Incoming) -> Json:
    operations, name = _operations_of(request), request.body["name"]
    return {"operation": await request.backend.work(lambda: operations.for_page(name))}


async def _search(request: Incoming) -> Json:
    operations, query = _operations_of(request), request.body["query"]
    return {"names": await request.backend.work(lambda: operations.find(query))}


def _operations_of(request: Incoming) -> Operations:
    site = request.body["site"]
    if request.backend.site(site).api is None:
        raise Refusal(404, "no_api", "The site has no api in its config.")
    if (operations := request.backend.operations(site)) is None:
        # Another replica may have the file already, so the frame is made to try again.
        raise Refusal(503, "unavailable", WAITING)
    return operations


@dataclass(frozen=True)
class Admission:
    """What the server checks before it lets a request use a route.

    A static site has one visitor and no users, so it checks nothing.
    """

    #: Whether the request's token opens a conversation. If not, its body names a site.
    by_token: bool
    #: Whether the request counts against `limits.requests_per_address` and `requests_per_visitor`.
    counts_address: bool = False
    counts_visitor: bool = False


@dataclass(frozen=True)
class Route:
    method: Literal["GET", "POST"]
    body: bodies.Body
    admission: Admission
    #: The handler returns JSON, or a run whose events are streamed.
    handler: Callable[[Incoming], Awaitable[Json | Run]]
    status: int = 200


_BY_SITE = Admission(by_token=False)
_BY_SITE_COUNTED = Admission(by_token=False, counts_address=True)
_BY_TOKEN = Admission(by_token=True)
_BY_TOKEN_COUNTED = Admission(by_token=True, counts_address=True, counts_visitor=True)

#: The routes by their path below api/.
ROUTES = {
    "conversations": Route("POST", bodies.SITE, _BY_SITE_COUNTED, _create, status=201),
    "conversation": Route("GET", bodies.SINCE, _BY_TOKEN, _read),
    "conversation/stop": Route("POST", bodies.SINCE, _BY_TOKEN, _stop),
    "conversation/take": Route("POST", bodies.TAKE, _BY_TOKEN, _take),
    "runs": Route("POST", bodies.RUN, _BY_TOKEN_COUNTED, _run),
    "feedback": Route("POST", bodies.FEEDBACK, _BY_TOKEN, _rate),
    "calls/{id}/claim": Route("POST", bodies.CLAIM, _BY_TOKEN, _claim),
    "calls/{id}/decline": Route("POST", bodies.SINCE, _BY_TOKEN, _decline),
    "calls/{id}/refuse": Route("POST", bodies.REPORT, _BY_TOKEN, _refuse),
    "calls/{id}/abandon": Route("POST", bodies.SINCE, _BY_TOKEN, _abandon),
    "calls/{id}/result": Route("POST", bodies.REPORT, _BY_TOKEN, _report),
    "operation": Route("GET", bodies.OPERATION, _BY_SITE, _operation),
    "operations": Route("GET", bodies.SEARCH, _BY_SITE_COUNTED, _search),
    "history": Route("GET", bodies.LISTING, _BY_SITE, _list),
    "history/delete": Route("POST", bodies.DELETION, _BY_SITE, _delete),
}
