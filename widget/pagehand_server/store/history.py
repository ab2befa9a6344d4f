"""Lists and deletes a signed-in user's conversations on one site."""

import math
from typing import Any

import sqlalchemy as sa

from ..core.errors import Refusal
from .database import Database
from .retention import delete_where
from .tables import belongs_to, conversations, messages

PAGE_SIZE = 20
TITLE_CHARS = 120

_ID, _UPDATED = conversations.c["id", "updated_at"]
_FIRST = (messages.c.conversation_id == _ID, messages.c.position == 0)
_TITLE = sa.select(sa.func.substr(messages.c.text, 1, TITLE_CHARS)).where(*_FIRST).scalar_subquery()


def cursor(updated_at: float, id: str) -> str:
    """Returns a cursor that marks a place in a list of conversations.

    Paging by an offset would get slower as the table grows.
    """
    return f"{updated_at!r}_{id}"


def read_cursor(text: str) -> tuple[float, str]:
    time, _, id = text.partition("_")
    try:
        if math.isfinite(at := float(time)) and id.isprintable():
            return at, id
    except ValueError:
        pass
    raise Refusal(400, "bad_request", "This address names no page of the list.")


class History:
    def __init__(self, database: Database) -> None:
        self._database = database

    def page(self, site: str, subject: str, before: str = "") -> dict[str, Any]:
        """Returns one page of the user's conversations, latest first, and the next page's cursor.

        Conversations with no message are left out.
        """
        query = sa.select(_ID, _UPDATED, _TITLE).where(*_own(site, subject), _TITLE.is_not(None))
        if before:
            at, last = read_cursor(before)
            query = query.where(at >= _UPDATED, (at > _UPDATED) | (last > _ID))
        query = query.order_by(_UPDATED.desc(), _ID.desc()).limit(PAGE_SIZE + 1)
        with self._database.reading() as connection:
            rows = connection.execute(query).all()
        shown = rows[:PAGE_SIZE]
        listed = [{"id": id, "title": title, "updatedAt": at} for id, at, title in shown]
        more = cursor(shown[-1].updated_at, shown[-1].id) if len(rows) > PAGE_SIZE else None
        return {"conversations": listed, "next": more}

    def delete(self, site: str, subject: str, id: str) -> None:
        """Deletes one of the user's conversations.

        It is no error if the conversation is gone or is not theirs, since a request may come twice.
        """
        delete_where(self._database, sa.and_(conversations.c.id == id, *_own(site, subject)))


def _own(site: str, subject: str) -> list[sa.ColumnElement[bool]]:
    return [conversations.c.site == site, belongs_to(subject)]
