"""Reads a file of Markdown, MDX, HTML or text as a title and clean Markdown."""

import html
import re
from dataclasses import dataclass
from pathlib import PurePath

from bs4 import BeautifulSoup, Tag
from markdown_it import MarkdownIt

from .anchors import find_anchors, make_anchors
from .errors import Unreadable
from .front_matter import is_draft, split_front_matter
from .hidden import remove_hidden
from .markup import as_markdown, simplify
from .mdx import without_jsx
from .mkdocs_syntax import without_mkdocs
from .tree import parse

#: Of two files with one id, the one whose suffix comes first here is used.
SUFFIXES = (".md", ".markdown", ".mdx", ".html", ".htm", ".txt")

_AROUND_CONTENT = "header, footer, aside, [role=banner], [role=contentinfo]"
_UNDERLINE = re.compile(r"\A[ \t]*(?:=+|-+)[ \t]*(?:\n|$)")
_MAX_TITLE = 200


@dataclass(frozen=True)
class Document:
    title: str
    text: str
    description: str
    url: str
    slug: str
    draft: bool
    #: The line in `text` of each heading that has an anchor, and that anchor.
    anchors: tuple[tuple[int, str], ...]


def read(data: bytes, name: str) -> Document:
    path = PurePath(name)
    suffix = path.suffix.lower()
    try:
        source = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Unreadable("it is not UTF-8 text; save it as UTF-8") from None
    if "\0" in source:
        raise Unreadable("it holds a NUL character; save it as plain UTF-8 text")
    fields, body = split_front_matter(re.sub(r"\r\n?", "\n", source).replace("\xa0", " "))
    if suffix in (".html", ".htm"):
        page = parse(body)
        remove_hidden(page)
        content = _content(page)
        fields = _head(page) | fields
        find_anchors(content)
    elif suffix == ".txt":
        content = parse(_text_as_html(body, fields.get("title", "")))
    else:
        content = _markdown(body, fields.get("title", ""), is_mdx=suffix == ".mdx")
    simplify(content)
    title = fields.get("title", "")
    heading = content.find("h1") or _leading_heading(content)
    if heading and (words := " ".join(heading.get_text().split())) and title in ("", words):
        title = words
        heading.extract()
    fallback = re.sub(r"[-_\s]+", " ", path.stem).strip()
    text, anchors = as_markdown(content)
    return Document(
        title=(title or fields.get("<title>") or fallback[:1].upper() + fallback[1:])[:_MAX_TITLE],
        text=text or fields.get("description", ""),
        description=fields.get("description", ""),
        url=fields.get("url", ""),
        slug=fields.get("slug", ""),
        draft=is_draft(fields),
        anchors=tuple(anchors),
    )


def _without_title(body: str, title: str) -> str:
    first, _, rest = body.strip().partition("\n")
    return _UNDERLINE.sub("", rest) if title and first.strip() == title else body


def _text_as_html(body: str, title: str) -> str:
    first, _, rest = body.strip().partition("\n")
    body, heading = _without_title(body, title), ""
    set_apart = _UNDERLINE.match(rest) or re.match(r"[ \t]*\n", rest)
    if not title and set_apart and len(first) <= 100 and not first.rstrip().endswith("."):
        heading = f"<h1>{html.escape(first.lstrip('# '))}</h1>"
        body = rest[set_apart.end() :]
    lines = (line.strip() for line in html.escape(body).strip().split("\n"))
    paragraphs = re.split(r"\n{2,}", "\n".join(lines))
    return heading + "".join("<p>" + p.replace("\n", "<br>") + "</p>" for p in paragraphs)


def _markdown(body: str, title: str, *, is_mdx: bool) -> BeautifulSoup:
    body, is_mdx = without_jsx(without_mkdocs(_without_title(body, title)), is_mdx=is_mdx)
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    if is_mdx:
        parser.disable("code")  # In MDX, indenting only shows nesting.
    content = parse(parser.render(body))
    make_anchors(content, is_mdx=is_mdx)
    remove_hidden(content)
    return content


def _head(page: BeautifulSoup) -> dict[str, str]:
    link = page.select_one("link[rel~=canonical i]")
    meta = page.select_one("meta[name=description i]")
    found = {
        "<title>": page.title and page.title.get_text(),
        "url": link and link.get("href"),
        "description": meta and meta.get("content"),
    }
    return {key: " ".join(value.split()) for key, value in found.items() if isinstance(value, str)}


def _content(page: BeautifulSoup) -> Tag:
    """Returns the part of a page that is the article, without the site's header and footer."""
    main = page.select_one("main, [role=main]") or page
    articles = main.select("article")
    content = articles[0] if len(articles) == 1 else main
    if content is page:
        for element in page.select(_AROUND_CONTENT):
            if not element.find_parent(["article", "section"]):
                element.replace_with(*element.select("h1"))
    return content


def _leading_heading(content: Tag) -> Tag | None:
    """Returns an h2 or h3 to use as the title, if it comes first and is alone at its level."""
    heading = content.find(["h2", "h3"])
    if heading is None or len(content.find_all(heading.name)) > 1:
        return None
    return heading if content.get_text().lstrip().startswith(heading.get_text().strip()) else None
