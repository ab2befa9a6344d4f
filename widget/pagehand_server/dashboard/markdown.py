"""A model's answer as HTML that runs nothing, loads nothing and leaves the page's outline alone."""

import re
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from ..markdown.dialect import dialect
from ..markdown.parsing import parse

_PARSER = MarkdownIt("js-default", {"breaks": True, "html": False, "maxNesting": 20}).use(dialect)
_WEB_ADDRESS = re.compile(r"https?://", re.IGNORECASE)
# Only a host that every browser reads in the same way counts. The parser has already spelt its
# letters outside ASCII as `xn--…`, and has escaped backslashes and white space.
_HOST = re.compile(
    r"https?://(?:[^/?#]*@)?((?:[\w.-]+|\[[\da-f:.]+\])(?::\d+)?)(?=[/?#]|$)",
    re.IGNORECASE | re.ASCII,
)


class Link(NamedTuple):
    address: str
    host: str


def is_web_address(url: object) -> bool:
    """A relative address is the site's, and here it would lead into the dashboard."""
    return isinstance(url, str) and _WEB_ADDRESS.match(url) is not None


def links(text: str) -> list[Link]:
    """The links of an answer that can be followed, in the order in which `markdown` counts them."""
    inline = (token for block in parse(_PARSER, text) for token in block.children or ())
    return [link for token in inline if (link := _link(token))]


def markdown(text: str, question: str) -> Markup:
    """Renders an answer, in which no link leads straight to an address that the model wrote.

    Args:
        text: The answer.
        question: The address of the page that asks before a link is opened. Each link leads there,
            with its index in `links` added to the end.
    """
    tokens = parse(_PARSER, text)
    questions = (f"{question}{index}" for index in count())
    for position, token in enumerate(tokens):
        if token.type in ("heading_open", "heading_close"):
            token.tag = "p"
            token.attrs = {"class": "heading"} if token.nesting == 1 else {}
        elif token.type == "table_open":
            token.attrSet("tabindex", 0)  # It scrolls when it is wide.
        elif token.type == "th_open" and not tokens[position + 1].content:
            token.tag = tokens[position + 2].tag = "td"
        # A column's alignment comes as a style attribute, which the page's policy forbids.
        if token.attrs.pop("style", None) == "text-align:right":
            token.attrSet("class", "number")
        if token.children:
            token.children = _inline(token.children, questions)
    return Markup(_PARSER.renderer.render(tokens, _PARSER.options, {}))


def _link(token: Token) -> Link | None:
    address = str(token.attrs["href"]) if token.type == "link_open" else ""
    found = _HOST.match(address)
    return Link(address, found[1].lower()) if found else None


def _inline(tokens: list[Token], questions: Iterator[str]) -> list[Token]:
    kept: list[Token] = []
    address, link = "", None
    for token in tokens:
        if token.type == "image":
            token = Token("text", "", 0, content=token.content or str(token.attrs["src"]))
        elif token.type == "link_open":
            address, link = str(token.attrs["href"]), _link(token)
            token.attrs = {"href": next(questions)} if link else {}
        elif token.type == "link_close":
            if kept[-1].type == "link_open":
                kept.append(Token("text", "", 0, content=address))
            if link:
                label = Markup(' <span class="host" dir="ltr">({})</span>').format(link.host)
                kept.append(Token("html_inline", "", 0, content=str(label)))
        kept.append(token)
    return kept
