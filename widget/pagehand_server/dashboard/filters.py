"""Reads the operator's filters from a page's address, and turns them into SQL."""

import dataclasses
import time
from collections.abc import Mapping
from urllib.parse import urlencode

import sqlalchemy as sa

from ..core.errors import Refusal
from ..core.text import storable
from ..store.tables import belongs_to, calls, conversations, digests, messages
from . import search
from .turns import FAILURES

DAY = 86_400
PERIODS = {"1": "Last 24 hours", "7": "Last 7 days", "30": "Last 30 days", "90": "Last 90 days"}
#: Each key is both a query parameter and a column of `digests`.
SWITCHES = {
    "unanswered": "Unanswered",
    "unhelpful": "Not helpful",
    "helpful": "Helpful",
    "declined": "Declined calls",
    "failed": "Failures only",
}

Condition = sa.ColumnElement[bool]


@dataclasses.dataclass(frozen=True)
class Filters:
    """Each field is a query parameter, empty when it is not set."""

    q: str = ""
    user: str = ""
    site: str = ""
    tool: str = ""
    failed: str = ""
    unanswered: str = ""
    unhelpful: str = ""
    helpful: str = ""
    declined: str = ""
    days: str = ""

    @classmethod
    def read(cls, query: Mapping[str, str]) -> "Filters":
        given = {f.name: storable(query.get(f.name, "")).strip() for f in dataclasses.fields(cls)}
        # The user's id is taken exactly as given, since even trimming it could give another user's.
        given["user"] = query.get("user", "")
        if given["user"] != storable(given["user"]):
            raise Refusal(400, "bad_request", "In the address, user must be plain text.")
        for name, allowed in {"days": list(PERIODS), **{s: ["1"] for s in SWITCHES}}.items():
            if given[name] not in ("", *allowed):
                expected = f"In the address, {name} must be {' or '.join(allowed)}, or left out."
                raise Refusal(400, "bad_request", expected)
        return cls(**given)

    def query(self, **changes: str) -> str:
        return as_query(vars(self) | changes)

    def only(self, *names: str) -> "Filters":
        return Filters(**{name: getattr(self, name) for name in names})

    @property
    def since(self) -> float:
        """When the period began. Its days are whole ones, as they are on the overview."""
        if self.days == "1":
            return time.time() - DAY
        return first_day(int(self.days)) * DAY if self.days else 0

    @property
    def search_is_cut(self) -> bool:
        terms = search.terms(self.q)
        return len(terms) > search.TERMS or any(len(term) > search.TERM_CHARS for term in terms)

    @property
    def is_derived(self) -> bool:
        """Whether these filters need the `digests` table, which must then be up to date."""
        return bool(self.q) or any(getattr(self, name) for name in SWITCHES)

    @property
    def table(self) -> sa.Table:
        """The table to list from. Both choices have `id`, `site`, `subject` and `updated_at`."""
        return digests if self.is_derived else conversations

    def conditions(self) -> list[Condition]:
        """Returns the filters as conditions on `table`. Empty conversations are never listed."""
        listed = self.table.c
        found = [listed[name] == sa.true() for name in SWITCHES if getattr(self, name)]
        if self.user:
            found.append(listed.subject == self.user if self.is_derived else belongs_to(self.user))
        if self.site:
            found.append(listed.site == self.site)
        if self.days:
            found.append(listed.updated_at >= self.since)
        found += (_mentions(t[: search.TERM_CHARS]) for t in search.terms(self.q)[: search.TERMS])
        if self.tool:
            states: list[Condition] = [calls.c.state.in_(FAILURES)] if self.failed else []
            states += [calls.c.state == "declined"] if self.declined else []
            own = (calls.c.conversation_id == listed.id, calls.c.name == self.tool)
            found += (sa.exists().where(*own, state) for state in states or [sa.true()])
        if self.table is conversations:
            found.append(sa.exists().where(messages.c.conversation_id == listed.id))
        return found


def first_day(span: int) -> int:
    """Returns the number of the first of the last `span` days in UTC. Today is one of them."""
    return int(time.time() // DAY) - span + 1


def as_query(values: Mapping[str, str]) -> str:
    """Returns the values that are set as a query with its "?", or "" if none is set."""
    pairs = {name: value for name, value in values.items() if value}
    return f"?{urlencode(pairs)}" if pairs else ""


def _mentions(term: str) -> Condition:
    return sa.or_(
        digests.c.text.contains(search.folded(term), autoescape=True),
        digests.c.id == term,
        sa.func.lower(digests.c.subject) == sa.func.lower(term),
    )
