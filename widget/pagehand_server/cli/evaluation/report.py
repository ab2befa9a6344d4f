"""Formats the scores by tool, and the misses, as text for a terminal."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...core.contract import dumps
from .scoring import Answer

_NO_TOOL = "(no tool)"


@dataclass(frozen=True)
class Score:
    """How a file of cases went. Each repeat of a case counts as one."""

    asked: int
    #: Fewer than `asked` if the model failed.
    answered: int
    passed: int
    report: str


def report(answers: Sequence[Answer]) -> str:
    """Returns the report. The misses come first, so that the scores stay on the screen."""
    lines = [line for answer in answers if not answer.right_call for line in _miss(answer)]
    groups: dict[str, list[Answer]] = {}
    for answer in answers:
        expected = answer.case.expected
        groups.setdefault(expected.name if expected else _NO_TOOL, []).append(answer)
    rows = sorted(groups.items(), key=lambda row: (row[0] == _NO_TOOL, row[0].casefold()))
    width = max(map(len, [*groups, "Expected tool"]))
    lines.append(f"{'Expected tool':{width}}  Cases  Right tool  Right arguments too")
    for name, group in [*rows, ("All", list(answers))]:
        tools, calls = sum(a.right_tool for a in group), sum(a.right_call for a in group)
        lines.append(f"{name:{width}}  {len(group):5}  {tools:10}  {calls:19}")
    return "\n".join(map(printable, lines))


def _miss(answer: Answer) -> list[str]:
    case, expected = answer.case, answer.case.expected
    wanted = f"{expected.name} {dumps(expected.arguments)}" if expected else _NO_TOOL
    given = "(arguments that are not a JSON object)"
    if answer.arguments is not None:
        given = dumps(answer.arguments)
    return [
        f"Wrong {'arguments' if answer.right_tool else 'tool'} in {case.id}: {case.question[:300]}",
        f"  expected  {wanted}",
        f"  got       {_NO_TOOL if answer.tool is None else f'{answer.tool} {given}'}",
        "",
    ]


def printable(line: str) -> str:
    """Replaces control characters, which a terminal would take as commands, with spaces."""
    return "".join(letter if letter.isprintable() else " " for letter in line)
