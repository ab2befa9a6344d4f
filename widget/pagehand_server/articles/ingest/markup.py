"""Converts the HTML of an article, as site generators write it, to Markdown."""

import re

from bs4 import Tag
from markdownify import MarkdownConverter

from .anchors import HEADINGS, PERMALINKS

_NOT_PROSE = (
    "script, style, template, noscript, title, nav, svg, iframe, object, video, audio, canvas, "
    f"img, select, textarea, dialog, [role=navigation], {PERMALINKS}, "
    # These are line numbers, links to source code, lists of other pages, and a theme's own notes.
    "pre button, .linenos, .viewcode-link, .doc details.quote, .mkdocstrings-source, "
    ".toctree-wrapper, .toc, .md-source-file, .md-feedback, .footnote-backref"
)
_LINK = re.compile(r"https?://|mailto:|tel:|/(?![/\\])", re.IGNORECASE)
_LANGUAGE = re.compile(r"\b(?:language|highlight)-(?!default|none)([\w+#-]+)")
# Matches the mark that carries a heading's number through the converter. No article holds a NUL.
_MARK = re.compile(r"\0(\d+)\0")


def simplify(content: Tag) -> None:
    """Reduces the HTML, in place, to prose and code in elements that Markdown has."""
    for entry in content.select("dt[id]:has(.sig-name, .descname)"):
        # In an API reference, each function is a section.
        for link in entry.select(f"{PERMALINKS}, .viewcode-link"):
            link.extract()
        signature = Tag(name="code")
        signature.string = " ".join(entry.get_text().split())
        entry.clear()
        entry.append(signature)
        entry.name = "h4"
    for element in content.select(_NOT_PROSE):
        element.extract()
    for tabs in content.select(".tabbed-set, .sphinx-tabs"):
        labels = tabs.select(":scope > .tabbed-labels > label, :scope > div > [role=tab]")
        panels = tabs.select(":scope > div > .tabbed-block, :scope > [role=tabpanel]")
        for label, panel in zip(labels, panels, strict=False):
            panel.insert(0, label)
            _embolden(label)
    for caption in content.select(".admonition-title, .rubric, .tabbed-set > label, dt"):
        _embolden(caption)
    for element in content.select("dl, dd, .highlighttable, .highlighttable :is(tbody, tr, td)"):
        element.name = "div"
    for link in content.select("a"):
        # A link to a neighbouring file leads nowhere from a chat.
        if not _LINK.match(str(link.get("href", ""))):
            link.unwrap()
    for number in ("start", "colspan"):
        # The converter takes "½" for a number, and then fails to parse it.
        for element in content.select(f"[{number}]"):
            if not re.fullmatch("[0-9]{1,6}", str(element[number])):
                del element[number]


def as_markdown(content: Tag) -> tuple[str, list[tuple[int, str]]]:
    """Returns the content as Markdown, and the line and anchor of each heading that has one."""
    headings = [h for h in content.select(HEADINGS) if h.get("id") and h.get_text().strip()]
    for number, heading in enumerate(headings):
        heading.append(f"\0{number}\0")
    for summary in content.select("summary"):
        summary.name = "h4"
    converter = _Converter(
        heading_style="atx",
        bullets="-",
        escape_underscores=False,
        wrap=True,
        wrap_width=None,
        table_infer_header=True,
    )
    lines = converter.convert_soup(content).strip().split("\n")
    anchors = []
    for number, line in enumerate(lines):
        if mark := _MARK.search(line):
            anchors.append((number, str(headings[int(mark[1])]["id"])))
            lines[number] = _MARK.sub("", line).rstrip()
    return "\n".join(lines), anchors


def _embolden(caption: Tag) -> None:
    for inner in caption.select("b, strong"):
        inner.unwrap()
    caption.name = "strong"
    caption.wrap(Tag(name="p"))


class _Converter(MarkdownConverter):
    def convert_pre(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if not text.strip():
            return ""
        # The fence must be longer than any fence that the code itself contains.
        fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`{3,}", text))])
        around = [el.code or el, el, *list(el.parents)[:6]]
        classes = " ".join(name for tag in around for name in tag.get_attribute_list("class"))
        language = match[1] if (match := _LANGUAGE.search(classes)) else ""
        code = re.sub(r"\A\s*\n", "", text).rstrip()
        return f"\n\n{fence}{language}\n{code}\n{fence}\n\n"
