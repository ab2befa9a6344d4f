"""Reads the YAML or TOML at the top of a file, and tells whether it marks the file as a draft."""

import re
import tomllib
from collections.abc import Mapping
from typing import Any

import yaml

from .errors import MaybeDraft, Unreadable

_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+)[ \t]*\n(.*?)^(?:\1|\.{3})[ \t]*$", re.DOTALL | re.MULTILINE
)
_OPENED = re.compile(r"\s*(---|\+\+\+)[ \t]*\n[\w-]+[ \t]*[:=]")
_YES, _NO = ("true", "yes", "y", "on", "1"), ("false", "no", "n", "off", "0")
#: The values that make a file a draft, by key.
_DRAFT_VALUES = {"draft": _YES, "published": _NO, "publish": _NO, "status": ("draft",)}
# `_DRAFT_LINE` matches a line that means one of those, however it is spaced, quoted or punctuated.
_DRAFT_MARKS = "|".join(
    rf"""{key}["' \t]*+[:=：]["' \t]*+(?:{"|".join(values)})"""
    for key, values in _DRAFT_VALUES.items()
)
_DRAFT_LINE = re.compile(
    rf"""^[ \t{{"']*+(?:{_DRAFT_MARKS})["' \t,;}}]*+(?:#.*)?$""", re.IGNORECASE | re.MULTILINE
)
# A heading, a code block or a tag begins the article itself, which may well be about drafts.
_ARTICLE_BEGINS = re.compile(r"^[ \t]*+(?:#|```|~~~|<[A-Za-z])|\Z", re.MULTILINE)
_OPENING_CHARACTERS = 2000
_UNSPACED_KEY = re.compile(r"^[A-Za-z_][\w-]*(?::(?![\s/])|[ \t]*=)", re.MULTILINE)


def split_front_matter(source: str) -> tuple[dict[str, str], str]:
    """Returns the front matter's fields, by lowercase key, and the rest of the file."""
    match = _FRONT_MATTER.match(source)
    try:
        fields = _fields(match) if match else None
    except Unreadable:
        _refuse_draft_line(source, match.end() if match else 0)
        raise
    if match is None or fields is None:
        begins = _ARTICLE_BEGINS.search(source[:_OPENING_CHARACTERS])
        _refuse_draft_line(source, begins.start() if begins else 0)
        if match is None and (opened := _OPENED.match(source)):
            raise Unreadable(
                f"its front matter never ends ({_line_at(source, opened.start(1))}); "
                "close it with a line like that one"
            )
        return {}, source
    if not is_draft(fields):
        _refuse_draft_line(source, match.end())
        if fields.get("draft", "").lower() not in ("", "null", "~", *_NO):
            raise MaybeDraft(f"its front matter has draft: {fields['draft']}; write true or false")
    return fields, source[match.end() :]


def is_draft(fields: Mapping[str, str]) -> bool:
    return any(fields.get(key, "").lower() in values for key, values in _DRAFT_VALUES.items())


def _fields(match: re.Match[str]) -> dict[str, str] | None:
    """Returns None if the dashes are two horizontal rules, with prose between them."""
    # Empty lines stand for those above, so that a parser counts lines as the file does.
    text = "\n" * match.string.count("\n", 0, match.start(2)) + match[2]
    fields: Any
    try:
        # BaseLoader leaves every value a string, so "title: No" and "slug: 007" stay as typed.
        fields = yaml.load(text, yaml.BaseLoader) if match[1] == "---" else tomllib.loads(text)
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark or error.problem_mark
        raise _invalid(f"line {mark.line + 1 if mark else 1}: {error.problem}") from None
    except (yaml.YAMLError, tomllib.TOMLDecodeError) as error:
        raise _invalid(str(error)) from None
    if isinstance(fields, dict | None):
        return {
            key.lower(): " ".join(str(value).split())
            for key, value in (fields or {}).items()
            if isinstance(value, str | int)
        }
    if unspaced := _UNSPACED_KEY.search(text):
        raise _invalid(_line_at(text, unspaced.start()))
    return None


def _invalid(problem: str) -> Unreadable:
    return Unreadable(
        f"its front matter is not valid ({problem}); in YAML, write `key: value` with the space, "
        "and put quotes around a value with a colon"
    )


def _refuse_draft_line(source: str, end: int) -> None:
    if line := _DRAFT_LINE.search(source, 0, end):
        raise MaybeDraft(
            f"it seems to be a draft ({_line_at(source, line.start())}), but its front matter is "
            "not valid; begin the file with `draft: true` between two lines of `---`"
        )


def _line_at(text: str, start: int) -> str:
    number, line = text.count("\n", 0, start) + 1, text[start:].partition("\n")[0]
    return f"line {number}: {line.strip()[:80]}"
