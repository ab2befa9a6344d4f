"""Cuts an article into passages: short enough to embed, and readable on their own."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt

from .reader import Document

SIZE = 700
# A heading starts a new passage, unless the one before would be shorter than this.
_SHORT = 150

_GAPS = (r"(?<=\n)(?=\S)", r"(?<=\n)", r"(?<=[.!?] )|(?<=[a-z][.!?])(?=[A-Z])|(?<=。)", r"(?<= )")
_OUTPUT_LANGUAGES = ("", "text", "txt", "plain", "plaintext", "log", "console", "output")
_LOOKS_LIKE_SCRIPT = re.compile(r"</?[A-Za-z]|^\s*(?:import|export)\s|[{};]\s*$|\w\(", re.MULTILINE)
_MARKUP = re.compile(r"\]\([^\s()]*\)|[][*`#|]|-{3,}")


def cut(document: Document) -> list[tuple[str, str]]:
    """Each passage, and the text to embed for it, which also names its article and section."""
    found: list[tuple[str, str]] = []
    text = section = heading = ""

    def finish() -> None:
        if passage := text.strip():
            context = f"{document.title}\n{section}\n{passage}"
            found.append((passage, " ".join(_MARKUP.sub(" ", context).split())))

    bare = False  # Whether `text` ends with a heading, which must stay with what follows.
    for block, is_heading in _blocks(document.text):
        if is_heading:
            heading = block.strip("# \n")
            if len(text) > _SHORT and not bare:
                finish()
                text = section = ""
            text, bare = f"{text}**{heading.replace('**', '')}**\n\n", len(text) < SIZE
            continue
        for piece, lead in _pieces(block):
            if text and len(text) + len(piece) > SIZE and not bare:
                finish()
                text, section = lead, heading
            text, bare = text + piece, False
        text = text.rstrip() + "\n\n"
    finish()
    # Questions often echo an article's summary, which stands for its opening passage.
    summary = f"{document.title}\n{document.description}".strip()
    found = found or [(document.description[:SIZE] or document.title, summary)]
    return [(found[0][0], summary), *found]


def _blocks(markdown: str) -> Iterator[tuple[str, bool]]:
    """Top-level blocks, and whether each is a heading. Code samples are left to `get_entry`."""
    lines = markdown.split("\n")
    tokens = MarkdownIt("commonmark").enable("table").disable("inline").parse(markdown)
    script = {
        number
        for token in tokens
        if token.type == "fence" and token.map
        if token.info not in _OUTPUT_LANGUAGES
        or len(token.content) > SIZE // 2
        or _LOOKS_LIKE_SCRIPT.search(token.content)
        for number in range(*token.map)
    }
    for token in tokens:
        if token.level == 0 and token.map and token.type != "hr":
            block = "\n".join(lines[n] for n in range(*token.map) if n not in script)
            if block.strip():
                yield block, token.type == "heading_open"


def _pieces(block: str) -> Iterator[tuple[str, str]]:
    """A block's pieces, each with what must precede it at the start of a passage."""
    header = re.match(r"\|.*\n\|[-:| ]+\n", block)
    lead = header[0] if header and len(header[0]) < SIZE // 2 else ""
    for number, piece in enumerate(_split(block[len(lead) :], _GAPS)):
        yield (piece, lead) if number else (lead + piece, "")


def _split(text: str, gaps: tuple[str, ...]) -> Iterator[str]:
    if len(text) <= SIZE:
        yield text
    elif gaps:
        for piece in re.split(gaps[0], text):
            yield from _split(piece, gaps[1:])
    else:
        yield from (text[start : start + SIZE] for start in range(0, len(text), SIZE))
