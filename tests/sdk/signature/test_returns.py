"""What the model's code is told of a tool's result."""

import functools
from collections.abc import AsyncIterator, Awaitable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from enum import Enum
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, NotRequired, TypedDict

import pytest
from pydantic import BaseModel, Field, computed_field

from pagehand._runtime.tool import definition_of
from pagehand._signature.returns import sketch_result


class State(Enum):
    OPEN = "open"
    SHUT = 2


class Line(TypedDict):
    price: "Decimal"
    note: NotRequired[str | None]


@dataclass
class Node:
    kind: ClassVar[str] = "node"
    children: "list[Node]"
    size: int = field(init=False)


class Order(BaseModel):
    order_id: int = Field(alias="orderId")
    secret: str = Field(exclude=True)
    states: list[State]

    @computed_field
    def total(self) -> float: ...


class Pair(NamedTuple):
    name: str
    count: int


LINE = '{"price": str (decimal), "note": str | None}'


@pytest.mark.parametrize(
    ("hint", "sketch"),
    [
        (list[Line], f"[{LINE}]"),
        ("list[Line]", f"[{LINE}]"),
        (Order, '{"orderId": int, "states": ["open" | 2], "total": float}'),
        (Node, '{"children": [Any], "size": int}'),
        (Mapping[int, set[datetime]], "{str: [str (ISO datetime)]}"),
        (dict, "{str: Any}"),
        (tuple[str, bool], "[str, bool]"),
        (tuple[int, ...], "[int]"),
        (Pair, "[str, int]"),
        (State | Literal["é"], '"open" | 2 | "é"'),
        (Iterator[Annotated[int, "x"]], "[int]"),
        (AsyncIterator[float], "[float]"),
        (Awaitable[str], "str"),
        (list["Missing"], "[Any]"),  # noqa: F821
        *((nothing, None) for nothing in (Any, object, bytes, "Missing", "not a hint", 3)),
    ],
)
def test_a_hint_gives_the_shape_of_its_json(hint, sketch):
    def tool(count: int): ...

    tool.__annotations__["return"] = hint
    for function in (tool, functools.partial(tool, count=1)):
        assert sketch_result(definition_of(function, {})["handler"]) == sketch
    assert sketch_result(tool) == sketch


@pytest.mark.parametrize("handler", [lambda arguments: 1, len, dict, None])
def test_no_hint_gives_nothing(handler):
    assert sketch_result(handler) is None
