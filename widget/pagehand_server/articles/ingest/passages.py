"""Cuts an article into passages: short enough to embed, and readable on their own."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from markdown_it import MarkdownIt

from .reader import Document

SIZE = 700
#: A code block up to this long stays whole. With its prose, it then fits the usual limit on a
#: result.
CODE_SIZE = 2400
# Code is not embedded, so it counts for less towards a passage's size.
_CODE_WEIGHT = 1 / 3

_GAPS = (r"(?<=\n)(?=\S)", r"(?<=\n)", r"(?<=[.!?] )|(?<=[a-z][.!?])(?=[A-Z])|(?<=。)", r"(?<= )")
_OUTPUT_LANGUAGES = ("", "text", "txt", "plain", "plaintext", "log", "console", "output")
_LOOKS_LIKE_SCRIPT = re.compile(r"</?[A-Za-z]|^\s*(?:import|export)\s|[{};]\s*$|\w\(", re.MULTILINE)
_MARKUP = re.compile(r"\]\([^\s()]*\)|[][*`#|]|-{3,}")
# Matches the mark that stands for a code block while the prose is cut. No document holds a NUL.
_SAMPLE = re.compile(r"\0(\d+)\0")


class Passage(NamedTuple):
    text: str
    #: The text that is embedded for the passage. It also names the article and the section.
    meaning: str
    #: The anchor of the passage's section. It is empty at the top of the page.
    anchor: str


class _Sample(NamedTuple):
    #: The code block, including the line breaks that separate it from the text before it.
    markdown: str
    meaning: str


def cut(document: Document) -> list[Passage]:
    """Returns a document's passages. The first is an extra one that stands for the title."""
    found: list[Passage] = []
    samples: list[_Sample] = []
    anchors = dict(document.anchors)
    text = section = heading = anchor = ""

    def size(text: str) -> float:
        code = sum(len(samples[int(number)].markdown) for number in _SAMPLE.findall(text))
        return len(text) + code * _CODE_WEIGHT

    def finish() -> None:
        if text.strip():
            meaning = _SAMPLE.sub(lambda mark: samples[int(mark[1])].meaning, text)
            context = _MARKUP.sub(" ", f"{document.title}\n{section}\n{meaning}")
            shown = _SAMPLE.sub(lambda mark: samples[int(mark[1])].markdown, text)
            found.append(Passage(_flush_left(shown), " ".join(context.split()), anchor))

    bare = False  # Whether `text` ends with a heading, which must stay with what follows.
    for line, block, is_heading in _blocks(document.text, samples):
        if is_heading:
            if not bare:
                finish()
                text = section = ""
            heading, anchor = block.strip("# \n"), anchors.get(line, anchor)
            text, bare = f"{text}**{heading.replace('**', '')}**\n\n", len(text) < SIZE
            continue
        for piece, lead in _pieces(block):
            if text and size(text + piece) > SIZE and not bare:
                finish()
                text, section = lead, heading
            text, bare = text + piece, False
        text = text.rstrip() + "\n\n"
    finish()
    # Questions often echo an article's title and description, so those are embedded as a passage of
    # their own, which shows the opening's text.
    summary = f"{document.title}\n{document.description}".strip()
    found = found or [Passage(document.description[:SIZE] or document.title, summary, "")]
    return [found[0]._replace(meaning=summary), *found]


def _blocks(markdown: str, samples: list[_Sample]) -> list[tuple[int, str, bool]]:
    """Returns each top-level block's line, its text, and whether it is a heading.

    Each code block is moved into `samples` and replaced by a mark. The mark is attached to the
    words that introduce the code, so that no cut separates them.
    """
    lines = [f"\n{line}" for line in markdown.split("\n")]
    tokens = MarkdownIt("commonmark").enable("table").disable("inline").parse(markdown)
    for token in tokens:
        if token.type == "fence" and token.map:
            start, end = token.map
            is_output = (
                token.info in _OUTPUT_LANGUAGES
                and len(token.content) <= SIZE // 2
                and not _LOOKS_LIKE_SCRIPT.search(token.content)
            )
            marks = ""
            for part in _parts(lines[start:end]):
                marks += f"\0{len(samples)}\0"
                samples.append(_Sample(f"\n{part}", f" {token.content}" if is_output else ""))
            lines[start:end] = [marks, *[""] * (end - start - 1)]
    blocks: list[tuple[int, str, bool]] = []
    for token in tokens:
        if token.level == 0 and token.map and token.type != "hr":
            block = re.sub(r"\n+(?=\0)", "", "".join(lines[slice(*token.map)])).removeprefix("\n")
            if token.type == "fence" and blocks and not blocks[-1][2]:
                blocks[-1] = (blocks[-1][0], blocks[-1][1].rstrip() + block, False)
            elif block.strip():
                blocks.append((token.map[0], block, token.type == "heading_open"))
    return blocks


def _parts(fence: list[str]) -> Iterator[str]:
    """Yields a code block whole, or as several code blocks if it is too long for a result."""
    if sum(map(len, fence)) <= CODE_SIZE:
        yield "".join(fence)
        return
    opener, *lines, closer = fence if len(fence) > 1 else [*fence, ""]
    part = ""
    for line in lines:
        for start in range(0, len(line), CODE_SIZE):
            piece = line[start : start + CODE_SIZE]
            if part and len(part + piece) > CODE_SIZE:
                yield opener + part + closer
                part = ""
            part += f"\n{piece}" if start else piece
    yield opener + part + closer


def _pieces(block: str) -> Iterator[tuple[str, str]]:
    """Yields a block's pieces, each with the text to put before it if it starts a passage.

    That text is a table's header, or else empty.
    """
    header = re.match(r"\|.*\n\|[-:| ]+\n", block)
    lead = header[0] if header and len(header[0]) < SIZE // 2 else ""
    for number, piece in enumerate(_split(block[len(lead) :], _GAPS)):
        yield (piece, lead) if number else (lead + piece, "")


def _split(text: str, gaps: tuple[str, ...]) -> Iterator[str]:
    """Splits text into pieces that fit SIZE and have at most one code block each.

    `gaps` are the patterns to split at, best first.
    """
    samples = len(_SAMPLE.findall(text))
    if len(text) <= SIZE and samples <= 1:
        yield text
    elif gaps:
        for piece in re.split(gaps[0], text):
            yield from _split(piece, gaps[1:])
    else:
        for piece in filter(None, re.split(r"(\0\d+\0)", text)):
            yield from (piece[start : start + SIZE] for start in range(0, len(piece), SIZE))


def _flush_left(text: str) -> str:
    """Removes a passage's indentation, which would turn one that starts inside a list into code."""
    text = text.lstrip("\n")
    indent = len(text) - len(text.lstrip(" "))
    text = re.sub(rf"(?m)^ {{0,{indent}}}", "", text).strip()
    return re.sub(r"\*\*\n{3,}(?=```)", "**\n\n", text)
