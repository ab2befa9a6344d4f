"""Adds the index that finds a user's conversations without reading anybody else's."""

from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.execute(
        "CREATE INDEX ix_history ON conversations (substr(subject, 1, 200), site, updated_at, id) "
        "WHERE subject IS NOT NULL"
    )
