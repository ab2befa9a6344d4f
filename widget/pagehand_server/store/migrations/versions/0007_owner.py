"""The tab that carries a conversation's turn. Null means that nobody has it."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("conversations", sa.Column("owner", sa.Text))
