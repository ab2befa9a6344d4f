import io
import json
import subprocess
import sys

import pytest

from pagehand_server.articles.ingest.folder import load_library
from pagehand_server.articles.search.embedder import Embedder
from pagehand_server.cli.search import run_search
from support.shared import ROOT, shared_data

HELP = ROOT / "demo" / "help"
FILLER = "Some words about errors and products, and what they mean.\n\n" * 40
CODES = {
    "a": "ERR-4012",
    "b": "ERR-4021",
    "c": "TEA-GRN-100G",
    "d": "card_declined",
    "e": "0x80070005",
    "f": "ECONNRESET",
    "g": "HX 5531",
    "h": "InvalidTokenError",
    "i": "B07XJ8C8F5",
}


@pytest.fixture(scope="module")
def embedder():
    return Embedder.load()


def test_wixqa(embedder):
    data = shared_data("help/wixqa")
    library = load_library(data / "articles", embedder)
    cases = map(json.loads, (data / "questions.jsonl").read_text("utf-8").splitlines())
    right = [
        any(hit.article.id in case["articles"] for hit in library.search(case["question"], 3))
        for case in cases
    ]
    assert len(right) == 80 and sum(right) >= 76


@pytest.mark.parametrize(
    ("question", "id"),
    [
        *[(f"I keep seeing {code}, why?", id) for id, code in CODES.items()],
        *[(code, id) for id, code in CODES.items()],
        ("err4012", "a"),
        ("err 4021", "b"),
        ("What does 4021 mean?", "b"),
        ("is tea-grn-100g in stock", "c"),
        ("HX-5531", "g"),
    ],
)
def test_a_code_is_found_without_help_from_meaning(load, question, id):
    library = load({f"{id}.md": f"{FILLER}It shows {c}.\n\n{FILLER}" for id, c in CODES.items()})
    best, second, *_ = library.search(question)
    assert best.article.id == id and CODES[id] in best.passage
    assert best.score >= 0.7 > second.score


def test_a_code_in_a_code_sample_is_found(load):
    library = load({"a.md": FILLER, "b.md": FILLER + '```json\n{"code": "E1734"}\n```'})
    assert library.search("E1734")[0].article.id == "b"
    assert library.search("E1734")[0].score >= 0.7


def test_an_ordinary_number_is_no_code(load):
    library = load({"a.md": "Within 30 days, 100 ml, on the 2nd, by e-mail."})
    assert library.search("30 cups of 100 leaves on the 2nd by e-mail")[0].score < 0.7


def test_the_score_tells_an_answer_from_none(embedder):
    library = load_library(HELP, embedder)
    best = library.search("Why is my green tea so bitter?")[0]
    assert (best.article.id, "too hot" in best.passage) == ("brewing", True)
    assert best.score > 0.5
    assert all(hit.score < 0.3 for hit in library.search("Who won the world cup in football?"))


def test_the_command_answers_each_line(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.StringIO("Can I get my money back?\r\n\nPAY-207"))
    run_search(HELP, None, as_json=True)
    refund, blank, code = map(json.loads, capsys.readouterr().out.splitlines())
    assert refund[0] == {"id": "returns", "title": "Returns and refunds", "url": None}
    assert (len(refund), blank, code[0]["id"]) == (5, [], "payments")
    run_search(HELP, "Do you deliver to Canada?", as_json=False)
    assert capsys.readouterr().out.splitlines()[0].endswith("Shipping and delivery")


def test_search_needs_only_the_sdk_and_the_standard_library():
    code = (
        "import sys, pagehand, pagehand_server; before = set(sys.modules); "
        "import pagehand_server.articles.search.tools; "
        "print(*{name.split('.')[0] for name in sys.modules.keys() - before})"
    )
    added = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert added - sys.stdlib_module_names - {"pagehand"} == {"pagehand_server"}
