import re

import pytest

from pagehand_server.articles.ingest.folder import load_library
from pagehand_server.articles.ingest.passages import SIZE, cut
from pagehand_server.articles.ingest.reader import read
from support.shared import shared_data

SAME = [
    ("a.md", "---\ntitle: Returns\n---\nSend it back."),
    (
        "a.MD",
        "\ufeff\r\n--- \r\nTitle: Returns\r\n---\r\n\r\n# Returns\r\n\r\nSend it\r\nback.\r\n",
    ),
    ("a.md", "---\rtitle: Returns\r---\rReturns\rSend it back."),
    ("a.markdown", '+++\ntitle = "Returns"\n+++\nSend it back.'),
    ("a.md", "---\n---\nReturns\n=======\nSend it back."),
    ("a.md", "## Returns {#top}\nSend it back.<!-- or\n\nnot -->"),
    ("a.md", "# Returns\n<script src='x' />\n\nSend it back.\n<STYLE>\n\np {}</style>"),
    ("a.md", "#\xa0Returns\nSend\xa0it back."),
    ("returns.md", "Send [it](other.md) back.![](x.png)"),
    ("a.txt", "Returns\n\nSend it back."),
    ("a.TXT", "Returns\n-------\nSend it back."),
    ("a.html", "<title>Returns</title><p>Send it back.<script>alert(1)</script>"),
    (
        "a.HTM",
        "<!DOCTYPE html><TITLE>Returns | Shop</TITLE><style>p{}</style><NAV>Home</NAV>"
        "<header>Shop<H1>Returns</H1></header><P>Send it back.</P><footer>©</footer>",
    ),
    ("a.html", "<div>Menu</div><main><article><h1>Returns</h1>Send it back.</article>Ad</main>"),
    (
        "a.mdx",
        "import {\n  A,\n  B\n} from './x'\nexport const meta = {\n  a: 1,\n\n  b: '}'\n}\n\n"
        "# Returns\n{/* note */}\n<A.B on={() => a > b}\n\n  c='>' {...rest} />\n"
        "<B>\n\n      Send{' '}it back.{meta.a}\n\n</B>\n"
        '<script type="application/ld+json">{`\n{"a": 1}\n\n`}</script>',
    ),
]


@pytest.mark.parametrize(("name", "source"), SAME)
def test_every_way_of_writing_an_article_reads_alike(name, source):
    document = read(source.encode(), name)
    assert (document.title, document.text) == ("Returns", "Send it back.")


@pytest.mark.parametrize(
    "text",
    [
        "import duties are paid by us.\n\nexport licences too.",
        "Use {name} when a < b, or `<Tag prop={1} />`.",
        "```jsx\nimport A from 'a'\n\n\n<A b={1} />\n```",
        "See [prices](https://shop.example/p) and [your cart](/cart), or set MAX_CART_SIZE.",
    ],
)
def test_prose_and_code_that_look_like_jsx_stay(text):
    assert read(text.encode(), "a.md").text == text


def test_captions_of_components_and_callouts_stay():
    source = '<Accordion title="Is it free?">\nYes.\n</Accordion>\n\n:::tip\nAsk.\n:::'
    assert read(source.encode(), "a.mdx").text == "**Is it free?**\n\nYes.\n\n**Tip**\n\nAsk."


def test_plain_text_keeps_its_lines_and_angle_brackets():
    assert (
        read(b"Write <name> here. \nThen stop.", "a.txt").text == "Write <name> here.  \nThen stop."
    )


def test_passages_are_short_and_lose_no_words():
    rows = "".join(f"| row{n} | value |\n" for n in range(200))
    prose = " ".join(f"Sentence{n} is here." for n in range(200))
    source = f"# T\n\n{prose}\n\n## Table\n\n| Key | Value |\n|-|-|\n{rows}\n{'x' * 3000}"
    passages = [passage.text for passage in cut(read(source.encode(), "a.md"))]
    assert max(map(len, passages)) < SIZE + 50
    assert set(re.findall(r"[a-zS]+\d+", source)) <= set(re.findall(r"\w+", " ".join(passages)))
    assert all("| Key | Value |" in passage for passage in passages if "| row" in passage)


def test_a_real_help_centre_has_no_jsx_or_script_in_its_prose(noise, cache, caplog):
    library = load_library(shared_data("help/plausible/docs"), noise)
    assert (len(library.articles), caplog.messages) == (131, [])
    litter = re.compile(r"</?[A-Za-z]|^(import|export) |useBaseUrl|:::|=\{|\{#|@context", re.M)
    for passages in library.passages:
        for passage in passages:
            assert not litter.search(re.sub(r"(?s)(`+).+?\1", "", passage)), passage
    assert '<button class="plausible-event-name' in library.get("custom-event-goals").text
