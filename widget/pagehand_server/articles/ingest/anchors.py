"""Finds or makes each heading's anchor, which is the fragment of the URL that leads to it."""

import re
import unicodedata
from urllib.parse import unquote

from bs4 import Tag

HEADINGS = "h1, h2, h3, h4, h5, h6"
PERMALINKS = ".headerlink, .hash-link"
_CHOSEN = re.compile(r"\s*\{#([\w:.-]+)\}")


def find_anchors(content: Tag) -> None:
    """Gives each heading of a built page the id that leads to it, wherever the page has put it."""
    # These are the elements that hold an earlier heading. The id of any other leads to this one.
    begun = {id(content)}
    for heading in content.select(HEADINGS):
        permalink = heading.select_one(f":is({PERMALINKS})[href^='#']")
        holders = [heading, *heading.select("[id], a[name]")]
        if heading.parent and id(heading.parent) not in begun:
            holders.append(heading.parent)
        begun.update(map(id, heading.parents))
        names = [str(name) for tag in holders if (name := tag.get("id") or tag.get("name"))]
        if permalink:
            names.insert(0, unquote(str(permalink["href"])[1:]))
        heading["id"] = names[0] if names else ""


def make_anchors(content: Tag, *, is_mdx: bool) -> None:
    """Gives each heading from Markdown the id that MkDocs would, or Docusaurus if it is MDX."""
    taken: set[str] = set()
    repeats: dict[str, int] = {}
    for heading in content.select(HEADINGS):
        chosen = _CHOSEN.search(heading.get_text())
        name = slug = chosen[1] if chosen else str(heading.get("id") or _slug(heading, is_mdx))
        while name in taken:
            repeats[slug] = repeats.get(slug, 0) + 1
            name = f"{slug}{'-' if is_mdx else '_'}{repeats[slug]}"
        taken.add(name)
        heading["id"] = name
    for text in content.find_all(string=_CHOSEN):
        if not text.find_parent(["code", "pre"]):
            text.replace_with(_CHOSEN.sub("", text))


def _slug(heading: Tag, is_mdx: bool) -> str:
    text = re.sub(r"[^\w\s-]", "", heading.get_text()).strip().lower()
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().strip()
    return re.sub(r"\s", "-", text) if is_mdx or not plain else re.sub(r"[-\s]+", "-", plain)
