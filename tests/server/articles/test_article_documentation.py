"""What documentation has and a help centre seldom does: code, sections, and generators' markup."""

import re

import pytest
from markdown import Markdown
from markdown_it import MarkdownIt

from pagehand_server.articles.ingest.passages import CODE_SIZE, cut
from pagehand_server.articles.ingest.reader import read
from pagehand_server.articles.search.tools import ArticleTools

PROSE = "Words that say little, and go on for a while. " * 14


def text_of(source, name="a.md"):
    return read(source.encode(), name).text


def fences(markdown):
    return [token.content for token in MarkdownIt().parse(markdown) if token.type == "fence"]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("!!! note\n    One.\n\n    Two.\nAfter.", "**Note**\n\nOne.\n\nTwo.\n\nAfter."),
        ('Before.\n!!! Warning inline end "Mind"\n\n\tOne.', "Before.\n\n**Mind**\n\nOne."),
        ('!!! tip ""\n    One.', "One."),
        ("!!!note\n  One.", "**Note**\n\nOne."),
        (
            '???+ faq "Why?"\n    !!! tip\n        Ask.\n\n    So.',
            "**Why?**\n\n**Tip**\n\nAsk.\n\nSo.",
        ),
        (
            '=== "make"\n\n    ``` { .make title="x" }\n    a:\n    \tb {#c}\n    ```',
            "**make**\n\n```make\na:\n\tb {#c}\n```",
        ),
        (
            "1. Go.\n\n    !!! note\n        Far.\n2. Stop.",
            "1. Go.\n\n   **Note**\n\n   Far.\n2. Stop.",
        ),
        ("/// note | Mind\nOne.\n///", "**Mind**\n\nOne."),
        ("Term\n:   Means.\n\n    More.", "Term\n\nMeans.\n\nMore."),
        ('[TOC]\n\n--8<-- "a.md"\n\n::: a.b\n    options:\n      c: 1\n\nOne.\n\n*[A]: B', "One."),
        ("[Go](/a){ .md-button target=_blank } :material-check: now", "[Go](/a) now"),
        ("Press ++ctrl+c++ in C++ or C++.", "Press Ctrl+C in C++ or C++."),
        ("Free[^1].\n\n[^1]: Mostly.", "Free (1).\n\n(1) Mostly."),
    ],
)
def test_the_syntax_of_mkdocs_is_read(source, text, ending):
    assert text_of(source.replace("\n", ending)) == text


@pytest.mark.parametrize(
    "text",
    [
        '````markdown\n!!! note\n    One.\n\n```py title="a"\n[TOC]\n```\n````',
        "Write `!!! note` or `{ .class }`, and set {a=1} first.",
        "!!!",
    ],
)
def test_what_only_shows_that_syntax_stays(text):
    assert text_of(text) == text


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ('<ol start="½"><li>One</ol>', "1. One"),
        (f'<ol start="{"9" * 5000}"><li>One</ol>', "1. One"),
        ('<ol start="3"><li>One<li>Two<ul><li>Sub</ul></ol>', "3. One\n4. Two\n   - Sub"),
        ('<table><tr><td colspan="²">a<td>b<tr><td>c<td>d', "| a | b |\n| --- | --- |\n| c | d |"),
        ("<ul>" + "<li><b>One" * 400, "\n".join(["- **One**"] * 400)),
        ("<p>One" * 400, "\n\n".join(["One"] * 400)),
        ("<div><font>" * 2000 + "One", "One"),
        ("<dl><dt>Term<dd>Means.<pre>a</pre></dl>", "**Term**\n\nMeans.\n\n```\na\n```"),
        (
            '<div class="language-py"><table class="highlighttable"><tr><td class="linenos">'
            "<pre>1\n2</pre><td><pre>a\n  b\n</pre></table></div>",
            "```py\na\n  b\n```",
        ),
        (
            '<div class="tabbed-set"><div class="tabbed-labels"><label>A</label><label>B</label>'
            '</div><div><div class="tabbed-block">a</div><div class="tabbed-block">b</div></div>',
            "**A**\n\na\n\n**B**\n\nb",
        ),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_html_reads_as_a_browser_shows_it(source, text):
    assert text_of(source, "a.html") == text


def test_anchors_are_those_that_mkdocs_makes():
    headings = ["Set up", "Set up", "Set up", "Q & A: `x_y()`", "Café — ½?", "Mine {: #own .a }"]
    source = "# Set up\n\n" + "".join(f"## {heading}\n\nText.\n\n" for heading in headings)
    built = Markdown(extensions=["toc", "attr_list"]).convert(source)
    expected = re.findall('<h2[^>]* id="(.*?)"', built)
    for document in (read(source.encode(), "a.md"), read(built.encode(), "a.html")):
        assert [passage.anchor for passage in cut(document)[1:]] == expected
        assert "## Mine\n" in document.text


@pytest.mark.parametrize(
    ("name", "source", "anchor"),
    [
        ("a.mdx", "## Q & A\nText.", "q--a"),
        ("a.mdx", "## Q & A {#faq}\nText.", "faq"),
        ("a.md", "## 安装\nText.", "安装"),
        ("a.html", '<section id="s"><span id="old"></span><h2>A</h2>Text.</section>', "s"),
        ("a.html", '<h2><a name="n"></a>A</h2>Text.', "n"),
        ("a.html", '<h2 id="up">Up</h2>More.<h3>A</h3>Text.', "up"),
        ("a.html", "<h2>A</h2>Text.", ""),
    ],
)
def test_anchors_elsewhere(name, source, anchor):
    top = "<h1>T</h1>\n\nTop.\n\n"
    passages = cut(read((top + source).encode(), name))
    assert (passages[1].anchor, passages[-1].anchor) == ("", anchor)


@pytest.mark.parametrize(
    ("template", "link"),
    [("/{id}/", {"url": "/a/#caf%C3%A9"}), (None, {"url": None, "anchor": "caf%C3%A9"})],
)
def test_a_source_links_to_its_section(load, template, link):
    library = load(
        {"a.md": f"# T\n\n{PROSE}\n\n## One\n\nA.\n\n## Two {{#café}}\n\nERR-12."}, template
    )
    _, sources = ArticleTools(library).answer("search_entries", {"query": "ERR-12"}, 4000)
    assert sources == [{"id": "a", "title": "T"} | link]


def test_code_stays_whole_and_with_the_words_that_introduce_it():
    samples = [
        f"def f{n}():\n\n" + "    go(1)\n" * lines for n, lines in enumerate([1, 200, 60, 3])
    ]
    nested = "".join(f"    {line}\n" for line in f"```py\n{samples[3]}```".split("\n"))
    source = "".join(f"{PROSE}\n\nRun {n}:\n\n```py\n{samples[n]}```\n\n" for n in range(3))
    passages = cut(read(f"{source}- {PROSE}\n- Run 3:\n\n{nested}".encode(), "a.md"))[1:]
    for number, sample in enumerate(samples):
        [holder] = [passage for passage in passages if sample in fences(passage.text)]
        assert f"Run {number}:" in holder.text and "go(1)" not in holder.meaning


def test_code_too_long_for_an_answer_is_cut_between_lines():
    code = "".join(f"line({n})\n" for n in range(1000))
    passages = [p.text for p in cut(read(f"Run:\n\n```py\n{code}```".encode(), "a.md"))[1:]]
    assert "".join(part for passage in passages for part in fences(passage)) == code
    assert max(map(len, passages)) < CODE_SIZE + 50


@pytest.mark.parametrize(("limit", "whole"), [(4000, 2), (2500, 1), (1000, 0)])
def test_a_search_never_returns_half_a_code_block(load, limit, whole):
    code = "go(1)\n" * 220
    library = load({f"{n}.md": f"Run it:\n\n```py\n{code}```" for n in range(6)})
    library.similarity = lambda question: [0.5] * sum(map(len, library.passages))
    outcome, _ = ArticleTools(library).answer("search_entries", {"query": "run"}, limit)
    found = [fences(entry["passage"]) for entry in outcome.value["entries"]]
    assert found == [[code]] * whole + [[]] * (len(found) - whole)


@pytest.mark.parametrize(
    ("source", "has_code"),
    [
        ("Top.\n\n## A\n\nERR-12. {prose}\n\n{prose}\n\n{code}", True),
        ("Top.\n\n## A\n\n{prose}\n\n{code}\n\nERR-12. {prose}", True),
        ("ERR-12. {prose}\n\n## A\n\n{code}", True),
        ("Top.\n\n## A\n\nERR-12.\n\n## B\n\n{code}", False),
    ],
)
def test_an_answer_takes_along_the_example_of_its_own_section(load, source, has_code):
    library = load({"a.md": "# T\n\n" + source.format(prose=PROSE, code="```py\ngo()\n```")})
    passage = library.search("ERR-12")[0].passage
    assert "ERR-12" in passage and fences(passage) == ["go()\n"] * has_code
