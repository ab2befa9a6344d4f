"""Reads type hints, however they were written, and gives each its shape."""

import dataclasses
import inspect
import sys
import types
import typing
from collections import ChainMap, abc
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from typing import Annotated, Any, ForwardRef, Literal, get_args, get_origin

from . import shapes as _shapes
from .call import Call
from .docstring import Docstring, parse_docstring
from .shapes import Shape

# Python 3.14 evaluates all of an object's hints at once, on demand. In this format, one that
# names something undefined doesn't hide the others.
if sys.version_info >= (3, 14):
    import annotationlib

    def signature_of(function: Any) -> inspect.Signature:
        return inspect.signature(function, annotation_format=annotationlib.Format.FORWARDREF)

    def _own_hints(cls: type) -> dict[str, Any]:
        return annotationlib.get_annotations(cls, format=annotationlib.Format.FORWARDREF)

else:
    signature_of = inspect.signature
    _own_hints = inspect.get_annotations

_SUPPORTED = (
    "str, int, float, bool, list, set, tuple, dict, Literal, an enum, date, datetime, time, "
    "Decimal, UUID, a dataclass, a TypedDict, a union of these, or Any"
)
_ARRAYS: dict[Any, type] = {
    **dict.fromkeys([list, abc.Sequence, abc.MutableSequence, abc.Collection, abc.Iterable], list),
    **dict.fromkeys([set, abc.Set, abc.MutableSet], set),
    frozenset: frozenset,
}
_UNIONS = (typing.Union, types.UnionType)
_QUALIFIERS = (typing.Required, typing.NotRequired, getattr(typing, "ReadOnly", typing.Final))


class HintError(Exception):
    """A hint has no shape. The message goes on from "Parameter x of f"."""


@dataclass(frozen=True)
class Scope:
    """Where a hint was written: the names it can see, and the types being read around it."""

    names: dict[str, Any]
    around: tuple[Any, ...] = ()

    def enter(self, owner: Any) -> "Scope":
        if any(owner is outer for outer in self.around):
            raise HintError(
                f"uses {owner.__name__}, which contains itself. Give the inner level a type of "
                "its own, or hint it as dict"
            )
        return Scope(names_seen_by(owner, self.names), (*self.around, owner))

    def resolve(self, hint: Any) -> Any:
        seen = set()
        while isinstance(hint, str | ForwardRef):
            text = hint if isinstance(hint, str) else hint.__forward_arg__
            if text in seen:
                raise HintError(f"has the hint {text!r}, which names only itself. Use {_SUPPORTED}")
            seen.add(text)
            # A TypedDict's inherited keys remember the module that they were written in.
            module = sys.modules.get(getattr(hint, "__forward_module__", None) or "")
            try:
                hint = eval(text, dict(vars(module)) if module else {}, self.names)
            except Exception as error:
                raise HintError(
                    f"has the hint {text!r}, which can't be resolved ({error}). Define or import "
                    "it before the tool is registered, and not only under TYPE_CHECKING"
                ) from None
        return type(None) if hint is None else hint


def names_seen_by(owner: Any, outer: dict[str, Any]) -> dict[str, Any]:
    """The names that a string hint on a function or class may use, over those of its user."""
    module = getattr(owner, "__module__", None) or ""
    qualname = getattr(owner, "__qualname__", "")
    layers: list[Any] = []
    if isinstance(owner, type):
        # Only nested classes: a field's default must not hide a type of the same name.
        layers.append({k: v for k, v in vars(owner).items() if isinstance(v, type)})
    if inspect.isfunction(owner):
        for name, cell in zip(owner.__code__.co_freevars, owner.__closure__ or (), strict=True):
            with suppress(ValueError):
                layers.append({name: cell.cell_contents})
    # A string hint keeps no reference to a local class, but the function that defined both is
    # usually still running.
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        running = frame.f_code.co_qualname
        if frame.f_globals.get("__name__") == module and qualname.startswith(f"{running}."):
            layers.append(dict(frame.f_locals))
    if inspect.isfunction(owner):
        layers.append(owner.__globals__)
    elif module in sys.modules and module != outer.get("__name__"):
        # Code run through `exec` may share its `__name__` with an unrelated module.
        layers.append(vars(sys.modules[module]))
    names = dict(ChainMap(*layers, outer))
    if isinstance(owner, type):
        names.setdefault(owner.__name__, owner)
    return names


def is_call(hint: Any, scope: Scope) -> bool:
    hint = scope.resolve(hint)
    if get_origin(hint) is Annotated:
        return is_call(get_args(hint)[0], scope)
    if get_origin(hint) in _UNIONS:
        members = [member for member in get_args(hint) if member is not type(None)]
        return len(members) == 1 and is_call(members[0], scope)
    return hint is Call


def field_shape(hint: Any, scope: Scope, note: str | None, default: Any) -> Shape:
    """The shape of a parameter or field, with its description and default."""
    if hint is inspect.Parameter.empty:
        raise HintError(f"has no type hint. Add one: {_SUPPORTED}")
    shape = shape_of(hint, scope)
    if default is None:
        # `name: str = None` is a common way to write an optional.
        try:
            shape.convert(None, "")
        except ValueError:
            shape = _shapes.union([shape, _shapes.NULL])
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
        # An alias such as `Tree = list["Tree"]` has no object of its own to recognize.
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
        shape = shape_of(args[0], scope)
        notes = [note for note in args[1:] if isinstance(note, str)]
        return _shapes.annotate(shape, description=notes[-1]) if notes else shape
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
        return _shapes.union([shape_of(member, scope) for member in args])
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
    raise HintError(f"uses {_name(hint)}, which a model can't send as JSON. Use {_SUPPORTED}")


def _class_shape(hint: Any, cls: type, args: tuple[Any, ...], scope: Scope) -> Shape | None:
    if cls is Call:
        raise HintError("has Call inside another type. Give Call a parameter of its own")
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
        owner = next((base for base in cls.__mro__ if name in _own_hints(base)), cls)
        hint = _own_hints(owner).get(name, parameter.annotation)
        inner = scope if owner is cls else Scope(names_seen_by(owner, scope.names), scope.around)
        fields[name] = _member(cls, name, hint, inner, doc, parameter.default)
        if parameter.default is parameter.empty:
            required.append(name)
    return _described(_shapes.record(fields, required, cls), doc)


def _typed_dict(cls: Any, scope: Scope) -> Shape:
    doc = _class_doc(cls)
    fields, required = {}, []
    for name, hint in _own_hints(cls).items():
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
    # A dataclass with no docstring is given its name and signature as one.
    return parse_docstring("" if text.partition("(")[0] == cls.__name__ else text)


def _described(shape: Shape, doc: Docstring) -> Shape:
    return _shapes.annotate(shape, description=doc.description) if doc.description else shape


def _name(hint: Any) -> str:
    return hint.__name__ if isinstance(hint, type) else repr(hint)
