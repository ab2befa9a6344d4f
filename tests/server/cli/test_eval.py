"""`pagehand eval`: its reader, its scorer and what it prints."""

import io
import json
import os
from contextlib import redirect_stdout

import pytest

from pagehand_server.cli import main
from pagehand_server.cli.evaluation import Options, run_eval
from pagehand_server.cli.evaluation.cases import Case, Expected, read_cases
from pagehand_server.cli.evaluation.scoring import Answer
from pagehand_server.core.errors import SetupError
from support.provider_mocks import Failure, mock_provider

ORDER = {"type": "object", "properties": {"order_id": {"type": "string"}}, "required": ["order_id"]}
TOOLS = [
    {"name": "get_order", "description": "Where an order is.", "parameters": ORDER},
    {"name": "cancel_order", "description": "Cancel it.", "parameters": ORDER, "confirm": True},
]


def case(id, question, name=None, **arguments):
    expected = [{"name": name, "arguments": arguments}] if name else []
    return {"id": id, "question": question, "tools": TOOLS, "expected": expected}


CASES = [
    case("a", "Where is order 1042?", "get_order", order_id=["1042"]),
    case("b", "Cancel my order", "cancel_order", order_id=["7"]),
    case(3, "Tell me a joke\u2028about\x1b[2J café"),
    case("d", "Cancel order 55", "get_order", order_id=["55"]),
]


@pytest.fixture
def write(tmp_path):
    def write(*cases):
        lines = [c if isinstance(c, str) else json.dumps(c, ensure_ascii=False) for c in cases]
        (tmp_path / "cases.jsonl").write_text("\n".join(lines), encoding="utf-8")
        return tmp_path / "cases.jsonl"

    return write


def test_json_has_the_choice_even_where_the_model_would_ask_first(write, capsys):
    run_eval(write(*CASES), Options(json=True))
    out, err = capsys.readouterr()
    assert [json.loads(line) for line in out.splitlines()] == [
        {"id": "a", "tool": "get_order", "arguments": {"order_id": "1042"}},
        {"id": "b", "tool": "cancel_order", "arguments": {}},
        {"id": 3, "tool": None, "arguments": {}},
        {"id": "d", "tool": "cancel_order", "arguments": {"order_id": "55"}},
    ]
    assert "Case 4 of 4" in err


def test_the_report_has_the_misses_and_scores_by_tool(write, capsys):
    assert main(["eval", str(write(*CASES))]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "Wrong arguments in b: Cancel my order",
        '  expected  cancel_order {"order_id":["7"]}',
        "  got       cancel_order {}",
        "",
        "Wrong tool in d: Cancel order 55",
        '  expected  get_order {"order_id":["55"]}',
        '  got       cancel_order {"order_id":"55"}',
        "",
        "Expected tool  Cases  Right tool  Right arguments too",
        "cancel_order       1           1                    0",
        "get_order          2           1                    1",
        "(no tool)          1           1                    1",
        "All                4           3                    2",
    ]


def test_a_miss_is_printed_where_stdout_is_not_unicode(write):
    stdout = io.TextIOWrapper(io.BytesIO(), "ascii", write_through=True)
    with redirect_stdout(stdout):
        run_eval(write(case("a", "Un café", "get_order")), Options())
    assert stdout.buffer.getvalue().startswith(b"Wrong tool in a: Un caf\\xe9")


@pytest.fixture
def evaluate(monkeypatch):
    def evaluate(path, script):
        for name in [name for name in os.environ if name.startswith("OPENAI_")]:
            monkeypatch.delenv(name)
        with mock_provider("chat", script, key=None) as mock:
            return main(["eval", str(path), "--model", mock.model, "--base-url", mock.base_url])

    return evaluate


def test_a_language_model_gets_each_case_once(write, evaluate, capsys):
    seen = []

    def script(request):
        seen.append(request)
        return "Which one?" if len(seen) == 2 else [("get_order", {"order_id": "1042"})]

    assert evaluate(write({**CASES[0], "system": "Be curt."}, *CASES[1:]), script) == 0
    out = capsys.readouterr().out
    assert out.splitlines()[-1].split() == ["All", "4", "2", "1"]
    assert "\x1b" not in out
    assert ["Be curt." in request.system for request in seen] == [True, False, False, False]
    assert list(seen[0].tools) == ["get_order", "cancel_order"]


def test_a_failure_is_not_scored_as_no_tool(write, evaluate, capsys):
    def script(request):
        return Failure(400, "No jokes.") if "joke" in request.messages[-1].content else "Hm."

    assert evaluate(write(*CASES), script) == 1
    out, err = capsys.readouterr()
    assert out.splitlines()[-1].split() == ["All", "3", "0", "0"]
    assert "The model failed on 3" in err
    assert "only 3 of 4 cases" in err


def test_a_model_that_always_fails_is_given_up_on(write, evaluate, capsys):
    assert evaluate(write(*CASES * 5), lambda request: Failure(400, "No.")) == 1
    assert capsys.readouterr().err.count("The model failed") == 3


GOOD = CASES[0]


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ('{"id": 1,', "not JSON"),
        ("[]", "must be one object"),
        ("[" * 5000, "nested too deeply"),
        ({"id": 1, "tools": [], "expected": []}, '"question" is missing'),
        ({"id": 1, "question": "Hi", "tools": []}, '"expected" is missing'),
        (GOOD | {"id": None}, '"id" must be'),
        (GOOD | {"question": " "}, '"question" is blank'),
        (GOOD | {"tools": ["get_order"]}, "a tool must be an object"),
        (GOOD | {"tools": [{"name": "get_order"}]}, "description is missing"),
        (GOOD | {"tools": TOOLS * 2}, 'two tools are named "get_order"'),
        (GOOD | {"expected": GOOD["expected"] * 2}, "a list of one"),
        (case(1, "Hi", "get_orders"), "the case's tools are: get_order, cancel_order"),
        (case(1, "Hi", "get_order", order_id="7"), r'allowed values, such as \["7"\]'),
    ],
)
def test_a_bad_case_is_named_by_its_line_before_any_is_run(write, capsys, bad, message):
    with pytest.raises(SetupError, match=f"cases.jsonl, line 3: .*{message}"):
        run_eval(write(GOOD, "", bad), Options())
    assert capsys.readouterr() == ("", "")


def test_a_file_without_cases_says_why(write, tmp_path):
    with pytest.raises(SetupError, match="has no cases"):
        read_cases(write("", " "))
    with pytest.raises(SetupError, match=r"Could not read .*absent: No such file"):
        read_cases(tmp_path / "absent")
    (tmp_path / "latin").write_bytes(b"\n\ncaf\xe9")
    with pytest.raises(SetupError, match="line 3: not UTF-8"):
        read_cases(tmp_path / "latin")


@pytest.mark.parametrize("end", [b"\r\n", b"\r", b" \n\n"])
def test_a_file_as_an_editor_saves_it(write, end):
    path = write(*CASES)
    clean = read_cases(path)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", end) + end)
    assert read_cases(path) == clean
    assert [each.id for each in clean] == ["a", "b", 3, "d"]


def test_json_needs_no_labels(write):
    path = write({"id": 1, "question": "Hi", "tools": []})
    assert read_cases(path, labelled=False) == [Case(1, "Hi", [], None)]


@pytest.mark.parametrize(
    ("arguments", "right"),
    [
        ({"city": "new-york", "stay": {"nights": 2}}, True),
        ({"city": "NYC", "stay": {"nights": 2.0}, "pets": False}, True),
        ({"city": "NYC", "stay": {"nights": 2}, "pets": 0}, False),
        ({"city": "NYC", "stay": {"nights": "2"}}, False),
        ({"city": "NYC", "stay": {"nights": 2}, "extra": 1}, False),
        ({"city": "NYC"}, False),
        (None, False),
    ],
)
def test_the_scorer_follows_the_case_format(arguments, right):
    allowed = {"city": ["New York", "NYC"], "stay": [{"nights": [2]}], "pets": ["", False]}
    asked = Case(1, "Book it", [], Expected("book", allowed))
    assert Answer(asked, "book", arguments).right_call is right
