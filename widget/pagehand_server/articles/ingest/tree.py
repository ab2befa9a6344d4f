"""HTML as a tree, with the end tags that a browser would imply."""

from typing import Any

from bs4 import BeautifulSoup, Tag

# What a start tag closes, and the elements that shield those from it.
_CLOSES = {
    "li": ({"li"}, {"ul", "ol", "menu"}),
    "dt": ({"dt", "dd"}, {"dl"}),
    "dd": ({"dt", "dd"}, {"dl"}),
    "td": ({"td", "th"}, {"table"}),
    "th": ({"td", "th"}, {"table"}),
    "tr": ({"tr"}, {"table"}),
    "p": ({"p"}, {"div", "li", "dd", "td", "th", "blockquote", "section"}),
}
# Deeper elements become siblings, as in a browser. The converter recurses for each level.
_MAX_DEPTH = 100


class Tree(BeautifulSoup):
    """An HTML5 parser would also do this, but lets MDX's `<iframe />` swallow the rest."""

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
    # The break keeps Beautiful Soup from taking a file of one line for an address.
    return Tree(html + "\n", "html.parser")
