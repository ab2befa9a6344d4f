"""Resolves hints, including those written as strings, in the scope where they were written."""

import inspect
import sys
from collections import ChainMap
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, ForwardRef

from .shapes import HintError

# Python 3.14 evaluates all of an object's hints at once, on demand. With FORWARDREF, a hint that
# names something undefined does not stop the others from being read.
if sys.version_info >= (3, 14):
    import annotationlib

    def signature_of(function: Any) -> inspect.Signature:
        return inspect.signature(function, annotation_format=annotationlib.Format.FORWARDREF)

    def own_hints(cls: type) -> dict[str, Any]:
        return annotationlib.get_annotations(cls, format=annotationlib.Format.FORWARDREF)

else:
    signature_of = inspect.signature
    own_hints = inspect.get_annotations

SUPPORTED = (
    "str, int, float, bool, list, set, tuple, dict, Literal, an enum, date, datetime, time, "
    "Decimal, UUID, a dataclass, a TypedDict, a pydantic model, a union of these, or Any"
)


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
                raise HintError(f"has the hint {text!r}, which names only itself. Use {SUPPORTED}")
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
    """Returns the names that a string hint on a function or class may use.

    `outer` holds the names of the scope that refers to it, which count last.
    """
    module = getattr(owner, "__module__", None) or ""
    qualname = getattr(owner, "__qualname__", "")
    layers: list[Any] = []
    if isinstance(owner, type):
        # Only nested classes are taken, so that a field's default cannot hide a type of the same
        # name.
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
