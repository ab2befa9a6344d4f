"""Works out the address to which an article's link leads."""

import logging
import re
from pathlib import Path
from urllib.parse import quote

from ...core.errors import SetupError
from ...core.text import storable
from .reader import Document

logger = logging.getLogger("pagehand")

# Browsers read a backslash as a slash and skip tabs, so "/\host" would leave the site.
_URL = re.compile(r"(?:https?://[^\s/\\?#]|/(?!/))[^\\\x00-\x1f]*", re.IGNORECASE)
_INDEX = re.compile(r"(?:^|(?<=/))(?:_?index|readme)$", re.IGNORECASE)
_FIELD = re.compile(r"\{(id|slug)\}(/?(?=[?#]|$)|\.html?\b)?")


def check_url_template(template: str) -> None:
    fields = set(re.findall(r"\{[^{}]*\}", template))
    if not _URL.fullmatch(template) or not fields or fields - {"{id}", "{slug}"}:
        raise SetupError(
            "articles_url must start with http://, https:// or /, and hold {id} or {slug}, "
            f'like "https://shop.example/help/{{id}}"; got {template!r}.'
        )


def address(id: str, document: Document, template: str | None, path: Path) -> str | None:
    if _URL.fullmatch(document.url):
        return storable(document.url).replace(" ", "%20")
    if document.url:
        logger.warning("Ignored the url of %s: it must start with http://, https:// or /.", path)
    if template is None:
        return None
    names = {"id": id, "slug": storable(document.slug).strip("/") if document.slug else id}

    def fill(field: re.Match[str]) -> str:
        name, ending = names[field[1]], field[2]
        in_path = "?" not in template[: field.start()]
        if ending is None or not in_path or (name and not _INDEX.search(name)):
            return quote(name) + (ending or "")
        # A site serves an index page as its folder, or else under the name "index".
        folder = quote(_INDEX.sub("", name))
        return f"{folder}index{ending}" if ending.startswith(".") else folder

    return _FIELD.sub(fill, template)
