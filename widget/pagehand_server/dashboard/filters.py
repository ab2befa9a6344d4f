"""What the operator has narrowed a page to, as it stands in the address and in SQL."""

import dataclasses
import json
import re
import time
from collections.abc import Mapping
from urllib.parse import urlencode

import sqlalchemy as sa

from ..core.errors import Refusal
from ..core.text import storable
from ..store.tables import calls, conversations, messages

#: The other states are a success, a call still open, or one that certainly did not run.
FAILURES = ("failed", "unknown")
PERIODS = {"1": "Last 24 hours", "7": "Last 7 days", "30": "Last 30 days"}
FILTER_CHARS = 200
_WORDS = 10

Condition = sa.ColumnElement[bool]


@dataclasses.dataclass(frozen=True)
class Filters:
    """Each field is a query parameter, empty when it is not set."""

    q: str = ""
    site: str = ""
    tool: str = ""
    failed: str = ""
    days: str = ""

    @classmethod
    def read(cls, query: Mapping[str, str]) -> "Filters":
        given = {f.name: storable(query.get(f.name, "")).strip() for f in dataclasses.fields(cls)}
        if max(map(len, given.values())) > FILTER_CHARS or len(given["q"].split()) > _WORDS:
            limit = f"A search takes at most {_WORDS} words and {FILTER_CHARS} characters."
            raise Refusal(400, "bad_request", limit)
        for name, allowed in (("days", list(PERIODS)), ("failed", ["1"])):
            if given[name] not in ("", *allowed):
                expected = f"In the address, {name} must be {' or '.join(allowed)}, or left out."
                raise Refusal(400, "bad_request", expected)
        return cls(**given)

    def query(self, **changes: str) -> str:
        return as_query(vars(self) | changes)

    @property
    def since(self) -> float:
        return time.time() - int(self.days) * 86400 if self.days else 0

    def conditions(self) -> list[Condition]:
        """On `conversations`. One that nobody wrote in is never listed."""
        found = [_has(messages), *map(_mentions, self.q.split())]
        if self.site:
            found.append(conversations.c.site == self.site)
        if self.days:
            found.append(conversations.c.updated_at >= self.since)
        failures = [calls.c.state.in_(FAILURES)] if self.failed else []
        if self.tool:
            found.append(_has(calls, calls.c.name == self.tool, *failures))
        elif self.failed:
            found.append((conversations.c.turn == "failed") | _has(calls, *failures))
        return found


def as_query(values: Mapping[str, str]) -> str:
    """Those that are set, after a question mark; or nothing."""
    pairs = {name: value for name, value in values.items() if value}
    return f"?{urlencode(pairs)}" if pairs else ""


def _has(table: sa.Table, *conditions: Condition) -> Condition:
    return sa.exists().where(table.c.conversation_id == conversations.c.id, *conditions)


def _mentions(word: str) -> Condition:
    arguments = sa.cast(calls.c.arguments, sa.Text)
    # Stored JSON spells letters beyond ASCII as escapes, which have no case to ignore.
    spellings = {
        json.dumps(w)[1:-1].lower() for w in (word, word.lower(), word.title(), word.upper())
    }
    in_arguments = (_contains(arguments, spelling) for spelling in sorted(spellings))
    return sa.or_(
        conversations.c.id == word,
        _contains(conversations.c.subject, word),
        _has(messages, _contains(messages.c.text, word)),
        _has(calls, sa.or_(_contains(calls.c.name, word), *in_arguments)),
    )


def _contains(column: sa.ColumnElement[str], word: str) -> Condition:
    if all(letter.isascii() or letter.lower() == letter.upper() for letter in word):
        return column.icontains(word, autoescape=True)
    # SQLite's LIKE, and PostgreSQL's in some locales, ignore the case of ASCII letters only.
    cases = (sorted({letter, letter.lower(), letter.upper()}) for letter in word)
    return column.regexp_match("".join(f"(?:{'|'.join(map(re.escape, c))})" for c in cases))
