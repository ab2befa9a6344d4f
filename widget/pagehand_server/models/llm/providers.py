"""Builds a language model from the config, and adapts requests and errors to its provider."""

import copy
import json
import logging
import os
import re
from asyncio import sleep
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

from pydantic_ai.direct import model_request_stream
from pydantic_ai.exceptions import ModelAPIError, ModelConnectionError, ModelHTTPError, UserError
from pydantic_ai.messages import ModelMessage, ToolReturnPart
from pydantic_ai.models import Model, ModelRequestParameters, StreamedResponse, infer_model
from pydantic_ai.profiles import JsonSchemaTransformer, ModelProfile
from pydantic_ai.providers import infer_provider_class
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition
from referencing.jsonschema import DRAFT202012

from ...core.errors import SetupError
from .numbers import would_be_rounded

logger = logging.getLogger("pagehand")

# These are seconds of silence, not of the whole answer. An endpoint gets longer, because a local
# model may have to load first.
HOSTED_TIMEOUT = 120
ENDPOINT_TIMEOUT = 300
# One retry is enough, since a visitor is waiting and can press Retry.
RETRIES = 1
_LONGEST_WAIT = 60

_ENDPOINT_KEY = "OPENAI_API_KEY"
# How the keys that OpenAI issues begin. Its older keys hold "OpenAI" in base64 instead.
_ISSUED_BY_OPENAI = re.compile(r"sk-(?:proj-|svcacct-|admin-|\w*T3BlbkFJ)")
_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSWORD", re.IGNORECASE)
_SECRET_TEXT = re.compile(
    r"\b(?:sk-|AIza)[\w*.-]{8,}|(?<=://)[^/\s]+(?=@)|(?:(?<=key=)|(?<=Bearer ))[^\s&'\"]+"
)
_ADVICE = {
    401: "Check the API key.",
    403: "Check that the API key may use this model.",
    404: "Check `model`, and `base_url` if it is set (it usually ends in /v1).",
    429: "Check the account's rate limit and credit.",
}


def build_model(name: str, base_url: str | None) -> Model:
    """Builds the model without contacting it. `async with model` closes its connections."""
    return _hosted(name) if base_url is None else _endpoint(name, base_url)


def is_claude(model: Model) -> bool:
    """Returns whether Anthropic's rules apply. They do wherever Claude is served."""
    return model.system == "anthropic" or "claude" in model.model_name.lower()


def _endpoint(name: str, base_url: str) -> Model:
    # Each provider's client takes most of a second to import, so only the one in use is imported.
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

    from .chat_completions import EndpointModel

    try:
        url = urlsplit(base_url)
        valid = url.scheme in ("http", "https") and url.hostname and url.port != 0
    except ValueError:
        valid = False
    if not valid or not base_url.isprintable():
        raise SetupError(
            'base_url must be an address such as "http://localhost:11434/v1", '
            f"not {_redact(base_url)!r}."
        )
    if not name.strip():
        raise SetupError("model is empty. With base_url, set it to the model's name there.")
    provider = OpenAICompatibleProvider(
        "endpoint",
        base_url=base_url.rstrip("/").removesuffix("/chat/completions"),
        api_key=_key_for(str(url.hostname)),
    )
    return EndpointModel(
        name,
        provider=provider,
        # Ollama reads only `max_tokens`, and ignores the newer name.
        profile=OpenAIModelProfile(
            json_schema_transformer=None, openai_chat_supports_max_completion_tokens=False
        ),
        settings=ModelSettings(timeout=ENDPOINT_TIMEOUT, max_retries=RETRIES),
    )


def _key_for(host: str) -> str | None:
    """The key for an endpoint. One that OpenAI issued goes to no other company's host.

    Many services ask for their own key in OPENAI_API_KEY, but on many machines that variable
    holds OpenAI's key, for other programs.
    """
    key = key_from(_ENDPOINT_KEY)
    if key and _ISSUED_BY_OPENAI.match(key) and not f".{host}".endswith(".api.openai.com"):
        logger.warning("%s holds a key of OpenAI's, so it is not sent to %s.", _ENDPOINT_KEY, host)
        return None
    return key


def _hosted(name: str) -> Model:
    provider, _, model_name = name.partition(":")
    forms = (
        'Write "basic", or a provider and its model, as in "openai:…", "anthropic:…" or '
        '"google:…". For a model on your own endpoint, also set base_url.'
    )
    if not model_name.strip():
        raise SetupError(f"The model {name!r} is not of the form provider:model. {forms}")
    try:
        try:
            variables = infer_provider_class(provider).credential_env_vars
        except ValueError:
            raise SetupError(
                f"The model {name!r} has the unknown provider {provider!r}. {forms}"
            ) from None
        keys = [key_from(variable) for variable in variables]
        model = infer_model(name) if any(keys) else _without_key(name, provider, variables)
    except ImportError as error:
        raise SetupError(f"The model {name!r} needs another package. {error}") from error
    except UserError as error:
        raise SetupError(f"The model {name!r} can't be set up. {_redact(error.message)}") from error

    # A model takes its profile and settings only when it is made, so it is made again.
    kind: Any = type(model)
    if provider == "ollama":
        from .chat_completions import RepairedOllamaModel

        kind = RepairedOllamaModel
    # pydantic-ai's own schema transformers drop keywords, such as exclusiveMinimum for Gemini, so
    # they are replaced for these providers. Other providers keep them, since a router may refuse
    # what the model's own API accepts.
    profile = ModelProfile()
    if model.system in ("openai", "azure", "anthropic"):
        profile["json_schema_transformer"] = _Acceptable
    elif model.system in ("google", "google-cloud", "ollama"):
        profile["json_schema_transformer"] = None
    rebuilt: Model = kind(
        model.model_name,
        provider=model.provider,
        profile=profile,
        settings=ModelSettings(timeout=HOSTED_TIMEOUT, max_retries=RETRIES),
    )
    return rebuilt


def _without_key(name: str, provider: str, variables: Sequence[str]) -> Model:
    """Builds a model for which no API key is set, since some providers sign in by other means.

    If this one cannot, raises a SetupError that names the variable to set.
    """
    if not variables:
        return infer_model(name)
    # These providers can be built with no key, but would fail at a visitor's first message.
    if provider not in ("openai", "openai-chat", "anthropic", "google"):
        with suppress(UserError):
            return infer_model(name)
    raise SetupError(f"The model {name!r} needs an API key. Set {variables[0]} in the environment.")


@asynccontextmanager
async def open_stream(
    model: Model,
    messages: Sequence[ModelMessage],
    parameters: ModelRequestParameters,
    settings: ModelSettings,
) -> AsyncIterator[StreamedResponse]:
    """Opens the stream of a model's response.

    Google's requests are retried here, because its client ignores how long the server tells it to
    wait.
    """
    retries = 0
    if model.system.startswith("google"):
        retries, settings = settings.get("max_retries", RETRIES), settings | {"max_retries": 0}
    async with AsyncExitStack() as stack:
        while True:
            request = model_request_stream(
                model, messages, model_settings=settings, model_request_parameters=parameters
            )
            try:
                stream = await stack.enter_async_context(request)
                break
            except ModelAPIError as error:
                wait = 0.5 if error.retry_after is None else error.retry_after
                if (retries := retries - 1) < 0 or wait > _LONGEST_WAIT or not _is_temporary(error):
                    raise
            await sleep(wait)
        yield stream


def _is_temporary(error: ModelAPIError) -> bool:
    if isinstance(error, ModelHTTPError):
        return error.status_code in (408, 429) or error.status_code >= 500
    return isinstance(error, ModelConnectionError)


def key_from(variable: str) -> str | None:
    key = os.environ.get(variable, "")
    if not re.fullmatch(r"[!-~]*", key):
        raise SetupError(
            f"{variable} holds a space, a line end or a character that is not ASCII. "
            "Set it to the key alone."
        )
    return key or None


class _Acceptable(JsonSchemaTransformer):
    """Rewrites two valid kinds of schema for which OpenAI or Anthropic refuse the whole request.

    They are a schema with a keyword such as `anyOf` at its top, and an array without `items`.
    """

    def walk(self) -> dict[str, Any]:
        schema = copy.deepcopy(self.schema)
        top = ("allOf", "anyOf", "oneOf", "not", "enum")
        if rules := {keyword: schema.pop(keyword) for keyword in top if keyword in schema}:
            # The page validates against the whole schema, so these rules are still enforced.
            note = f"The arguments must also match this schema: {json.dumps(rules)}"
            schema["description"] = f"{schema.get('description', '')}\n{note}".strip()
        return self.transform(schema)

    def transform(self, schema: dict[str, Any]) -> dict[str, Any]:
        for inner in DRAFT202012.subresources_of(schema):
            if isinstance(inner, dict):
                self.transform(inner)
        types = schema.get("type", [])
        # An empty `items` means the same as no `items`, except that it would disable
        # `unevaluatedItems`.
        if "array" in types and "unevaluatedItems" not in schema:
            schema.setdefault("items", {})
        return schema


def tool_definition(
    name: str, description: str, parameters: dict[str, Any] | None
) -> ToolDefinition:
    schema = {"type": "object", "properties": {}, **(parameters or {})}
    # Strict mode would make optional fields required, and drop the keywords that it does not
    # support.
    return ToolDefinition(
        name=name, description=description, parameters_json_schema=schema, strict=False
    )


def tool_return(model: Model, name: str, call_id: str, result_json: str) -> ToolReturnPart:
    """Returns a call's result as this model's API takes it. Build a new one for each request."""
    content: Any = result_json
    if model.system.startswith("google"):
        value = result_json if would_be_rounded(result_json) else json.loads(result_json)
        content = value if isinstance(value, dict) else {"output": value}
    # A failure is shown only by the result's JSON. Marking the part as failed would make
    # pydantic-ai wrap that JSON again.
    return ToolReturnPart(tool_name=name, content=content, tool_call_id=call_id)


def describe_error(error: Exception) -> str:
    """Returns one line about an error for the operator's log, with API keys hidden."""
    causes = list(_causes(error))
    # An error's `request` property raises if it had no request, so its stored attributes are read.
    requests = (vars(cause).get("request") or vars(cause).get("_request") for cause in causes)
    url = next(filter(None, (getattr(request, "url", None) for request in requests)), None)
    advice = ""
    if isinstance(error, ModelHTTPError):
        text = f"The provider answered {error.status_code} for {error.model_name}: "
        text += _message(error.body) or "no message"
        advice = _ADVICE.get(error.status_code, "")
    elif url is not None and not getattr(error, "body", None):
        address = f"{url.scheme}://{url.netloc.decode()}"
        if any("Timeout" in type(cause).__name__ for cause in causes):
            text = f"The provider at {address} did not answer in time"
        else:
            reason = next((str(cause) for cause in reversed(causes) if str(cause)), "no reason")
            text = f"The connection to {address} failed: {reason}"
            advice = "Check the address, and that the provider is running."
    else:
        text = f"{type(error).__name__}: {_message(getattr(error, 'body', None)) or error}"
    # The text is redacted before it is cut, or half a key could remain.
    line = " ".join("".join(c if c.isprintable() else " " for c in _redact(text)).split())
    line = line.rstrip(".") + "." if len(line) <= 500 else line[:500] + "…"
    return f"{line} {advice}".strip()


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def _message(body: object) -> str:
    if isinstance(body, dict) and (inner := body.get("error") or body.get("message")):
        return _message(inner)
    return str(body or "")


def _redact(text: str) -> str:
    for name, value in os.environ.items():
        if _SECRET_NAME.search(name) and len(value.strip()) >= 8:
            text = text.replace(value.strip(), "[hidden]")
    return _SECRET_TEXT.sub("[hidden]", text)
