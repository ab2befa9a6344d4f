"""Converts the HTML of an article, as site generators write it, to Markdown."""

import re
from typing import Any

from bs4 import Tag
from markdownify import MarkdownConverter

from .anchors import HEADINGS, PERMALINKS
from .figures import keep_figures
from .tables import Tables
from .tree import whole_number

_NOT_PROSE = (
    "script, style, template, noscript, title, nav, svg, iframe, object, video, audio, canvas, "
    f"img, select, datalist, textarea, dialog, [role=navigation], {PERMALINKS}, "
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
    keep_figures(content)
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
    """Converts one article.

    It has its own lists and tables, because the library's ignore `rowspan`, and count the items
    before each item.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._tables = Tables()
        #: These two are by the `id()` of an element: a cell's text, and a list's next number.
        self._cells: dict[int, str] = {}
        self._numbers: dict[int, int] = {}

    def convert_li(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        is_numbered = el.parent is not None and el.parent.name == "ol"
        bullet = f"{self._number(el)}. " if is_numbered else "- "
        indented = re.sub(r"\n(?=.)", "\n" + " " * len(bullet), text.strip())
        return f"{bullet}{indented}\n" if indented else "\n"

    def _number(self, item: Tag) -> int:
        assert item.parent
        parent, step = item.parent, -1 if item.parent.has_attr("reversed") else 1
        if id(parent) not in self._numbers:
            first = 1 if step == 1 else len(parent.find_all("li", recursive=False))
            self._numbers[id(parent)] = whole_number(parent, "start", first)
        number = whole_number(item, "value", self._numbers[id(parent)])
        self._numbers[id(parent)] = number + step
        return number

    def convert_td(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        self._cells[id(el)] = text.strip().replace("\n", " ")
        return "" if {"table", "tr"} <= parent_tags else f" {text} "

    convert_th = convert_td

    def convert_tr(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return f"\n\n{text}\n\n"

    def convert_table(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        # Here `text` is what lies outside the cells, such as the caption.
        if "_inline" in parent_tags:
            cells = (self._cells.pop(id(cell), "") for cell in el.find_all(["td", "th"]))
            return f" {text} {'; '.join(filter(None, cells))} "
        return f"\n\n{text.strip()}\n\n{self._tables.markdown(el, self._cells)}\n\n"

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
