"""Templates. `tests/web/protocol/templates.test.mjs` puts the same cases to the page."""

import json
import re
from pathlib import Path

import pytest

from pagehand import RegistrationError
from pagehand._contract.declaration import declare
from pagehand._contract.templates import fill_template

CASES = json.loads((Path(__file__).parents[2] / "support/templates.json").read_text("utf-8"))
TOOL = {"name": "post", "description": "Post.", "parameters": CASES["parameters"]}


@pytest.mark.parametrize(("template", "arguments", "text"), CASES["filled"])
def test_a_template_is_filled(template, arguments, text):
    declared = declare(TOOL | {"confirm": template, "label": template})
    assert fill_template(template, declared.parameters, arguments) == text


@pytest.mark.parametrize("option", ["confirm", "label"])
@pytest.mark.parametrize("field", CASES["unknown"])
def test_a_field_that_the_tool_lacks_is_an_error(option, field):
    with pytest.raises(RegistrationError, match=re.escape(f"{option} uses {field}")):
        declare(TOOL | {option: f"Do {field}?"})
