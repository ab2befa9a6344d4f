"""Runs a file of cases and prints the outcome."""

import asyncio
import json
import sys
from collections.abc import Sequence
from pathlib import Path

from ...core.errors import ModelFailure, SetupError
from ...core.model import Model
from ...models import build_model
from .cases import Case, read_cases
from .report import printable, report
from .scoring import Answer, ask

# A run stops after this many failures in a row. One failure should not waste a long run, but a
# wrong key fails every case.
_FAILURES_IN_A_ROW = 3


def run_eval(cases: Path, model: str, base_url: str | None, as_json: bool) -> None:
    """Scores a model on a file of cases, and prints the results.

    Raises SetupError for a bad file, and also, after printing, if the model failed on any case.
    """
    read = read_cases(cases, labelled=not as_json)
    answers = asyncio.run(_answer(build_model(model, base_url), read, as_json))
    if answers and not as_json:
        # When it is redirected on Windows, stdout cannot encode every letter of a question.
        encoding = sys.stdout.encoding or "utf-8"
        print(report(answers).encode(encoding, "backslashreplace").decode(encoding))
    if len(answers) < len(read):
        raise SetupError(
            f"The model answered only {len(answers)} of {len(read)} cases, and the rest are left "
            "out. Its errors are above."
        )


async def _answer(model: Model, cases: Sequence[Case], as_json: bool) -> list[Answer]:
    answers, failures = [], 0
    try:
        for done, case in enumerate(cases):
            _show_progress(done, len(cases))
            try:
                answer = await ask(model, case)
            except ModelFailure as error:
                _clear_progress()
                print(printable(f"The model failed on {case.id}: {error}"), file=sys.stderr)
                if (failures := failures + 1) == _FAILURES_IN_A_ROW:
                    break
                continue
            _clear_progress()
            answers.append(answer)
            failures = 0
            if as_json:
                line = {"id": case.id, "tool": answer.tool, "arguments": answer.arguments or {}}
                print(json.dumps(line), flush=True)
    finally:
        await model.close()
    return answers


def _show_progress(done: int, total: int) -> None:
    """Shows progress: one line that is rewritten on a terminal, or else one for each tenth."""
    if sys.stderr.isatty():
        print(f"Case {done + 1} of {total}", end="", file=sys.stderr, flush=True)
    elif done * 10 // total != (done - 1) * 10 // total:
        print(f"Case {done + 1} of {total}", file=sys.stderr, flush=True)


def _clear_progress() -> None:
    if sys.stderr.isatty():
        print("\r\033[K", end="", file=sys.stderr, flush=True)
