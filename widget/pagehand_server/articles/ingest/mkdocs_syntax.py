"""Rewrites what MkDocs and its usual extensions add to Markdown as plain Markdown."""

import re

from .mdx import CODE

# Matches the line that opens a block with an indented body: an admonition, a foldable one, a tab,
# or a definition.
_OPENER = re.compile(
    r"""(?:(?:!!!|\?\?\?\+?)[ ]?(?P<kind>[\w-]+)(?P<words>[^"]*)
          |(?:!!!|\?\?\?\+?|===[!+]*)[ ]+(?="))
        (?:"(?P<title>.*)")?[ ]*
      | :[ ]{3}(?P<definition>\S.*)""",
    re.VERBOSE,
)
# Matches a mkdocstrings directive. Its body is only options, and its output exists only in the
# built page.
_DOCSTRING = re.compile(r":::[ ]?\w+(?:\.\w+)+[ ]*")
_BLOCK = re.compile(r"/{3,}[ ]*(?:(?P<kind>[\w-]+)[ ]*(?:\|(?P<title>.*))?)?")
_UNSHOWN = re.compile(r"\[TOC\]|-+8<-+(?: .*)?|\*\[[^\]]+\]:.*")
_FENCE = re.compile(
    r"(?P<start>(?:(?:[-*+]|\d+[.)])[ ]+)?(?P<fence>`{3,}(?!.*`)|~{3,}))(?P<info>.*)"
)
_ATTRIBUTE = r"""(?:[.#][\w:.-]++|[\w-]++=(?:"[^"\n]*"|'[^'\n]*'|[^\s{}]++))"""
_INLINE = re.compile(
    rf"""(?P<code>{CODE})
    | (?P<attributes>(?:(?<=[)\]*_`:])|(?<=\s)(?=\{{[^{{}}\n]*\}}[ \t]*$))
        \{{:?[ ]*{_ATTRIBUTE}(?:[ ]+{_ATTRIBUTE})*[ ]*\}})
    | :(?:material|fontawesome|octicons|simple)-[\w-]+:
    | (?<![\w+])\+\+(?P<keys>[\w-]+(?:\+[\w-]+)*)\+\+(?![\w+])
    | \[\^(?P<note>[\w-]+)\]:?
    """,
    re.MULTILINE | re.VERBOSE,
)
_INDENT = 4


def without_mkdocs(source: str) -> str:
    return _INLINE.sub(_inline, "\n".join(_lines(source)))


def _lines(source: str) -> list[str]:
    kept: list[str] = []
    # For each open block: the column of its opener, and whether its body is shown.
    blocks: list[tuple[int, bool]] = []
    fence, fence_column = "", 0
    for line in source.split("\n"):
        if not (text := line.strip()):
            kept.append("")
            continue
        column = len(line[: len(line) - len(line.lstrip())].expandtabs(_INDENT))
        while blocks and column <= blocks[-1][0] and not fence:
            blocks.pop()
            kept.append("")
        if blocks and not blocks[-1][1]:
            continue
        margin = " " * max(column - _INDENT * len(blocks), 0)
        if fence:
            # Only the block's own indentation is removed, since a Makefile needs its tabs.
            if blocks:
                line = re.sub(rf"^(?: {{1,{_INDENT}}}|\t){{0,{len(blocks)}}}", "", line)
            if text.startswith(fence) and not text.strip(fence[0]) and column < fence_column + 8:
                fence = ""
            kept.append(line)
        elif match := _FENCE.fullmatch(text):
            fence, fence_column = match["fence"], column
            language = re.match(r"[ {.]*([\w+#-]+)(?![\w=])", match["info"])
            kept.append(margin + match["start"] + (language[1] if language else ""))
        elif match := _OPENER.fullmatch(text):
            blocks.append((column, True))
            kept += (
                ["", margin + match["definition"]]
                if match["definition"]
                else ["", margin + _caption(match), ""]
            )
        elif _DOCSTRING.fullmatch(text):
            blocks.append((column, False))
        elif len(margin) < _INDENT and (match := _BLOCK.fullmatch(text)):
            kept += ["", margin + _caption(match), ""]
        elif not _UNSHOWN.fullmatch(text):
            kept.append(margin + line.lstrip() if blocks else line)
    return kept


def _caption(match: re.Match[str]) -> str:
    words = (match.groupdict().get("words") or "").strip()
    kind = (match["kind"] or "").capitalize()
    if match["title"] is None and words and not re.fullmatch(r"inline( end)?", words):
        return f"**{kind}** {words}"
    title = kind if match["title"] is None else match["title"].strip()
    return f"**{title}**" if title else ""


def _inline(match: re.Match[str]) -> str:
    if match["keys"]:
        return "+".join(key.capitalize() for key in match["keys"].split("+"))
    if match["note"]:
        return f" ({match['note']})"
    if name := re.search(r"[{:\s]#([\w:.-]+)", match["attributes"] or ""):
        return f"{{#{name[1]}}}" if match.string[match.start() - 1].isspace() else ""
    return match["code"] or ""
