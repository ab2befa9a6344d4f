"""Checks that a tool's JSON Schema is valid, and that a call's arguments fit it.

This module is slow to import in a page, so the SDK imports it only when `common_schema` cannot
answer.
"""

import copy
import functools
import json
import operator
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from jsonschema import Draft202012Validator, ValidationError
from jsonschema.exceptions import best_match
from jsonschema.protocols import Validator
from jsonschema.validators import extend, validator_for
from jsonschema_specifications import REGISTRY as DRAFTS  # type: ignore[import-untyped]
from referencing import Registry, Resource
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012, specification_with

from .errors import ArgumentError, RegistrationError

Schema = dict[str, Any]

_PROBLEMS_SHOWN = 5
_PROBLEM_CHARS = 300
_NAMES_CHARS = 600


def dialect(schema: Any) -> type[Validator]:
    """Returns the validator class for the draft that `schema` names, by default 2020-12."""
    named = isinstance(schema, dict) and isinstance(schema.get("$schema"), str)
    return validator_for(schema if named else {}, default=Draft202012Validator)


def validator(schema: Any, kind: type[Validator] | None = None) -> Validator:
    # An empty registry knows only the drafts' own schemas, so no `$ref` is ever fetched.
    return (kind or dialect(schema))(schema, registry=Registry())


def check_schema(schema: Schema, check_patterns: bool) -> None:
    """Raises a RegistrationError that says what is wrong with a tool's `parameters`."""
    try:
        _check_keywords(schema, check_patterns)
        _check_references(schema)
    except RegistrationError:
        raise
    except Exception as error:  # The drafts' own schemas miss some faults, such as a broken URL.
        raise RegistrationError(f"parameters is not a valid JSON Schema: {error}") from None


def _check_keywords(schema: Schema, check_patterns: bool) -> None:
    # jsonschema's `check_schema` is not used, because it raises a copy of the error, on which
    # `best_match` fails.
    kind = dialect(schema)
    if check_patterns:
        # The "regex" format is what compiles each `pattern`.
        checker = kind(kind.META_SCHEMA, format_checker=kind.FORMAT_CHECKER, registry=Registry())
    else:
        checker = _checker_for_clients(kind)
    for error in checker.iter_errors(schema):
        cause = best_match([error])
        reason = f" ({cause.cause})" if cause.cause else ""
        raise RegistrationError(
            f"parameters is not a valid JSON Schema: {_describe(cause)}{reason}"
        )


@functools.cache
def _checker_for_clients(kind: type[Validator]) -> Validator:
    """Returns a checker for schemas that come from an untrusted client.

    It replaces jsonschema's `uniqueItems`, which compares every pair, so that a long list cannot
    hold up the server.
    """

    def unique(checker: Validator, wanted: bool, items: Any, schema: Any) -> Iterator[Exception]:
        texts = [json.dumps(i, sort_keys=True) for i in items] if isinstance(items, list) else []
        if wanted and len(set(texts)) < len(texts):
            yield ValidationError(f"{items!r} has non-unique elements")

    def anonymous(draft: Schema) -> Schema:
        # Wherever it meets a "$schema", jsonschema goes back to the stock validator.
        return {keyword: value for keyword, value in draft.items() if keyword != "$schema"}

    drafts = Registry().with_resources(
        (uri, specification_with(draft["$schema"]).create_resource(anonymous(draft)))
        for uri in DRAFTS
        for draft in [DRAFTS.contents(uri)]
    )
    extended = extend(kind, {"uniqueItems": unique})  # type: ignore[no-untyped-call]
    checker: Validator = extended(anonymous(kind.META_SCHEMA), registry=drafts.crawl())
    return checker


def _check_references(schema: Schema) -> None:
    root = Resource.from_contents(schema, default_specification=DRAFT202012)
    pending = [(root, Registry().resolver_with_root(root))]
    while pending:
        resource, resolver = pending.pop()
        reference = isinstance(resource.contents, dict) and resource.contents.get("$ref")
        if reference:
            try:
                resolver.lookup(reference)
            except (Unresolvable, TypeError, ValueError):
                raise RegistrationError(
                    f"parameters has a $ref, {reference!r}, that points at nothing inside it. "
                    "References are never fetched: put the schema under $defs"
                ) from None
        pending += [(part, resolver.in_subresource(part)) for part in resource.subresources()]


def check_arguments(checker: Validator, arguments: Any) -> None:
    """Raises an ArgumentError that names the fields that break the schema, if any do."""
    errors = list(islice(checker.iter_errors(arguments), _PROBLEMS_SHOWN))
    if errors:
        causes = [best_match([error]) for error in errors]
        problems = ({"path": _field(c.absolute_path), "keyword": str(c.validator)} for c in causes)
        raise ArgumentError("; ".join(map(_describe, causes)), problems)


def decode_structures(checker: Validator, arguments: Any, parse: Callable[[str], Any]) -> Any:
    """Returns the arguments with each object or array that came as JSON text decoded.

    Some models write a nested value that way. Text is decoded only where the schema allows no
    string, so arguments that fit are never changed. `parse` raises ValueError for bad JSON.
    """
    arguments = copy.deepcopy(arguments)
    # A decoded structure may hold another as text, so this repeats until nothing changes.
    changed = True
    while changed:
        changed = False
        for *outer, last in _misplaced_texts(checker.iter_errors(arguments)):
            parent = functools.reduce(operator.getitem, outer, arguments)
            with suppress(ValueError):
                if isinstance(structure := parse(parent[last]), dict | list):
                    parent[last], changed = structure, True
    return arguments


def _misplaced_texts(errors: Iterable[ValidationError]) -> list[tuple[str | int, ...]]:
    """Returns the paths of the strings that every alternative refused for being a string."""
    found: dict[tuple[str | int, ...], list[ValidationError]] = {}
    pending = list(errors)
    while pending:
        error = pending.pop()
        pending += error.context
        if isinstance(error.instance, str) and error.absolute_path and not error.context:
            found.setdefault(tuple(error.absolute_path), []).append(error)
    return [
        path
        for path, causes in found.items()
        if all(cause.validator == "type" for cause in causes)
        and any(kind in str(c.validator_value) for c in causes for kind in ("object", "array"))
    ]


def _describe(error: ValidationError) -> str:
    message = error.message
    if len(message) > _PROBLEM_CHARS:
        # The offending value comes first and the rule last, so both ends are kept.
        message = f"{message[: _PROBLEM_CHARS // 2]}…{message[-_PROBLEM_CHARS // 2 :]}"
    if error.validator == "additionalProperties" and isinstance(error.schema, dict):
        known = ", ".join(error.schema.get("properties", ())) or "none"
        message += f"; the known names are: {known[:_NAMES_CHARS]}"
    field = _field(error.absolute_path)
    return f"{field}: {message}" if field else message


def _field(path: Iterable[str | int]) -> str:
    return "".join(f"[{s}]" if isinstance(s, int) else f".{s}" for s in path).removeprefix(".")
