"""Parses HTML into a tree, and adds the end tags that a browser would imply."""

from typing import Any

from bs4 import BeautifulSoup, Tag

# For each start tag: the open elements that it closes, and those at which the search for them
# stops.
_CLOSES = {
    "li": ({"li"}, {"ul", "ol", "menu"}),
    "dt": ({"dt", "dd"}, {"dl"}),
    "dd": ({"dt", "dd"}, {"dl"}),
    "td": ({"td", "th"}, {"table"}),
    "th": ({"td", "th"}, {"table"}),
    "tr": ({"tr"}, {"table"}),
    "p": ({"p"}, {"div", "li", "dd", "td", "th", "blockquote", "section"}),
}
# Deeper elements become siblings, as in a browser, because the converter to Markdown recurses for
# each level.
_MAX_DEPTH = 100


class Tree(BeautifulSoup):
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
        return super().handle_starttag(name, *args, **kwargs)


def parse(html: str) -> BeautifulSoup:
    # The line break keeps Beautiful Soup from mistaking a file of one line for a URL.
    return Tree(html + "\n", "html.parser")
