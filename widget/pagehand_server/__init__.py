"""The Pagehand server: the assistant behind a site's chat.

Import it on your own server, never in the page.
"""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .core.visitor import Visitor
from .service.identity import sign_identity

if TYPE_CHECKING:
    from starlette.applications import Starlette

__all__ = ["Visitor", "create_app", "sign_identity"]

# By default, pydantic-ai prints a banner and asks an outside host for updates.
os.environ.setdefault("PYDANTIC_AI_NO_BANNER", "1")
os.environ.setdefault("PYDANTIC_AI_NO_VERSION_CHECK", "1")


def create_app(
    config: str | os.PathLike[str] | Mapping[str, Any] = "pagehand.toml",
) -> "Starlette":
    """Return the assistant's server as an ASGI app, to run alone or to mount in your own.

    A wrong config, or a missing secret, raises an error here and not at the first visitor.

    Args:
        config: The path of a `pagehand.toml`, or a dict of the same shape. Paths within a file
            start from its folder, and those within a dict from the working directory.

    Examples:
        ```python
        from fastapi import FastAPI
        from pagehand_server import create_app

        app = FastAPI()
        app.mount("/assistant", create_app({"sites": {"app": {"origins": ["https://a.example"]}}}))
        ```
    """
    # Imported here so that `pagehand --help` and the `basic` model load without the server.
    from .app import build_app
    from .config_file import load_config
    from .core.config import parse_config

    if isinstance(config, Mapping):
        return build_app(parse_config(config))
    return build_app(load_config(config), file=Path(config))
