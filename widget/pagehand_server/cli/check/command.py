"""Loads a tools.py with no page around it, and prints its tools, errors and warnings."""

import io
import json
import logging
import os
import re
import sys
import sysconfig
import textwrap
import traceback
from collections import Counter
from collections.abc import Iterable
from contextlib import redirect_stdout
from functools import partial
from itertools import dropwhile
from pathlib import Path
from unittest.mock import patch

import pagehand
from pagehand.testing import load

from ...core.contract import Declaration
from ...core.errors import SetupError
from . import declarations
from .api import report_apis
from .report import Place, Problem, lines
from .review import review
from .site import read_setup, site_problems

_FRAME = re.compile(r'^  File "(.+)", line (\d+)', re.MULTILINE)
# Matches the error of a request in a traceback. Every request fails here, as there is no site.
_OFFLINE = re.compile(r"^[\w.]*\b(Connection|Request|UnansweredWrite)Error\b", re.MULTILINE)
_MOCK = re.compile("StandIn|MagicMock")
_SHOWN_MOCK = re.compile(rf"<({_MOCK.pattern}) ")
_LIBRARIES = (
    *(Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")),
    Path(pagehand.__file__).parent,
    Path(__file__).parents[2],
)
_NO_PAGE = (
    "pagehand check runs the file with no site, and with mocks for JavaScript's values. "
    "Move this into a handler, or test the file with pagehand.testing, which can fake both."
)


def run_check(
    path: Path,
    file: Path | None = None,
    verify: bool = False,
    config: Path | None = None,
    site: str | None = None,
) -> int:
    """Checks a file, and returns the exit code: 1 if there is an error, and 0 for mere warnings.

    Without an error, the declarations are written to `file`, or with `verify` compared with it.
    """
    if verify and not file:
        raise SetupError(
            "--verify needs the file to compare with, as in --declarations tools.json."
        )
    if file and (file.suffix.lower() == ".py" or file.resolve() == path.resolve()):
        raise SetupError(f"--declarations names the JSON file, such as tools.json; got {file}.")
    if isinstance(sys.stdout, io.TextIOWrapper):  # Its encoding may lack some letters.
        sys.stdout.reconfigure(errors="backslashreplace")
    setup = read_setup(path, config, site)
    try:
        with (
            redirect_stdout(sys.stderr),
            patch.object(logging.getLogger("pagehand"), "disabled", True),
            load(path, api={"*": ConnectionError}, max_tools=setup.max_tools) as page,
        ):
            tools, stacks = page.tools, page._page.stacks
            declared = declarations.declarations_of(page)
    except (Exception, SystemExit) as error:
        print(_stopped(path, error))
        return 1

    for tool in tools.values():
        print(_shown(tool), end="\n\n")
    own = {name: tool for name, tool in tools.items() if page._page.owner(name)}
    problems = [
        Problem("warning", found.kind, _where(path, stacks[found.tool]), found.text, found.tool)
        for found in review(list(own.values()))
    ]
    problems += site_problems(page, setup, partial(_where, path))
    for line in lines(problems):
        print(line)
    # A file of tools can be checked while the site, which serves the OpenAPI file, is not running.
    problems += report_apis(setup, unreachable="warning")
    levels = Counter(problem.level for problem in problems)
    # A background request fails here because there is no site, which is no fault of the file's.
    errors = [_logged(path, text) for text in page.errors if not _OFFLINE.search(text)]
    if not (tools or errors or any(site.api for site in setup.sites.values())):
        hint = (
            _NO_PAGE
            if page.requests
            else "Put @chat.tool on a function, or call chat.register_tool."
        )
        errors.append(f"{path}: error: The file registers no tool. {hint}")
    if file and not errors and not levels["error"]:
        errors += _declare(path, file, declared, verify)
    for line in errors:
        print(line)
    counts = {
        "tool": len(tools),
        "error": len(errors) + levels["error"],
        "warning": levels["warning"],
    }
    print(", ".join(f"{count} {noun}{'s' * (count != 1)}" for noun, count in counts.items()))
    return 1 if counts["error"] else 0


def _declare(
    path: Path, file: Path, declared: declarations.Declarations, verify: bool
) -> list[str]:
    if mocked := [tool["name"] for tool in declared["tools"] if _SHOWN_MOCK.search(repr(tool))]:
        return [
            f"{path}: error: The declaration of {', '.join(mocked)} holds a value from the page, "
            "which is only a mock here. Give the model such values as context."
        ]
    problem = (declarations.verify if verify else declarations.write)(file, declared)
    if not problem:
        print(f"{file} is current." if verify else f"Wrote {file}.")
        return []
    advice = f" Run `pagehand check {path} --declarations {file}`." if verify else ""
    return [f"{file}: error: {problem}{advice}"]


def _shown(tool: Declaration) -> str:
    kind = "read" if tool.read_only else "write"
    if tool.needs_approval:
        kind += f', asks "{tool.confirm}"' if isinstance(tool.confirm, str) else ", asks first"
    schema = json.dumps(tool.parameters, indent=2, ensure_ascii=False)
    return f"{tool.name} ({kind})\n" + textwrap.indent(f"{tool.description}\n{schema}", "  ")


def _stopped(path: Path, error: BaseException) -> str:
    frames = [(f.f_code.co_filename, line) for f, line in traceback.walk_tb(error.__traceback__)]
    place, text = _where(path, reversed(frames)), f"{type(error).__name__}: {error}"
    in_the_file = place != str(path)
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        place = _where(path, [(error.filename, error.lineno), *reversed(frames)])
        text = f"{type(error).__name__}: {error.msg}"
    elif isinstance(error, UnicodeDecodeError) and not in_the_file:
        line = error.object[: error.start].count(b"\n") + 1
        place, text = (
            f"{path}:{line}",
            "This is not UTF-8, which the page expects. Save it as UTF-8.",
        )
    elif isinstance(error, OSError) and error.strerror and not in_the_file:
        text = f"{error.strerror}. Give the path of a Python file, such as tools.py."
    elif isinstance(error, FileNotFoundError):
        text += "\n  The page has only the files that its script tag lists under `files`."
    elif _MOCK.search(text) or _OFFLINE.search("".join(traceback.format_exception(error))):
        text += f"\n  {_NO_PAGE}"
    return f"{place}: error: {text}"


def _logged(path: Path, trace: str) -> str:
    """Formats the error of a callback or a task, given the traceback that the console would get."""
    frames = [(file, int(line)) for file, line in _FRAME.findall(trace)]
    last_frame = trace.rpartition('\n  File "')[2].splitlines()[1:]
    message = "\n".join(dropwhile(lambda line: line.startswith(" "), last_frame)) or trace
    message = message.removeprefix("pagehand._contract.errors.")
    return f"{_where(path, reversed(frames))}: error: {message}"


def _where(path: Path, frames: Iterable[Place]) -> str:
    """Returns "file:line" for the first frame in the checked file or in one beside it.

    The file is named relative to `path`, as the user typed it.
    """
    whole = path.resolve()
    for name, line in frames:
        file = Path(name)
        if file == whole:
            return f"{path}:{line}"
        if file.is_relative_to(whole.parent) and not any(map(file.is_relative_to, _LIBRARIES)):
            return f"{os.path.normpath(path.parent / file.relative_to(whole.parent))}:{line}"
    return str(path)
