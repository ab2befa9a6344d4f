"""Values are read rightly, come only from the visitor or the schema, and never crash a turn."""

import ast
import json
import re
import sys
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pagehand_server.models import basic
from pagehand_server.models.basic import Message, Tool, ToolUse, respond
from pagehand_server.models.basic.mentions import Reading
from pagehand_server.models.basic.numerals import parse_date
from pagehand_server.models.basic.schema import MAX_FIELDS, fields_of


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("twenty-one", 21),
        ("a hundred and five", 105),
        ("two thousand three hundred", 2300),
        ("half a dozen", 6),
        ("two dozen", 24),
        ("a couple of", 2),
        ("$1,250.50", 1250.5),
        ("24,50 €", 24.5),
        ("£2k", 2000),
        ("1.5 million", 1_500_000),
        ("-3", -3),
    ],
)
def test_numbers(text, number):
    assert [mention.number for mention in Reading(f"say {text} then").mentions] == [number]


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("4th of May 2027", date(2027, 5, 4)),
        ("25/12/2027", date(2027, 12, 25)),
        ("04/05/2027", None),
        ("30 February 2027", None),
        ("May 4", None),
    ],
)
def test_a_date_is_read_only_where_it_is_certain(text, day):
    assert parse_date(text) == day


def test_references_and_unions_are_followed():
    schema = {
        "$defs": {"Size": {"enum": ["S", "M"]}},
        "properties": {
            "size": {"anyOf": [{"$ref": "#/$defs/Size"}, {"type": "null"}]},
            "box": {"properties": {"width": {"type": ["null", "number"]}}, "required": ["width"]},
            "far": {"$ref": "https://example.com/#/$defs/Size"},
        },
        "required": ["box"],
    }
    assert [(field.path, field.kind, field.required) for field in fields_of(schema)] == [
        (("size",), "enum", False),
        (("box", "width"), "number", True),
        (("far",), "name", False),
    ]


def test_a_schema_that_fans_out_for_ever_is_cut_short():
    loop = {"$ref": "#"}
    schema = {"allOf": [loop] * 16, "properties": {f"p{n}": loop for n in range(500)}}
    assert len(fields_of(schema)) <= MAX_FIELDS


def leaves(value):
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from leaves(item)
    else:
        yield value


@pytest.mark.parametrize("name", ["shop", "bfcl"])
def test_no_value_is_invented(name, score):
    checked = 0
    for answer in score(name):
        case = answer.case
        said = " ".join(case.question.split())
        mentions = Reading(said).mentions
        declared = [
            value
            for tool in case.tools
            for field in fields_of(tool.parameters)
            for value in (*field.options, *leaves(field.schema.get("default")))
        ]
        numbers = [m.number for m in mentions if m.kind == "number"]
        numbers += [round(m.number / 100, 9) for m in mentions if m.sign == "percent"]
        numbers += [1] if re.search(r"\b(an?|another)\b", said) else []
        dated = any(m.kind in ("date", "time") for m in mentions)
        for value in leaves(answer.arguments or {}):
            checked += 1
            if isinstance(value, str):
                known = value in said or (dated and re.fullmatch(r"[\d/:.-]+", value))
                known = known or value in map(str, numbers)
            else:
                known = isinstance(value, bool) or value in numbers
            assert known or value in declared, (case.id, value)
    assert checked > 30


NAMES = (
    "type properties required items enum const anyOf allOf $ref default minimum maximum format "
    "description order_id quantity query name url error truncated id"
)
KEYS = st.sampled_from(NAMES.split())
ATOMS = st.sampled_from(
    ["string", "integer", "number", "array", "object", "boolean", "date", "#", "#/items", "", "id"]
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | ATOMS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=12,
)
PROPERTIES = st.dictionaries(KEYS | st.text(max_size=2), st.dictionaries(KEYS, JSON) | JSON)
SCHEMAS = JSON | PROPERTIES.map(lambda p: {"properties": p, "required": list(p)[:2]})
WORDS = "add|it|the first one|1042|$5|1e99|two|'a b'|May 4 2027|yes|under|and|,|İ|²|٣|5pm|ſix"
WORDS += "|/a.html|go to|called|:|1 Elm St|at 8"
PIECES = st.sampled_from(WORDS.split("|"))
TEXTS = st.lists(PIECES | st.text(max_size=4), max_size=6).map(" ".join)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(SCHEMAS, st.lists(TEXTS, min_size=1, max_size=4), JSON)
def test_any_schema_message_and_result_gets_a_reply(schema, texts, result):
    tools, history = [Tool("add_order", "", schema)], []
    for text in texts:
        history.append(Message("user", text))
        # With one vector for every text, the tool is nearly always chosen.
        reply = respond(history, tools, lambda _: (1.0,))
        if reply.calls:
            calls = [ToolUse(c.name, c.arguments, "succeeded", result) for c in reply.calls]
            history.append(Message("assistant", calls=calls, memo=reply.memo))
            reply = respond(history, tools, lambda _: (1.0,))
        assert reply.text or reply.calls
        assert len(set(reply.choices)) == len(reply.choices) and all(reply.choices)
        assert json.loads(json.dumps(reply.memo)) == reply.memo
        history.append(reply)


def test_the_package_imports_only_itself_and_the_standard_library():
    imported = set()
    folder = Path(basic.__file__).parent
    for path in set(folder.glob("*.py")) - {folder / "model.py"}:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.level != 1:
                imported.add("." * node.level + (node.module or ""))
    assert "re" in imported
    imported -= {"...core.contract", "...core.operations", "pagehand._contract.word_forms"}
    assert {name.partition(".")[0] for name in imported} <= sys.stdlib_module_names


def test_field_names_cannot_make_a_title_slow_to_read():
    fields = {"title": {}, **{f"task_task{n}": {"type": "boolean"} for n in range(40)}}
    tool = Tool("add_task", "", {"properties": fields, "required": ["title"]})
    title = "x" + " with task," * 170 + " y"
    reply = respond([Message("user", f"add {title}")], [tool], lambda _: (1.0,))
    assert reply.calls[0].arguments == {"title": title}
