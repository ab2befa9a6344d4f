"""An article's figures and tables read as its page shows them, and what is hidden stays out."""

import sys

import pytest

from pagehand_server.articles.ingest.errors import MaybeDraft, Unreadable
from pagehand_server.articles.ingest.reader import read


def text_of(source, name="a.html"):
    return read(source.encode(), name).text


@pytest.mark.parametrize("name", ["a.html", "a.md"])
@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("$19<sup>99</sup>", "$19⁹⁹"),
        ("<sup>$</sup>19<sup>.99</sup>", "$19.99"),
        ("$20<sup><a href='#note'>1</a></sup>", "$20¹"),
        ("$20<sup>1,2</sup>", "$20^(1,2)"),
        ("$20<a href='#note'>1</a>", "$20 1"),
        ("10<sup>-3</sup> m<sup>2</sup> on the 1<sup>st</sup>", "10⁻³ m² on the 1st"),
        ("2<sup>k</sup> and 101<sub>2</sub>", "2^(k) and 101₂"),
        ("1<sup>1</sup>/<sub>2</sub>", "1¹/₂"),
        ("$19<span style='vertical-align: super'>99</span>", "$19⁹⁹"),
        ("<span class=whole>$19</span><span class=cents>99</span>", "$19 99"),
        ("$19<small>99</small>", "$19 99"),
        ("2<img alt=x>4", "2 4"),
        ("<strike>$20</strike> $15", "~~$20~~ $15"),
        ("<span class=a>20</span><span class=a>25</span>, 1<wbr>000<!-- -->0", "2025, 10000"),
        ("<code><span class=a>1</span><span class=b>0</span></code>", "`10`"),
        ("<ol start=3><li>a<li value=7>b<li>c</ol>", "3. a\n7. b\n8. c"),
        ("<ol reversed><li>a<li>b</ol>", "2. a\n1. b"),
    ],
)
def test_a_figure_never_becomes_another(source, text, name):
    assert text_of(source, name) == text


def test_a_title_keeps_its_figures():
    assert read(b"<h1>Only $19<sup>99</sup></h1>Text", "a.html").title == "Only $19⁹⁹"


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("<tr><td rowspan=2>EU<td>1<td>2<tr><td>3<td>4", ["EU | 1 | 2", "EU | 3 | 4"]),
        ("<tr><td>1<td rowspan=' 2 ' colspan=2>x<tr><td>2", ["1 | x | x", "2 | x | x"]),
        ("<tr><td rowspan=0>x<td>1<td>2<tr><td>3<td>4", ["x | 1 | 2", "x | 3 | 4"]),
        ("<tr><td rowspan=9>x<td>1<td>2<tbody><tr><td>3<td>4<td>5", ["x | 1 | 2", "3 | 4 | 5"]),
        ("<tfoot><tr><td>sum<td><td>3<tbody><tr><td>1<td>2", ["1 | 2 | ", "sum |  | 3"]),
        ("<tr><td colspan=3>Europe", ["Europe |  | "]),
        ("<tr><td>a|b<td><code>c|d</code><td>1<br>2", [r"a\|b | `c\|d` | 1 2"]),
        ("<tr><td><table><tr><td>1<td>2</table><td>3<td>4", ["1; 2 | 3 | 4"]),
    ],
)
def test_a_cell_stays_in_its_column(rows, expected):
    text = text_of(f"<table><thead><tr><th>A<th>B<th>C<tbody>{rows}</table>")
    assert text.split("\n") == [f"| {row} |" for row in ["A | B | C", "--- | --- | ---", *expected]]


def test_a_row_that_is_wider_than_the_first_loses_nothing():
    text = text_of("<table><caption>Fees</caption><tr><td>A<tr><td>1<td>2</table>")
    assert text == "Fees\n\n| A |  |\n| --- | --- |\n| 1 | 2 |"


@pytest.mark.parametrize(
    "parts",
    [
        ["<ol>", "<li>item"],
        ["<table><thead>", "<tr><td>cell"],
        ["<p>", "<a href=x>1</a><img>"],
        ["<div>", "<p>text</p>", "<h2>Heading</h2>"],
    ],
)
def test_the_work_grows_with_the_size_and_no_faster(parts):
    """The work is counted in lines of Python, which a busy machine does not change."""

    def lines_run(count):
        lines = 0

        def trace(*_):
            nonlocal lines
            lines += 1
            return trace

        earlier = sys.gettrace()
        sys.settrace(trace)
        try:
            text_of(parts[0] + "".join(part * count for part in parts[1:]))
        finally:
            sys.settrace(earlier)
        return lines

    text_of("".join(parts))  # The first reading also compiles the selectors.
    assert lines_run(300) < 10.5 * lines_run(30)


def test_spans_cannot_make_a_huge_article_of_a_small_file():
    with pytest.raises(Unreadable, match="rowspan and colspan"):
        text_of("<table><tr><td rowspan=0 colspan=1000>x<td>" + "<tr>" * 2000)


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.html", "<p hidden>Secret<div>Shown</div>"),
        ("a.html", "<article HIDDEN=hidden>Secret</article><article>Shown</article>"),
        (
            "a.html",
            "<body style='display:none'><b style='color:red; DISPLAY : none'>Secret</b>Shown",
        ),
        ("a.html", "<p style='visibility:hidden'>Secret<p hidden=until-found>Shown"),
        ("a.html", "<p class='a d-none'>Secret<p class='hidden md:block'>Shown"),
        ("a.html", "<div role=tabpanel hidden>Shown</div>"),
        ("a.html", "<button aria-controls=more></button><p id=more hidden>Shown"),
        ("a.md", "<div hidden>\n\n# Secret\n\nSecret\n\n</div>\n\nShown"),
        ("a.md", "{% comment %}\nSecret\n{% endcomment %}{# Secret #}{{/* Secret */}}Shown"),
        ("a.mdx", "<div style={{display: 'none'}}>Secret</div>\n\n<p hidden={false}>Shown</p>"),
    ],
)
def test_what_a_reader_cannot_see_is_left_out(name, source):
    document = read(source.encode(), name)
    assert (document.title, document.text) == ("A", "Shown")


@pytest.mark.parametrize(
    "line", ["draft: True", "Draft: 'yes' # For now", "draft: 1", "published: off", "status: draft"]
)
def test_a_draft_is_marked_in_many_ways(line):
    assert read(f"---\n{line}\n---\nText.".encode(), "a.md").draft


@pytest.mark.parametrize(
    ("top", "message"),
    [
        ("---\ndraft:true\n---", "line 2: draft:true"),
        ("\r\n---\r\ntitle: A\r\npublished:false\r\n---", "line 4: published:false"),
        ("---\ntitle: A\n  draft:true\n---", "line 3"),
        ("---\ndraft = true\n---", "line 2"),
        ("+++\ndraft: true\n+++", "line 2"),
        ("---\ndraft: true\n--", "line 2"),
        ("title: A\ndraft: true\n", "line 2"),
        ('{\n  "draft": true,\n  "title": "A"\n}', "line 2"),
        ("---\ndraft: ture\n---", "draft: ture"),
    ],
)
def test_a_draft_that_is_marked_wrongly_is_refused_by_its_line(top, message):
    with pytest.raises(MaybeDraft, match=message):
        text_of(f"{top}\nText.", "a.md")


@pytest.mark.parametrize("lines", ["\ntitle:A", "title: A\nslug:b", "slug: b\ntitle: a: b"])
def test_other_bad_front_matter_is_refused_by_its_line(lines):
    with pytest.raises(Unreadable, match="line 3"):
        text_of(f"---\n{lines}\n---\nText.", "a.md")


def test_front_matter_must_end():
    assert text_of("---\ntitle: A\n...\nText.", "a.md") == "Text."
    with pytest.raises(Unreadable, match=r"never ends \(line 2: ---"):
        text_of("\n---\ntitle: A\n\nText.", "a.md")


@pytest.mark.parametrize(
    "source",
    [
        "---\ndraft: false\n# draft: true\npublished: 2026-01-01\n---\nText.",
        "Published: 1 May\n\nText.",
        "Write this:\n\n```yaml\ndraft: true\n```",
    ],
)
def test_an_article_that_only_resembles_a_draft_is_published(source):
    assert not read(source.encode(), "a.md").draft
