"""Why a call did not succeed, and how a step ended."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    for table, column in (("calls", "reason"), ("calls", "notice"), ("messages", "ending")):
        op.add_column(table, sa.Column(column, sa.Text))
