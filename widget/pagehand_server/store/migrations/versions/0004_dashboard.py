"""Adds feedback, tokens, and the tables that the dashboard derives from conversations.

The derived tables start empty. Every conversation counts as changed, so the dashboard fills them.
"""

import hashlib

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

_COUNTS = ("conversations", "answered", "unanswered", "helpful", "unhelpful")
# In the release of migration 0001, the `basic` model's text began like this when it had no answer.
# Nothing else recorded that.
_NO_ANSWER = "Sorry, I don't have an answer for that. %"


def upgrade() -> None:
    for name in ("rating", "comment", "mishap"):
        op.add_column("messages", sa.Column(name, sa.Text))
    op.add_column("messages", sa.Column("gave_up", sa.Boolean))
    op.add_column("conversations", sa.Column("tokens", sa.BigInteger))
    op.add_column("conversations", sa.Column("digested", sa.Integer))
    _partial("ix_undigested", "conversations", "updated_at", "coalesce(digested, -1) <> version")
    _partial("ix_open", "calls", "deadline", "state IN ('pending', 'awaiting_approval', 'claimed')")
    _create_tables()
    _keep_days()
    _judge_basic()
    _keep_last_spending()


def _partial(name: str, table: str, column: str, where: str) -> None:
    condition = sa.text(where)
    op.create_index(name, table, [column], sqlite_where=condition, postgresql_where=condition)


def _owner(name: str) -> sa.Column[str]:
    owner = sa.ForeignKey("conversations.id", ondelete="CASCADE")
    return sa.Column(name, sa.Text, owner, primary_key=True)


def _create_tables() -> None:
    flags = ("failed", "declined", "unanswered", "helpful", "unhelpful")
    op.create_table(
        "digests",
        _owner("id"),
        sa.Column("site", sa.Text, nullable=False),
        sa.Column("subject", sa.Text),
        sa.Column("updated_at", sa.Double, nullable=False, index=True),
        *(sa.Column(name, sa.Boolean, nullable=False) for name in flags),
        sa.Column("text", sa.Text, nullable=False),
    )
    op.create_table(
        "questions",
        _owner("conversation_id"),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("site", sa.Text, nullable=False),
        sa.Column("day", sa.Integer, nullable=False),
        sa.Column("asked_at", sa.Double, nullable=False),
        *(sa.Column(name, sa.Integer, nullable=False) for name in _COUNTS),
        sa.Column("verdict", sa.Text),
        sa.Column("comment", sa.Text),
    )
    _partial("ix_gaps", "questions", "asked_at", "unanswered + unhelpful > 0")
    op.create_table(
        "uses",
        _owner("conversation_id"),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("site", sa.Text, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("duration_ms", sa.Double),
        sa.Column("failed", sa.Integer, nullable=False),
        sa.Index("ix_uses", "name", "duration_ms", "site", "created_at", "failed"),
    )
    for table, counts in (("days", _COUNTS), ("spending", ("tokens",))):
        op.create_table(
            table,
            sa.Column("day", sa.Integer, primary_key=True),
            sa.Column("site", sa.Text, primary_key=True),
            *(sa.Column(name, sa.BigInteger, nullable=False) for name in counts),
        )


def _keep_days() -> None:
    """Creates the triggers that sum `questions` into `days`.

    Triggers keep the totals right however a conversation is deleted.
    """
    for event, row, sign in (("INSERT", "NEW", ""), ("DELETE", "OLD", "-")):
        name = f"pagehand_days_{event.lower()}"
        add = f"""
            INSERT INTO days (day, site, {", ".join(_COUNTS)})
            VALUES ({row}.day, {row}.site, {", ".join(f"{sign}{row}.{c}" for c in _COUNTS)})
            ON CONFLICT (day, site)
            DO UPDATE SET {", ".join(f"{c} = days.{c} + excluded.{c}" for c in _COUNTS)};"""
        body = f"BEGIN {add} END"
        if op.get_bind().dialect.name == "postgresql":
            # The lock admits one transaction at a time, since two that updated the days in
            # different orders would deadlock.
            lock = f"PERFORM pg_advisory_xact_lock({int.from_bytes(b'pagedays')});"
            op.execute(
                f"CREATE OR REPLACE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql "
                f"AS $$ BEGIN {lock} {add} RETURN NULL; END $$"
            )
            body = f"EXECUTE FUNCTION {name}()"
        op.execute(f"CREATE TRIGGER {name} AFTER {event} ON questions FOR EACH ROW {body}")


def _judge_basic() -> None:
    """Fills in `gave_up` for the `basic` model's stored answers.

    They are known by having no memo or `basic`'s own, since a language model's step always had one
    of its own.
    """
    op.execute(
        sa.text(
            "UPDATE messages SET gave_up = (text LIKE :no_answer) "
            "WHERE role = 'assistant' AND text <> '' AND ending IS NULL "
            "AND (memo IS NULL OR CAST(memo AS TEXT) LIKE :own)"
        ).bindparams(no_answer=_NO_ANSWER, own='{"basic":%')
    )


def _keep_last_spending() -> None:
    """Copies each site's token counter into `spending`. Earlier days were not recorded."""
    connection = op.get_bind()
    keep = sa.text(
        "INSERT INTO spending (day, site, tokens) "
        "SELECT CAST(ends_at / 86400 AS INTEGER) - 1, :site, count FROM counters WHERE key = :key"
    )
    for site in connection.scalars(sa.text("SELECT DISTINCT site FROM conversations")).all():
        key = hashlib.sha256(f"tokens:{site}".encode()).hexdigest()
        connection.execute(keep, {"site": site, "key": key})
