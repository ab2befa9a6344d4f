"""Sample types, and assertions that need no pytest."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from enum import Enum, IntEnum
from typing import Required, TypedDict

from jsonschema import Draft202012Validator

from pagehand._signature.function import inspect_function

CHECKS: list[Callable[[], None]] = []
CALL = object()
ID = "12345678-1234-5678-1234-567812345678"


def check(function):
    CHECKS.append(function)
    return function


class Size(Enum):
    SMALL = "s"
    LARGE = "l"


class Stars(IntEnum):
    ONE = 1
    TWO = 2


@dataclass
class Line:
    """A line of an order.

    Attributes:
        sku: The product's code.
    """

    sku: str
    size: Size = Size.SMALL
    tags: list[str] = field(default_factory=list)
    total: int = field(init=False, default=0)

    def __post_init__(self):
        if not self.sku:
            raise ValueError("the code is empty")


@dataclass(frozen=True)
class Slot:
    day: date


class Filter(TypedDict, total=False):
    text: Required[str]
    since: date


@dataclass
class Node:
    children: list["Node"]


Tree = list["Tree"]


def taking(hint):
    def tool(value): ...

    tool.__annotations__ = {"value": hint}
    return tool


def schema_of(hint):
    return inspect_function(taking(hint)).parameters["properties"]["value"]


def bound(function, arguments):
    """Bind as the page does: after validation against the schema as it is sent."""
    signature = inspect_function(function)
    schema = json.loads(json.dumps(signature.parameters, allow_nan=False))
    Draft202012Validator.check_schema(schema)
    Draft202012Validator(schema).validate(arguments)
    return signature.bind(arguments, CALL)


def same(actual, expected):
    # repr tells 2 from 2.0, and 1 from True.
    assert repr(actual) == repr(expected), f"expected {expected!r}, got {actual!r}"


def equal(actual, expected):
    assert actual == expected, f"expected {expected!r}, got {actual!r}"


def raises(kind, words, function, *arguments):
    try:
        function(*arguments)
    except kind as error:
        assert all(word in str(error) for word in words), f"expected {words} in: {error}"
    else:
        raise AssertionError(f"expected {kind.__name__} with {words}")


def run(source):
    names = {"__name__": __name__}
    exec(source, names)
    return names
