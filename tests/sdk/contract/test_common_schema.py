"""The shortcut may say yes only where jsonschema does."""

import json
import subprocess
import sys
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pagehand._contract.common_schema import shortcut
from pagehand._contract.schema import check_schema, validator
from support.shared import shared_data

TYPES = ["null", "boolean", "integer", "number", "string", "array", "object"]
KEYWORDS = [
    *("type", "enum", "const", "anyOf", "required", "properties", "additionalProperties", "items"),
    *("uniqueItems", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "minLength"),
    *("maxLength", "minItems", "maxItems", "title", "description", "format", "examples", "default"),
]
ODD = [None, True, False, -1, 0, 1, 1.0, 1.5, 2, "", "a", "ab", "string", [], [1], [True], [1, 1.0]]
ODD += [["a"], ["a", "a"], ["string", "null"], ["string", "string"], [{}], [[]], {}, {"a": 1}]
ODD += [{"a": {}}, {"a": False}, {"type": "integer"}, [{"type": "text"}], {"b": "a"}, *TYPES]


def agrees(schema, values):
    """Counts the values that pass."""
    fits = shortcut(schema)
    if fits is None:
        return 0
    check_schema(schema, check_patterns=True)
    passed = [value for value in values if fits(value)]
    assert [value for value in passed if not validator(schema).is_valid(value)] == [], schema
    return len(passed)


@pytest.mark.parametrize("keyword", KEYWORDS)
def test_each_keyword_with_every_kind_of_value(keyword):
    values = [*ODD, float("nan"), Decimal(-5), (1, 1)]
    assert sum(agrees({keyword: value}, values) for value in ODD) > 0


schemas = st.recursive(
    st.sampled_from(ODD).map(lambda value: {"const": value})
    | st.sampled_from([True, False, *({"type": name} for name in TYPES)]),
    lambda inner: st.fixed_dictionaries(
        {},
        optional={
            "properties": st.dictionaries(st.sampled_from("ab"), inner),
            "additionalProperties": inner,
            "items": inner,
            "anyOf": st.lists(inner, min_size=1, max_size=2),
        },
    ),
    max_leaves=5,
)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(schemas)
def test_nested_schemas(schema):
    assert shortcut(schema)
    agrees(schema, ODD)


def test_the_official_suite():
    passed = 0
    for path in (shared_data("json-schema") / "draft2020-12").glob("*.json"):
        for group in json.loads(path.read_bytes()):
            schema = group["schema"]
            if isinstance(schema, dict):
                schema.pop("$schema", None)
            fits = shortcut(schema)
            for case in group["tests"]:
                if fits and fits(case["data"]):
                    assert case["valid"], (group["description"], case["description"])
                    passed += 1
    assert passed > 200


def test_jsonschema_is_imported_only_for_a_doubt():
    code = """
import sys, pagehand
chat = pagehand.get_instance()
@chat.tool
def add(count: int, note: str | None = None):
    "Add."
tool = chat._registry.get("add")
tool.check_for({"count": 1, "note": None})()
print("jsonschema" in sys.modules)
tool.check_for({"count": "1"})
print("jsonschema" in sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed.split() == ["False", "True"]
