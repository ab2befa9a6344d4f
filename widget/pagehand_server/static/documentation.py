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

#: Each page's file and its address from the root of the built site, by id.
Pages = Mapping[str, tuple[Path, str]]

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


def export_documentation(config: Config, root: Path, editions: Mapping[str, Pages]) -> int:
    """Exports the assistant into a built site, and returns how many pages became articles.

    `editions` has the pages of each language, by the site key that their tags have. The links are
    relative to the export, so the site works under any path, and as a preview.
    """
    embedder = Embedder.load()
    libraries = {key: load_pages(_linked(pages), embedder) for key, pages in editions.items()}
    config = config.model_copy(update={"sites": dict.fromkeys(editions, config.sites[KEY])})
    write_folder(root / FOLDER, assistant_files(config, libraries=libraries))
    return sum(len(library.articles) for library in libraries.values())


def _linked(pages: Pages) -> Pages:
    # Some builders escape an address, and some do not.
    return {id: (path, f"../{quote(unquote(url))}") for id, (path, url) in pages.items()}
