"""Splits a Google, Sphinx or NumPy docstring into a description and notes on parameters."""

import inspect
import re
from collections.abc import Iterator
from dataclasses import dataclass

_PARAMETER_SECTIONS = {
    "args",
    "arguments",
    "attributes",
    "keyword args",
    "keyword arguments",
    "other parameters",
    "parameters",
    "params",
}
# These sections are written for a Python caller, so they are left out of the description. Any other
# section, such as a note or an example, helps the model and stays.
_SECTIONS = _PARAMETER_SECTIONS | {"raise", "raises", "return", "returns", "yield", "yields"}

_GOOGLE_HEADING = re.compile(r"([A-Za-z ]+):\s*(.*)")
_GOOGLE_ENTRY = re.compile(r"(?:[-*] +)?[*`]*(\w+)`*\s*(?:\(.*?\))?\s*(?::|\s-\s)(.*)")
_NUMPY_RULE = re.compile(r"\s*-{3,}")
_NUMPY_ENTRY = re.compile(r"(\**\w+(?:\s*,\s*\**\w+)*)\s*(?::.*)?")
_SPHINX_PARAMETER = re.compile(
    r":(?:param|parameter|arg|argument|key|keyword|ivar|var)\s+(?:[^:]*\s)?[\\*]*(\w+)\s*:(.*)"
)
_SPHINX_OTHER = re.compile(r":(?:(?:var|r|y)?type|returns?|yields?|raises?|except\w*)\b[^:]*:.*")


@dataclass(frozen=True)
class Docstring:
    description: str
    parameters: dict[str, str]


def parse_docstring(text: str | None) -> Docstring:
    trimmed = "\n".join(line.rstrip() for line in (text or "").splitlines())
    lines = inspect.cleandoc(trimmed).splitlines()
    kept: list[str] = []
    notes: dict[str, str] = {}
    at = 0
    while at < len(lines):
        end = _numpy(lines, at, notes) or _google(lines, at, notes) or _sphinx(lines, at, notes)
        if end is None:
            kept.append(lines[at])
        at = end or at + 1
    description = re.sub(r"\n{3,}", "\n\n", "\n".join(kept)).strip()
    return Docstring(description, {name: note for name, note in notes.items() if note})


# Each of the three readers below returns the index of the line after the section that starts at
# `at`, or None if no section starts there.


def _numpy(lines: list[str], at: int, notes: dict[str, str]) -> int | None:
    def is_heading(index: int) -> bool:
        return index + 1 < len(lines) and bool(_NUMPY_RULE.fullmatch(lines[index + 1]))

    title = lines[at].strip().lower().removesuffix(":")
    if title not in _SECTIONS or not is_heading(at):
        return None
    end = next((index for index in range(at + 2, len(lines)) if is_heading(index)), len(lines))
    if title in _PARAMETER_SECTIONS:
        for head, rest in _entries(lines[at + 2 : end], _NUMPY_ENTRY):
            notes.update(dict.fromkeys(re.findall(r"\w+", head[1]), _join(rest)))
    return end


def _google(lines: list[str], at: int, notes: dict[str, str]) -> int | None:
    heading = _GOOGLE_HEADING.fullmatch(lines[at].strip())
    title = heading[1].lower() if heading else ""
    # A first line such as "Returns: the cart." is kept, since it may be the whole description.
    if heading is None or title not in _SECTIONS or (at == 0 and heading[2]):
        return None
    end = _end_of_indented(lines, at)
    if not heading[2] and not _join(lines[at + 1 : end]):
        # The entries are not indented, so the section ends where the paragraph does.
        while end < len(lines) and lines[end]:
            following = _GOOGLE_HEADING.fullmatch(lines[end].strip())
            if following and following[1].lower() in _SECTIONS and not following[2]:
                break
            end += 1
    if title in _PARAMETER_SECTIONS:
        body = lines[at + 1 : end]
        if heading[2]:
            body.insert(0, " " * min(map(_indent, filter(None, body)), default=0) + heading[2])
        for head, rest in _entries(body, _GOOGLE_ENTRY):
            notes[head[1]] = _join([head[2], *rest])
    return end


def _sphinx(lines: list[str], at: int, notes: dict[str, str]) -> int | None:
    line = lines[at].strip()
    parameter = _SPHINX_PARAMETER.fullmatch(line)
    if not parameter and not _SPHINX_OTHER.fullmatch(line):
        return None
    end = _end_of_indented(lines, at)
    if parameter:
        notes[parameter[1]] = _join([parameter[2], *lines[at + 1 : end]])
    return end


def _entries(
    lines: list[str], pattern: re.Pattern[str]
) -> Iterator[tuple[re.Match[str], list[str]]]:
    """Yields each outermost line that matches, with the lines that continue it."""
    margin = min(map(_indent, filter(None, lines)), default=0)
    heads = {
        index: head
        for index, line in enumerate(lines)
        if _indent(line) == margin and (head := pattern.fullmatch(line.strip()))
    }
    for start, end in zip(heads, [*list(heads)[1:], len(lines)], strict=False):
        yield heads[start], lines[start + 1 : end]


def _end_of_indented(lines: list[str], at: int) -> int:
    end = at + 1
    for index in range(at + 1, len(lines)):
        if lines[index]:
            if _indent(lines[index]) <= _indent(lines[at]):
                break
            end = index + 1
    return end


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _join(lines: list[str]) -> str:
    return " ".join(" ".join(lines).split())
