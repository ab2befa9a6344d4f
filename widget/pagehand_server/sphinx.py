"""The Sphinx extension: `extensions = ["pagehand_server.sphinx"]` in conf.py."""

from pathlib import Path
from typing import Any, cast

from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.errors import ConfigError, ExtensionError
from sphinx.util.logging import getLogger
from sphinx.util.typing import ExtensionMetadata

from .core.errors import SetupError
from .static.documentation import FOLDER, KEY, SCRIPT, documentation_config, export_documentation

logger = getLogger(__name__)

# Other builders write no web site, or one without a page for each document.
_BUILDERS = ("html", "dirhtml")


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_config_value("pagehand", {}, "", types=[dict])
    app.connect("builder-inited", _start)
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def _start(app: Sphinx) -> None:
    if app.builder.name not in _BUILDERS:
        return
    builder = cast(StandaloneHTMLBuilder, app.builder)
    try:
        config = documentation_config(app.config.pagehand, "conf.py", Path(app.confdir))
    except SetupError as error:
        raise ConfigError(str(error)) from None

    def add_tag(app: Sphinx, page: str, template: str, context: dict[str, Any], _: object) -> None:
        # The address goes in `src`, because Sphinx would look for a file's name in _static/.
        attributes = {"src": context["pathto"](SCRIPT, resource=True), "data-key": KEY}
        app.add_js_file(None, loading_method="defer", **attributes)

    def export(app: Sphinx, failure: Exception | None) -> None:
        if failure:
            return
        # Every document is listed, though a rebuild writes only those that changed.
        pages = {
            name: (Path(builder.get_outfilename(name)), builder.get_target_uri(name))
            for name in app.env.found_docs
        }
        try:
            count = export_documentation(config, Path(app.outdir), {KEY: pages})
        except SetupError as error:
            raise ExtensionError(str(error)) from None
        logger.info("Pagehand exported the assistant to %s/, with %d pages.", FOLDER, count)

    app.connect("html-page-context", add_tag)
    # The export runs late, so that it reads the pages as they are published.
    app.connect("build-finished", export, priority=900)
