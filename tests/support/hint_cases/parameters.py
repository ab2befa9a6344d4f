"""A function's parameters: defaults, the call, wrappers, and what is refused."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import Enum
from typing import Any, Literal

from pagehand._contract.errors import RegistrationError
from pagehand._signature.call import Call
from pagehand._signature.function import inspect_function

from .kit import (
    CALL,
    Line,
    Node,
    Size,
    Tree,
    bound,
    check,
    equal,
    raises,
    same,
    taking,
)


@check
def defaults_are_json_and_stay_with_the_function():
    def tool(
        a: int,
        b: Size = Size.LARGE,
        c: Decimal = Decimal("1.50"),
        d: tuple[date, ...] = (date(2026, 1, 31),),
        e: str = None,  # noqa: RUF013
        f: float = float("inf"),
        *,
        g: Any = CALL,
    ): ...

    parameters = inspect_function(tool).parameters
    defaults = {k: v["default"] for k, v in parameters["properties"].items() if "default" in v}
    equal(defaults, {"b": "l", "c": "1.50", "d": ["2026-01-31"], "e": None})
    equal(parameters["required"], ["a"])
    equal(bound(tool, {"a": 1, "e": None}), {"a": 1, "e": None})


@check
def the_call_is_injected_and_never_taken_from_the_model():
    def tool(call: Call, again: "Call | None" = None, **counts: float): ...

    equal(
        inspect_function(tool).parameters,
        {"type": "object", "properties": {}, "additionalProperties": {"type": "number"}},
    )
    same(bound(tool, {"mugs": 2}), {"mugs": 2.0, "call": CALL, "again": CALL})
    raises(ValueError, ["call: ", "reserved"], bound, tool, {"call": 1})


@check
def bad_hints_name_the_parameter_and_the_fix():
    def unhinted(value): ...
    def starred(*value: int): ...
    def positional(value: int, /): ...
    def loose(**value): ...

    @dataclass
    class Upload:
        data: bytes

    for function, words in [
        (unhinted, ["no type hint", "Add one"]),
        (loose, ["no type hint"]),
        (starred, ["Take a list"]),
        (positional, ["Remove the /"]),
        (taking(bytes), ["bytes", "Use str"]),
        (taking(Callable[[], int]), ["Callable"]),
        (taking([int]), ["Use str"]),
        (taking(list[Upload]), ["Upload.data", "bytes"]),
        (taking(Node), ["Node", "contains itself"]),
        (taking(Tree), ["Tree", "contains itself"]),
        (taking("Missing"), ["Missing", "Define or import"]),
        (taking("the order's id"), ["can't be resolved"]),
        (taking(set[Line]), ["Use a list"]),
        (taking(dict[float, int]), ["str or int keys"]),
        (taking(Literal[b"x"]), ["strings, numbers or booleans"]),
        (taking(list[Call]), ["parameter of its own"]),
    ]:
        raises(RegistrationError, ['Parameter "value"', *words], inspect_function, function)


@check
def methods_wrappers_and_partials():
    class Shop:
        class Kind(Enum):
            MUG = "mug"

        def find(self, token, kind: "Kind"):
            """Find things."""

        def __call__(self, size: "Size"):
            """Pick a size."""

    @functools.wraps(Shop().find)
    def wrapper(*args, **kwargs): ...

    for function in [
        functools.partial(Shop().find, "secret"),
        functools.partial(Shop().find, token="secret"),
        functools.partial(wrapper, token="secret"),
    ]:
        signature = inspect_function(function)
        equal(signature.description, "Find things.")
        equal(list(signature.parameters["properties"]), ["kind"])
        equal(bound(function, {"kind": "mug"}), {"kind": Shop.Kind.MUG})
    equal(inspect_function(Shop()).description, "Pick a size.")
    equal(bound(Shop(), {"size": "s"}), {"size": Size.SMALL})
    equal(inspect_function(functools.partial(taking(int))).description, "")
