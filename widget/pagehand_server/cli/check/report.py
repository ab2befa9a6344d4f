"""Prints a check's problems, with one line for a kind that has many."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

#: A file's name and a line's number.
Place = tuple[str, int]

#: A kind with more problems than this is given in one line.
_MOST_LINES = 5
_MOST_NAMES = 5


@dataclass(frozen=True)
class Problem:
    #: "error" or "warning".
    level: str
    kind: str
    place: str
    text: str
    tool: str = ""

    def line(self, more: str = "") -> str:
        tool = f"{self.tool}: " if self.tool else ""
        return f"{self.place}: {self.level}: {tool}{self.text}{more} [{self.kind}]"


def lines(problems: Iterable[Problem]) -> Iterator[str]:
    kinds: defaultdict[tuple[str, str], list[Problem]] = defaultdict(list)
    for problem in problems:
        kinds[problem.level, problem.kind].append(problem)
    for first, *others in kinds.values():
        if len(others) < _MOST_LINES:
            yield from (problem.line() for problem in (first, *others))
            continue
        names = list(dict.fromkeys(problem.tool or problem.place for problem in others))
        rest = f" and {len(names) - _MOST_NAMES:,} more" if names[_MOST_NAMES:] else ""
        shown = ", ".join(names[:_MOST_NAMES])
        yield first.line(f" There are {len(others):,} more like it, in {shown}{rest}.")
