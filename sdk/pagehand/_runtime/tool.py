"""A tool: its declaration and the handler that stays in the page."""

import functools
import inspect
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

from .._contract.common_schema import Fits, shortcut
from .._contract.declaration import Declaration, declare
from .._contract.errors import ArgumentError, RegistrationError, problems_of
from .._signature.call import Call
from .._signature.function import Signature, inspect_function
from .._signature.scope import signature_of

Arguments = dict[str, Any]

# A site cannot give these fields. `files` follows from the handler's hints, `preview` from
# `confirm`, and only a form's tool has a `target`.
_DERIVED = ("files", "preview", "target")
_FIELDS = (*(name for name in Declaration.__dataclass_fields__ if name not in _DERIVED), "handler")
_MIRRORS = {"execute": "handler", "displayName": "label", "readOnly": "read_only"}
_OTHER_APIS = {"inputSchema": "parameters", "input_schema": "parameters", "schema": "parameters"}


@dataclass(frozen=True)
class Tool:
    declaration: Declaration
    #: The definition as the site gave it, for `get_registered_tools`.
    definition: dict[str, Any]
    run: Callable[[Arguments, Call], object]
    #: A built-in tool reserves no name, and does not count towards the limit on tools.
    built_in: bool = False
    #: Raises the errors that `run` would for these arguments, but changes nothing. The page calls
    #: it so that the visitor does not approve a call, or an edit, that would fail.
    vet: Callable[[Arguments, Call], object] | None = None
    #: Calls the `confirm` function, if the tool has one, with what the handler would get.
    preview: Callable[[Arguments, Call], object] | None = None

    def check_for(self, arguments: object) -> Callable[[], None]:
        """Returns a function that raises ArgumentError if `arguments` are wrong.

        There are two stages so that the caller can keep the import of jsonschema, which happens
        here, outside the deadline, and the validation, which may be slow, inside it.
        """
        if self._fits and self._fits(arguments):
            return lambda: None
        from .._contract.schema import check_arguments, validator

        return lambda: check_arguments(validator(self.declaration.parameters), arguments)

    @functools.cached_property
    def _fits(self) -> Fits | None:
        return shortcut(self.declaration.parameters)


def from_definition(definition: Mapping[str, Any]) -> Tool:
    fields = unmirrored(definition, _MIRRORS)
    _refuse_misspellings(fields)
    handler = fields.get("handler")
    typed = vars(handler).get("typed") if inspect.isfunction(handler) else None
    confirm = fields.get("confirm")
    derived = {"files": typed and typed.files, "preview": callable(confirm), "target": None}
    declaration = declare(fields | derived)
    run = _runner(declaration, handler, "handler")
    preview = None
    if callable(confirm) and typed:
        preview = _typed_preview(declaration, confirm, typed)
    elif callable(confirm):
        preview = _runner(declaration, confirm, "confirm")
    vet = functools.partial(_keywords, typed) if typed else None
    return Tool(
        declaration, {**definition, "name": declaration.name}, run, vet=vet, preview=preview
    )


def definition_of(function: Callable[..., object], options: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the definition that `register_tool` would need for a typed function."""
    if not callable(function):
        raise RegistrationError(
            '@chat.tool takes a function, or keywords as in @chat.tool(name="…"); '
            f"got {function!r}."
        )
    signature = inspect_function(function)

    def handler(arguments: Arguments, call: Call | None = None) -> object:
        return function(**_keywords(signature, arguments, call or Call()))

    vars(handler).update(function=function, typed=signature)
    named = function.func if isinstance(function, functools.partial) else function
    return {
        "name": getattr(named, "__name__", None),
        "description": signature.description,
        "parameters": signature.parameters,
        "handler": handler,
        **{option: value for option, value in options.items() if value is not None},
    }


def unmirrored(given: Mapping[str, Any], mirrors: Mapping[str, str]) -> dict[str, Any]:
    """Returns `given` with Python's name for each field, and without the fields that are None.

    `mirrors` maps the other accepted names, such as `readOnly`, to Python's.
    """
    fields: dict[str, Any] = {}
    for key, value in given.items():
        name = mirrors.get(key, key)
        if value is None:
            continue
        if name in fields and fields[name] != value:
            mirror = next(m for m in mirrors if mirrors[m] == name)
            raise RegistrationError(f"{name} and {mirror} are the same field; give only one.")
        fields[name] = value
    return fields


def check_keywords(keywords: Collection[str]) -> None:
    if unknown := [key for key in keywords if key not in (*_FIELDS, *_MIRRORS)]:
        raise RegistrationError(f"A tool has no option {unknown[0]!r}; use {', '.join(_FIELDS)}.")


def _refuse_misspellings(fields: Collection[str]) -> None:
    """Raises RegistrationError for a key that looks like a misspelled field.

    Other unknown keys are the site's own and are allowed, but a misspelled `confirm` could skip an
    approval.
    """
    for key in fields:
        if key not in _FIELDS:
            import difflib  # Few pages need difflib, so it is not imported at the start.

            # `packages` is not compared: a site may well have its own key "package", and a
            # misspelled `packages` shows at the first call anyway.
            known = [name for name in (*_FIELDS, *_MIRRORS) if name != "packages"]
            close = difflib.get_close_matches(str(key).lower(), known, 1, 0.8)
            if meant := _OTHER_APIS.get(key) or next(iter(close), None):
                raise RegistrationError(f"A tool has no field {key!r}; did you mean {meant!r}?")


def _keywords(signature: Signature, arguments: Arguments, call: Call) -> dict[str, Any]:
    try:
        return signature.bind(arguments, call)
    except ValueError as error:
        raise ArgumentError(str(error), problems_of(error)) from None


def _typed_preview(
    declaration: Declaration, confirm: Callable[..., object], handler: Signature
) -> Callable[[Arguments, Call], object]:
    """Return what calls `confirm` with those of the handler's arguments that it names."""
    names = []
    takes_all = False
    for name, parameter in signature_of(confirm).parameters.items():
        by_name = parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)
        if parameter.kind is parameter.VAR_KEYWORD:
            takes_all = True
        elif by_name and name in handler.names:
            names.append(name)
        elif parameter.default is parameter.empty and parameter.kind != parameter.VAR_POSITIONAL:
            raise RegistrationError(
                f'Tool "{declaration.name}": confirm takes "{name}", but it gets only the '
                f"handler's arguments, by name: {', '.join(handler.names) or 'none'}."
            )

    def preview(arguments: Arguments, call: Call) -> object:
        # With its own defaults, the preview could describe another action than the handler's.
        keywords = handler.defaults | _keywords(handler, arguments, call)
        return confirm(**(keywords if takes_all else {name: keywords[name] for name in names}))

    return preview


def _runner(
    declaration: Declaration, handler: Any, role: str
) -> Callable[[Arguments, Call], object]:
    if not callable(handler):
        raise RegistrationError(
            f'Tool "{declaration.name}": handler (or execute) must be a function; got {handler!r}.'
        )
    try:
        signature = inspect.signature(handler)
    except (TypeError, ValueError):  # A function written in C or JavaScript has no signature.
        return lambda arguments, call: handler(arguments)
    if "call" in signature.parameters and _accepts(signature, {}, call=None):
        return lambda arguments, call: handler(arguments, call=call)
    if _accepts(signature, {}):
        return lambda arguments, call: handler(arguments)
    if _accepts(signature) and not declaration.parameters.get("properties"):
        return lambda arguments, call: handler()
    raise RegistrationError(
        f'Tool "{declaration.name}": {role} must take the arguments as one dict, but takes '
        f"{signature}. For keyword parameters, use @chat.tool."
    )


def _accepts(signature: inspect.Signature, *args: object, **keywords: object) -> bool:
    try:
        signature.bind(*args, **keywords)
    except TypeError:
        return False
    return True
