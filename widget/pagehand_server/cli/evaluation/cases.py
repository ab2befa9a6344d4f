"""Reads a file of cases: one JSON object a line, `{id, question, system?, tools, expected}`."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...core.contract import Declaration, RegistrationError, declare, dumps
from ...core.errors import SetupError
from ...core.text import parse_json


@dataclass(frozen=True)
class Expected:
    name: str
    #: Each argument's allowed values. "" among them means that it may be left out.
    arguments: dict[str, list[Any]]


@dataclass(frozen=True)
class Case:
    id: str | int
    question: str
    tools: list[Declaration]
    #: The expected call, or None if no tool should be called.
    expected: Expected | None
    system: str = ""


def read_cases(path: Path, *, labelled: bool = True) -> list[Case]:
    """Returns every case in the file, or raises a SetupError that names the first bad line.

    Unless `labelled`, a case may lack `expected`.
    """
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise SetupError(f"Could not read {path}: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        number = error.object.count(b"\n", 0, error.start) + 1
        raise SetupError(f"{path}, line {number}: not UTF-8. Save the file as UTF-8.") from None
    cases = []
    # Declarations are cached, since cases repeat their tools and checking a schema takes
    # milliseconds.
    declared: dict[str, Declaration] = {}
    # `splitlines` would also split at U+2028, which JSON allows within a string.
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip():
                cases.append(_case(parse_json(line.strip()), declared, labelled))
        except json.JSONDecodeError as error:
            raise SetupError(
                f"{path}, line {number}: not JSON ({error.msg}: column {error.colno}). "
                "Write each case as one object on one line."
            ) from None
        except (ValueError, RegistrationError) as error:
            raise SetupError(f"{path}, line {number}: {str(error).rstrip('.')}.") from None
    if not cases:
        raise SetupError(f"{path} has no cases. Write each as one JSON object on one line.")
    return cases


def _case(raw: Any, declared: dict[str, Declaration], labelled: bool) -> Case:
    if not isinstance(raw, dict):
        raise ValueError(f"a case must be one object on its own line; got {_shown(raw)}")
    id = _field(raw, "id", (str, int), "text or a whole number")
    question = _field(raw, "question", (str,), "text")
    if not question.strip():
        raise ValueError('"question" is blank')
    system = "" if raw.get("system") is None else _field(raw, "system", (str,), "text")
    tools: dict[str, Declaration] = {}
    for fields in _field(raw, "tools", (list,), "a list of tools"):
        if not isinstance(fields, dict):
            raise ValueError(f"a tool must be an object; got {_shown(fields)}")
        if (key := json.dumps(fields)) not in declared:
            fields = {"read_only": fields.get("readOnly"), **fields}
            declared[key] = declare(fields, check_patterns=False)
        if (tool := declared[key]).name in tools:
            raise ValueError(f'two tools are named "{tool.name}"')
        tools[tool.name] = tool
    expected = _expected(raw, tools) if labelled or "expected" in raw else None
    return Case(id, question, list(tools.values()), expected, system)


def _expected(raw: dict[str, Any], tools: dict[str, Declaration]) -> Expected | None:
    form = "[] or a list of one {name, arguments}"
    calls = _field(raw, "expected", (list,), form)
    if not calls:
        return None
    if len(calls) > 1 or not isinstance(calls[0], dict):
        raise ValueError(f'"expected" must be {form}; got {_shown(calls)}')
    name = _field(calls[0], "name", (str,), "a tool's name").strip()
    if name not in tools:
        raise ValueError(
            f"{_shown(name)} is expected, but the case's tools are: {', '.join(tools) or 'none'}"
        )
    arguments = calls[0].get("arguments", {})
    if not isinstance(arguments, dict):
        raise ValueError(f'"arguments" must be an object; got {_shown(arguments)}')
    for argument, allowed in arguments.items():
        if not isinstance(allowed, list):
            raise ValueError(
                f"the expected {_shown(argument)} must be a list of allowed values, "
                f"such as [{_shown(allowed)}]"
            )
    return Expected(name, arguments)


def _field(raw: dict[str, Any], key: str, types: tuple[type, ...], form: str) -> Any:
    if key not in raw:
        raise ValueError(f'"{key}" is missing; it must be {form}')
    if type(raw[key]) not in types:
        raise ValueError(f'"{key}" must be {form}; got {_shown(raw[key])}')
    return raw[key]


def _shown(value: Any) -> str:
    text = dumps(value)
    return text if len(text) <= 60 else text[:60] + "…"
