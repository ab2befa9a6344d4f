"""The MkDocs plugin: `plugins: [pagehand]` in mkdocs.yml."""

import re
from html import escape
from pathlib import Path, PurePosixPath
from typing import Any

from jinja2 import Environment
from mkdocs.config.base import ConfigErrors, ConfigWarnings, LegacyConfig, ValidationError
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, event_priority, get_plugin_logger
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url

from .core.errors import SetupError
from .static.documentation import (
    FOLDER,
    KEY,
    SCRIPT,
    Pages,
    documentation_config,
    export_documentation,
)

logger = get_plugin_logger("pagehand")

_END_OF_HEAD = re.compile(r"</head\s*>|\Z", re.IGNORECASE)


class Plugin(BasePlugin[LegacyConfig]):  # type: ignore[no-untyped-call]
    """Exports the assistant after a build.

    mkdocs-static-i18n builds each further language from within the first build. Every language
    becomes a site of one export, which is written when the outermost build ends.
    """

    def __init__(self) -> None:
        self._editions: dict[str, Pages] = {}
        #: The site key of each build that is under way, the outermost first.
        self._building: list[str] = []

    def load_config(
        self, options: dict[str, Any], config_file_path: str | None = None
    ) -> tuple[ConfigErrors, ConfigWarnings]:
        """Checks the options as a site's settings in Pagehand, in place of MkDocs's own check."""
        super().load_config({}, config_file_path)
        path = Path(config_file_path or "mkdocs.yml")
        try:
            self._settings = documentation_config(options, path.name, path.resolve().parent)
        except SetupError as error:
            raise ValidationError(str(error)) from None
        return [], []

    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        language = getattr(config.plugins.get("i18n"), "current_language", None)
        self._building.append(f"{KEY}-{language}" if self._building and language else KEY)

    def on_env(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        # Every page is listed here, though a dirty build writes only some of them. Drafts are left
        # out, since they are served but not published.
        self._editions[self._building[-1]] = {
            str(PurePosixPath(file.src_uri).with_suffix("")): (Path(file.abs_dest_path), file.url)
            for file in files.documentation_pages()
        }

    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        address = escape(get_relative_url(SCRIPT, page.url))
        tag = f'<script src="{address}" data-key="{self._building[-1]}" defer></script>'
        # MkDocs writes no file for a page that another plugin has emptied.
        return output.strip() and _END_OF_HEAD.sub(lambda end: tag + end[0], output, count=1)

    # This runs last, so that it reads the pages as they are published. The other languages are
    # built at the priority -100.
    @event_priority(-101)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        self._building.pop()
        if self._building:
            return
        try:
            count = export_documentation(self._settings, Path(config.site_dir), self._editions)
        except SetupError as error:
            raise PluginError(str(error)) from None
        logger.info("Exported the assistant to %s/, with %d pages", FOLDER, count)
