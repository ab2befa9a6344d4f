"""Exports the assistant of a documentation site, for the MkDocs plugin and the Sphinx extension."""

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
#: The loader's path from the root of the built site.
SCRIPT = f"{FOLDER}/pagehand.js"
# The settings of a site that apply to an export whose articles are the built pages.
_OPTIONS = (
    "title", "greeting", "suggestions", "strings", "languages", "theme", "page_context", "packages",
)  # fmt: skip


def documentation_config(options: Mapping[str, Any], source: str, folder: Path) -> Config:
    """Returns the config for a plugin's options.

    `source` names the file in which the options were written, and `folder` holds that file.
    """
    if unknown := [str(name) for name in options if name not in _OPTIONS]:
        raise SetupError(
            f"Pagehand has no option {', '.join(unknown)} in {source}. "
            f"Its options are {', '.join(_OPTIONS)}."
        )
    # The config requires an origin, so a placeholder is given and then removed. An export always
    # serves its own origin, and needs no other here.
    site = {**options, "origins": ["http://localhost"]}
    config = parse_config({"sites": {KEY: site}}, f"Pagehand's options in {source}", folder)
    config.sites[KEY].origins.clear()
    return config


def export_documentation(config: Config, root: Path, pages: Mapping[str, tuple[Path, str]]) -> int:
    """Exports the assistant into a built site, and returns how many pages became articles.

    `pages` has each page's file and its address from `root`, by id. The links are relative to the
    export, so the site works under any path, and as a preview.
    """
    # Some builders escape an address, and some do not.
    linked = {id: (path, f"../{quote(unquote(url))}") for id, (path, url) in pages.items()}
    library = load_pages(linked, Embedder.load())
    write_folder(root / FOLDER, assistant_files(config, libraries={KEY: library}))
    return len(library.articles)
