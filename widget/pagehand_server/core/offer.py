"""The tools that a page offers for one run, and the calls that the model makes of them."""

import functools
import json
import secrets
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol

from . import approval, arguments, contract
from .calls import WAIT, CallRecord
from .contract import ArgumentError, Declaration, Outcome, RegistrationError, dumps, failure
from .conversation import Message
from .errors import Refusal
from .model import CallRequest
from .operations import WAITING, Operations, for_card
from .text import depth, storable

if TYPE_CHECKING:
    from .config import Limits, Site

#: A tool's declaration as an AG-UI client sends it.
Tool = Mapping[str, Any]
#: The outcome of one of the server's own tools, and the sources that it shows the model.
Answer = tuple[Outcome, list[dict[str, Any]]]

_USUAL_CHARS = 2000
_BUILT_INS = {"search_products", "navigate", "run_python", "read_form"}
# In format 1, Python gave every tool all of these options.
_FORMAT_1_OPTIONS = {"label", "readOnly", "confirm", "timeout", "examples"}


class Articles(Protocol):
    """The article tools, which the server runs itself."""

    declarations: Sequence[Declaration]

    def answer(self, name: str, arguments: Any, limit: int) -> Answer:
        """Runs a tool, and returns its outcome and the sources that the outcome shows the model.

        The outcome fits in `limit` characters.
        """


def check_count(tools: Sequence[Tool], site: "Site") -> None:
    built_in = {tool["name"] for tool in tools if _options(tool).get("builtIn")} & _BUILT_INS
    forms = min(sum("target" in _options(tool) for tool in tools), contract.MAX_FORMS)
    if (count := len(tools) - len(built_in) - forms) > site.max_tools:
        reason = f"The page offers {count} tools, but the site's max_tools is {site.max_tools}."
        raise Refusal(400, "too_many_tools", reason)


class Offer:
    def __init__(
        self,
        tools: Sequence[Tool],
        site: "Site",
        limits: "Limits",
        articles: Articles | None,
        operations: Operations | None = None,
    ) -> None:
        self._site = site
        self._articles, self._operations = articles, operations
        #: The page's tools and the article tools. They win over operations of the same name.
        self.tools: dict[str, Declaration] = {}
        #: Warnings for the page's console about tools that were left out. A bad tool is left out
        #: because a provider would fail the whole request for it.
        self.warnings: list[str] = []
        chars, subschemas = limits.offer_chars, limits.subschemas
        for tool in tools:
            try:
                text = _within_limits(tool, limits, chars, subschemas)
                # A tool uses up the allowance even if it proves invalid, because checking a
                # subschema takes half a millisecond.
                chars, subschemas = chars - len(text), subschemas - text.count("{")
                declaration = (_checked_usual if len(text) <= _USUAL_CHARS else _checked_large)(
                    text
                )
            except RegistrationError as error:
                self.warnings.append(f"A tool was left out. {error}")
            else:
                self.tools[declaration.name] = declaration
        if articles:
            self.tools |= {tool.name: tool for tool in articles.declarations}

    def api_warnings(self) -> Iterator[str]:
        """Yields what the page's console should be told about the site's API."""
        if self._site.api and not self._operations:
            yield WAITING
        if self._site.api and contract.FIND_TOOLS in self.tools:
            yield f"The page's tool {contract.FIND_TOOLS} hides the search of the API. Rename it."

    def shown(self, history: Sequence[Message]) -> list[Declaration]:
        """Returns the tools that the model is shown for its next step."""
        with_code = "run_python" in self.tools
        api = self._operations.offered(history, with_code=with_code) if self._operations else []
        return [*self.tools.values(), *(tool for tool in api if tool.name not in self.tools)]

    def call(self, request: CallRequest, now: float, *, ask_before_writes: bool) -> CallRecord:
        """Checks a model's request, and returns the record of a new call.

        The call has already ended if the server answers it, or if its tool or arguments are wrong.
        """
        operations = None if request.name in self.tools else self._operations
        tool = operations.declaration(request.name) if operations else self.tools.get(request.name)
        name = storable(request.name)[: approval.LABEL_CHARS]
        call = CallRecord(
            id=f"call_{secrets.token_hex(12)}",
            name=name,
            label=name,
            arguments={},
            read_only=tool is None or tool.read_only,
            timeout=min((tool and tool.timeout) or self._site.timeout, WAIT),
            created_at=now,
            deadline=now + WAIT,
            memo=request.memo,
            target=tool.target if tool else None,
        )
        if tool is None:
            call.end_with(failure("notFound", name))
            return call
        try:
            call.arguments = request.parsed()
            if not request.asks:
                call.arguments = _accepted(tool, call.arguments)
        except ArgumentError as error:
            call.end_with(failure("invalid", name, error))
        if tool.label:
            call.label = approval.label(tool.label, tool.parameters, call.arguments)
        if not call.is_open:
            return call
        if self._articles and tool.name in contract.RESERVED_NAMES:
            self._answer(call, self._articles.answer)
        elif operations and tool.name == contract.FIND_TOOLS:
            self._answer(call, functools.partial(_find_tools, operations))
        elif tool.needs_approval or request.asks or (ask_before_writes and not tool.read_only):
            tool = for_card(tool, call.arguments) if operations else tool
            call.ask(**approval.card(tool, call.arguments, request.asks))
            if tool.files:
                call.ask(files=list(tool.files))
        return call

    def _answer(self, call: CallRecord, answer: Callable[[str, Any, int], Answer]) -> None:
        """Runs one of the server's own tools."""
        limit, started = self._site.max_result_chars, time.perf_counter()
        call.claim("server", call.created_at)
        outcome, call.sources = answer(call.name, call.arguments, limit)
        call.end_with(outcome, limit)
        call.duration_ms = (time.perf_counter() - started) * 1000


def _accepted(tool: Declaration, given: dict[str, Any]) -> dict[str, Any]:
    try:
        return arguments.accepted(tool.parameters, given)
    except ArgumentError:
        # A form checks each field itself, so that one bad value does not stop the others.
        if tool.target:
            return given
        raise


def _find_tools(operations: Operations, name: str, arguments: Any, limit: int) -> Answer:
    found = [{"name": name} for name in operations.find(arguments["query"])]
    return contract.returned({"tools": found}), []


def _options(tool: Tool) -> dict[str, Any]:
    options = (tool.get("metadata") or {}).get("pagehand")
    if not isinstance(options, dict):
        return {}
    # A tab that was opened before an upgrade still sends format 1. Its options are upgraded so that
    # its writes still ask for approval.
    is_old = "format" not in options and options.keys() >= _FORMAT_1_OPTIONS
    return contract.upgraded(options) if is_old else options


def _within_limits(tool: Tool, limits: "Limits", chars: int, subschemas: int) -> str:
    """Returns the declaration as JSON, or raises RegistrationError if it is over a limit.

    `chars` and `subschemas` are what remains of the page's allowance after its earlier tools.
    """
    options, name = _options(tool), tool["name"][:64]
    given = {field: tool.get(field) for field in ("name", "description", "parameters")}
    text = dumps({**options, "read_only": options.get("readOnly"), **given})
    if len(text) > limits.schema_chars:
        raise RegistrationError(
            f"{name!r} is declared in {len(text)} characters; "
            f"limits.schema_chars is {limits.schema_chars}."
        )
    if len(text) > chars:
        raise RegistrationError(
            f"{name!r} takes the page's tools over limits.offer_chars, {limits.offer_chars}."
        )
    if text.count("{") > subschemas:
        raise RegistrationError(
            f"{name!r} takes the page over {limits.subschemas} subschemas (limits.subschemas)."
        )
    if depth(given["parameters"]) > limits.schema_depth:
        raise RegistrationError(
            f"{name!r} is deeper than limits.schema_depth, {limits.schema_depth}."
        )
    return text


def _checked(text: str) -> Declaration:
    return contract.declare(json.loads(text), check_patterns=False)


# A page sends the same tools with every run, and checking a schema takes milliseconds, so the
# results are cached. Large declarations have a smaller cache of their own, so that a stream of them
# neither fills the memory nor pushes out the usual ones.
_checked_usual = functools.lru_cache(maxsize=512)(_checked)
_checked_large = functools.lru_cache(maxsize=64)(_checked)
