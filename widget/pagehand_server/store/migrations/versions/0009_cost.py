"""Adds the kinds of tokens and their price, and has the search's text made again without accents.

What was spent before has only its total, so its kinds and its price are zero.
"""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    for table in ("conversations", "spending"):
        for name in ("input_tokens", "cached_tokens", "output_tokens", "priced_tokens"):
            op.add_column(table, sa.Column(name, sa.BigInteger, nullable=False, server_default="0"))
        op.add_column(table, sa.Column("dollars", sa.Double, nullable=False, server_default="0"))
    op.add_column("spending", sa.Column("charged_conversations", sa.BigInteger))
    _estimate_conversations()
    op.execute("UPDATE conversations SET digested = NULL WHERE digested IS NOT NULL")


def _estimate_conversations() -> None:
    """Works out how many conversations each earlier day's tokens were for.

    Deleted conversations left no count, so the mean of the site's remaining ones stands for all.
    """
    connection = op.get_bind()
    means = "SELECT site, avg(tokens) FROM conversations WHERE tokens > 0 GROUP BY site"
    estimate = sa.text(
        "UPDATE spending SET charged_conversations = round(tokens / :mean) WHERE site = :site"
    )
    for site, mean in connection.exec_driver_sql(means).all():
        connection.execute(estimate, {"site": site, "mean": float(mean)})
