# ruff: noqa: B008, E501
"""Limits in hints, and pydantic's models: in the schema, and enforced before the handler runs."""

import dataclasses
import subprocess
import sys
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Annotated, Any, Literal, TypedDict

import annotated_types as at
import pydantic
import pytest
from pydantic import AfterValidator, BaseModel, Field, HttpUrl, PositiveInt, field_validator

from pagehand import RegistrationError
from support.hint_cases.kit import bound, schema_of, taking
from support.pages import MemoryPage, call

Stars = Annotated[int, Field(ge=1, le=5)]
HUGE = 1234567890123456789


@dataclasses.dataclass
class Review:
    stars: int = Field(3, le=5)


class Rated(TypedDict):
    stars: Stars


class Line(BaseModel, strict=True):
    sku: str = Field(alias="SKU", pattern=r"^\p{Lu}+$")
    title: Literal["a"] = "a"
    price: float = Field(1.0, multiple_of=0.01)
    day: date | None = None

    @field_validator("sku")
    @classmethod
    def known(cls, sku):
        if sku == "GONE":
            raise ValueError("this product is gone")
        return sku


class Order(BaseModel):
    """An order."""

    lines: list[Line] = Field(min_length=1)
    total: Decimal = Decimal(0)
    weight: float = 0


class Node(BaseModel):
    children: list["Node"] = []
    size: PositiveInt = 1


def sending(hint, value):
    page = MemoryPage()

    def tool(value: hint):
        """Take a value."""
        return [value]

    page.chat.tool(tool)
    return call(page, "tool", {"value": value})[1]


@pytest.mark.parametrize(
    ("hint", "keywords", "good", "bad"),
    [
        (Stars, {"minimum": 1, "maximum": 5}, 5, 6),
        (Stars | None, {"minimum": 1}, None, 0),
        (Annotated[int | None, at.Gt(0)], {"exclusiveMinimum": 0}, None, 0),
        (Annotated[Stars, at.Le(3), at.Le(9)], {"maximum": 3}, 3, 4),
        (Annotated[float, at.Interval(gt=0, lt=1)], {"exclusiveMaximum": 1}, 0.5, 1),
        (Annotated[Decimal, at.Ge(0.1)], {"minimum": 0.1}, "0.1", "0.09"),
        (Annotated[int, at.MultipleOf(5)], {"multipleOf": 5}, 10, 11),
        (Annotated[float, at.MultipleOf(0.01)], {"description": "Give a multiple of 0.01."}, 19.99, 0.001),
        (Annotated[str, at.Len(1, 2)], {"minLength": 1, "maxLength": 2}, "ab", "abc"),
        (Annotated[list[int], Field(max_length=1)], {"maxItems": 1}, [1], [1, 2]),
        (Annotated[dict, at.MinLen(1)], {"minProperties": 1}, {"a": 1}, {}),
        (Annotated[str, Field(pattern="^a$", description="A.")], {"pattern": "^a$", "description": "A."}, "a", "a\n"),
        (Annotated[Decimal, Field(decimal_places=2)], {}, "1.25", "1.255"),
        (Annotated[date, at.Ge(date(2026, 1, 1))], {}, "2026-01-01", "2025-12-31"),
        (Annotated[datetime, at.Timezone(...)], {}, "2026-01-01T00:00:00+01:00", "2026-01-01T00:00"),
        (Annotated[datetime, at.Timezone(UTC)], {}, "2026-01-01T00:00:00+00:00", "2026-01-01T00:00+01:00"),
        (at.LowerCase[str], {}, "a", "A"),
        (Annotated[str, at.Predicate(at.Not(str.isdigit))], {}, "a", "1"),
        (Annotated[int, at.Unit("kg"), at.Ge(0)], {"description": "In kg."}, 0, -1),
        (list[dict[Stars, Stars]], {}, [{"1": 1}], [{"9": 1}]),
        (list[Rated], {}, [{"stars": 1}], [{"stars": 0}]),
        (Review, {}, {"stars": 5}, {"stars": 6}),
        (pydantic.conlist(int, min_length=1), {"minItems": 1}, [1], []),
        (Annotated[HttpUrl, Field(max_length=20)], {}, "https://a.example/", "https://a.example/long"),
        (Node, {}, {"children": [{"children": [], "size": 1}], "size": 2}, {"children": [{"children": [{"size": 0}]}]}),
        (float, {}, 2**60, HUGE),
        (Decimal, {}, str(HUGE), "x"),
    ],
)  # fmt: skip
def test_a_limit_is_told_and_enforced(hint, keywords, good, bad):
    assert keywords.items() <= schema_of(hint).items()
    assert sending(hint, good) == [good]
    error = sending(hint, bad)["error"]
    assert error.startswith('Invalid arguments for tool "tool": value')


@pytest.mark.parametrize(
    "hint",
    [
        Annotated[str, at.Ge(1)],
        Annotated[int | str, Field(ge=1)],
        Annotated[Any, at.MaxLen(1)],
        Annotated[int, Field(pattern="a")],
        Annotated[datetime, at.Ge(date(2026, 1, 1))],
        Annotated[int, at.MultipleOf(0)],
        list[Annotated[int, at.MinLen(1), AfterValidator(abs)]],
        Annotated[int, type("Odd", (at.BaseMetadata,), {})()],
    ],
)
def test_a_limit_that_cannot_hold_is_refused_at_registration(hint):
    with pytest.raises(RegistrationError, match=r'Parameter "value".*has the limit'):
        schema_of(hint)


def test_a_field_in_a_defaults_place_gives_the_default_and_the_name():
    def tool(
        need: int = Field(ge=1),
        size: int = Field(3, le=5),
        tags: list[str] = Field(default_factory=list),
        from_: "str" = Field(None, alias="from"),
        last: Annotated[int, Field(default=1)] = 2,
    ): ...

    assert bound(tool, {"need": 1}) == {"need": 1, "size": 3, "tags": [], "from_": None}
    assert bound(tool, {"need": 1, "from": "a"})["from_"] == "a"
    with pytest.raises(Exception, match="'need' is a required"):
        bound(tool, {})


def test_validators_and_limits_apply_in_their_order():
    assert sending(Annotated[int, at.Le(5), AfterValidator(lambda n: n * 2)], 4) == [8]


def test_a_model_arrives_as_itself_and_goes_back_by_alias():
    line = {"SKU": "É", "title": "a", "price": 19.99, "day": "2026-01-31"}
    assert type(bound(taking(Order), {"value": {"lines": [line]}})["value"].lines[0]) is Line
    order = {"lines": [line], "total": str(HUGE), "weight": 0}
    assert sending(Order, order | {"total": HUGE}) == [order]
    schema = schema_of(Order)
    assert (schema["description"], schema["properties"]["lines"]["minItems"]) == ("An order.", 1)
    assert list(schema["properties"]["lines"]["items"]["properties"]) == list(line)


@pytest.mark.parametrize(
    ("order", "words"),
    [
        ({"lines": [{"SKU": "GONE"}]}, "value.lines[0].SKU: Value error, this product is gone"),
        ({"lines": [{"SKU": "a"}]}, "value.lines[0].SKU: String should match"),
        ({"lines": [{"SKU": "A"}], "weight": HUGE}, "a float holds exactly"),
    ],
)
def test_a_models_errors_name_their_fields(order, words):
    assert words in sending(Order, order)["error"]


def test_a_whole_number_keeps_the_digits_that_were_written():
    assert sending(int, 1e23) == [10**23]
    assert sending(Decimal, HUGE) == [str(HUGE)]
    assert sending(float | int, HUGE) == [HUGE]


def test_a_plain_page_imports_none_of_this():
    source = (
        "import sys, pagehand\n"
        "def tool(size: int, call: pagehand.Call): 'A tool.'\n"
        "pagehand.get_instance().tool(tool)\n"
        "print(*(name.rpartition('.')[2] for name in sys.modules))"
    )
    loaded = subprocess.check_output([sys.executable, "-c", source], text=True).split()
    assert "hints" in loaded
    assert not {"pydantic", "numpy", "limits", "models", "displays", "libraries"} & set(loaded)
