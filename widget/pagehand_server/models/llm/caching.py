"""Asks for prompt caching where a model needs asking: Claude, whoever serves it."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from pydantic_ai.messages import CachePoint
from pydantic_ai.models import Model
from pydantic_ai.settings import ModelSettings

from .providers import is_claude

_PROVIDERS = ("anthropic", "bedrock", "openrouter")
#: A provider's own caching keys are its name, followed by one of these.
_KEYS = ("cache", "cache_instructions", "cache_messages", "cache_tool_definitions")


def default_caching(model: Model, settings: Mapping[str, Any]) -> dict[str, bool]:
    """Returns the settings that turn caching on, unless the site has set a caching key itself."""
    if not _needs_markers(model) or "cache" in settings or _own_keys(model, settings):
        return {}
    return {f"{model.system}_cache_instructions": True, f"{model.system}_cache_messages": True}


def history_marker(model: Model, settings: ModelSettings) -> CachePoint | None:
    """Returns the marker for the end of the earlier turns, if the settings cache the messages."""
    if not _needs_markers(model):
        return None
    # A provider's own keys take the place of the common `cache`, as they do in pydantic-ai.
    if own := _own_keys(model, settings):
        is_on = own.get(f"{model.system}_cache") or own.get(f"{model.system}_cache_messages")
    else:
        common = settings.get("cache")
        is_on = common.get("messages", True) if isinstance(common, dict) else common
    if not is_on:
        return None
    retention = model.resolve_cache_retention(settings) or timedelta()
    return CachePoint(ttl="1h" if retention >= timedelta(hours=1) else "5m")


def _needs_markers(model: Model) -> bool:
    return model.system in _PROVIDERS and is_claude(model)


def _own_keys(model: Model, settings: Mapping[str, Any]) -> dict[str, Any]:
    keys = (f"{model.system}_{key}" for key in _KEYS)
    return {key: settings[key] for key in keys if key in settings}
