"""Keeps the dashboard's derived tables up to date, outside visitors' requests.

To digest a conversation is to read it once and rewrite its rows in `digests`, `questions` and
`uses`. That happens whenever its `version` has changed, and also fills the tables after an upgrade.
The rows are deleted with their conversation.
"""

import time
from collections.abc import Callable, Iterator
from typing import Any

import sqlalchemy as sa

from ..store import Database
from ..store.tables import UNDIGESTED, conversations, digests, questions, uses
from . import search, transcripts
from .filters import DAY
from .transcripts import Transcript
from .turns import FAILURES

#: How many conversations are digested in one transaction. On SQLite every visitor waits for it.
BATCH = 100

Row = dict[str, Any]

# Without the order, PostgreSQL expects most rows to match, and reads the table, not the index.
_WAITING = sa.select(conversations.c.id).where(UNDIGESTED).order_by(conversations.c.updated_at)
_NEXT = _WAITING.with_for_update(skip_locked=True)


def catch_up(database: Database, go_on: Callable[[], bool] = lambda: True) -> int:
    """Digests every conversation changed until now, while `go_on()`. Returns how many are left."""
    due = _WAITING.where(conversations.c.updated_at <= time.time())
    while True:
        with database.reading() as connection:
            if connection.scalar(due.limit(1)) is None:
                return 0
            if not go_on():
                return connection.execute(
                    sa.select(sa.func.count()).select_from(due.subquery())
                ).scalar_one()
        with database.writing() as connection:
            started = time.monotonic()
            ids = connection.scalars(_NEXT.limit(BATCH)).all()
            _write(connection, transcripts.load(connection, ids))
        # After a full batch, the pause lets visitors write, since locks are not fair. After an
        # empty one, it waits for rows that a visitor or another replica has locked.
        if len(ids) in (0, BATCH):
            time.sleep(max((time.monotonic() - started) / 4, 0.01))


def _write(connection: sa.Connection, batch: list[Transcript]) -> None:
    ids = [transcript.id for transcript in batch]
    for table, rows_of in ((digests, _digest), (uses, _uses), (questions, _questions)):
        connection.execute(table.delete().where(table.c[0].in_(ids)))
        if rows := [row for transcript in batch for row in rows_of(transcript)]:
            connection.execute(table.insert(), rows)
    done = conversations.update().values(digested=conversations.c.version)
    connection.execute(done.where(conversations.c.id.in_(ids)))


def _digest(transcript: Transcript) -> Iterator[Row]:
    if not transcript.entries:
        return
    turns = transcript.turns
    yield {
        "id": transcript.id,
        "site": transcript.site,
        "subject": transcript.subject,
        "updated_at": transcript.updated_at,
        "failed": bool(transcript.failures) or any(turn.mishap for turn in turns),
        "declined": any(call.state == "declined" for call in transcript.calls),
        "unanswered": any(turn.unanswered for turn in turns),
        "helpful": any(turn.rating == "helpful" for turn in turns),
        "unhelpful": any(turn.rating == "unhelpful" for turn in turns),
        # The pieces are joined by line breaks, which no search term has, so a term cannot match
        # across two.
        "text": "\n".join(dict.fromkeys(map(search.folded, _searchable(transcript)))),
    }


def _searchable(transcript: Transcript) -> Iterator[str]:
    for entry in transcript.entries:
        yield from search.wordings(entry.text) if entry.role == "assistant" else [entry.text]
        yield from (source["title"] or source["id"] for source in entry.sources)
        yield entry.comment or ""
        for call in entry.calls:
            yield from (call.name, call.label, *search.strings_in(call.arguments))


def _questions(transcript: Transcript) -> Iterator[Row]:
    for number, turn in enumerate(transcript.turns):
        yield {
            "conversation_id": transcript.id,
            "position": turn.question.position,
            "site": transcript.site,
            "day": int(turn.question.created_at // DAY),
            "asked_at": turn.question.created_at,
            "conversations": int(number == 0),
            "answered": int(turn.verdict == "answered"),
            "unanswered": int(turn.unanswered),
            "helpful": int(turn.rating == "helpful"),
            "unhelpful": int(turn.rating == "unhelpful"),
            "comment": turn.answer and turn.answer.comment,
            "verdict": turn.verdict,
        }


def _uses(transcript: Transcript) -> Iterator[Row]:
    for position, call in enumerate(transcript.calls):
        yield {
            "conversation_id": transcript.id,
            "position": position,
            "name": call.name,
            "site": transcript.site,
            "created_at": call.created_at,
            "duration_ms": call.duration_ms,
            "failed": int(call.state in FAILURES),
        }
