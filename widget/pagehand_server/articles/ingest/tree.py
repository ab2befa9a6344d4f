"""Parses HTML into a tree, and adds the end tags that a browser would imply."""

import re
from typing import Any

from bs4 import BeautifulSoup, Tag
from bs4.builder import HTMLTreeBuilder
from bs4.element import PageElement

_BLOCKS = (
    "p", "div", "section", "article", "ul", "ol", "dl", "table", "pre", "blockquote", "details",
    "h1", "h2", "h3", "h4", "h5", "h6", "hr", "main", "header", "footer", "aside", "figure",
)  # fmt: skip
_ROW_GROUPS = {"thead", "tbody", "tfoot"}
# For each start tag: the open elements that it closes, and those at which the search for them
# stops.
_CLOSES = {
    "li": ({"li"}, {"ul", "ol", "menu"}),
    "dt": ({"dt", "dd"}, {"dl"}),
    "dd": ({"dt", "dd"}, {"dl"}),
    "td": ({"td", "th"}, {"table"}),
    "th": ({"td", "th"}, {"table"}),
    "tr": ({"tr"}, {"table"}),
    **dict.fromkeys(_ROW_GROUPS, (_ROW_GROUPS, {"table"})),
    **dict.fromkeys(_BLOCKS, ({"p"}, {"div", "li", "dd", "td", "th", "blockquote", "section"})),
}
# `Tree` closes these itself. Beautiful Soup would list each one that it closes, and search that
# list at every later end tag.
_VOID = HTMLTreeBuilder.DEFAULT_EMPTY_ELEMENT_TAGS or set()
# Deeper elements become siblings, as in a browser, because the converter to Markdown recurses for
# each level.
_MAX_DEPTH = 100


class _Element(Tag):
    """An element that finds a child quickly if it lies near the child that was last looked for.

    Every edit of a tree looks for a child, and Beautiful Soup starts each search at the first. An
    edit of each of many siblings would then take quadratic time.
    """

    _last_found = 0

    def index(self, element: PageElement) -> int:
        children = self.contents
        start = min(self._last_found, len(children))
        for distance in range(len(children) + 1):
            for position in (start + distance, start - distance - 1):
                if 0 <= position < len(children) and children[position] is element:
                    self._last_found = position
                    return position
        return super().index(element)


class Tree(_Element, BeautifulSoup):
    """Adds implied end tags to Python's HTML parser.

    An HTML5 parser would add them too, but would let MDX's `<iframe />` swallow the rest of the
    file.
    """

    def handle_starttag(self, name: str, *args: Any, **kwargs: Any) -> Tag | None:
        if name in _CLOSES:
            closes, shields = _CLOSES[name]
            for element in reversed(self.tagStack):
                if element.name in closes:
                    self.handle_endtag(element.name)
                if element.name in closes or element.name in shields:
                    break
        if len(self.tagStack) > _MAX_DEPTH:
            self.handle_endtag(self.tagStack[-1].name)
        tag = super().handle_starttag(name, *args, **kwargs)
        if name in _VOID:
            self.handle_endtag(name)
        return tag


def parse(html: str) -> BeautifulSoup:
    # The line break keeps Beautiful Soup from mistaking a file of one line for a URL.
    return Tree(
        html + "\n", "html.parser", element_classes={Tag: _Element}, empty_element_tags=set()
    )


def whole_number(element: Tag, attribute: str, default: int) -> int:
    """Returns the number with which an attribute begins, as a browser reads it."""
    match = re.match(r"\s*([-+]?[0-9]{1,9})(?![0-9])", str(element.get(attribute, "")))
    return int(match[1]) if match else default
