"""The shape of a case, and the reading of a file or a folder of them."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    ValidationError,
    ValidationInfo,
    model_validator,
)
from pydantic_core import ErrorDetails

from ....core.errors import SetupError
from .document import AnyOf, Document

SUFFIXES = (".yaml", ".yml")


def _text(value: object) -> str:
    # A whole number keeps its spelling as text, but 4.50 would become "4.5".
    if type(value) not in (str, int) or not str(value).strip():
        raise ValueError("expected text that is not blank; put it in quotes")
    return str(value)


def _alternatives(value: object) -> list[str]:
    return [_text(each) for each in (value.values if isinstance(value, AnyOf) else [value])]


def _file(value: object, info: ValidationInfo) -> Path:
    """Returns the path of a file that a case names, which starts at the case's own folder."""
    assert isinstance(info.context, Path)
    if not (path := info.context / _text(value)).is_file():
        raise ValueError("expected the path of a file, from this file's folder")
    return path.resolve()


def _route(key: str) -> str:
    if key != "*" and (len(key.split()) != 2 or "?" in key):
        raise ValueError('expected a method and a path with no query, like "GET /api/cart"')
    return key


def _short_for(key: str) -> BeforeValidator:
    """Lets a bare word stand for a mapping that has only this key."""
    return BeforeValidator(lambda value: {key: value} if isinstance(value, str) else value)


_Item = TypeVar("_Item")
_OneOrMore = Annotated[list[_Item], BeforeValidator(lambda v: v if isinstance(v, list) else [v])]
_Text = Annotated[str, PlainValidator(_text)]
_File = Annotated[Path, PlainValidator(_file)]
#: Texts that are looked for. Each is a list of alternatives, of which one must be found.
_Texts = _OneOrMore[Annotated[list[str], PlainValidator(_alternatives)]]


class _Mapping(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Card(_Mapping):
    """What a call's card must show, and what the visitor does with it."""

    press: Literal["allow", "decline", "nothing"]
    shows: _Texts = []
    danger: bool | None = None
    edit: dict[str, Any] = {}
    files: dict[str, _File] = {}


class Pattern(_Mapping):
    """Describes calls by their tool, and by some of their arguments."""

    tool: _Text
    arguments: dict[str, Any] = {}


class Call(Pattern):
    """A call that must happen."""

    card: Annotated[Card | None, _short_for("press")] = None
    ends: Literal["succeeded", "failed", "unknown"] = "succeeded"

    @model_validator(mode="after")
    def _can_end(self) -> Self:
        if "ends" in self.model_fields_set and self.card and self.card.press != "allow":
            raise ValueError("expected no `ends`, since a call that is not allowed does not run")
        return self


class Turn(_Mapping):
    say: _Text
    calls: _OneOrMore[Annotated[Call, _short_for("tool")]] = []
    never: _OneOrMore[Annotated[Pattern, _short_for("tool")]] = []
    answer: _Texts = []
    not_in_answer: _Texts = []
    cites: _Texts = []


class Scene(_Mapping):
    """The visitor and their page. A file sets these for all its cases, and a case for itself."""

    api: dict[Annotated[str, AfterValidator(_route)], Any] = {}
    js: dict[str, Any] = {}
    cookies: dict[str, _Text] = {}
    page: dict[Literal["url", "title", "description", "excerpt"], _Text] = {}
    fakes: _File | None = None
    user: _Text | None = None


class Case(Scene):
    name: _Text
    turns: Annotated[list[Turn], Field(min_length=1)]


class _Suite(Scene):
    cases: Annotated[list[Case], Field(min_length=1)]


#: The shape of what stands under each key, for naming the keys that it takes.
_SHAPES: dict[str, type[_Mapping]] = {
    "cases": Case,
    "turns": Turn,
    "calls": Call,
    "never": Pattern,
    "card": Card,
}


def read_suite(path: Path) -> list[Case]:
    """Returns the cases of a file, or of a folder's files. Raises SetupError for a bad one."""
    if not path.is_dir():
        return _read_file(path)
    files = (file for file in sorted(path.iterdir()) if not file.name.startswith("."))
    cases = [case for f in files if f.suffix.lower() in SUFFIXES for case in _read_file(f)]
    if not cases:
        raise SetupError(f"The folder {path} has no file that ends in {' or '.join(SUFFIXES)}.")
    return cases


def _read_file(path: Path) -> list[Case]:
    document = Document(path)
    if not isinstance(document.data, dict):
        raise SetupError(f"{path} must have the key `cases`, with a list of cases under it.")
    try:
        suite = _Suite.model_validate(document.data, context=path.parent)
    except ValidationError as error:
        lines = (f"line {document.line_of(p['loc'])}: {_described(p)}" for p in error.errors())
        raise SetupError("\n  ".join([f"Something is wrong in {path}:", *lines])) from None
    return [_within(suite, case) for case in suite.cases]


def _within(suite: Scene, case: Case) -> Case:
    """Returns the case with its file's scene. The case's own settings and entries win."""
    scene = {}
    for key in Scene.model_fields:
        shared, own = getattr(suite, key), getattr(case, key)
        if isinstance(shared, dict):
            scene[key] = shared | own
        elif key not in case.model_fields_set:
            scene[key] = shared
    return case.model_copy(update=scene)


def _described(problem: ErrorDetails) -> str:
    *outer, key = [part for part in problem["loc"] if isinstance(part, str) and part != "[key]"]
    if problem["type"] == "missing":
        return f"`{key}` is missing."
    if problem["type"] == "extra_forbidden":
        shape = _SHAPES[outer[-1]] if outer else _Suite
        return f"`{key}` is not known. The keys here are {', '.join(shape.model_fields)}."
    expected = problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "model_type":
        expected = "expected keys with their values"
    return f"`{key}`: {expected}; got {repr(problem['input'])[:60]}."
