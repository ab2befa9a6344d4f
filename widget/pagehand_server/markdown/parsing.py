"""Parses untrusted Markdown. Text that is too deep or too costly to render is shown as it is."""

from markdown_it import MarkdownIt
from markdown_it.token import Token

# The HTML may be at most this many times larger than its source. It can grow because a reference
# repeats its address at each use, and a table fills in the cells that its rows lack.
_GROWTH = 20


def parse(parser: MarkdownIt, text: str) -> list[Token]:
    try:
        tokens = parser.parse(text)
    except RecursionError:
        return _plain(text)
    every = [token for block in tokens for token in (block, *(block.children or ()))]
    # At its limit of nesting, the parser silently drops the text inside.
    deep = any(token.level >= parser.options["maxNesting"] - 1 for token in every)
    size = sum(len(token.tag) + sum(len(str(v)) for v in token.attrs.values()) for token in every)
    return _plain(text) if deep or size > _GROWTH * len(text) else tokens


def _plain(text: str) -> list[Token]:
    return [Token("code_block", "code", 0, content=text, block=True)]
