"""Applies the limits and notes in an `Annotated` hint, from annotated_types or pydantic.

Neither library is imported here. Code that wrote such a hint has already imported it.
"""

import dataclasses
import math
import operator
import sys
from collections.abc import Callable, Iterable, Iterator, Sized
from dataclasses import dataclass
from datetime import date, datetime, time, tzinfo
from decimal import Context, Decimal
from typing import Any, get_args, get_origin

from .shapes import HintError, Shape, annotate, mismatch, to_json

_NUMBERS = (int, float, Decimal)
_BOUNDS = {
    "gt": (operator.gt, "more than", "exclusiveMinimum"),
    "ge": (operator.ge, "at least", "minimum"),
    "lt": (operator.lt, "less than", "exclusiveMaximum"),
    "le": (operator.le, "at most", "maximum"),
}
_LENGTHS = {"min_length": (operator.ge, "at least"), "max_length": (operator.le, "at most")}
_MEASURES: dict[type, str] = {str: "Length", dict: "Properties"}
#: The limits that only pydantic enforces, each with the type to which it can apply.
_PYDANTIC = {"pattern": str, "max_digits": Decimal, "decimal_places": Decimal}
# This precision is enough to divide any number that comes in JSON exactly.
_EXACT = Context(prec=5000)


@dataclass(frozen=True)
class _Limit:
    #: Describes a valid value. In an error it follows the word "expected".
    words: str
    holds: Callable[[Any], object]
    #: The limit as JSON Schema keywords, or empty if JSON Schema cannot express it.
    keywords: dict[str, Any] = dataclasses.field(default_factory=dict)


def flattened(metadata: Iterable[Any]) -> Iterator[Any]:
    """Yields the metadata, with each group, such as an Interval or a Field, opened into parts."""
    for item in metadata:
        if is_field(item):
            yield item
            if isinstance(tag := item.discriminator, str):
                yield sys.modules["pydantic"].Discriminator(tag)
            elif tag:
                yield tag
            yield from flattened(item.metadata)
        elif getattr(item, "__is_annotated_types_grouped_metadata__", None) is True:
            yield from flattened(item)
        elif _is(item, "annotated_types", "BaseMetadata") or not get_origin(item):
            yield item
        else:  # The item is Unpack[group].
            yield from flattened(get_args(item))


def is_field(item: object) -> bool:
    return _is(item, "pydantic.fields", "FieldInfo")


def needs_pydantic(item: object) -> bool:
    """Returns whether this is a type, a validator or a limit that only pydantic can apply."""
    hooks = ("__get_pydantic_core_schema__", "__get_pydantic_json_schema__", "__pydantic_fields__")
    return any(hasattr(item, hook) for hook in hooks) or _is(
        item, "pydantic._internal._fields", "PydanticMetadata"
    )


def is_limit(item: object) -> bool:
    return needs_pydantic(item) or (
        _is(item, "annotated_types", "BaseMetadata") and not _is(item, "annotated_types", "Unit")
    )


def _is(item: object, module: str, name: str) -> bool:
    return isinstance(item, getattr(sys.modules.get(module), name, ()))


def described(shape: Shape, metadata: list[Any]) -> Shape:
    """Adds the metadata that is not a limit: descriptions, and a Field's alias and default."""
    for item in metadata:
        if isinstance(note := getattr(item, "documentation", item), str):
            shape = annotate(shape, description=note)
        elif is_field(item):
            shape = _with_field(shape, item)
    units = [item.unit for item in metadata if _is(item, "annotated_types", "Unit")]
    return noted(shape, f"In {units[-1]}.") if units else shape


def _with_field(shape: Shape, field: Any) -> Shape:
    if field.title:
        shape = annotate(shape, title=field.title)
    if field.description:
        shape = annotate(shape, description=field.description)
    if isinstance(field.json_schema_extra, dict):
        shape = annotate(shape, **field.json_schema_extra)
    if isinstance(alias := field.validation_alias or field.alias, str):
        shape = dataclasses.replace(shape, alias=alias)
    elif alias:
        raise HintError(f"has the alias {alias!r}. Outside a model, give one name")
    if not field.is_required():
        shape = dataclasses.replace(
            shape, fill=lambda: field.get_default(call_default_factory=True)
        )
    try:
        if not field.is_required() and not field.default_factory:
            shape = annotate(shape, default=to_json(field.default))
        return annotate(shape, examples=to_json(field.examples)) if field.examples else shape
    except ValueError:  # The default or the examples have no JSON form.
        return shape


def noted(shape: Shape, sentence: str) -> Shape:
    return annotate(shape, description=f"{shape.schema.get('description', '')} {sentence}".strip())


def limited(shape: Shape, metadata: list[Any]) -> Shape:
    """Adds each limit to the shape. Raises HintError for a limit that does not suit the type."""
    kinds = shape.kinds - {type(None)}
    for item in filter(is_limit, metadata):
        if not needs_pydantic(item):
            shape = _within(shape, _read(item, kinds))
        for name, kind in _PYDANTIC.items():
            if getattr(item, name, None) is not None:
                _require(kinds, kind, name)
    return shape


def _within(shape: Shape, limit: _Limit) -> Shape:
    def convert(value: Any, path: str) -> Any:
        converted = shape.convert(value, path)
        try:
            holds = converted is None or limit.holds(converted)
        except (TypeError, ArithmeticError):
            # For example, a time with no zone cannot be compared with one that has a zone.
            holds = False
        if not holds:
            raise mismatch(path, limit.words, value)
        return converted

    narrowed = dataclasses.replace(shape, convert=convert)
    keywords = dict(limit.keywords)
    for keyword in keywords.keys() & shape.schema.keys():
        both = keywords[keyword], shape.schema[keyword]
        keywords[keyword] = min(both) if "max" in keyword.lower() else max(both)
    return annotate(narrowed, **keywords) if keywords else noted(narrowed, f"Give {limit.words}.")


def _read(item: Any, kinds: frozenset[type]) -> _Limit:
    for name in _BOUNDS:
        if hasattr(item, name):
            return _bound(name, getattr(item, name), kinds, item)
    for name in _LENGTHS:
        if hasattr(item, name):
            return _length(name, getattr(item, name), kinds, item)
    if hasattr(item, "multiple_of"):
        return _multiple(item.multiple_of, kinds, item)
    if hasattr(item, "tz"):
        _require(kinds, (datetime, time), item)
        return _zone(item.tz)
    if callable(test := getattr(item, "func", None)):
        if isinstance(owner := getattr(test, "__objclass__", None), type):
            _require(kinds, owner, item)
        return _Limit(f"a value that passes {_test_name(test)}", test)
    raise HintError(f"has the limit {item!r}, which is of an unknown kind. Use a Predicate")


def _test_name(test: Any) -> str:
    if _is(test, "annotated_types", "Not"):
        return f"not {_test_name(test.func)}"
    name = getattr(test, "__name__", "")
    return name if name.isidentifier() else "the tool's check"


def _require(kinds: frozenset[type], fitting: Any, item: object) -> None:
    # bool and datetime are subclasses that do not fit: a bool is not meant as a number, and a
    # datetime cannot be compared with a date.
    unlike = {bool, datetime} if fitting is date else {bool}
    if wrong := [kind for kind in kinds if kind in unlike or not issubclass(kind, fitting)]:
        raise HintError(
            f"has the limit {item}, which cannot be applied to {wrong[0].__name__}. Put it on a "
            "type that it fits"
        )


def _bound(name: str, bound: Any, kinds: frozenset[type], item: object) -> _Limit:
    compare, words, keyword = _BOUNDS[name]
    if isinstance(bound, _NUMBERS):
        _require(kinds, _NUMBERS, item)
        exact = Decimal(str(bound))  # Without `str`, Decimal("0.1") would be below the bound 0.1.
        return _Limit(
            f"{words} {bound}",
            lambda value: compare(_decimal(value), exact),
            _keyword(keyword, exact),
        )
    _require(
        kinds, next((k for k in (datetime, date, time, str) if isinstance(bound, k)), ()), item
    )
    zone = ", with no time zone" if getattr(bound, "tzinfo", "") is None else ""
    return _Limit(f"{words} {to_json(bound)}{zone}", lambda value: compare(value, bound))


def _length(name: str, length: int, kinds: frozenset[type], item: object) -> _Limit:
    compare, words = _LENGTHS[name]
    _require(kinds, Sized, item)
    keywords = {name[:3] + _MEASURES.get(kind, "Items"): length for kind in kinds}
    return _Limit(f"a length of {words} {length}", lambda v: compare(len(v), length), keywords)


def _multiple(step: Any, kinds: frozenset[type], item: object) -> _Limit:
    _require(kinds, _NUMBERS if isinstance(step, _NUMBERS) and 0 < step < math.inf else (), item)
    exact = Decimal(str(step))
    return _Limit(
        f"a multiple of {step}",
        lambda value: not _EXACT.remainder(_decimal(value), exact),
        _keyword("multipleOf", exact) if divides_exactly(step) else {},
    )


def divides_exactly(step: float | Decimal) -> bool:
    """Returns whether `step` is safe as a schema's `multipleOf`.

    That keyword is checked in binary floats, where 19.99 is no multiple of 0.01.
    """
    return Decimal(str(step)) == float(step)


def _zone(zone: Any) -> _Limit:
    if zone is None:
        return _Limit("a time with no time zone", lambda value: value.tzinfo is None)
    if zone is ...:
        return _Limit("a time with its offset from UTC", lambda value: value.tzinfo is not None)
    if not isinstance(zone, tzinfo):
        import zoneinfo

        try:
            zone = zoneinfo.ZoneInfo(zone)
        except (KeyError, ValueError, ImportError):
            raise HintError(
                f"has the time zone {zone!r}, which is unknown. Give a tzinfo"
            ) from None
    return _Limit(
        f"a time with the offset of {zone}",
        lambda value: (
            value.tzinfo is not None and value.utcoffset() == value.replace(tzinfo=zone).utcoffset()
        ),
    )


def _decimal(number: Any) -> Decimal:
    return Decimal(repr(number) if isinstance(number, float) else number)


def _keyword(keyword: str, number: Decimal) -> dict[str, Any]:
    """Returns the schema keyword with its number, or {} if JSON would change the number."""
    if not number.is_finite():
        return {}
    written = int(number) if number == int(number) else float(number)
    return {keyword: written} if _decimal(written) == number else {}
