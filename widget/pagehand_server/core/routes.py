"""What a frame can ask, of the server or of a static site's worker. See docs/protocol.md."""

import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from . import intake, turns
from .backend import Backend, Result
from .contract import ArgumentError
from .conversation import Conversation
from .errors import Refusal
from .model import CallRequest
from .offer import check_count
from .run import Run
from .snapshot import snapshot

Json = dict[str, Any]


@dataclass(frozen=True)
class Incoming:
    """A request, without its transport."""

    backend: Backend
    token: str
    tab: str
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


def _claim(conversation: Conversation, request: Incoming) -> bool:
    id, body = request.call_id, request.body
    claimant, approved = body["claimant"], bool(body.get("approved"))
    conversation.expire(now := time.time())
    try:
        written = body.get("arguments")
        given = None if written is None else CallRequest("", written).parsed()
        return turns.claim(conversation, request.tab, id, claimant, approved, now, given)
    except ArgumentError as error:
        raise Refusal(400, "bad_arguments", str(error)[:500]) from None


async def _decline(request: Incoming) -> Json:
    return await request.act(lambda c: turns.decline(c, request.tab, request.call_id, time.time()))


async def _abandon(request: Incoming) -> Json:
    return await request.act_as_owner(lambda c: c.abandon(request.call_id))


async def _report(request: Incoming) -> Json:
    backend, body = request.backend, request.body
    site = backend.site(request.site)
    outcome = await backend.work(lambda: intake.outcome(body, site, backend.limits))
    about = body.get("durationMs"), body.get("displays")
    # Nothing expires here: a result that an outage held up is better than "unknown".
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


#: By path below api/: the method, and what answers, with JSON or with a run's events.
ROUTES: dict[str, tuple[str, Callable[[Incoming], Awaitable[Json | Run]]]] = {
    "conversations": ("POST", _create),
    "conversation": ("GET", lambda r: _show(r, lambda c: c.expire(time.time()))),
    "conversation/stop": ("POST", _stop),
    "conversation/take": ("POST", _take),
    "runs": ("POST", _run),
    "feedback": ("POST", _rate),
    "calls/{id}/claim": ("POST", lambda r: r.act(lambda c: _claim(c, r))),
    "calls/{id}/decline": ("POST", _decline),
    "calls/{id}/refuse": ("POST", _refuse),
    "calls/{id}/abandon": ("POST", _abandon),
    "calls/{id}/result": ("POST", _report),
}
