"""Gathers each tool's figures: its calls, failures and times."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import sqlalchemy as sa

from ..store.tables import offers, uses
from .filters import Condition, Filters

#: Every list of tools is cut to this length, since a visitor can offer any name and a model can
#: call any.
MAX_NAMES = 500


@dataclass
class Usage:
    name: str
    calls: int
    failures: int
    median_ms: float | None
    p95_ms: float | None


def usage(connection: sa.Connection, filters: Filters) -> list[Usage]:
    """Returns each tool's figures, most called first. Times cover the calls that reported one."""
    name, duration = uses.c["name", "duration_ms"]
    counts = (sa.func.count(), sa.func.sum(uses.c.failed), sa.func.count(duration))
    query = sa.select(name, *counts).where(*_counted(filters)).group_by(name)
    tools = connection.execute(query.order_by(counts[0].desc(), name).limit(MAX_NAMES)).all()
    # The index has each tool's times in order, so a percentile is read at an offset, with no
    # sorting.
    times = sa.select(duration).where(
        name == sa.bindparam("tool"), duration.is_not(None), *_counted(filters)
    )
    times = times.order_by(duration.desc()).limit(sa.bindparam("take")).offset(sa.bindparam("skip"))

    def from_the_top(tool: str, skip: int, take: int) -> float | None:
        found = connection.scalars(times, {"tool": tool, "skip": skip, "take": take}).all()
        return fmean(found) if found else None

    return [
        Usage(
            tool,
            calls,
            failures,
            from_the_top(tool, (timed - 1) // 2, 2 - timed % 2) if timed else None,
            from_the_top(tool, timed // 20, 1) if timed else None,
        )
        for tool, calls, failures, timed in tools
    ]


def never_called(connection: sa.Connection, filters: Filters) -> Sequence[sa.Row[Any]]:
    """Returns the rows of `offers` whose tools were not called on that same site in the period."""
    same = (uses.c.name == offers.c.name, uses.c.site == offers.c.site)
    query = sa.select(offers).where(~sa.exists().where(*same, uses.c.created_at >= filters.since))
    query = query.where(offers.c.offered_at >= filters.since, *_offered(filters))
    return connection.execute(query.order_by(offers.c.site, offers.c.name).limit(MAX_NAMES)).all()


def offered_names(connection: sa.Connection, filters: Filters) -> Sequence[str]:
    query = sa.select(offers.c.name).where(*_offered(filters)).distinct()
    return connection.scalars(query.order_by(offers.c.name).limit(MAX_NAMES)).all()


def _offered(filters: Filters) -> list[Condition]:
    return [offers.c.site == filters.site] if filters.site else []


def _counted(filters: Filters) -> list[Condition]:
    found = [uses.c.created_at >= filters.since] if filters.days else []
    return [*found, uses.c.site == filters.site] if filters.site else found
