"""Writes a conversation as a case for `pagehand eval`, with no result, answer or user in it."""

from collections import defaultdict
from typing import Any

import sqlalchemy as sa
import yaml

from ..store.tables import calls
from .transcripts import Transcript
from .turns import FAILURES, Turn

Json = dict[str, Any]

_HEADING = """\
# This case expects what happened in the conversation. Correct whatever should have gone otherwise.
# It has no results, so give your site's answers under `api`, and add what each `answer` must hold.
"""
_NAME_CHARS = 60
_COLUMNS = (
    *calls.c["message_position", "name", "arguments", "edited"],
    *calls.c["state", "reason", "approval", "claimant"],
)


def as_case(connection: sa.Connection, transcript: Transcript) -> str:
    made: defaultdict[int, list[sa.Row[Any]]] = defaultdict(list)
    query = sa.select(*_COLUMNS).where(calls.c.conversation_id == transcript.id)
    for call in connection.execute(query.order_by(calls.c.position)):
        made[call.message_position].append(call)
    case = {
        "name": " ".join(transcript.question.split())[:_NAME_CHARS].rstrip(),
        **({"user": "someone"} if transcript.subject else {}),
        "turns": [_turn(turn, made) for turn in transcript.turns],
    }
    data = {"api": {}, "cases": [case]}
    return _HEADING + yaml.safe_dump(data, sort_keys=False, allow_unicode=True, width=100)


def _turn(turn: Turn, made: defaultdict[int, list[sa.Row[Any]]]) -> Json:
    # The server's own searches are a model's means, and a case expects only what they lead to.
    own = [(s, call) for s in turn.steps for call in made[s.position] if call.claimant != "server"]
    expected = [_call(call, is_last=step is turn.steps[-1]) for step, call in own]
    cites = dict.fromkeys(source["id"] for step in turn.steps for source in step.sources)
    written = {
        "say": turn.question.text,
        "calls": [call for call in expected if call],
        "never": "*" if turn.answer and not own else None,
        "cites": list(cites),
    }
    return {key: value for key, value in written.items() if value}


def _call(call: sa.Row[Any], *, is_last: bool) -> Json | None:
    """Returns a call's entry, or None for one that was cut short or was a slip of the model's."""
    entry = {"tool": call.name} | ({"arguments": call.arguments} if call.arguments else {})
    ends = {"ends": call.state} if call.state in FAILURES else {}
    if call.claimant is None and call.state == "failed":
        # Only the page's refusal of a card tells of the site. The server refuses a model's slips.
        return entry | ends if call.approval else None
    if not call.approval:
        return entry | ends if ends or call.state == "succeeded" else None
    if call.claimant is None or call.state == "declined":
        # No step follows a card that the visitor left for another message.
        was_pressed = call.state == "declined" and not is_last
        return entry | {"card": "decline" if was_pressed else "nothing"}
    return entry | {"card": _allowed(call)} | ends


def _allowed(call: sa.Row[Any]) -> Json | str:
    card: Json = {}
    if call.edited is not None:
        cleared = dict.fromkeys(name for name in call.arguments if name not in call.edited)
        typed = {k: v for k, v in call.edited.items() if (k, v) not in call.arguments.items()}
        card["edit"] = typed | cleared
    # The visitor's file never reached the server, so the case's writer has to supply one.
    if names := [file["name"] for file in call.approval.get("files", ()) if file["required"]]:
        card["files"] = dict.fromkeys(names, "path/to/a/file")
    return {"press": "allow", **card} if card else "allow"
