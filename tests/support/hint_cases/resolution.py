"""Hints that are strings, or evaluated late."""

import functools
import sys
from datetime import date
from typing import NotRequired, TypedDict

from pagehand._contract.errors import RegistrationError
from pagehand._signature.function import inspect_function

from .kit import (
    bound,
    check,
    equal,
    raises,
    run,
    same,
    schema_of,
)

LOCAL_TYPES = """
import datetime
from dataclasses import dataclass
from enum import Enum
from typing import Annotated, NotRequired, TypedDict

def build(register):
    class Colour(Enum):
        RED = "red"

    class Wrap(TypedDict):
        colour: Colour
        note: Annotated[NotRequired[str], "On the card."]

    @dataclass
    class Gift:
        wrap: Wrap
        date: datetime.date | None = None

    def tool(gifts: list[Gift], spare: "Colour") -> "Unknown": ...

    return register(tool)
"""


@check
def string_hints_resolve_even_to_local_classes():
    for header in ["", "from __future__ import annotations"]:
        arguments = {"gifts": [{"wrap": {"colour": "red"}, "date": "2026-01-31"}], "spare": "red"}
        keywords = run(header + LOCAL_TYPES)["build"](functools.partial(bound, arguments=arguments))
        equal(keywords["gifts"][0].date, date(2026, 1, 31))
        assert keywords["gifts"][0].wrap["colour"] is keywords["spare"]
        equal(keywords["spare"].name, "RED")


@check
def qualifiers_count_inside_string_hints():
    class Query(TypedDict):
        text: "str"
        page: "NotRequired[int]"

    equal(schema_of(Query)["required"], ["text"])


if sys.version_info >= (3, 14):

    @check
    def lazy_hints_and_type_statements():
        names = run(
            "type Days = list[Day]\n"
            "type Loop = list[Loop]\n"
            "def tool(days: Days, more: list[Day] | None = None) -> Unknown: ...\n"
            "def broken(fine: int, value: list[Unknown]): ...\n"
            "def looping(value: Loop): ...\n"
            "from datetime import date as Day\n"
        )
        arguments = {"days": ["2026-01-31"], "more": []}
        same(bound(names["tool"], arguments), {"days": [date(2026, 1, 31)], "more": []})
        raises(RegistrationError, ['"value"', "Unknown"], inspect_function, names["broken"])
        raises(RegistrationError, ['"value"', "itself"], inspect_function, names["looping"])
