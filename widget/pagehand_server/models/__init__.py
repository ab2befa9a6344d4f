"""What takes a turn's steps."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ..core.model import BASIC, Model

if TYPE_CHECKING:
    from .basic import Embed


def build_model(
    name: str,
    base_url: str | None,
    embed: "Embed | None" = None,
    settings: Mapping[str, Any] | None = None,
) -> Model:
    # Each kind of model takes a second to import, so only the one in use is.
    if name != BASIC:
        from .llm.model import LanguageModel

        return LanguageModel(name, base_url, settings or {})

    from ..articles.search.embedder import Embedder
    from .basic.model import BasicModel

    return BasicModel(embed or Embedder.load())
