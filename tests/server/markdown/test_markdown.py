"""Awkward Markdown, in the dashboard and on an article's page."""

from functools import partial

import pytest
from bs4 import BeautifulSoup

from pagehand_server.articles.search.library import Article
from pagehand_server.dashboard.markdown import links, markdown
from pagehand_server.http.articles import article_page
from support.answers import EVERYWHERE

HEAVY = {
    "quotes": ">" * 3000,
    "lists": "- " * 3000,
    "emphasis": "*a **a " * 500 + "b" + " a** a*" * 500,
    "references": f"[a]: https://shop.example/{'x' * 4000}\n\n" + "[a] " * 1000,
    "table": "|a" * 100 + "\n" + "|-" * 100 + "\n" + "x\n" * 100,
}


@pytest.fixture(params=["dashboard", "article"])
def shown(request):
    def page(text):
        return article_page(Article("a", "Title", None, text))

    render = partial(markdown, question="?") if request.param == "dashboard" else page
    return lambda text: BeautifulSoup(render(text), "html.parser")


@pytest.mark.parametrize("kind", HEAVY)
def test_it_shows_as_plain_text(shown, kind):
    text = HEAVY[kind] + " <b>The end"
    assert shown(text).pre.text == text


def test_ordinary_nesting_is_rendered(shown):
    page = shown("> " + "- " * 6 + "**[a](https://shop.example/)**\n\n|a|b|\n|-|-|\n|1|")
    assert page.select_one("blockquote li li li li li li strong a").contents[0].strip() == "a"
    assert len(page.select("td")) == 2


@pytest.mark.parametrize(("text", "reads", "parts"), EVERYWHERE)
def test_the_dashboard_reads_an_answer_as_the_chat_does(text, reads, parts):
    page = BeautifulSoup(markdown(text, "?"), "html.parser")
    assert " ".join(page.text.split()) == reads
    for selector, expected in parts.items():
        assert [part.text.strip() for part in page.select(selector)] == expected


def test_emphasis_beside_cjk_leaves_addresses_and_code_alone(shown):
    text = "**送料：**無料[a](https://a.example/中*文)`中*文`"
    page = shown(text)
    assert (page.strong.text, page.code.text) == ("送料：", "中*文")
    address = links(text)[0].address if page.a["href"] == "?0" else page.a["href"]
    assert address == "https://a.example/%E4%B8%AD*%E6%96%87"
