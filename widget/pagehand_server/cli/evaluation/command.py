"""Runs the cases of either kind, prints the outcome, and decides whether the command fails."""

import asyncio
import json
import sys
from fractions import Fraction
from pathlib import Path

from ...core.errors import SetupError
from ...core.model import BASIC
from ...models import build_model
from .cases import read_cases
from .options import Options
from .report import Score, report
from .scoring import ask
from .suite.cases import SUFFIXES
from .trials import try_each


def run_eval(cases: Path, options: Options) -> None:
    """Scores the cases, and prints the results.

    Raises SetupError for a bad file. After printing, it also raises if the model failed on any
    case, or if the share that passed is under `fail_under`.
    """
    if cases.is_dir() or cases.suffix.lower() in SUFFIXES:
        from .suite.command import score_conversations  # It imports the whole server.

        score = asyncio.run(score_conversations(cases, options))
    elif options.config or options.site or options.tools:
        raise SetupError(
            "--config, --site and --tools are for conversations, in a file that ends in .yaml; "
            f"got {cases}. A JSONL case brings its own tools, so leave those options out."
        )
    else:
        score = asyncio.run(_score_choices(cases, options))
    if score.answered and not options.json:
        # When it is redirected on Windows, stdout cannot encode every letter of a question.
        encoding = sys.stdout.encoding or "utf-8"
        print(score.report.encode(encoding, "backslashreplace").decode(encoding), flush=True)
    if score.answered < score.asked:
        raise SetupError(
            f"The model answered only {score.answered} of {score.asked} cases, and the rest are "
            "left out. Its errors are above."
        )
    if options.fail_under and Fraction(score.passed, score.asked) < options.fail_under:
        raise SetupError(
            f"{score.passed} of {score.asked} passed, and --fail-under asks for "
            f"{float(options.fail_under * 100):g}%."
        )


async def _score_choices(path: Path, options: Options) -> Score:
    labelled = not options.json or options.fail_under is not None
    cases = [case for case in read_cases(path, labelled=labelled) for _ in range(options.repeat)]
    model, answers = build_model(options.model or BASIC, options.base_url), []
    try:
        async for answer in try_each(cases, lambda case: ask(model, case), lambda case: case.id):
            answers.append(answer)
            if options.json:
                chosen = {"tool": answer.tool, "arguments": answer.arguments or {}}
                print(json.dumps({"id": answer.case.id, **chosen}), flush=True)
    finally:
        await model.close()
    passed = sum(answer.right_call for answer in answers)
    return Score(len(cases), len(answers), passed, report(answers))
