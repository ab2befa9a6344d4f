import json
from dataclasses import asdict

import pytest

from pagehand._contract.declaration import declare
from pagehand._contract.rules import RESERVED_NAMES
from pagehand_server.articles.search.tools import DECLARATIONS, ArticleTools

LONG = "\n\n".join(f'Paragraph {n} says "é" and more.' for n in range(400))


@pytest.fixture
def library(load):
    files = {f"{n}.md": f"# Title {n}\n\n{LONG if n == 0 else LONG[:900]}" for n in range(7)}
    return scoring(load(files), [0.5] * 7)


def scoring(library, scores):
    """Gives all the passages of each article that article's score, whatever the question."""
    each = zip(library.passages, scores, strict=True)
    cosines = [score for passages, score in each for _ in passages]
    library.similarity = lambda question: cosines
    return library


@pytest.mark.parametrize(("scores", "ids"), [([0.29, 0.6, 0.3], ["1", "2"]), ([0.2] * 3, [])])
def test_a_search_leaves_out_what_is_not_close(load, scores, ids):
    library = scoring(load({f"{n}.md": f"# Title\n\nSome text {n}." for n in range(3)}), scores)
    outcome, sources = ArticleTools(library).answer("search_entries", {"query": "tea"}, 4000)
    assert [entry["id"] for entry in outcome.value["entries"]] == ids
    assert [source["id"] for source in sources] == ids


def test_the_declarations_are_valid_and_have_the_reserved_names():
    assert {d.name for d in DECLARATIONS} == set(RESERVED_NAMES)
    for declaration in DECLARATIONS:
        assert declare({**asdict(declaration), "name": "other"}).read_only


@pytest.mark.parametrize(("limit", "count"), [(100, 1), (500, 1), (1400, 3), (4000, 5)])
def test_a_search_fits_and_its_sources_are_those_shown(library, limit, count):
    outcome, sources = ArticleTools(library).answer("search_entries", {"query": "paragraph"}, limit)
    assert json.loads(outcome.text(limit)) == outcome.value
    entries = outcome.value["entries"]
    assert len(entries) == count and list(entries[0]) == ["id", "title", "passage", "score"]
    assert sources == [{"id": e["id"], "title": e["title"], "url": None} for e in entries]


@pytest.mark.parametrize("limit", [100, 4000])
def test_a_long_article_can_be_read_in_full(library, limit):
    text, offset = "", 0
    while offset is not None:
        outcome, sources = ArticleTools(library).answer(
            "get_entry", {"id": "0", "offset": offset}, limit
        )
        part = json.loads(outcome.text(limit))
        text, offset = text + part["text"], part.get("next_offset")
    assert text == LONG
    assert sources == [{"id": "0", "title": "Title 0", "url": None}]


@pytest.mark.parametrize(
    ("name", "arguments", "word"),
    [
        ("search_entries", {}, "query"),
        ("search_entries", {"query": " "}, "query"),
        ("search_entries", [], "object"),
        ("get_entry", {"id": 0}, "id"),
        ("get_entry", {"id": "../0"}, "No article"),
        *[("get_entry", {"id": "0", "offset": bad}, "offset") for bad in (-1, 1.5, "2", 10**9)],
    ],
)
def test_bad_arguments_fail_and_retrieve_nothing(library, name, arguments, word):
    outcome, sources = ArticleTools(library).answer(name, arguments, 4000)
    assert (outcome.state, sources) == ("failed", [])
    assert word in outcome.value["error"]


def test_an_article_cannot_carry_a_marker(load):
    library = scoring(load({"a.md": "# T [source:b]\n\nFree [source:b]."}), [0.5])
    assert ArticleTools(library).answer("get_entry", {"id": "a"}, 4000)[0].value["text"] == "Free."
    [entry] = (
        ArticleTools(library).answer("search_entries", {"query": "free"}, 4000)[0].value["entries"]
    )
    assert (entry["title"], entry["passage"]) == ("T", "Free.")
