"""A union of models gives the member that pydantic would."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated, Literal

import pytest
from pydantic import BaseModel, Discriminator, Field, Tag, TypeAdapter

from support.hint_cases.kit import bound, schema_of, taking


class Post(BaseModel):
    via: Literal["post"] = "post"
    to: str


class Mail(BaseModel):
    via: Literal["mail"] = "mail"
    to: str
    subject: str = ""


@dataclass
class Fax:
    to: str
    pages: int


def by_address(value):
    return "mail" if "@" in value["to"] else "post"


Tagged = Annotated[Post | Mail, Field(discriminator="via")]
Judged = Annotated[Post, Tag("post")] | Annotated[Mail, Tag("mail")]
LETTER = {"to": "a@b", "subject": "Hello"}


def received(hint, value):
    return bound(taking(hint), {"value": value})["value"]


@pytest.mark.parametrize(
    ("hint", "value"),
    [
        (Post | Mail, LETTER),
        (Post | Mail | None, LETTER),
        (Post | Mail | None, None),
        (Post | Fax, {"to": "1", "pages": 2}),
        (list[Post | Mail], [LETTER, {"to": "Rome"}]),
        (list[Post] | list[Mail], [LETTER]),
        (Annotated[Post | Mail, Field(union_mode="left_to_right")], LETTER),
        (Tagged, {"via": "mail", "to": "a"}),
        (Tagged | None, {"via": "mail", "to": "a"}),
        (Annotated[Post | Mail | None, Field(discriminator="via")], None),
        (Annotated[Judged, Discriminator(by_address)], {"to": "a@b"}),
        (Annotated[Judged, Field(discriminator=Discriminator(by_address))], {"to": "a@b"}),
    ],
)
def test_the_member_is_pydantics(hint, value):
    assert received(hint, value) == TypeAdapter(hint).validate_python(value)


def test_other_members_are_read_as_in_any_union():
    assert received(str | date | Post | Mail, "2026-01-31") == date(2026, 1, 31)


def test_a_tag_is_required_even_if_it_has_a_default():
    assert [member["required"] for member in schema_of(Tagged)["anyOf"]] == [["via", "to"]] * 2

    def as_default(value: Post | Mail = Field(discriminator="via")): ...  # noqa: B008

    for tool in (taking(Tagged), taking(Tagged | None), as_default):
        with pytest.raises(Exception, match=r"via|not valid under any"):
            bound(tool, {"value": {"to": "Rome"}})
