"""What Python tells the page about an edit on a card, and about the labels of its fields."""

import pytest

from pagehand.testing import load

TOOLS = """
from typing import Annotated
from datetime import date
from pydantic import BaseModel, Field, field_validator
import pagehand

class Line(BaseModel):
    sku: str = Field(title="Product")
    qty: int = Field(ge=1)

    @field_validator("sku")
    @classmethod
    def known(cls, sku):
        if sku != "mug":
            raise ValueError("We do not sell that.")
        return sku

@pagehand.get_instance().tool
def order(lines: list[Line], day: Annotated[date | None, Field(title="Deliver on")] = None):
    "Place an order."
    raise AssertionError("A check must not run the handler.")
"""
MUG = {"sku": "mug", "qty": 1}


@pytest.fixture
def page(tmp_path):
    (tmp_path / "tools.py").write_text(TOOLS)
    with load(tmp_path / "tools.py") as page:
        yield page


@pytest.mark.parametrize(
    ("arguments", "problems"),
    [
        ({"lines": [MUG]}, None),
        (
            {"lines": [MUG, MUG | {"sku": "hat"}]},
            [{"path": "lines[1].sku", "message": "We do not sell that."}],
        ),
        ({"lines": [MUG | {"qty": 0}]}, [{"path": "lines[0].qty", "keyword": "minimum"}]),
        ({"lines": [], "day": "soon"}, [{"path": "day"}]),
    ],
)
def test_a_check_names_each_field_and_runs_no_handler(page, arguments, problems):
    params = {"name": "order", "arguments": arguments, "_meta": {"pagehand": {"checkOnly": True}}}
    answer, _, _ = page._request("tools/call", params)
    assert answer["isError"] == bool(problems)
    assert answer["_meta"]["pagehand"].get("problems") == problems


def test_only_the_sites_own_titles_are_in_the_schema(page):
    fields = page.tools["order"].parameters["properties"]
    line = fields["lines"]["items"]
    assert (fields["day"]["title"], line["properties"]["sku"]["title"]) == ("Deliver on", "Product")
    assert "title" not in line | line["properties"]["qty"]
