"""Checks `[model_settings]`, since pydantic-ai silently ignores a key that it does not know."""

import difflib
from collections.abc import Mapping
from typing import Any, cast, get_type_hints
from urllib.parse import urlsplit

from pydantic import ConfigDict, TypeAdapter, ValidationError
from pydantic_ai.models import Model
from pydantic_ai.settings import ModelSettings

from ...core.errors import SetupError
from .caching import default_caching


def checked_settings(settings: Mapping[str, Any], model: Model) -> ModelSettings:
    common = get_type_hints(ModelSettings)
    # A provider's own keys start with its module's name, as `openai_reasoning_effort` does.
    modules = (kind.__module__.split(".") for kind in type(model).__mro__)
    own = {f"{path[2]}_" for path in modules if path[:2] == ["pydantic_ai", "models"] and path[2:]}
    for key, value in settings.items():
        if key in common:
            _check_type(key, value, common[key])
        elif not key.startswith(tuple(own)):
            close = difflib.get_close_matches(key.lower(), common, 1)
            guess = f"Did you mean {close[0]}? " if close else ""
            raise SetupError(
                f"model_settings.{key}: unknown key. {guess}"
                "To send a field to the provider as it is, put it in [model_settings.extra_body]."
            )
    cache = default_caching(model, settings)
    privacy = {"openai_store": False} if _stores_requests(model) else {}
    return cast(ModelSettings, {**cache, **privacy, **settings})


def _stores_requests(model: Model) -> bool:
    """Returns whether the provider may keep a request that lacks `store: false`.

    Every Responses API does, and OpenAI's own Chat Completions can. Other Chat Completions
    endpoints may refuse the field. pydantic-ai already sends it to Google's Interactions API.
    """
    # The class is recognized by name, since importing OpenAI's client would slow the start for
    # other providers.
    is_responses = any(kind.__name__ == "OpenAIResponsesModel" for kind in type(model).__mro__)
    host = urlsplit(model.base_url or "").hostname or ""
    return is_responses or model.system == "openai" or f".{host}".endswith(".api.openai.com")


def _check_type(key: str, value: Any, hint: Any) -> None:
    config = ConfigDict(arbitrary_types_allowed=True, strict=True)
    try:
        TypeAdapter(list[hint], config=config).validate_python([value])
    except ValidationError as error:
        raise SetupError(f"model_settings.{key}: {error.errors()[0]['msg']}.") from None
