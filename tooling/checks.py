"""Lint, types and tests."""

import os
from pathlib import Path

from tooling.chromium import SETTING
from tooling.commands import BuildError, say, succeeds
from tooling.environment import EXE, PYTHON, SCRIPTS
from tooling.node import MODULES


def run_checks(node: str, chromium: str, pytest_arguments: list[str]) -> None:
    """Run every check, so that one run shows all that is wrong."""
    os.environ[SETTING] = chromium
    # A file's tests stay on one worker, because they share costly fixtures.
    workers = ["--numprocesses=2", "--dist=loadfile"]
    checks: dict[str, list[str | Path]] = {
        "ruff check": [PYTHON, "-m", "ruff", "check"],
        "ruff format": [PYTHON, "-m", "ruff", "format", "--check"],
        "lint-imports": [SCRIPTS / f"lint-imports{EXE}"],
        "ESLint": [node, MODULES / "eslint/bin/eslint.js", "--max-warnings=0"],
        "mypy": [PYTHON, "-m", "mypy"],
        "tsc": [node, MODULES / "typescript/bin/tsc"],
        "pytest": [PYTHON, "-m", "pytest", *workers, *pytest_arguments],
    }
    failed = []
    for name, command in checks.items():
        say(f"Running {name}")
        if not succeeds(*command):
            failed.append(name)
    if failed:
        raise BuildError(f"These checks failed: {', '.join(failed)}. See their output above.")
    say("All checks passed")
