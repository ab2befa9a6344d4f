"""Adds why a call did not succeed, how a step ended, and what a site's agent is doing."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    for table, column in (("calls", "reason"), ("calls", "notice"), ("messages", "ending")):
        op.add_column(table, sa.Column(column, sa.Text))
    op.add_column("conversations", sa.Column("lease", sa.JSON))
    op.add_column("calls", sa.Column("memo", sa.JSON))
    by_agent = sa.Column("by_agent", sa.Boolean, nullable=False, server_default=sa.false())
    op.add_column("calls", by_agent)
