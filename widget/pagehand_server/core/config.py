"""The tables of pagehand.toml, with their validation and its error messages."""

import difflib
import ipaddress
import json
import pkgutil
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from .contract import MAX_RESULT_CHARS, MAX_TOOLS, TIMEOUT
from .errors import SetupError
from .model import BASIC


def _origin(text: str) -> str:
    """Returns the origin as a browser writes it, since the handshake compares origins exactly."""
    try:
        url = urlsplit(text.strip())
        host = (url.hostname or "").encode("idna").decode()
        default_port = {"http": 80, "https": 443}[url.scheme]
        if url.path.strip("/") or url.query or url.fragment or "@" in url.netloc:
            raise ValueError
        # A wildcard may stand before a domain name, but never before an IP address.
        if not re.fullmatch(r"[\w.:-]+|\*(\.[\w-]+)*\.[a-z][\w-]*", host):
            raise ValueError
        host = f"[{host}]" if ":" in host else host
        return f"{url.scheme}://{host}" + (
            "" if url.port in (None, default_port) else f":{url.port}"
        )
    except (KeyError, ValueError):
        raise ValueError(
            'expected an origin such as "https://shop.example", with no path, '
            'or with a wildcard for its subdomains, as in "https://*.shop.example"'
        ) from None


def _key(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_.-]{1,100}", text):
        raise ValueError("a site's key may hold up to 100 letters, digits, '_', '.' and '-'")
    return text


def _agent(text: str) -> str:
    if not re.fullmatch(r"https?://\S+|\w+(\.\w+)*:\w+(\.\w+)*", text := text.strip(), re.I):
        raise ValueError(
            'expected an address such as "https://agents.example/support", '
            'or a pydantic-ai Agent such as "myapp.support:agent"'
        )
    return text


def _network(text: str) -> str:
    return str(ipaddress.ip_network(text.strip(), strict=False))


def _string_name(text: str) -> str:
    known = json.loads(pkgutil.get_data("pagehand_server", "strings/en.json") or "")
    if text not in known:
        raise ValueError(f"the chat's strings are {', '.join(known)}")
    return text


def _language(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})*", text):
        raise ValueError('expected a language tag such as "es" or "pt-BR"')
    return text.lower().replace("_", "-")


def _base_path(text: str) -> str:
    if not re.fullmatch(r"(/(?!\.\.?(/|$))[^/\\?#{}\s]+)*/?", text):
        raise ValueError('expected a path on the page\'s own origin, such as "/api"')
    return text.rstrip("/")


Count = Annotated[int, Field(gt=0)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False)


class Wording(_Table):
    """The site's own wording for the chat. Whatever it leaves out comes from strings/."""

    title: str | None = None
    greeting: str | None = None
    suggestions: list[Annotated[str, Field(min_length=1)]] | None = None
    strings: dict[Annotated[str, AfterValidator(_string_name)], str] = {}

    def for_frame(self) -> dict[str, Any]:
        named = self.model_dump(include={"title", "greeting"}, exclude_none=True)
        return {"strings": self.strings | named, "suggestions": self.suggestions}


class Api(_Table):
    """Which operations of the site's OpenAPI file are tools. `openapi/listing.py` has the rules."""

    openapi: Annotated[str, Field(min_length=1)]
    reads: list[str]
    writes: list[str] = []
    base_path: Annotated[str, AfterValidator(_base_path)] | None = None


class Site(Wording):
    origins: Annotated[list[Annotated[str, AfterValidator(_origin)]], Field(min_length=1)]
    agent: Annotated[str, AfterValidator(_agent)] | None = None
    require_identity: bool = False
    instructions: str = ""
    articles: str | None = None
    articles_url: str | None = None
    api: Api | None = None
    image_origins: list[Annotated[str, AfterValidator(_origin)]] = []
    packages: list[str] = []
    page_context: bool = True
    forms: Annotated[str, Field(min_length=1)] | None = None
    feedback: bool = False
    history: bool = False
    daily_tokens: Count = 5_000_000
    max_tools: Count = MAX_TOOLS
    timeout: Annotated[float, Field(gt=0)] = TIMEOUT
    max_result_chars: Annotated[int, Field(ge=200)] = MAX_RESULT_CHARS
    theme: Literal["auto", "light", "dark"] = "auto"
    languages: dict[Annotated[str, AfterValidator(_language)], Wording] = {}

    @property
    def trusts_identity(self) -> bool:
        """Whether an identity token gives access by itself, without a conversation's token."""
        return self.require_identity or self.history

    def look(self) -> dict[str, Any]:
        languages = {tag: wording.for_frame() for tag, wording in self.languages.items()}
        return {"theme": self.theme, "wording": self.for_frame(), "languages": languages}


class Limits(_Table):
    body_bytes: Count = 1_000_000
    body_items: Count = 50_000
    result_depth: Annotated[int, Field(gt=0, le=200)] = 16
    conversation_messages: Count = 2_000
    offer_chars: Count = 100_000
    subschemas: Count = 4_000
    message_chars: Count = 4_000
    schema_chars: Count = 32_000
    schema_depth: Annotated[int, Field(gt=0, le=64)] = 32
    steps: Count = 10
    calls_per_step: Count = 64
    answer_chars: Count = 32_000
    history_chars: Count = 60_000
    context_chars: Annotated[int, Field(ge=200)] = 4_000
    requests_per_visitor: Count = 60
    requests_per_address: Count = 600
    #: With None, each limit is a share of the site's `daily_tokens`; see `service/quotas.py`.
    tokens_per_visitor: Count | None = None
    tokens_per_address: Count | None = None
    heavy_share: Annotated[float, Field(gt=0, le=1)] = 0.1


class Config(_Table):
    model: str = BASIC
    base_url: str | None = None
    model_settings: dict[str, Any] = {}
    packages_url: str | None = None
    database: str = "sqlite:///pagehand.db"
    retention_days: Annotated[float, Field(gt=0)] = 90
    trusted_proxies: list[Annotated[str, AfterValidator(_network)]] = ["127.0.0.1", "::1"]
    sites: Annotated[dict[Annotated[str, AfterValidator(_key)], Site], Field(min_length=1)]
    limits: Limits = Limits()
    _folder: Path = Path()

    @property
    def folder(self) -> Path:
        """The folder of the config file, from which relative paths start."""
        return self._folder

    def uses_basic(self, site: str) -> bool:
        return self.model == BASIC and self.sites[site].agent is None


def parse_config(
    data: Mapping[str, Any], source: str = "the config", folder: Path = Path()
) -> Config:
    try:
        config = Config.model_validate(dict(data))
    except ValidationError as error:
        problems = "".join(f"\n  {_describe(problem)}" for problem in error.errors())
        raise SetupError(f"Something is wrong in {source}:{problems}") from None
    if config.base_url is not None and config.model == BASIC:
        raise SetupError("base_url is set, so model must name a model on that endpoint.")
    config._folder = folder
    return config


def _describe(problem: ErrorDetails) -> str:
    path = [str(part) for part in problem["loc"] if part != "[key]"]
    where = ".".join(path)
    if problem["type"] == "extra_forbidden":
        return f"{where}: unknown key. {_advice(path)}"
    if path == ["sites"]:
        return (
            'sites: add at least one, as in [sites.shop] with origins = ["https://shop.example"].'
        )
    if problem["type"] == "missing" and path[-2:] == ["api", "reads"]:
        return (
            f"{where}: missing. What a read returns goes to the model, so list the operations "
            'that may be read, as in reads = ["orders_*"].'
        )
    if problem["type"] == "missing":
        return f"{where}: missing."
    return f"{where}: {problem['msg'].removeprefix('Value error, ')}; got {problem['input']!r}."


def _advice(path: list[str]) -> str:
    *tables, key = path
    by_depth: dict[int, type[_Table]] = {0: Config, 1: Limits, 2: Site}
    table = Api if tables[2:] == ["api"] else by_depth.get(len(tables), Wording)
    known = list(table.model_fields)
    if tables and key in Config.model_fields:
        return "It belongs at the top of the file, above the first [table]."
    if re.search("key|secret", key, re.IGNORECASE):
        return "Secrets come from the environment."
    if close := difflib.get_close_matches(key.lower(), known, 1):
        return f"Did you mean {close[0]}?"
    return f"The keys here are {', '.join(known)}."
