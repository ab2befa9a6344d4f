"""What the model gets for each way that a handler can end."""

import asyncio
import sys
from collections import deque
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from types import MappingProxyType
from uuid import UUID

import pytest

from pagehand import ToolError
from support.pages import MemoryPage, call


class Size(Enum):
    SMALL = "s"


@dataclass
class Line:
    size: Size
    price: Decimal


def ending(handler, **options):
    page = MemoryPage()
    page.chat.register_tool(name="t", description="A tool.", handler=handler, **options)
    return *call(page, "t"), page


def raising(error):
    def handler():
        raise error

    return handler


def itself():
    loop = []
    loop += [loop, loop]
    return loop


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (None, None),
        ('{"text": "stays text"}', '{"text": "stays text"}'),
        (10**30, 10**30),
        ({"a": [float("nan"), float("-inf"), Decimal("NaN")]}, {"a": [None, None, None]}),
        ([timedelta(minutes=10), timedelta(seconds=-1.5)], ["PT600S", "-PT1.5S"]),
        ((Line(Size.SMALL, Decimal("1.50")),), [{"size": "s", "price": "1.50"}]),
        (datetime(2026, 1, 31, 14, tzinfo=UTC), "2026-01-31T14:00:00+00:00"),
        (deque([time(9, 30), UUID(int=1)]), ["09:30:00", "00000000-0000-0000-0000-000000000001"]),
        ({3, 10, 2}, [2, 3, 10]),
        (frozenset([1, "a", None]), ["a", 1, None]),
        (
            {1: 0, None: 0, Size.SMALL: 0, date(2026, 1, 31): 0},
            {"1": 0, "null": 0, "s": 0, "2026-01-31": 0},
        ),
        (MappingProxyType({"a": range(2)}), {"a": [0, 1]}),
        ({"a": 1}.items(), [["a", 1]]),
        ({"error": None, "total": 1}, {"error": None, "total": 1}),
    ],
)
def test_a_value_becomes_its_json(value, expected):
    assert ending(lambda: value)[:2] == ("succeeded", expected)


def test_a_returned_error_is_unchanged_and_counts_as_failed():
    value = {"error": "No such order", "code": 404}
    assert ending(lambda: value)[:2] == ("failed", value)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (object, "type object"),
        (bytes, "type bytes"),
        (lambda: Line, "type type"),
        (lambda: [(n for n in [1])], "type generator"),
        (lambda: {"n": 10**5000}, "digits"),
        (lambda: {1: "one", "1": "lost"}, 'two keys become "1"'),
        (itself, "contains itself"),
    ],
)
def test_a_value_with_no_json_form_says_that_the_handler_ran(make, words):
    state, value, _ = ending(lambda: make())
    assert state == "unknown" and words in value["error"] and "ran to its end" in value["error"]


@pytest.mark.parametrize(
    ("handler", "message"),
    [
        (raising(ToolError("Sold out")), "Sold out"),
        (raising(KeyError()), "KeyError"),
        (raising(asyncio.CancelledError()), "CancelledError"),
        (lambda: sys.exit("Bye"), "Bye"),
    ],
)
def test_an_exception_gives_its_message_and_the_console_its_traceback(handler, message):
    state, value, page = ending(handler)
    assert (state, value) == ("failed", {"error": f"Error executing tool: {message}"})
    assert "Traceback" in page.errors[0]


@pytest.mark.parametrize(("read_only", "expected"), [(True, "failed"), (False, "unknown")])
def test_a_write_that_times_out_may_have_happened(read_only, expected):
    state, value, _ = ending(lambda: asyncio.Event().wait(), timeout=0.01, read_only=read_only)
    assert state == expected and "timed out after 0.01 s" in value["error"]
    assert value.get("outcome") == (None if read_only else "unknown")


def test_bad_arguments_name_their_fields_and_the_handler_does_not_run():
    page, ran = MemoryPage(), []

    @page.chat.tool
    def order(lines: list[Line], day: date):
        """Order."""
        ran.append(day)

    error = call(page, "order", {"lines": [{"size": "x", "price": 1}]})[1]["error"]
    assert "lines[0].size: 'x' is not one of" in error and "'day' is a required" in error
    assert "day: expected a date" in call(page, "order", {"lines": [], "day": "soon"})[1]["error"]
    assert ran == []
