import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pagehand_server.core.citations import resolve, without_markers

RETRIEVED = {id: {"id": id} for id in ("a", "b/c d", "x, y", "[old] z")}


@pytest.mark.parametrize(
    "marker",
    [
        "[source:x]",
        "[ SOURCE : x y ]",
        "[sou[source:x]rce:y]",
        "[sou【1†]】rce:y]",
        "[s\u200bource:x]",
        "【4:0†source】",
        "\ue200cite\ue202turn0search1\ue201",
        "[cite_start][cite: 1, 2]",
        "[citation:1]",
        "[oaicite:0]",
    ],
)
def test_markers_go_from_strings_and_keys(marker):
    assert without_markers(f"Free {marker}.") == "Free."
    assert without_markers({f"k{marker}": [1, None, {"v": marker}]}) == {"k": [1, None, {"v": ""}]}


@pytest.mark.parametrize("text", ["a[0] ] [", "[source code](/x)", "【新品】 tea ", "source: x"])
def test_other_text_is_unchanged(text):
    assert without_markers(text) == text


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.lists(st.sampled_from(["[", "]", "[sou", "rce:", "[source:", "a", " ", "【1†", "】"])))
def test_no_marker_survives(pieces):
    clean = without_markers("".join(pieces))
    assert not re.search(r"\[\s*source\s*:|【1†", clean)
    assert without_markers(clean) == clean


def test_deep_nesting():
    assert without_markers("[sou" * 50_000 + "rce:x]" * 50_000) == ""


@pytest.mark.parametrize(
    ("text", "clean", "ids"),
    [
        ("One [source:b/c d]. Two [source:a][source:b/c d].", "One. Two.", ["b/c d", "a"]),
        ("Made up [source:nope].", "Made up.", []),
        ("Both [Source: A, source:nope; b/c d] here", "Both here", ["a", "b/c d"]),
        ("Odd [source:x, y] [source:[old] z]", "Odd", ["x, y", "[old] z"]),
    ],
)
def test_only_retrieved_sources_are_cited(text, clean, ids):
    assert resolve(text, RETRIEVED) == (clean, [{"id": id} for id in ids])
