"""Adds the arguments that a visitor changed on a card, and the choices under an answer."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("calls", sa.Column("edited", sa.JSON))
    op.add_column("messages", sa.Column("choices", sa.JSON))
