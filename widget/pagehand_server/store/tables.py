"""The tables as they are now. Change them only together with a migration."""

import sqlalchemy as sa

from ..core.text import storable


class _Text(sa.TypeDecorator[str]):
    """Whatever is written, or compared in a query, is text that both databases take."""

    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> str | None:
        return value and storable(value)


_JSON = sa.JSON(none_as_null=True)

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
)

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
)

# Which tools each site's pages have offered, whether or not the model called them.
offers = sa.Table(
    "offers",
    metadata,
    sa.Column("site", _Text, primary_key=True),
    sa.Column("name", _Text, primary_key=True),
    sa.Column("offered_at", sa.Double, nullable=False),
)

# Requests, sign-ins and tokens, each counted until its window ends. A key is a hash.
counters = sa.Table(
    "counters",
    metadata,
    sa.Column("key", _Text, primary_key=True),
    sa.Column("ends_at", sa.Double, nullable=False),
    sa.Column("count", sa.BigInteger, nullable=False),
)
