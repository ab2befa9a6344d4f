"""The keywords of `tool`, `register_tool` and `init`. None always counts as left out."""

import inspect
from collections.abc import Awaitable, Callable, Iterable, Mapping
from typing import Any, TypedDict, TypeVar

from ._contract.confirm import Confirm

Previewer = Callable[..., str | Confirm | Awaitable[str | Confirm]]
ApiHeaders = Callable[[], Mapping[str, str] | Awaitable[Mapping[str, str]]]
Function = TypeVar("Function", bound=Callable[..., Any])
Definition = Mapping[str, Any]


class ToolOptions(TypedDict, total=False):
    name: str | None
    description: str | None
    parameters: Mapping[str, Any] | None
    label: str | None
    read_only: bool | None
    confirm: bool | str | Previewer | None
    timeout: float | None
    examples: list[str] | tuple[str, ...] | None
    packages: list[str] | tuple[str, ...] | None
    displayName: str | None
    readOnly: bool | None


class ToolFields(ToolOptions, total=False):
    handler: Callable[..., object] | None
    execute: Callable[..., object] | None


class InitOptions(TypedDict, total=False):
    key: str | None
    tools: Iterable[Definition | Callable[..., object]] | None
    built_in_tools: Mapping[str, bool] | None
    on_navigate: Callable[[str], object] | None
    mask_errors: bool | None
    api_headers: ApiHeaders | None
    apiKey: str | None
    builtInTools: Mapping[str, bool] | None
    onNavigate: Callable[[str], object] | None
    maskErrors: bool | None
    apiHeaders: ApiHeaders | None


def spelled_out(options: type) -> Callable[[Function], Function]:
    """Makes `help` and `inspect.signature` list the keywords that a function's `**` stands for."""

    def decorate(function: Function) -> Function:
        signature = inspect.signature(function)
        *leading, rest = signature.parameters.values()
        keywords = [
            inspect.Parameter(name, rest.KEYWORD_ONLY, default=None, annotation=hint)
            for name, hint in options.__annotations__.items()
        ]
        vars(function)["__signature__"] = signature.replace(parameters=leading + keywords)
        return function

    return decorate
