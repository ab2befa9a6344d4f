"""A MkDocs hook that keeps the manual's links to the rest of the repository working in the site.

A page links to `../CHANGELOG.md` or `../examples/django`, which works wherever the repository is
read. The site holds only `docs/`, so this hook adds a page under `repository/` for each such file
or folder, and points the link at that page. A link to nothing is left for MkDocs to report.
"""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote, unquote

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page

FOLDER = "repository"

# Code is matched too, so that what looks like a link inside it is passed over.
_CODE_OR_LINK = re.compile(
    r"(?P<ticks>`+).*?(?P=ticks)|(?<=\]\()(?![a-z]+:|/)(?P<path>[^)#\s]+)", re.DOTALL
)
# Running an example leaves other files beside its sources, such as a database.
_SOURCES = {".py", ".js", ".mjs", ".ts", ".html", ".css", ".json", ".toml", ".lock", ".md"}
_LISTING = "---\nlisting: true\nsearch: {exclude: true}\n---\n"


def on_files(files: Files, config: MkDocsConfig) -> None:
    docs = Path(config.docs_dir).resolve()
    waiting = [(file, docs / file.src_uri) for file in files.documentation_pages()]
    while waiting:
        file, source = waiting.pop()
        text, targets = _with_site_links(file.content_string, source, docs)
        for target in targets:
            if files.get_file_from_path(uri := _uri(target, docs)) is None:
                page = File.generated(
                    config,
                    uri,
                    content=_markdown(target, docs.parent),
                    inclusion=InclusionLevel.NOT_IN_NAV,
                )
                files.append(page)
                waiting.append((page, target))
        if text != file.content_string:
            file.content_string = text


def on_page_content(html: str, page: Page, **_: object) -> str:
    """Marks a listing as source code, so that the assistant answers from the guides instead."""
    return f'<div class="mkdocstrings-source">{html}</div>' if "listing" in page.meta else html


def _with_site_links(text: str, source: Path, docs: Path) -> tuple[str, list[Path]]:
    """Returns the text with its links as the site needs them, and their targets outside docs/."""
    outside = []
    folder = source if source.is_dir() else source.parent

    def rewrite(match: re.Match[str]) -> str:
        if not match["path"]:
            return match[0]
        target = (folder / unquote(match["path"])).resolve()
        if not (target.exists() and target.is_relative_to(docs.parent)):
            return match[0]
        if not target.is_relative_to(docs):
            outside.append(target)
        return quote(posixpath.relpath(_uri(target, docs), posixpath.dirname(_uri(source, docs))))

    return _CODE_OR_LINK.sub(rewrite, text), outside


def _uri(path: Path, docs: Path) -> str:
    """Where MkDocs has this file or folder, as a path from docs/."""
    if path.is_relative_to(docs):
        return path.relative_to(docs).as_posix()
    name = f"{FOLDER}/{path.relative_to(docs.parent).as_posix()}"
    if path.is_dir():
        return f"{name}/files.md"
    return name if path.suffix == ".md" else f"{name}.md"


def _markdown(path: Path, root: Path) -> str:
    """A Markdown file as it is, another file as a block of code, and a folder as a list."""
    heading = f"{_LISTING}# `{path.relative_to(root).as_posix()}`\n\n"
    if path.is_dir():
        return heading + "".join(f"- [`{name}`]({quote(name)})\n" for name in _sources_in(path))
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".md":
        return text
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
    return f"{heading}{fence}{path.suffix[1:]}\n{text.rstrip()}\n{fence}\n"


def _sources_in(folder: Path) -> Iterator[str]:
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        hidden = any(part.startswith(".") for part in name.parts)
        if path.suffix in _SOURCES and not hidden and path.stat().st_size:
            yield name.as_posix()
