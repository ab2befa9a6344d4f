"""The assistant of a documentation site: what the MkDocs plugin and the Sphinx extension share."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from ..articles.ingest.folder import load_pages
from ..articles.search.embedder import Embedder
from ..core.config import Config, parse_config
from ..core.errors import SetupError
from .export import assistant_files
from .folder import write_folder

KEY = "docs"
FOLDER = "assistant"
#: From the root of the built site.
SCRIPT = f"{FOLDER}/pagehand.js"
# The site's keys that mean something to an export whose articles are the built pages.
_OPTIONS = (
    "title", "greeting", "suggestions", "strings", "languages", "theme", "page_context", "packages",
)  # fmt: skip


def documentation_config(options: Mapping[str, Any], source: str, folder: Path) -> Config:
    """`source` names where the options were written, and `folder` holds that file."""
    if unknown := [str(name) for name in options if name not in _OPTIONS]:
        raise SetupError(
            f"Pagehand has no option {', '.join(unknown)} in {source}. "
            f"Its options are {', '.join(_OPTIONS)}."
        )
    # A site must list an origin, but an export always serves its own, and this one needs no other.
    site = {**options, "origins": ["http://localhost"]}
    config = parse_config({"sites": {KEY: site}}, f"Pagehand's options in {source}", folder)
    config.sites[KEY].origins.clear()
    return config


def export_documentation(config: Config, root: Path, pages: Mapping[str, tuple[Path, str]]) -> int:
    """`pages` has, by id, each one's file and its address from `root`. Returns how many were read.

    The links are relative to the export, so the site works under any path, and as a preview.
    """
    # Some builders escape an address, and some do not.
    linked = {id: (path, f"../{quote(unquote(url))}") for id, (path, url) in pages.items()}
    library = load_pages(linked, Embedder.load())
    write_folder(root / FOLDER, assistant_files(config, libraries={KEY: library}))
    return len(library.articles)
