"""Parses a YAML file of cases, so that each value is what its writer meant."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import yaml

from pagehand.testing import Response

from ....core.errors import SetupError

MAX_BYTES = 2_000_000
MAX_DEPTH = 100
#: The most values in a file. An alias counts as all the values that it stands for.
MAX_VALUES = 500_000

_TOO_DEEP = f"The file is nested more than {MAX_DEPTH} levels deep, which is the limit"
_TAGS = {"null", "bool", "int", "float", "str", "seq", "map", "!any", "!response"}
_CUT_BY_COMMENT = re.compile(r"[ \t]+#[^\s#]")


@dataclass(frozen=True)
class AnyOf:
    """The values of an `!any` list, each of which is accepted."""

    values: list[Any]


class _Loader(yaml.SafeLoader):
    """Reads only JSON's own spellings as other than text.

    PyYAML would take `no` for False, `0042` for 34, `12:30` for 750, and a date for an object.
    """

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]


for _kind, _pattern in {
    "null": "null|~|",
    "bool": "[Tt]rue|[Ff]alse",
    "int": r"-?(0|[1-9][0-9]{0,99})",
    "float": r"-?(0|[1-9][0-9]*)\.[0-9]+([eE][-+][0-9]+)?",
    "merge": "<<",
}.items():
    _Loader.add_implicit_resolver(
        f"tag:yaml.org,2002:{_kind}", re.compile(rf"({_pattern})\Z"), None
    )


def _problem(node: yaml.Node, text: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=text, problem_mark=node.start_mark)


def _any_of(loader: _Loader, node: Any) -> AnyOf:
    return AnyOf(loader.construct_sequence(node, deep=True))


def _response(loader: _Loader, node: Any) -> Response:
    given: dict[Any, Any] = loader.construct_mapping(node, deep=True)
    kinds = {"status": int, "json": object, "text": str, "redirect": str}
    if not all(key in kinds and isinstance(value, kinds[key]) for key, value in given.items()):
        raise _problem(node, "!response takes a number as status, and json, text or redirect")
    return Response(**given)


_Loader.add_constructor("!any", _any_of)
_Loader.add_constructor("!response", _response)


class Document:
    """A file's data, and the line of each part of it. Raises SetupError for a bad file."""

    def __init__(self, path: Path) -> None:
        self._text, self._values = _read(path), 0
        try:
            loader = _Loader(self._text)
            self._root = loader.get_single_node()
            if self._root:
                self._check(self._root, 0)
            self.data: Any = loader.construct_document(self._root) if self._root else None
        except RecursionError:
            raise SetupError(f"{path}: {_TOO_DEEP}.") from None
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            problem = ", ".join(filter(None, [error.context, error.problem]))
            if isinstance(error, yaml.scanner.ScannerError | yaml.parser.ParserError):
                advice = 'Indent with spaces, and put text that holds ": " or a symbol in quotes'
                problem = f"This is not valid YAML ({problem}). {advice}"
            raise SetupError(f"{path}, line {line}: {problem}.") from None
        except (yaml.YAMLError, ValueError, LookupError) as error:
            raise SetupError(f"{path} is not valid YAML: {str(error).splitlines()[0]}.") from None

    def line_of(self, place: Iterable[str | int]) -> int:
        """Returns the line of the value that these keys and indexes lead to, or of the nearest."""
        node = self._root
        for step in place:
            if isinstance(node, yaml.MappingNode):
                node = next((value for key, value in node.value if key.value == step), node)
            elif isinstance(node, yaml.SequenceNode) and isinstance(step, int):
                node = node.value[step]
        return node.start_mark.line + 1 if node else 1

    def _check(self, node: yaml.Node, depth: int) -> None:
        """Refuses what is past a limit, and what YAML would drop without a word."""
        self._values += 1
        if depth > MAX_DEPTH:
            raise _problem(node, _TOO_DEEP)
        if self._values > MAX_VALUES:
            raise _problem(node, f"With its aliases, the file has over {MAX_VALUES:,} values")
        if node.tag.removeprefix("tag:yaml.org,2002:") not in _TAGS:
            raise _problem(node, f"The tags are !any and !response; got {node.tag}")
        if isinstance(node, yaml.ScalarNode):
            if not node.style and _CUT_BY_COMMENT.match(self._text, node.end_mark.index):
                advice = "Put the text in quotes, or a space after the # of a comment"
                raise _problem(node, f"YAML drops everything from the #. {advice}")
        elif isinstance(node, yaml.SequenceNode):
            for item in node.value:
                self._check(item, depth + 1)
        else:
            seen = set()
            for key, value in node.value:
                if not isinstance(key, yaml.ScalarNode):
                    raise _problem(key, "A key must be text")
                if key.value in seen:
                    raise _problem(key, f'"{key.value}" is given twice. Give it once, with a list')
                seen.add(key.value)
                if key.value != "<<":  # As in JSON, every key is text, even 1042.
                    key.tag = "tag:yaml.org,2002:str"
                self._check(value, depth + 1)


def _read(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise SetupError(f"{path} is over {MAX_BYTES:,} bytes. Split it into a folder's files.")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise SetupError(f"Could not read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise SetupError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
