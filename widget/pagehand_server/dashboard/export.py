"""Exports conversations as JSON Lines and as CSV, a batch at a time."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterator
from itertools import dropwhile
from typing import Any

from ..store import Database
from ..store.expiry import expire_overdue
from . import transcripts
from .digests import catch_up
from .filters import Filters
from .formats import iso
from .transcripts import Transcript
from .turns import Turn

_BATCH = 200
_COLUMNS = (
    *("conversation", "site", "user", "time", "role", "text", "sources"),
    *("tool", "arguments", "outcome", "duration_ms"),
)
# A spreadsheet that expects semicolons or tabs ignores CSV's quotes, and starts a cell after each
# of them. So every such piece of a cell is checked for a formula.
_PIECE = re.compile(r"[^;\t\r\n]+")


def jsonl(database: Database, filters: Filters) -> Iterator[str]:
    for batch in _batches(database, filters):
        # The JSON is escaped to ASCII, since some readers also break lines at U+2028 and the like.
        yield "".join(json.dumps(_record(transcript)) + "\n" for transcript in batch)


def spreadsheet(database: Database, filters: Filters) -> Iterator[str]:
    # Excel takes a file for UTF-8 only if it has the byte-order mark.
    yield "\ufeff" + ",".join(_COLUMNS) + "\r\n"
    for batch in _batches(database, filters):
        text = io.StringIO()
        writer = csv.DictWriter(text, _COLUMNS)
        for transcript in batch:
            for row in _rows(transcript):
                writer.writerow({column: inert(cell) for column, cell in row.items()})
        yield text.getvalue()


def inert(cell: str) -> str:
    """Returns the cell with an apostrophe wherever a spreadsheet could see a formula start."""
    cell = _PIECE.sub(lambda piece: "'" * _is_formula(piece[0]) + piece[0], cell)
    return "'" + cell if cell.lstrip(" ").startswith(("\t", "\r", "\n")) else cell


def _is_formula(text: str) -> bool:
    seen = dropwhile(lambda c: c == '"' or c.isspace() or not c.isprintable(), text)
    return unicodedata.normalize("NFKC", next(seen, "")).startswith(("=", "+", "-", "@", "−"))


def _batches(database: Database, filters: Filters) -> Iterator[list[Transcript]]:
    # The ids are listed first, so that a conversation that changes meanwhile is exported only once,
    # and a slow download holds no connection.
    expire_overdue(database, 0, lambda: True)
    if filters.is_derived:
        catch_up(database)
    with database.reading() as connection:
        ids = transcripts.matching(connection, filters)
    for start in range(0, len(ids), _BATCH):
        with database.reading() as connection:
            batch = transcripts.load(connection, ids[start : start + _BATCH])
        yield batch


def _record(transcript: Transcript) -> dict[str, Any]:
    turns = {turn.question.position: turn for turn in transcript.turns}
    cost = transcript.cost
    return {
        "id": transcript.id,
        "site": transcript.site,
        "user": transcript.subject,
        "created_at": iso(transcript.created_at),
        "updated_at": iso(transcript.updated_at),
        "tokens": cost.tokens or None,
        "input_tokens": cost.input_tokens,
        "cached_tokens": cost.cached_tokens,
        "output_tokens": cost.output_tokens,
        "dollars": round(cost.dollars, 9) if cost.priced_tokens else None,
        "messages": [
            {
                "role": entry.role,
                "time": iso(entry.created_at),
                "text": entry.text,
                "sources": entry.sources,
                **_judged(turns.get(entry.position)),
                "feedback": entry.rating and {"rating": entry.rating, "comment": entry.comment},
                "calls": [
                    {
                        "id": call.id,
                        "tool": call.name,
                        "arguments": call.arguments,
                        "outcome": call.state,
                        "duration_ms": call.duration_ms,
                    }
                    for call in entry.calls
                ],
            }
            for entry in transcript.entries
        ],
    }


def _judged(turn: Turn | None) -> dict[str, str | None]:
    return {"outcome": turn.verdict, "mishap": turn.mishap} if turn else {}


def _rows(transcript: Transcript) -> Iterator[dict[str, str]]:
    head = {"conversation": transcript.id, "site": transcript.site}
    head["user"] = transcript.subject or ""
    outcomes = {turn.question.position: turn.verdict or turn.mishap for turn in transcript.turns}
    for entry in transcript.entries:
        if entry.text:
            yield head | {
                "time": iso(entry.created_at),
                "role": entry.role,
                "text": entry.text,
                "sources": ", ".join(source["id"] for source in entry.sources),
                "outcome": outcomes.get(entry.position) or "",
            }
        if entry.rating:
            yield head | {
                "time": iso(entry.created_at),
                "role": "feedback",
                "text": entry.comment or "",
                "outcome": entry.rating,
            }
        for call in entry.calls:
            yield head | {
                "time": iso(call.created_at),
                "role": "tool",
                "tool": call.name,
                "arguments": json.dumps(call.arguments, ensure_ascii=False),
                "outcome": call.state,
                "duration_ms": "" if call.duration_ms is None else f"{call.duration_ms:.1f}",
            }
