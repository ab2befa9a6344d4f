"""Loads conversations for the dashboard, which never sees a call's result or a memo."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

import sqlalchemy as sa

from ..core.citations import admits_no_answer, resolve
from ..store.history import cursor, read_cursor
from ..store.tables import calls, conversations, messages
from .cost import Cost
from .filters import Filters
from .turns import FAILURES, Entry, Turn, turns_of

PAGE_SIZE = 25

_HEAD = conversations.c["id", "site", "subject", "turn", "created_at", "updated_at"]
_COST = conversations.c[*(each.name for each in fields(Cost))]
_MESSAGE = (
    *messages.c["conversation_id", "position", "role", "text", "created_at"],
    *messages.c["gave_up", "ending", "mishap", "rating", "comment"],
)
_CALL = (
    *calls.c["conversation_id", "message_position", "id", "name", "label"],
    sa.func.coalesce(calls.c.edited, calls.c.arguments).label("arguments"),
    calls.c.edited.is_not(None).label("edited"),
    *calls.c["read_only", "state", "duration_ms", "sources", "created_at", "by_agent"],
    calls.c.late_result.is_not(None).label("late"),
    calls.c.claimant.is_not(None).label("claimed"),
)


@dataclass
class Transcript:
    id: str
    site: str
    subject: str | None
    turn: str
    created_at: float
    updated_at: float
    cost: Cost
    entries: list[Entry] = field(default_factory=list)

    @cached_property
    def turns(self) -> list[Turn]:
        return turns_of(self.entries, self.turn)

    @property
    def question(self) -> str:
        return next((entry.text for entry in self.entries if entry.role == "user"), "")

    @property
    def calls(self) -> list[sa.Row[Any]]:
        return [call for entry in self.entries for call in entry.calls]

    @property
    def tools(self) -> list[str]:
        return list(dict.fromkeys(call.name for call in self.calls))

    @property
    def failures(self) -> int:
        return sum(call.state in FAILURES for call in self.calls)

    @property
    def cursor(self) -> str:
        return cursor(self.updated_at, self.id)


@dataclass
class Page:
    transcripts: list[Transcript]
    has_newer: bool
    has_older: bool


def page(connection: sa.Connection, filters: Filters, before: str = "", after: str = "") -> Page:
    """Returns the page of conversations before or after a cursor.

    Paging by an offset, or counting the pages, would get slower as the table grows.
    """
    updated_at, id = filters.table.c["updated_at", "id"]
    query = sa.select(id).where(*filters.conditions()).limit(PAGE_SIZE + 1)
    if after:
        at, last = read_cursor(after)
        query = query.where(updated_at >= at, (updated_at > at) | (id > last))
        ids = connection.scalars(query.order_by(updated_at, id)).all()
        if len(ids) <= PAGE_SIZE:
            return page(connection, filters)
        return Page(load(connection, ids[:PAGE_SIZE][::-1]), True, True)
    if before:
        at, last = read_cursor(before)
        query = query.where(updated_at <= at, (updated_at < at) | (id < last))
    ids = connection.scalars(query.order_by(updated_at.desc(), id.desc())).all()
    if before and not ids:
        return page(connection, filters)
    return Page(load(connection, ids[:PAGE_SIZE]), bool(before), len(ids) > PAGE_SIZE)


def matching(connection: sa.Connection, filters: Filters) -> Sequence[str]:
    updated_at, id = filters.table.c["updated_at", "id"]
    query = sa.select(id).where(*filters.conditions())
    return connection.scalars(query.order_by(updated_at.desc(), id.desc())).all()


def count_of_user(connection: sa.Connection, user: str, site: str) -> int:
    query = sa.select(sa.func.count()).select_from(conversations)
    return connection.scalar(query.where(*Filters(user=user, site=site).conditions())) or 0


def _transcript(row: sa.Row[Any]) -> Transcript:
    cost = Cost(**{column.name: row._mapping[column] or 0 for column in _COST})
    return Transcript(**{column.name: row._mapping[column] for column in _HEAD}, cost=cost)


def load(connection: sa.Connection, ids: Sequence[str]) -> list[Transcript]:
    """Loads the conversations with these ids that still exist, in the order given."""
    heads = connection.execute(sa.select(*_HEAD, *_COST).where(conversations.c.id.in_(ids)))
    found = {row.id: _transcript(row) for row in heads}
    # Messages are read before calls, so that an answer that arrives in between is left out whole.
    query = sa.select(*_MESSAGE).where(messages.c.conversation_id.in_(found))
    said = connection.execute(query.order_by(messages.c.position)).all()
    made: defaultdict[tuple[str, int], list[sa.Row[Any]]] = defaultdict(list)
    retrieved: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    query = sa.select(*_CALL).where(calls.c.conversation_id.in_(found))
    for call in connection.execute(query.order_by(calls.c.position)):
        made[call.conversation_id, call.message_position].append(call)
        retrieved[call.conversation_id] |= {source["id"]: source for source in call.sources or ()}
    for id, position, role, written, at, gave_up, *rest in said:
        text, cited = resolve(written, retrieved[id]) if role == "assistant" else (written, [])
        if gave_up is None and text != written and admits_no_answer(written, retrieved[id]):
            gave_up = True
        entry = Entry(position, role, text, cited, at, made[id, position], gave_up, *rest)
        found[id].entries.append(entry)
    return [found[id] for id in ids if id in found]
