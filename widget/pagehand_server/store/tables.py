"""The tables as they are now. Change them only together with a migration."""

from typing import Any

import sqlalchemy as sa

from ..core.text import storable


class _Text(sa.TypeDecorator[str]):
    """A text column that passes every value through `storable`, so both databases accept it."""

    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> str | None:
        return value and storable(value)


_JSON = sa.JSON(none_as_null=True)

# SQLite uses a partial index only for a query that repeats its condition, with no parameters.
UNDIGESTED = sa.text("coalesce(digested, -1) <> version")
IS_OPEN = sa.text("state IN ('pending', 'awaiting_approval', 'claimed')")
IS_GAP = sa.text("unanswered + unhelpful > 0")


def _partial(name: str, column: str, condition: sa.TextClause) -> sa.Index:
    return sa.Index(name, column, sqlite_where=condition, postgresql_where=condition)


def _owner(name: str) -> sa.Column[str]:
    return sa.Column(name, sa.ForeignKey("conversations.id", ondelete="CASCADE"), primary_key=True)


def _usage() -> list[sa.Column[Any]]:
    """Returns the columns that sum what providers reported; see `core/usage.py`.

    `priced_tokens` is the part of the row's `tokens` that `dollars` paid for.
    """
    counts = ("input_tokens", "cached_tokens", "output_tokens", "priced_tokens")
    kinds: dict[str, Any] = dict.fromkeys(counts, sa.BigInteger) | {"dollars": sa.Double}
    return [sa.Column(name, kinds[name], nullable=False, server_default="0") for name in kinds]


metadata = sa.MetaData()

# Times are seconds since 1970, which both databases store and compare alike.
conversations = sa.Table(
    "conversations",
    metadata,
    sa.Column("id", _Text, primary_key=True),
    sa.Column("token_hash", _Text, nullable=False, unique=True),
    sa.Column("site", _Text, nullable=False),
    sa.Column("subject", _Text),
    sa.Column("turn", _Text, nullable=False),
    sa.Column("version", sa.Integer, nullable=False),
    sa.Column("created_at", sa.Double, nullable=False),
    sa.Column("updated_at", sa.Double, nullable=False, index=True),
    sa.Column("lease", _JSON),
    sa.Column("owner", _Text),
    sa.Column("tokens", sa.BigInteger),
    *_usage(),
    # The version from which this conversation's `digests`, `questions` and `uses` were written.
    sa.Column("digested", sa.Integer),
    _partial("ix_undigested", "updated_at", UNDIGESTED),
)


def belongs_to(subject: str) -> sa.ColumnElement[bool]:
    """Returns the condition that selects exactly this user's conversations, using `ix_history`.

    That index holds only the start of a user's id, since PostgreSQL refuses a long key. It is
    defined only in its migration, because SQLAlchemy cannot read an index on an expression back
    from SQLite.
    """
    start = sa.func.substr(conversations.c.subject, *map(sa.literal_column, ("1", "200")))
    whole = conversations.c.subject
    # A short id is tested in full by its start. Testing it twice would mislead PostgreSQL's
    # planner.
    rest = whole.is_not(None) if len(subject) < 200 else whole == subject
    return (start == subject[:200]) & rest


messages = sa.Table(
    "messages",
    metadata,
    sa.Column(
        "conversation_id", sa.ForeignKey("conversations.id", ondelete="CASCADE"), primary_key=True
    ),
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("id", _Text, nullable=False),
    sa.Column("role", _Text, nullable=False),
    sa.Column("text", _Text, nullable=False),
    sa.Column("memo", _JSON),
    sa.Column("created_at", sa.Double, nullable=False),
    sa.Column("ending", _Text),
    sa.Column("choices", _JSON),
    sa.Column("rating", _Text),
    sa.Column("comment", _Text),
    sa.Column("mishap", _Text),
    sa.Column("gave_up", sa.Boolean),
)

calls = sa.Table(
    "calls",
    metadata,
    sa.Column(
        "conversation_id", sa.ForeignKey("conversations.id", ondelete="CASCADE"), primary_key=True
    ),
    sa.Column("message_position", sa.Integer, primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("id", _Text, nullable=False),
    sa.Column("name", _Text, nullable=False),
    sa.Column("label", _Text, nullable=False),
    sa.Column("arguments", _JSON, nullable=False),
    sa.Column("read_only", sa.Boolean, nullable=False),
    sa.Column("timeout", sa.Double, nullable=False),
    sa.Column("state", _Text, nullable=False),
    sa.Column("approval", _JSON),
    sa.Column("edited", _JSON),
    sa.Column("claimant", _Text),
    sa.Column("result", _Text),
    sa.Column("late_result", _Text),
    sa.Column("sources", _JSON),
    sa.Column("duration_ms", sa.Double),
    sa.Column("created_at", sa.Double, nullable=False),
    sa.Column("deadline", sa.Double, nullable=False),
    sa.Column("reason", _Text),
    sa.Column("notice", _Text),
    sa.Column("displays", _JSON),
    sa.Column("by_agent", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("memo", _JSON),
    sa.Column("target", _Text),
    _partial("ix_open", "deadline", IS_OPEN),
)

# Which tools each site's pages have offered, whether or not the model called them.
offers = sa.Table(
    "offers",
    metadata,
    sa.Column("site", _Text, primary_key=True),
    sa.Column("name", _Text, primary_key=True),
    sa.Column("offered_at", sa.Double, nullable=False),
)

# Counts of requests, sign-ins and tokens, each kept until its window ends. Keys are hashed, except
# the two of `erasure.py`.
counters = sa.Table(
    "counters",
    metadata,
    sa.Column("key", _Text, primary_key=True),
    sa.Column("ends_at", sa.Double, nullable=False),
    sa.Column("count", sa.BigInteger, nullable=False),
)

# The tokens that each site was charged. Days count from 1970, in UTC.
spending = sa.Table(
    "spending",
    metadata,
    sa.Column("day", sa.Integer, primary_key=True),
    sa.Column("site", _Text, primary_key=True),
    sa.Column("tokens", sa.BigInteger, nullable=False),
    *_usage(),
    # How many conversations were first charged on this day. It is null where that is not known.
    sa.Column("charged_conversations", sa.BigInteger),
)

# `dashboard/digests.py` derives all of the following tables from the conversations. This one has a
# row for each conversation, by which the dashboard filters and searches.
digests = sa.Table(
    "digests",
    metadata,
    _owner("id"),
    sa.Column("site", _Text, nullable=False),
    sa.Column("subject", _Text),
    sa.Column("updated_at", sa.Double, nullable=False, index=True),
    *(
        sa.Column(name, sa.Boolean, nullable=False)
        for name in ("failed", "declined", "unanswered", "helpful", "unhelpful")
    ),
    # A search scans this column. It has no full-text index, because FTS5 keeps a deleted row's
    # words until its whole index is rewritten.
    sa.Column("text", _Text, nullable=False),
)

# Each question adds 0 or 1 to each of these counts for its day. A conversation is counted with its
# first question.
_COUNTS = ("conversations", "answered", "unanswered", "helpful", "unhelpful")

questions = sa.Table(
    "questions",
    metadata,
    _owner("conversation_id"),
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("site", _Text, nullable=False),
    sa.Column("day", sa.Integer, nullable=False),
    sa.Column("asked_at", sa.Double, nullable=False),
    *(sa.Column(name, sa.Integer, nullable=False) for name in _COUNTS),
    sa.Column("verdict", _Text),
    sa.Column("comment", _Text),
    _partial("ix_gaps", "asked_at", IS_GAP),
)

# The sums of `questions` by day and site. Triggers update them as questions are inserted and
# deleted.
days = sa.Table(
    "days",
    metadata,
    sa.Column("day", sa.Integer, primary_key=True),
    sa.Column("site", _Text, primary_key=True),
    *(sa.Column(name, sa.BigInteger, nullable=False) for name in _COUNTS),
)

# A row for each call. One index holds all that the dashboard's Tools page needs.
uses = sa.Table(
    "uses",
    metadata,
    _owner("conversation_id"),
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("name", _Text, nullable=False),
    sa.Column("site", _Text, nullable=False),
    sa.Column("created_at", sa.Double, nullable=False),
    sa.Column("duration_ms", sa.Double),
    sa.Column("failed", sa.Integer, nullable=False),
    sa.Index("ix_uses", "name", "duration_ms", "site", "created_at", "failed"),
)
