"""Adds the tab that owns a conversation's turn, and a card for each write that has not started.

A null owner means that nobody has the turn.
"""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

conversations = sa.table("conversations", sa.column("id"), sa.column("version", sa.Integer))
calls = sa.table(
    "calls",
    sa.column("conversation_id"),
    sa.column("state", sa.Text),
    sa.column("approval", sa.JSON),
    sa.column("read_only", sa.Boolean),
    sa.column("by_agent", sa.Boolean),
)


def upgrade() -> None:
    op.add_column("conversations", sa.Column("owner", sa.Text))
    _ask_before_pending_writes()


def _ask_before_pending_writes() -> None:
    """Makes pending writes await approval, as they were stored when a write did not ask for it.

    Their cards have no Edit button, since no schema was stored.
    """
    unasked = (calls.c.state == "pending") & ~calls.c.read_only & ~calls.c.by_agent
    # The version is raised, so that an open tab accepts the new snapshot.
    op.execute(
        conversations.update()
        .where(conversations.c.id.in_(sa.select(calls.c.conversation_id).where(unasked)))
        .values(version=conversations.c.version + 1)
    )
    op.execute(
        calls.update().where(unasked).values(state="awaiting_approval", approval={"question": None})
    )
