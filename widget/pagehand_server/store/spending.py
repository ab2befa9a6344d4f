"""Records the tokens and the money that were spent, by site and day, and by conversation."""

import time

import sqlalchemy as sa

from ..core.usage import Usage
from .conversations import IS_OPENED, key_of
from .database import Database
from .tables import conversations, spending

_DAY_SUMS = [column.name for column in spending.c if not column.primary_key]
_SUMS = [name for name in _DAY_SUMS if name in conversations.c]
_ADD_TO_CONVERSATION = (
    conversations.update()
    .where(IS_OPENED)
    .values({n: sa.func.coalesce(conversations.c[n], 0) + sa.bindparam(f"more_{n}") for n in _SUMS})
    .returning(conversations.c.tokens)
)


class Spending:
    def __init__(self, database: Database) -> None:
        insert = database.insert(spending)
        self._add_to_day = insert.on_conflict_do_update(
            index_elements=[spending.c.day, spending.c.site],
            set_={name: spending.c[name] + insert.excluded[name] for name in _DAY_SUMS},
        )

    def add(
        self, site: str, token: str, tokens: int, usage: Usage | None, connection: sa.Connection
    ) -> None:
        """Adds tokens, and what a provider reported, to a conversation and to its site's day.

        Call it in the transaction that charges the site's quota, so that the two agree.
        """
        sums: dict[str, float] = dict.fromkeys(_SUMS, 0) | {"tokens": tokens}
        if usage:
            sums["input_tokens"], sums["cached_tokens"] = usage.uncached_input, usage.read
            sums["output_tokens"] = usage.output
            if usage.dollars is not None:
                sums["priced_tokens"], sums["dollars"] = usage.charged, usage.dollars
        more = {f"more_{name}": amount for name, amount in sums.items()}
        total = connection.scalar(_ADD_TO_CONVERSATION, key_of(token) | more)
        # A conversation counts while it has tokens. A refund can take it back to none.
        sums["charged_conversations"] = 0 if total is None else (total > 0) - (total > tokens)
        day = int(time.time() // 86_400)
        connection.execute(self._add_to_day, {"day": day, "site": site, **sums})
