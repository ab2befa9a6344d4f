"""From the bytes of an OpenAPI file to operations."""

import json
import random

import pytest
import yaml
from jsonschema import Draft202012Validator

from pagehand_server.core.contract import declare
from pagehand_server.core.errors import SetupError
from pagehand_server.openapi.reading import operations, parsing
from support.openapi import (
    INTEGER,
    TEXT,
    catalog,
    document,
    operation,
    parameter,
    read,
    record,
    ref,
    returning,
)

PETS = document({"/pets": {"get": operation("listPets", parameter("día", description="Día"))}})


def arguments(given, schemas=None, method="post", path="/x"):
    [found] = read(document({path: {method: given}}, schemas)).values()
    assert not found.fault
    schema = json.loads(found.schema)
    Draft202012Validator.check_schema(schema)
    del schema["properties"]["_fields"]
    return schema


def field(schema, schemas=None):
    return arguments(operation("x", body=record(f=schema)), schemas)["properties"]["f"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_json_and_yaml_are_read_alike_however_they_are_saved(encoding, ending):
    texts = json.dumps(PETS, indent="\t", ensure_ascii=False), yaml.dump(PETS, allow_unicode=True)
    for text in texts:
        assert read(text.replace("\n", ending).encode(encoding)) == read(PETS)


def test_yaml_is_read_as_version_1_2_with_aliases_and_merges():
    text = """
openapi: 3.1.0
x-shared: &shared {in: query, required: true}
paths:
  /x:
    get:
      parameters:
        - {<<: *shared, name: on, schema: {enum: [no, 2026-01-31, 010, 1.5, 7, "7", null]}}
      responses: {200: {content: {text/csv: {}}}}
"""
    found = read(text.encode())["get_x"]
    schema = json.loads(found.schema)
    assert schema["properties"]["on"] == {"enum": ["no", "2026-01-31", "010", 1.5, 7, "7", None]}
    assert schema["required"] == ["on"]
    assert json.loads(found.plan)["returns"] == "text"


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
CHAIN = "a0: &a0 []\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(200))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"swagger": "2.0"}', "is Swagger 2.0.*swagger2openapi"),
        ('{"openapi": "4.0.0"}', "is OpenAPI 4.0.0, but 3.0 or 3.1"),
        ("<!doctype html><title>Sign in</title>", "not a page that shows it"),
        ("", 'no "openapi" field'),
        ('{"openapi": "3.0.0", "paths": {', "not valid JSON or YAML.*line"),
        (LAUGHS, "more than 5,000,000 values.*aliases"),
        (f"a: &a {'x' * 400_000}\nb: [{'*a, ' * 1000}]", "more than 5,000,000 values"),
        (CHAIN, "more than 100 levels.*aliases"),
        ("a: &a [*a]", r"alias \*a before the end of its anchor"),
        ("[" * 101 + "]" * 101, "more than 100 levels"),
        ("[" * 100_000, "more than 100 levels"),
        ("a: " + "[" * 100_000, "(more than 100 levels|nesting)"),
        ("- " * 100_000, "more than 100 levels"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(text, message):
    with pytest.raises(SetupError, match=f"The OpenAPI file api.yaml .*{message}"):
        read(text.encode())


def test_the_limits_on_size_are_kept(monkeypatch):
    with pytest.raises(SetupError, match="larger than 50 MB"):
        read(bytes(parsing.MAX_BYTES + 1))
    monkeypatch.setattr(operations, "MAX_OPERATIONS", 1)
    with pytest.raises(SetupError, match="has 2 operations, and the limit is 1"):
        read(document({"/x": {"get": {}, "put": {}}}))


def test_every_operation_gets_a_name_of_its_own():
    ids = ["get-pet.v2", "same", "same", "same_2", None, "2fa", "get_entry", "find_tools", "x" * 80]
    names = list(
        read(document({f"/p{n}/{{id}}": {"get": operation(i)} for n, i in enumerate(ids)}))
    )
    assert names[:-1] == [
        *("get_pet_v2", "same", "same_3", "same_2", "get_p4_id", "_2fa"),
        *("get_entry_2", "find_tools_2"),
    ]
    assert len(names[-1]) == 64


@pytest.mark.parametrize(
    ("method", "path", "given", "reason"),
    [
        ("post", "/x", operation("bad", body={"$ref": "https://a.example/s"}), "never fetched"),
        ("post", "/x", operation("bad", body=ref("Gone")), "points at nothing"),
        ("get", "/x", operation("bad", ref("Loop")), "only to other"),
        ("get", "/x", operation("bad", {"in": "body"}), "lacks a name"),
        ("get", "/x", operation("bad", parameter("a", style="matrix")), "style 'matrix'"),
        ("get", "/x", operation("bad", body=TEXT), "cannot send with GET"),
        ("put", "/x", operation("bad", body=record(a=TEXT), media="text/xml"), "is text/xml"),
        ("get", "//other.example/x", operation("bad"), "one slash"),
        ("get", "/a/../x", operation("bad"), "one slash"),
        ("trace", "/x", operation("bad"), "TRACE"),
    ],
)
def test_an_unusable_operation_is_left_out_alone(method, path, given, reason):
    paths = {path: {method: given}, "/null": {"get": None}, **PETS["paths"]}
    found = read(document(paths, {"Loop": ref("Loop")}))
    assert reason in found["bad"].fault
    assert found["listPets"] == read(PETS)["listPets"]


def test_a_remote_reference_in_the_response_does_no_harm():
    assert arguments(operation("x", **returning({"$ref": "other.yaml#/Pet"})))["properties"] == {}


def test_parameters_and_fields_stand_side_by_side():
    shared = [parameter("id", INTEGER, "path"), parameter("dry", required="true")]
    own = [parameter("dry", INTEGER), parameter("id"), parameter("X-Team", place="header")]
    body = record(["name", "made"], name=TEXT, made={**TEXT, "readOnly": True}, by=ref("User"))
    item = {"parameters": shared, "post": operation("x", *own, body=body)}
    file = document({"/x/{id}/{more}": item}, {"User": {**TEXT, "readOnly": True}})
    schema = json.loads(read(file)["x"].schema)
    assert list(schema["properties"]) == ["id", "more", "dry", "id_query", "name", "_fields"]
    assert schema["properties"]["dry"] == INTEGER
    assert (schema["required"], schema["additionalProperties"]) == (["id", "more", "name"], False)


@pytest.mark.parametrize(
    "body",
    [
        record(id=INTEGER),
        {"type": "array", "items": TEXT},
        {"type": "object"},
        {"oneOf": [record(a=TEXT), record(b=TEXT)]},
    ],
)
def test_a_body_that_cannot_be_spread_is_one_argument(body):
    schema = arguments(operation("x", body=body), path="/x/{id}")
    assert list(schema["properties"]) == schema["required"] == ["id", "body"]


def test_a_patch_whose_body_is_optional_requires_no_field():
    content = {"application/json": {"schema": record(["name"], name=TEXT)}}
    given = {"requestBody": {"content": content}}
    assert "required" not in arguments(given, method="patch")
    assert arguments(given, method="post")["required"] == ["name"]


@pytest.mark.parametrize(
    ("given", "converted"),
    [
        ({**TEXT, "nullable": True}, {"type": ["string", "null"]}),
        ({"enum": ["a"], "nullable": True}, {"enum": ["a", None]}),
        ({"anyOf": [TEXT, {"type": "null"}]}, {"type": ["string", "null"]}),
        ({"allOf": [ref("Text")], "nullable": True}, {"type": ["string", "null"]}),
        ({**ref("Text"), "description": "Own"}, {**TEXT, "description": "Own"}),
        (
            {"oneOf": [{"enum": ["a"]}, {"enum": [""]}, {"enum": [None]}]},
            {"type": ["string", "null"], "enum": ["a", "", None]},
        ),
        ({"oneOf": [INTEGER, {"type": "number"}]}, {"anyOf": [INTEGER, {"type": "number"}]}),
        ({"maximum": 9, "exclusiveMaximum": True}, {"exclusiveMaximum": 9}),
        ({"exclusiveMinimum": 0, "const": 1}, {"exclusiveMinimum": 0, "enum": [1]}),
        ({"type": "text", "pattern": r"\p{L}", "maxLength": "9", "x-own": 1, "required": True}, {}),
        (
            {"allOf": [record(["a"], a=TEXT), {"required": ["b"]}, record(b=INTEGER)]},
            record(["a", "b"], a=TEXT, b=INTEGER),
        ),
    ],
)
def test_a_schema_becomes_plain_json_schema(given, converted):
    assert field(given, {"Text": TEXT}) == converted


def test_a_schema_that_contains_itself_takes_any_depth():
    node = record(["name"], name=TEXT, children={"type": "array", "items": ref("Node")})
    schema = field(ref("Node"), {"Node": node})
    assert "$ref" not in json.dumps(schema)
    checker = Draft202012Validator(schema)
    assert checker.is_valid({"name": "a", "children": [{"name": "b", "children": [{}]}]})
    assert not checker.is_valid({"name": "a", "children": ["b"]})


def test_references_that_multiply_are_written_out_less_deeply():
    schemas = {f"S{n}": record(**{f"f{i}": ref(f"S{n + 1}") for i in range(9)}) for n in range(30)}
    given = operation("x", body=ref("S0"), **returning(ref("S0")))
    assert len(arguments(given, schemas | {"S30": TEXT})["properties"]) == 9


@pytest.mark.parametrize(
    ("servers", "path"),
    [
        (None, ""),
        ([{"url": ""}], ""),
        ([{"url": "https://api.example/v1/"}, {"url": "/v2"}], "/v1"),
        (
            [
                {
                    "url": "{s}://a.example/{v}",
                    "variables": {"s": {"default": "https"}, "v": {"default": 3}},
                }
            ],
            "/3",
        ),
    ],
)
def test_the_base_path_is_that_of_the_first_server(servers, path):
    assert read(PETS | {"servers": servers})["listPets"].base_path == path


def test_a_result_is_sketched_by_its_fields():
    pet = record(id=INTEGER, owner=record(id=INTEGER), password={**TEXT, "writeOnly": True})
    page = record(count=INTEGER, results={"type": "array", "items": pet})
    found = read(document({"/x": {"get": operation("x", **returning(page))}}))
    assert found["x"].sketch == "{count, results: [{id, owner: {…}}]}"


def test_no_damage_to_one_operation_reaches_another_or_gives_an_invalid_tool():
    body = record(["a"], a={"allOf": [ref("Pet")], "nullable": True}, b={"oneOf": [TEXT, INTEGER]})
    given = operation(
        "x",
        parameter("id", {"type": "array", "items": {"enum": [1], "maximum": 2}}, "path"),
        parameter("q", {"type": "string", "pattern": "a", "default": "a"}, style="form"),
        body=body | {"additionalProperties": TEXT},
        servers=[{"url": "/{v}", "variables": {"v": {"default": "1"}}}],
        summary="Do {it}",
        tags=["pets"],
        **returning({"type": "array", "items": body}),
    )
    junk = [None, True, -1, "", "{", "\ud800", [], [None], [[]], {}, {"$ref": "#/paths"}, ref("x")]
    chance = random.Random(1)

    def damaged(value):
        if chance.random() < 0.04:
            return chance.choice(junk)
        if isinstance(value, dict):
            return {key: damaged(item) for key, item in value.items()}
        return [*map(damaged, value)] if isinstance(value, list) else value

    for _ in range(150):
        paths = {"/x/{id}": {"put": damaged(given)}, **PETS["paths"]}
        file = document(paths, {"Pet": record(name=TEXT)})
        tools = catalog(file).offered([], with_code=False)
        assert tools[-1].name == "listPets"
        assert [declare(vars(tool)) for tool in tools] == tools
