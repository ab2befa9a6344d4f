"""Gathers the overview's figures by day. They are running totals, so no conversation is read."""

import math
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any

import sqlalchemy as sa

from ..store.tables import days, spending
from .cost import Cost
from .filters import DAY, first_day

SPANS = {"7": "Last 7 days", "30": "Last 30 days", "90": "Last 90 days"}
USUAL_SPAN = "30"


@dataclass
class Figures(Cost):
    conversations: int = 0
    answered: int = 0
    unanswered: int = 0
    helpful: int = 0
    unhelpful: int = 0
    #: The conversations that were first charged in these days. Like the tokens, and unlike
    #: `conversations`, this count keeps those that were deleted.
    charged_conversations: int = 0
    #: The part of `tokens` from days for which that count is known.
    counted_tokens: int = 0

    @property
    def tokens_each(self) -> float:
        count = self.charged_conversations
        return self.counted_tokens / count if count > 0 else 0

    @property
    def dollars_each(self) -> float:
        return self.tokens_each * self.dollars / self.priced_tokens if self.priced_tokens else 0

    @property
    def questions(self) -> int:
        return self.answered + self.unanswered

    @property
    def ratings(self) -> int:
        return self.helpful + self.unhelpful

    def sum(self, names: Iterable[str]) -> int:
        return sum(getattr(self, name) for name in names)

    def add(self, counts: Mapping[str, Any]) -> None:
        for field in fields(self):
            setattr(self, field.name, getattr(self, field.name) + (counts.get(field.name) or 0))
        if counts.get("charged_conversations") is not None:
            self.counted_tokens += counts["tokens"]


@dataclass
class Overview:
    #: The figures by the day's number since 1970, oldest first. The last day is today.
    days: dict[int, Figures]
    total: Figures
    #: The total for the period of the same length just before these days.
    before: Figures
    #: The tokens spent today, by site.
    tokens_today: dict[str, int]


def overview(connection: sa.Connection, site: str, span: int) -> Overview:
    today = int(time.time() // DAY)
    shown = {day: Figures() for day in range(first_day(span), today + 1)}
    found = Overview(shown, Figures(), Figures(), {})
    for table in (days, spending):
        query = sa.select(table).where(table.c.day.between(today - 2 * span + 1, today))
        for row in connection.execute(query.where(table.c.site == site) if site else query):
            for figures in (shown[row.day], found.total) if row.day in shown else (found.before,):
                figures.add(row._asdict())
            if table is spending and row.day == today:
                found.tokens_today[row.site] = row.tokens
    return found


def axis_top(most: int) -> int:
    """Returns the top of a chart's axis: a round, even number at or above `most`."""
    unit = 10 ** int(math.log10(max(most, 1)))
    tops = (int(unit * step) for step in (1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10))
    return next(top for top in tops if top >= most and top % 2 == 0)
