"""Reads cases in YAML as people write and save them."""

import pytest

from pagehand.testing import Response
from pagehand_server.cli.evaluation.suite.cases import read_suite
from pagehand_server.cli.evaluation.suite.document import AnyOf
from pagehand_server.cli.evaluation.suite.matching import holds
from pagehand_server.core.errors import SetupError

HEAD = "cases:\n  - name: A\n    turns:\n      - say: Hello\n        "
BOMB = "a0: &a0 [1, 1]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


def read(tmp_path, text):
    (tmp_path / "cases.yaml").write_bytes(text.encode())
    return read_suite(tmp_path / "cases.yaml")


def test_values_keep_their_meaning(tmp_path):
    text = """\ufeff
api:
  GET /a: {1042: no, at: 12:30, day: 2026-01-31, zip: 01234, price: 4.50, on: true}
  GET /b: 1
cases:
  - name: 7  # A comment.
    api: {GET /b: !response {status: 404}}
    turns:
      - {say: yes, answer: [1042, !any [a, b]], never: {tool: t, arguments: {id: !any [1, 2]}}}
"""
    [case] = read(tmp_path, text.replace("\n", "\r\n"))
    data = {"1042": "no", "at": "12:30", "day": "2026-01-31", "zip": "01234", "price": 4.5}
    assert case.api == {"GET /a": data | {"on": True}, "GET /b": Response(404)}
    [turn] = case.turns
    assert (case.name, turn.say, turn.answer) == ("7", "yes", [["1042"], ["a", "b"]])
    assert turn.never[0].arguments == {"id": AnyOf([1, 2])}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "must have the key `cases`"),
        ("cases: []", "line 1: `cases`: List should have at least 1"),
        ("cases: [{name: A}]", "`turns` is missing"),
        (HEAD + "anwser: x", "line 5: `anwser` is not known. The keys here are say, calls"),
        (HEAD + "answer: 4.50", "line 5: `answer`: expected text .* put it in quotes"),
        (HEAD + "answer:", "`answer`: expected text"),
        (HEAD + "answer: order #1042", "line 5: YAML drops everything from the #"),
        (HEAD + "answer: Status: Shipped", "line 5: This is not valid YAML"),
        (HEAD + "say: Again", 'line 5: "say" is given twice'),
        (HEAD + "calls: {tool: t, card: yes}", "'allow', 'decline' or 'nothing'"),
        (HEAD + "calls: {tool: t, card: {press: allow, files: {f: no.csv}}}", "path of a file"),
        (HEAD + "answer: !!python/name:os.system x", "The tags are !any and !response"),
        ("api: {/a: 1}\n" + HEAD, "a method and a path"),
        ("api: {GET /a: !response {code: 404}}\n" + HEAD, "!response takes"),
        ("cases: &a [*a]", "more than 100 levels"),
        pytest.param("[" * 5000, "more than 100 levels", id="deep"),
        pytest.param(BOMB, "over 500,000 values", id="aliases"),
        pytest.param("#" * 2_000_001, "over 2,000,000 bytes", id="large"),
    ],
)
def test_a_bad_file_is_explained(tmp_path, text, message):
    with pytest.raises(SetupError, match=message):
        read(tmp_path, text)


def test_a_number_is_found_only_whole():
    texts = ["5 left.", "It is 5.", "$5.00", "15", "5.50", "5.05", "5,000", "0.5"]
    assert [text for text in texts if holds(text, ["5"])] == texts[:3]
