"""Finished conversations, written straight to the tables for the dashboard to show."""

import secrets
import time

from pagehand_server.store import tables

#: In every result and memo, and so never to be seen.
PRIVATE = "card-4242-private"


def call(name, state="succeeded", ms=None, arguments=None, **columns):
    return {
        "id": f"call_{secrets.token_hex(12)}",
        "name": name,
        "label": name,
        "arguments": arguments or {},
        "read_only": True,
        "timeout": 30,
        "state": state,
        "claimant": "frame",
        "result": f'{{"error": "{PRIVATE}"}}',
        "late_result": None,
        "sources": None,
        "duration_ms": ms,
        "deadline": 0,
        "by_agent": False,
        **columns,
    }


def conversation(question, calls=(), answer="Done.", ago=0, notes=None, **columns):
    """One turn, as rows by table. `notes` are columns of its last message, and other keywords of
    `conversations`.
    """
    id, at = secrets.token_hex(12), columns.pop("at", time.time() - ago)
    head = {"id": id, "token_hash": id, "site": "shop", "subject": None, "turn": "closed"}
    said = [("user", question), *[("assistant", "")] * bool(calls)]
    said += [("assistant", answer)] * bool(answer)
    blank = dict.fromkeys(("ending", "gave_up", "rating", "comment"))
    last = {len(said) - 1: notes or {}}
    own = {"conversation_id": id, "created_at": at}
    return {
        tables.conversations: [head | {"version": 1, "created_at": at, "updated_at": at} | columns],
        tables.messages: [
            own
            | {"position": n, "id": f"m{n}", "role": role, "text": text, "memo": [PRIVATE]}
            | blank
            | last.get(n, {})
            for n, (role, text) in enumerate(said)
        ],
        tables.calls: [
            own | {"message_position": 1, "position": n} | one for n, one in enumerate(calls)
        ],
    }


def write(database, *conversations):
    """Returns their ids."""
    with database.writing() as connection:
        for table in (tables.conversations, tables.messages, tables.calls):
            if rows := [row for one in conversations for row in one[table]]:
                connection.execute(table.insert(), rows)
    return [one[tables.conversations][0]["id"] for one in conversations]
