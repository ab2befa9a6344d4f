"""Builds the model that answers on each site: `basic`, a language model, or the site's agent."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ..core.model import BASIC, Model

if TYPE_CHECKING:
    from ..core.config import Config
    from .basic import Embed


def build_models(config: "Config", embed: "Embed | None") -> dict[str, Model]:
    """Returns each site's model, by site key.

    Sites without an agent share the config's `model`, which is built only if there is such a site.
    """
    models: dict[str, Model] = {}
    for key, site in config.sites.items():
        if site.agent is not None:
            from .agent.model import SiteAgent

            models[key] = SiteAgent(key, site.agent, config.folder)
    if others := config.sites.keys() - models.keys():
        shared = build_model(config.model, config.base_url, embed, config.model_settings)
        models |= dict.fromkeys(others, shared)
    return models


def build_model(
    name: str,
    base_url: str | None,
    embed: "Embed | None" = None,
    settings: Mapping[str, Any] | None = None,
) -> Model:
    # Each kind of model takes a second to import, so only the one in use is imported.
    if name != BASIC:
        from .llm.model import LanguageModel

        return LanguageModel(name, base_url, settings or {})

    from ..articles.search.embedder import Embedder
    from .basic.model import BasicModel

    return BasicModel(embed or Embedder.load())
