"""Runs a tool's `confirm` function, and gives the answer that `page/host/preview.js` describes."""

import inspect
from dataclasses import replace
from typing import Any

from .._contract.confirm import Confirm
from .._contract.errors import RequestError, ToolError
from .._contract.outcome import Outcome, failure
from .._signature.call import Call
from .execution import cause_of, notice_of
from .tool import Arguments, Tool

Object = dict[str, Any]


def as_read(tool: Tool, limit: int) -> Tool:
    """Return a read whose handler is the tool's preview, so that it runs like any other call."""

    async def run(arguments: Arguments, call: Call) -> Object:
        assert tool.preview
        try:
            made = tool.preview(arguments, call)
            while inspect.isawaitable(made):
                made = await made
        except Exception as error:
            cause = cause_of(error)
            # A RequestError is a ToolError too, but it is not the function's own verdict.
            if not isinstance(cause, ToolError) or isinstance(cause, RequestError):
                raise
            refusal = failure("raised", tool.declaration.name, str(cause) or type(cause).__name__)
            return _refusal(replace(refusal, notice=notice_of(cause)), limit)
        return {"preview": _preview(made)}

    return replace(tool, declaration=replace(tool.declaration, read_only=True), run=run)


def answer(outcome: Outcome, limit: int) -> Object:
    """Return the answer for the host, given how the read of `as_read` ended."""
    if outcome.state == "succeeded":
        return dict(outcome.value)
    # The handler would refuse these arguments too, so there is nothing to ask the visitor.
    if outcome.reason == "invalid":
        return _refusal(outcome, limit)
    return {"fault": outcome.value["error"]}


def _preview(made: object) -> Object:
    confirm = Confirm(made) if isinstance(made, str) else made
    if not isinstance(confirm, Confirm):
        raise TypeError(
            f"confirm must return a question or a pagehand.Confirm; got {type(confirm).__name__}."
        )
    preview = {"question": confirm.question, "danger": bool(confirm.danger)}
    if confirm.show is None:
        return preview
    from .._contract.displays import encode  # A page that shows nothing does not load it.

    return preview | {"display": encode(confirm.show)}


def _refusal(outcome: Outcome, limit: int) -> Object:
    ending = {"state": "failed", "result": outcome.text(limit), "reason": outcome.reason}
    return {"refusal": ending | ({"notice": outcome.notice} if outcome.notice else {})}
