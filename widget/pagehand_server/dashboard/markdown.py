"""A model's answer as HTML that runs nothing, loads nothing and leaves the page's outline alone."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from ..markdown.dialect import dialect
from ..markdown.parsing import parse

_PARSER = MarkdownIt("js-default", {"breaks": True, "html": False, "maxNesting": 20}).use(dialect)
_WEB_ADDRESS = re.compile(r"https?://", re.IGNORECASE)


def is_web_address(url: object) -> bool:
    """A relative address is the site's, and here it would lead into the dashboard."""
    return isinstance(url, str) and _WEB_ADDRESS.match(url) is not None


def markdown(text: str) -> Markup:
    tokens = parse(_PARSER, text)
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
            token.children = _inline(token.children)
    return Markup(_PARSER.renderer.render(tokens, _PARSER.options, {}))


def _inline(tokens: list[Token]) -> list[Token]:
    kept: list[Token] = []
    address = ""
    for token in tokens:
        if token.type == "image":
            token = Token("text", "", 0, content=token.content or str(token.attrs["src"]))
        elif token.type == "link_open":
            address = str(token.attrs["href"])
            token.attrs = {"href": address, "rel": "noreferrer"} if is_web_address(address) else {}
        elif token.type == "link_close" and kept[-1].type == "link_open":
            kept.append(Token("text", "", 0, content=address))
        kept.append(token)
    return kept
