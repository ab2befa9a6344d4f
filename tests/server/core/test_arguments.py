"""Structures that a model writes as JSON text."""

import json

import pytest

from pagehand_server.core.arguments import accepted
from pagehand_server.core.contract import ArgumentError
from pagehand_server.core.model import CallRequest

COUNTS = {"type": "object", "additionalProperties": {"type": "integer"}}
LIST = {"type": "array", "items": COUNTS}


def read(schema, value):
    whole = {"type": "object", "properties": {"value": schema}, "$defs": {"counts": COUNTS}}
    return accepted(whole, {"value": value})["value"]


@pytest.mark.parametrize(
    ("schema", "sent", "meant"),
    [
        (COUNTS, '{"tea": 2}', {"tea": 2}),
        (COUNTS, '{"id": 1234567890123456789}', {"id": 1234567890123456789}),
        ({"type": ["array", "null"]}, ' ["a\\ud83d"]\n', ["a?"]),
        ({"anyOf": [{"type": "null"}, {"$ref": "#/$defs/counts"}]}, "{}", {}),
        (LIST, ['{"tea": 2}', {}], [{"tea": 2}, {}]),
        (LIST, json.dumps(['{"tea": 2}']), [{"tea": 2}]),
        ({"type": ["string", "object"]}, '{"tea": 2}', '{"tea": 2}'),
        ({}, "[1]", "[1]"),
    ],
)
def test_text_is_decoded_only_where_no_string_is_allowed(schema, sent, meant):
    assert read(schema, sent) == meant


@pytest.mark.parametrize(
    ("schema", "sent", "words"),
    [
        (COUNTS, '{"tea": "two"}', "value.tea: 'two' is not of type 'integer'"),
        (COUNTS, '{"tea": 2', "is not of type 'object'"),
        (LIST, "[" * 5000, "is not of type 'array'"),
        ({"type": "array"}, "[0.12345678901234567890123]", "is not of type 'array'"),
        ({"type": "integer"}, "2", "is not of type 'integer'"),
        ({"anyOf": [{"type": "string", "maxLength": 2}, {"type": "array"}]}, "[1, 2]", "too long"),
        ({"properties": {"a": {}}, "additionalProperties": False}, {"b": 1}, "known names are: a"),
    ],
)
def test_what_still_does_not_fit_is_refused(schema, sent, words):
    with pytest.raises(ArgumentError, match=words):
        read(schema, sent)


def test_arguments_that_were_encoded_twice_are_read():
    assert CallRequest("tool", json.dumps('{"id": 1}')).parsed() == {"id": 1}
