"""Tries cases one after another, shows the progress, and gives up on a model that is down."""

import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from typing import TypeVar

from ...core.errors import ModelFailure
from .report import printable

Case = TypeVar("Case")
Outcome = TypeVar("Outcome")

# The trials stop after this many failures in a row. One failure should not waste a long suite, but
# a wrong key fails every case.
_FAILURES_IN_A_ROW = 3


async def try_each(
    cases: Sequence[Case],
    attempt: Callable[[Case], Awaitable[Outcome]],
    name: Callable[[Case], object],
) -> AsyncIterator[Outcome]:
    """Yields each case's outcome. One on which the model fails is named on stderr, and left out."""
    failures = 0
    for done, case in enumerate(cases):
        _show_progress(done, len(cases))
        try:
            outcome = await attempt(case)
        except ModelFailure as error:
            _clear_progress()
            print(printable(f"The model failed on {name(case)}: {error}"), file=sys.stderr)
            if (failures := failures + 1) == _FAILURES_IN_A_ROW:
                return
        else:
            _clear_progress()
            failures = 0
            yield outcome


def _show_progress(done: int, total: int) -> None:
    """Shows progress: one line that is rewritten on a terminal, or else one for each tenth."""
    if sys.stderr.isatty():
        print(f"Case {done + 1} of {total}", end="", file=sys.stderr, flush=True)
    elif done * 10 // total != (done - 1) * 10 // total:
        print(f"Case {done + 1} of {total}", file=sys.stderr, flush=True)


def _clear_progress() -> None:
    if sys.stderr.isatty():
        print("\r\033[K", end="", file=sys.stderr, flush=True)
