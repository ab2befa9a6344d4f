"""Records the tokens that were spent, by site and day, and by conversation."""

import time

import sqlalchemy as sa

from .conversations import IS_OPENED, key_of
from .database import Database
from .tables import conversations, spending

_ADD_TO_CONVERSATION = (
    conversations.update()
    .where(IS_OPENED)
    .values(tokens=sa.func.coalesce(conversations.c.tokens, 0) + sa.bindparam("more"))
)


class Spending:
    def __init__(self, database: Database) -> None:
        insert = database.insert(spending)
        self._add_to_day = insert.on_conflict_do_update(
            index_elements=[spending.c.day, spending.c.site],
            set_={"tokens": spending.c.tokens + insert.excluded.tokens},
        )

    def add(self, site: str, token: str, tokens: int, connection: sa.Connection) -> None:
        """Adds tokens to a conversation and to its site's day.

        Call it in the transaction that charges the site's quota, so that the two agree.
        """
        connection.execute(_ADD_TO_CONVERSATION, key_of(token) | {"more": tokens})
        day = int(time.time() // 86_400)
        connection.execute(self._add_to_day, {"day": day, "site": site, "tokens": tokens})
