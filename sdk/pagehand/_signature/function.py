"""Turns a function's hints and docstring into a tool's declaration."""

import copy
import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .._contract.errors import RegistrationError
from .call import Call
from .docstring import parse_docstring
from .hints import HintError, Scope, field_shape, is_call, names_seen_by, signature_of
from .shapes import Shape, record


@dataclass(frozen=True)
class Signature:
    """`bind(arguments, call)` gives the function's keywords, or a ValueError naming the field."""

    description: str
    parameters: dict[str, Any]
    bind: Callable[[dict[str, Any], Call], dict[str, Any]]


def inspect_function(function: Callable[..., Any]) -> Signature:
    inner, docstring, fixed, names = _unwrap(function)
    title = getattr(function, "__name__", None) or getattr(inner, "__qualname__", repr(function))
    try:
        parameters = signature_of(function).parameters
    except (TypeError, ValueError) as error:
        raise RegistrationError(
            f"The parameters of {title} can't be read ({error}). Wrap it in a function with hints."
        ) from None
    doc = parse_docstring(docstring)
    scope = Scope(names)

    fields: dict[str, Shape] = {}
    required: list[str] = []
    takes_call: list[str] = []
    extra: Shape | None = None
    for name, parameter in parameters.items():
        if name in fixed:
            continue
        try:
            if parameter.kind is parameter.VAR_POSITIONAL:
                raise HintError("is *args, but a model sends arguments by name. Take a list")
            if parameter.kind is parameter.POSITIONAL_ONLY:
                raise HintError("is positional-only, but arguments come by name. Remove the /")
            if parameter.kind is not parameter.VAR_KEYWORD and is_call(parameter.annotation, scope):
                takes_call.append(name)
                continue
            note = doc.parameters.get(name)
            shape = field_shape(parameter.annotation, scope, note, parameter.default)
        except HintError as error:
            raise RegistrationError(f'Parameter "{name}" of {title} {error}.') from None
        if parameter.kind is parameter.VAR_KEYWORD:
            extra = shape
            continue
        fields[name] = shape
        if parameter.default is parameter.empty:
            required.append(name)
    arguments_shape = record(fields, required, extra=extra)
    # With **kwargs the schema admits any name, even one whose value is not the model's to choose.
    reserved = fixed.union(takes_call)

    def bind(arguments: dict[str, Any], call: Call) -> dict[str, Any]:
        if taken := reserved.intersection(arguments):
            raise ValueError(f"{min(taken)}: this name is reserved; leave it out")
        keywords: dict[str, Any] = arguments_shape.convert(arguments, "")
        return keywords | dict.fromkeys(takes_call, call)

    return Signature(doc.description, copy.deepcopy(arguments_shape.schema), bind)


def _unwrap(function: Any) -> tuple[Any, str | None, set[str], dict[str, Any]]:
    """Find the function as written, its docstring, the keywords fixed on it and its names."""
    docstring = None
    fixed: set[str] = set()
    nested: dict[str, Any] = {}
    while True:
        if isinstance(function, functools.partial):
            docstring = docstring or vars(function).get("__doc__")
            fixed.update(function.keywords)
            function = function.func
        elif inspect.ismethod(function):
            docstring = docstring or (function.__name__ != "__call__" and inspect.getdoc(function))
            owner = function.__self__
            for base in (owner if isinstance(owner, type) else type(owner)).__mro__:
                nested = {k: v for k, v in vars(base).items() if isinstance(v, type)} | nested
            function = function.__func__
        elif hasattr(function, "__wrapped__"):
            docstring = docstring or function.__doc__
            function = function.__wrapped__
        elif callable(function) and inspect.isfunction(method := type(function).__call__):
            docstring = docstring or method.__doc__ or function.__doc__
            function = method.__get__(function)
        else:
            names = names_seen_by(function, {}) | nested
            return function, docstring or function.__doc__, fixed, names
