"""Lint, types, the manual's site and tests."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tooling.chromium import SETTING
from tooling.commands import ROOT, BuildError, say, succeeds
from tooling.environment import EXE, PYTHON, SCRIPTS
from tooling.node import MODULES

WEB_TESTS = "tests/web/**/*.test.mjs"
BUILD_DOCS: list[str | Path] = [PYTHON, "-m", "mkdocs", "build", "--strict"]


def run_checks(node: str, chromium: str, pytest_arguments: list[str]) -> None:
    """Run every check, so that one run shows all that is wrong."""
    os.environ[SETTING] = chromium
    # The tests start Python many times. Container images often set this.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # A file's tests stay on one worker, because they share costly fixtures. Files go in the order
    # of their paths, so the slow ones in tests/browser come first, and the workers end together.
    workers = ["--numprocesses=2", "--dist=loadfile", "--no-loadscope-reorder"]
    checks: dict[str, list[str | Path]] = {
        "ruff check": [PYTHON, "-m", "ruff", "check"],
        "ruff format": [PYTHON, "-m", "ruff", "format", "--check"],
        "lint-imports": [SCRIPTS / f"lint-imports{EXE}"],
        "ESLint": [node, MODULES / "eslint/bin/eslint.js", "--max-warnings=0"],
        "Prettier": [node, MODULES / "prettier/bin/prettier.cjs", "--check", "**/*.{js,mjs,ts}"],
        "tsc": [node, MODULES / "typescript/bin/tsc"],
        "node --test": [node, "--import=./tooling/web-imports.mjs", "--test", *_web_tests()],
        "mkdocs": BUILD_DOCS,
        "pytest": [PYTHON, "-m", "pytest", *workers, *pytest_arguments],
    }
    with ThreadPoolExecutor() as meanwhile:
        # With no cache it takes a minute, on one core.
        mypy = meanwhile.submit(_passes, "mypy", PYTHON, "-m", "mypy")
        passed = {name: _passes(name, *command) for name, command in checks.items()}
        passed["mypy"] = mypy.result()
    if failed := [name for name in passed if not passed[name]]:
        raise BuildError(f"These checks failed: {', '.join(failed)}. See their output above.")
    say("All checks passed")


def _web_tests() -> list[Path]:
    """Node 20 expands no pattern, and would pass with no test at all."""
    found = sorted(path.relative_to(ROOT) for path in ROOT.glob(WEB_TESTS))
    if not found:
        raise BuildError(f"No file matches {WEB_TESTS}. Restore the tests of the web code.")
    return found


def _passes(name: str, *command: str | Path) -> bool:
    say(f"Running {name}")
    return succeeds(*command)
