"""Turns a function's hints and docstring into a tool's declaration."""

import copy
import functools
import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .._contract.errors import RegistrationError
from .call import Call
from .docstring import parse_docstring
from .hints import field_shape, is_file, is_required, members_of
from .scope import Scope, names_seen_by, signature_of
from .shapes import HintError, Shape, record


@dataclass(frozen=True)
class Signature:
    """What a function's hints and docstring say about it as a tool.

    `bind(arguments, call)` returns the function's keyword arguments, or raises a ValueError that
    names the field.
    """

    description: str
    parameters: dict[str, Any]
    bind: Callable[[dict[str, Any], Call], dict[str, Any]]
    #: The file parameters, in the form of `Declaration.files`.
    files: list[dict[str, Any]]
    #: The names of the function's own parameters.
    names: list[str]
    #: What the function gets for the parameters that `bind` leaves out.
    defaults: dict[str, Any]


def inspect_function(function: Callable[..., Any]) -> Signature:
    inner, docstring, fixed, names = unwrap(function)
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
    files: list[dict[str, Any]] = []
    #: The value of each optional file parameter if the visitor chooses no file.
    no_files: dict[str, Any] = {}
    extra: Shape | None = None
    for name, parameter in parameters.items():
        if name in fixed:
            continue
        try:
            if parameter.kind is parameter.VAR_POSITIONAL:
                raise HintError("is *args, but a model sends arguments by name. Take a list")
            if parameter.kind is parameter.POSITIONAL_ONLY:
                raise HintError("is positional-only, but arguments come by name. Remove the /")
            named = parameter.kind is not parameter.VAR_KEYWORD
            members = members_of(parameter.annotation, scope) if named else []
            types = [member for member in members if member is not type(None)]
            if len(types) == 1 and types[0] is Call:
                takes_call.append(name)
                continue
            if len(types) == 1 and is_file(types[0]):
                if not is_required(parameter.default):
                    no_files[name] = parameter.default
                elif len(members) > 1:
                    no_files[name] = None
                files.append({"name": name, "required": name not in no_files})
                continue
            note = doc.parameters.get(name)
            shape = field_shape(parameter.annotation, scope, note, parameter.default)
        except HintError as error:
            raise RegistrationError(f'Parameter "{name}" of {title} {error}.') from None
        if parameter.kind is parameter.VAR_KEYWORD:
            extra = shape
            continue
        fields[name] = shape
        if is_required(parameter.default):
            required.append(name)
    try:
        arguments_shape = record(fields, required, extra=extra)
        schema = copy.deepcopy(arguments_shape.schema)
        if models := sys.modules.get(f"{__package__}.models"):
            models.lift_definitions(schema)
    except HintError as error:
        raise RegistrationError(f"{title} {error}.") from None
    # With **kwargs the schema admits any name, so the names whose values the model must not choose
    # are refused here.
    reserved = fixed.union(takes_call, (file["name"] for file in files))

    def bind(arguments: dict[str, Any], call: Call) -> dict[str, Any]:
        if taken := reserved.intersection(arguments):
            raise ValueError(f"{min(taken)}: this name is reserved; leave it out")
        keywords: dict[str, Any] = arguments_shape.convert(arguments, "")
        for name in (file["name"] for file in files):
            keywords[name] = chosen_file(name, call._files.get(name), no_files)
        return keywords | dict.fromkeys(takes_call, call)

    own = {name: p.default for name, p in parameters.items() if p.kind is not p.VAR_KEYWORD}
    defaults = {name: default for name, default in own.items() if not is_required(default)}
    return Signature(doc.description, schema, bind, files, list(own), defaults)


def chosen_file(name: str, given: object, no_files: dict[str, Any]) -> object:
    """Returns the file that the visitor chose. `no_files` has a value for each optional one."""
    from .._contract.displays import received

    if given is None and name in no_files:
        return no_files[name]
    if given is None:
        raise ValueError(f"{name}: the visitor chose no file")
    try:
        return received(given)
    except ValueError as error:
        raise ValueError(f"{name}: {str(error).rstrip('.')}") from None


def unwrap(function: Any) -> tuple[Any, str | None, set[str], dict[str, Any]]:
    """Looks through partials, methods and decorators for the function as it was written.

    Returns that function, its docstring, the keywords that partials have fixed, and the names that
    its hints can use.
    """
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
