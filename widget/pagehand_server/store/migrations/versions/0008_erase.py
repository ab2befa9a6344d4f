"""Asks `erasure.py` for one pass: earlier releases could leave deleted text in a SQLite file."""

from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    if op.get_bind().dialect.name == "sqlite":
        op.execute(
            "INSERT OR IGNORE INTO counters (key, ends_at, count) "
            "SELECT 'rewrite', 0, 1 FROM conversations LIMIT 1"
        )
