"""Turns each type hint into a Shape: a JSON Schema with its converter."""

import dataclasses
import functools
import inspect
import operator
import sys
import types
import typing
from collections import abc
from contextlib import suppress
from enum import Enum
from typing import Annotated, Any, ForwardRef, Literal, get_args, get_origin

from . import shapes as _shapes
from .call import Call
from .docstring import Docstring, parse_docstring
from .scope import SUPPORTED, Scope, names_seen_by, own_hints, signature_of
from .shapes import HintError, Shape

_ARRAYS: dict[Any, type] = {
    **dict.fromkeys([list, abc.Sequence, abc.MutableSequence, abc.Collection, abc.Iterable], list),
    **dict.fromkeys([set, abc.Set, abc.MutableSet], set),
    frozenset: frozenset,
}
_UNIONS = (typing.Union, types.UnionType)
_QUALIFIERS = (typing.Required, typing.NotRequired, getattr(typing, "ReadOnly", typing.Final))


def members_of(hint: Any, scope: Scope) -> list[Any]:
    """Returns the members of a union hint, or a list of the hint alone if it is no union."""
    hint = scope.resolve(hint)
    if get_origin(hint) is Annotated:
        inner, *metadata = get_args(hint)
        members = members_of(inner, scope)
        if any(map(is_file, members)) and any(
            map(_limits().is_limit, _limits().flattened(metadata))
        ):
            raise HintError("has a limit, which cannot be applied to File. Check it in the handler")
        return members
    if get_origin(hint) in _UNIONS:
        return [found for member in get_args(hint) for found in members_of(member, scope)]
    return [hint]


def is_file(hint: Any) -> bool:
    # If the displays module has not been imported, no hint can be File, so it is not imported here.
    displays = sys.modules.get("pagehand._contract.displays")
    return displays is not None and hint is displays.File


def is_required(default: Any) -> bool:
    """Returns whether a parameter lacks a default that Python can use.

    A pydantic `Field(…)` in the place of a default is not one.
    """
    return default is inspect.Parameter.empty or (
        "pydantic" in sys.modules and _limits().is_field(default)
    )


def _limits() -> Any:
    from . import limits  # Few pages need this module, so it is not imported at the start.

    return limits


def field_shape(hint: Any, scope: Scope, note: str | None, default: Any) -> Shape:
    """Returns the shape of a parameter or field, with its description and default."""
    if hint is inspect.Parameter.empty:
        raise HintError(f"has no type hint. Add one: {SUPPORTED}")
    if is_required(default) and default is not inspect.Parameter.empty:
        hint = Annotated[scope.resolve(hint), default]
    shape = shape_of(hint, scope)
    if is_required(default):
        default = shape.schema.get("default", inspect.Parameter.empty)
    else:
        shape = dataclasses.replace(shape, fill=None)
    if default is None and not shape.kinds & {type(None), object}:
        # `name: str = None` is a common way to write an optional.
        optional = _shapes.union([shape, _shapes.NULL])
        shape = dataclasses.replace(optional, alias=shape.alias, fill=shape.fill)
    if note and "description" not in shape.schema:
        shape = _shapes.annotate(shape, description=note)
    elif note and note != shape.schema["description"]:
        shape = _shapes.annotate(shape, description=f"{note}\n{shape.schema['description']}")
    # A default with no JSON form, such as a sentinel, still makes the field optional.
    with suppress(ValueError):
        shape = _shapes.annotate(shape, default=_shapes.to_json(default))
    return shape


def shape_of(hint: Any, scope: Scope) -> Shape:
    if isinstance(hint, str | ForwardRef):
        # An alias such as `Tree = list["Tree"]` has no object of its own, so its recursion is
        # detected by counting how often its text recurs.
        text = hint if isinstance(hint, str) else hint.__forward_arg__
        resolved = scope.resolve(hint)
        if not get_args(resolved):
            return shape_of(resolved, scope)
        if scope.around.count(text) > 8:
            raise HintError(f"uses {text}, which contains itself. Hint the inner level as Any")
        return shape_of(resolved, Scope(scope.names, (*scope.around, text)))
    hint = scope.resolve(hint)
    origin, args = get_origin(hint) or hint, get_args(hint)

    if hint is Any:
        return _shapes.ANY
    if origin is Annotated and args:
        return _annotated(args[0], list(args[1:]), scope)
    if origin in _QUALIFIERS and args:
        return shape_of(args[0], scope)
    if isinstance(hint, dataclasses.InitVar):
        return shape_of(hint.type, scope)
    if isinstance(hint, typing.NewType):
        return shape_of(hint.__supertype__, scope)
    if type(hint).__name__ == "TypeAliasType":
        try:
            value = hint.__value__
        except NameError as error:
            raise HintError(f"uses {hint}, which can't be resolved ({error}). Define it") from None
        return shape_of(value, scope.enter(hint))
    if origin in _UNIONS and args:
        return _union(args, scope)
    if origin is Literal or isinstance(hint, type(Enum)):
        try:
            return _shapes.choice(args if origin is Literal else list(hint))
        except ValueError:
            raise HintError(
                f"uses {_name(hint)}, whose values are not all strings, numbers or booleans. "
                "Give it at least one value, and only such values"
            ) from None
    if isinstance(origin, type) and (found := _class_shape(hint, origin, args, scope)):
        return found
    raise HintError(f"uses {_name(hint)}, which a model can't send as JSON. Use {SUPPORTED}")


def _union(members: tuple[Any, ...], scope: Scope) -> Shape:
    shapes = [shape_of(member, scope) for member in members]
    whole = _shapes.union(shapes)
    if "pydantic" not in sys.modules:
        return whole
    from .models import rivals

    hints = [scope.resolve(member) for member in members]
    if not (places := rivals(hints)):
        return whole
    # A model ignores unknown fields, so the first member that fits may drop half of the value.
    # pydantic chooses the member that fits best.
    chosen = _validated(functools.reduce(operator.or_, (hints[at] for at in places)), whole.kinds)
    others = [shape for at, shape in enumerate(shapes) if at not in places]
    return dataclasses.replace(whole, convert=_shapes.union([chosen, *others]).convert)


def _annotated(hint: Any, metadata: list[Any], scope: Scope) -> Shape:
    if all(isinstance(item, str) for item in metadata):
        return _shapes.annotate(shape_of(hint, scope), description=metadata[-1])
    from . import limits

    metadata = list(limits.flattened(metadata))
    rules = list(filter(limits.is_limit, metadata))
    delegated = any(map(limits.needs_pydantic, rules))
    try:
        shape = shape_of(hint, scope)
    except HintError:
        if not delegated:
            raise
        shape = _shapes.ANY  # A pydantic validator may produce a type that has no shape here.
    theirs = any(map(limits.needs_pydantic, shape.kinds))
    if not rules or not (delegated or theirs):
        return limits.limited(limits.described(shape, metadata), rules)
    if not theirs and shape is not _shapes.ANY:
        # This call only raises for a misplaced limit, which pydantic would not find until the tool
        # is called.
        limits.limited(shape, rules)
    # pydantic gets all of the rules, since the order of limits and validators matters.
    whole: Any = Annotated[scope.resolve(hint), *rules]
    return limits.described(_validated(whole, shape.kinds), metadata)


def _validated(hint: Any, kinds: frozenset[type]) -> Shape:
    from .models import validated

    return validated(hint, kinds)


def _class_shape(hint: Any, cls: type, args: tuple[Any, ...], scope: Scope) -> Shape | None:
    if cls is Call or is_file(cls):
        name = cls.__name__
        raise HintError(f"has {name} inside another type. Give {name} a parameter of its own")
    if "pydantic" in sys.modules and _limits().needs_pydantic(cls):
        return _validated(hint, frozenset([cls]))
    if cls in _shapes.SCALARS:
        return _shapes.SCALARS[cls]
    if cls in _ARRAYS and len(args) <= 1:
        item = scope.resolve(args[0]) if args else Any
        if _ARRAYS[cls] is not list and (get_origin(item) or item).__hash__ is None:
            raise HintError(f"is a set of {_name(item)}, which can't be hashed. Use a list")
        return _shapes.array(shape_of(args[0] if args else Any, scope), _ARRAYS[cls])
    if cls is tuple:
        if not hasattr(hint, "__args__") or args[1:] == (...,):
            return _shapes.array(shape_of(args[0] if args else Any, scope), tuple)
        return _shapes.fixed_tuple([shape_of(item, scope) for item in args])
    if cls in (dict, abc.Mapping, abc.MutableMapping) and len(args) in (0, 2):
        key, value = (shape_of(arg, scope) for arg in args or (Any, Any))
        try:
            return _shapes.mapping(key, value)
        except ValueError:
            raise HintError(f"has keys of {_name(args[0])}. Use str or int keys") from None
    if dataclasses.is_dataclass(hint):
        return _dataclass(cls, scope.enter(cls))
    if hint is cls and issubclass(cls, dict) and hasattr(cls, "__required_keys__"):
        return _typed_dict(cls, scope.enter(cls))
    return None


def _dataclass(cls: type, scope: Scope) -> Shape:
    doc = _class_doc(cls)
    fields, required = {}, []
    for name, parameter in signature_of(cls).parameters.items():
        owner = next((base for base in cls.__mro__ if name in own_hints(base)), cls)
        hint = own_hints(owner).get(name, parameter.annotation)
        inner = scope if owner is cls else Scope(names_seen_by(owner, scope.names), scope.around)
        fields[name] = _member(cls, name, hint, inner, doc, parameter.default)
        if is_required(parameter.default):
            required.append(name)
    return _described(_shapes.record(fields, required, cls), doc)


def _typed_dict(cls: Any, scope: Scope) -> Shape:
    doc = _class_doc(cls)
    fields, required = {}, []
    for name, hint in own_hints(cls).items():
        fields[name] = _member(cls, name, hint, scope, doc, inspect.Parameter.empty)
        # `__required_keys__` can't see a qualifier inside a string hint.
        wrappers: list[Any] = []
        while get_origin(hint := scope.resolve(hint)) in (Annotated, *_QUALIFIERS):
            wrappers.append(get_origin(hint))
            hint = get_args(hint)[0]
        if typing.Required in wrappers or (
            name in cls.__required_keys__ and typing.NotRequired not in wrappers
        ):
            required.append(name)
    return _described(_shapes.record(fields, required), doc)


def _member(cls: type, name: str, hint: Any, scope: Scope, doc: Docstring, default: Any) -> Shape:
    try:
        return field_shape(hint, scope, doc.parameters.get(name), default)
    except HintError as error:
        raise HintError(f"has the field {cls.__name__}.{name}, which {error}") from None


def _class_doc(cls: type) -> Docstring:
    text = cls.__doc__ or ""
    # Python gives a dataclass with no docstring its name and signature as one, which is ignored.
    return parse_docstring("" if text.partition("(")[0] == cls.__name__ else text)


def _described(shape: Shape, doc: Docstring) -> Shape:
    return _shapes.annotate(shape, description=doc.description) if doc.description else shape


def _name(hint: Any) -> str:
    return hint.__name__ if isinstance(hint, type) else repr(hint)
