"""Reads all that is stored of one user, the results of their calls included."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from ..core.text import storable
from .database import Database
from .tables import belongs_to, calls, conversations, messages

Row = dict[str, Any]

_TIMES = ("created_at", "updated_at", "deadline")


def conversations_of(database: Database, subject: str, site: str | None) -> dict[str, str]:
    """Returns the site of each of a user's conversations, by its id, oldest first."""
    if subject != storable(subject):
        return {}
    on_site = conversations.c.site == site if site else sa.true()
    query = sa.select(*conversations.c["id", "site"]).where(belongs_to(subject), on_site)
    with database.reading() as connection:
        return dict(connection.execute(query.order_by(conversations.c.created_at)).all())


def records(database: Database, ids: list[str]) -> Iterator[Row]:
    """Yields each conversation that still exists, with its messages and their calls.

    Every column is included, so that one which is added later cannot be forgotten. The exception is
    the hash of the conversation's token, which is a credential.
    """
    with database.reading() as connection:
        head, message, call = (_select(connection, t) for t in (conversations, messages, calls))
    for id in ids:
        with database.reading() as connection:
            # Messages are read before calls, so that a message never lacks its calls.
            heads = _rows(connection, head.where(conversations.c.id == id))
            said = _rows(connection, message.where(messages.c.conversation_id == id))
            made = defaultdict(list)
            for row in _rows(connection, call.where(calls.c.conversation_id == id)):
                made[row.pop("message_position")].append(row)
        for row in heads:
            yield row | {"messages": [each | {"calls": made[each["position"]]} for each in said]}


def _select(connection: sa.Connection, table: sa.Table) -> sa.Select[*tuple[Any, ...]]:
    # A database that an earlier release still uses has fewer columns.
    stored = {column["name"] for column in sa.inspect(connection).get_columns(table.name)}
    wanted = stored - {"token_hash", "conversation_id"}
    return sa.select(*(c for c in table.c if c.name in wanted)).order_by(*table.primary_key)


def _rows(connection: sa.Connection, query: sa.Executable) -> list[Row]:
    rows = [row._asdict() for row in connection.execute(query)]
    for row in rows:
        for name in row.keys() & _TIMES:
            row[name] = datetime.fromtimestamp(row[name], UTC).isoformat()
    return rows
