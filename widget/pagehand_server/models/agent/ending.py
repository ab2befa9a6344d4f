"""Decides what becomes of the calls that have no result when an agent's run ends."""

import logging
from collections.abc import Sequence

from ...core.contract import dumps
from ...core.conversation import Message
from .calls import QUESTION, Call
from .interrupts import Interrupt

logger = logging.getLogger("pagehand")


def ask(calls: list[Call], interrupts: list[Interrupt], history: Sequence[Message]) -> None:
    """Gives each interrupt's call a card. An interrupt that has no call gets one, in `calls`."""
    waiting = [call for call in calls if call.is_unanswered]
    own = [call for call in waiting if call.own]
    for interrupt in interrupts:
        unasked = [call for call in waiting if call.card is None]
        if interrupt.call_id:
            found = [call for call in unasked if call.memo["call"] == interrupt.call_id]
        elif interrupt.action:
            found = [call for call in unasked if call.is_like(**interrupt.action)]
        else:
            # A tool that raises an interrupt seldom names its call. With one of each, it is clear.
            found = own if len(own) == len(interrupts) == 1 else []
        if not found:
            calls.append(_call_for(len(calls), interrupt, history))
        call, question = found[0] if found else calls[-1], interrupt.question
        # A question that only spells out the call, as `refund({"amount": 5})`, says less than the
        # card's usual question with the arguments below it.
        if found and question and f"{call.name}(" in question:
            question = None
        call.own, call.card = True, {"question": question, "details": interrupt.details}
        call.memo |= {"interrupt": interrupt.memo, "asked": interrupt.id}
        if interrupt.answers is None:
            logger.warning(
                "An agent's interrupt wants more than a yes or a no, so it is cancelled."
            )
            call.card, call.withdrawn = None, "the chat can only ask for a yes or a no"


def _call_for(position: int, interrupt: Interrupt, history: Sequence[Message]) -> Call:
    """Returns the call for an interrupt that asks about none of those that the run announced.

    Unless the interrupt describes the call in full, id included, the call is bare: it only carries
    a card, and the agent never sees it in its history.

    If the agent repeats an interrupt whose answer it has lost, the call is named as before. Its
    card then shows the arguments again, and warns if the action may have happened.
    """
    memo = {"call": interrupt.id, "message": None, "bare": True}
    if action := interrupt.action:
        if interrupt.call_id:
            memo = {"call": interrupt.call_id, "message": None}
        return Call(position, action["name"], memo, True, dumps(action["args"]))
    stored = (call for message in reversed(history) for call in message.calls)
    earlier = next(
        (call for call in stored if (call.memo or {}).get("asked") == interrupt.id), None
    )
    if earlier and earlier.state == "unknown":
        return Call(position, earlier.name, memo, True, dumps(earlier.arguments))
    return Call(position, QUESTION, memo, True)


def decide(calls: list[Call], *, wrote: bool, pauses: bool, is_stale: bool) -> None:
    """Marks each of the agent's calls that has no result as held, run, abandoned or withdrawn.

    `wrote` says that text followed the last call, `pauses` that the run ended in an interrupt, and
    `is_stale` that the visitor has sent a message which this run has not read.
    """
    awaits_page = not is_stale and any(not call.own for call in calls)
    for call in calls:
        if call.result is not None:
            continue
        if is_stale:
            call.own, call.card, call.withdrawn = True, None, "the visitor sent another message"
            call.memo |= {"stale": True} if not call.has_ended else {}
        if not call.own:
            continue
        went_on = wrote or calls[-1].memo["message"] != call.memo["message"]
        if pauses or (awaits_page and not went_on):
            # The agent runs this call in its next run, when it has what it is waiting for.
            call.memo["held"] = True
        elif call.has_ended or call.withdrawn:
            continue
        elif went_on:
            # Not every agent sends the results of its calls. If it went on, it ran the call.
            call.result = "null"
        elif not (call.record and call.record.approval):
            # The agent is waiting for a tool that does not exist. An allowed call is left open
            # instead, and so ends as unknown.
            call.abandoned = True
