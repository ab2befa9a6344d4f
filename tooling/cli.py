"""The commands of `build.py`. They run before anything is installed: standard library only."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tooling.checks import BUILD_DOCS, run_checks
from tooling.chromium import SETTING, ensure_chromium, install_debians_chromium
from tooling.commands import ROOT, BuildError, run, say
from tooling.engines import ensure_engines
from tooling.environment import PAGEHAND, PYTHON, ensure_pagehand, ensure_requirements
from tooling.nginx import ensure_nginx
from tooling.node import ensure_npm_packages, find_node
from tooling.pgbouncer import ensure_pgbouncer
from tooling.postgres import ensure_postgres

USAGE = """\
usage: python build.py [--out DIR | COMMAND [ARGS]]

  [--out DIR]          Set up what is missing, then build the demo as a static site, in dist/
  demo [ARGS]          Set up what is missing, then run `pagehand demo ARGS`
  test [PYTEST ARGS]   Set up what is missing, browser included, then lint, type-check and test
  docs [MKDOCS ARGS]   Set up what is missing, then build the manual as a site, in site/
  screenshots [NAMES]  Set up what is missing, browser included, then retake the manual's pictures
  bench [ARGS]         Set up what is missing, browser included, then run the benchmarks"""


def main(arguments: list[str]) -> int:
    # Leaving by an exception also ends the installer or test run that is under way.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        match arguments:
            case ["demo", *rest]:
                return demo(rest)
            case ["test", *rest]:
                return test(rest)
            case ["docs", *rest]:
                return docs(rest)
            case ["bench" | "screenshots" as package, *rest]:
                return run_from_tests(package, rest)
            case []:
                return site(ROOT / "dist")
            case ["--out", folder] if folder:
                return site(Path(folder))
            case [option] if option.startswith("--out=") and option != "--out=":
                return site(Path(option.removeprefix("--out=")))
            case [option, *_] if option.partition("=")[0] == "--out":
                print(f"error: --out takes one folder.\n\n{USAGE}", file=sys.stderr)
                return 2
            case ["-h" | "--help"]:
                print(USAGE)
                return 0
            case _:
                print(f"error: {arguments[0]!r} is not a command.\n\n{USAGE}", file=sys.stderr)
                return 2
    except BuildError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT


def site(out: Path) -> int:
    find_node()
    set_up(dev=False)
    # Programs run in the checkout, but the folder is meant from where the command was typed.
    out = out.expanduser().absolute()
    say(f"Writing the site to {out}")
    run(PYTHON, "-m", "pagehand_server.cli.demo_site", out)
    say(f'To see it, run: python -m http.server --directory "{out}"')
    return 0


def demo(arguments: list[str]) -> int:
    find_node()
    set_up(dev=False)
    command = [str(PAGEHAND), "demo", *arguments]
    if os.name != "nt":
        # The demo takes this process over, so every signal reaches it.
        os.execv(command[0], command)
    # Windows has no real exec. It sends Ctrl-C to both processes; only the demo should act on it.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.run(command, check=False).returncode


def test(arguments: list[str]) -> int:
    node = find_node()
    with ThreadPoolExecutor() as meanwhile:
        programs = meanwhile.submit(install_programs)
        set_up(dev=True)
        programs.result()
    run_checks(node, ensure_chromium(), arguments)
    return 0


def install_programs() -> None:
    """What the tests need from the system. None of it waits for `.venv`."""
    install_debians_chromium()
    ensure_postgres()
    ensure_pgbouncer()
    ensure_nginx()
    ensure_engines()


def docs(arguments: list[str]) -> int:
    find_node()
    set_up(dev=True)
    run(*BUILD_DOCS, *arguments)
    return 0


def run_from_tests(package: str, arguments: list[str]) -> int:
    """Runs a package of tests/ as a program, with the browser and the helpers of the tests."""
    find_node()
    set_up(dev=True)
    settings = {SETTING: ensure_chromium(), "PYTHONPATH": str(ROOT / "tests")}
    command = [str(PYTHON), "-m", package, *arguments]
    return subprocess.run(command, cwd=ROOT, env=os.environ | settings, check=False).returncode


def set_up(*, dev: bool) -> None:
    with ThreadPoolExecutor() as meanwhile:
        npm = meanwhile.submit(ensure_npm_packages, dev=dev)
        ensure_requirements(dev=False)
        npm.result()
        test_tools = meanwhile.submit(ensure_requirements, dev=dev)
        say("Building the web files")
        run(PYTHON, "-m", "tooling.assets")
        test_tools.result()
    ensure_pagehand()
