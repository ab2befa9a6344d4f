"""The `pagehand` command. Each command imports what it needs, so that `--help` is quick."""

import argparse
import logging
import re
import signal
import sys
from collections.abc import Sequence
from dataclasses import fields
from fractions import Fraction
from importlib import metadata
from pathlib import Path

from ..core.errors import SetupError


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    # uvicorn raises the signal again once it has shut down; exiting lets clean-up code run.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(0))
    try:
        return arguments.command(arguments) or 0
    except SetupError as error:
        print(f"pagehand: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "pagehand",
        description="A chat assistant that calls Python functions in the visitor's page.",
    )
    version = f"pagehand {metadata.version('pagehand')}"
    parser.add_argument("--version", action="version", version=version)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    demo = commands.add_parser("demo", help="run the demo shop and its assistant")
    demo.add_argument("--port", type=int, help="the shop's port (default: 8000, or a free one)")
    demo.add_argument("--no-open", action="store_true", help="do not open a browser")
    _model_options(demo)
    demo.set_defaults(command=_demo)

    init = commands.add_parser("init", help="write a starter config, tools.py and page here")
    init.set_defaults(command=_init)

    serve = commands.add_parser("serve", help="run the server")
    serve.add_argument("--config", default="pagehand.toml", help="default: %(default)s")
    serve.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
    serve.add_argument("--port", type=int, default=8001, help="default: %(default)s")
    serve.set_defaults(command=_serve)

    lock = commands.add_parser("lock", help="fetch packages and models, without serving")
    lock.add_argument("--config", default="pagehand.toml", help="default: %(default)s")
    lock.set_defaults(command=_lock)

    export = commands.add_parser("export", help="write the assistant as static files")
    export.add_argument("--config", default="pagehand.toml", help="default: %(default)s")
    export.add_argument("--out", type=Path, required=True, metavar="DIR")
    export.set_defaults(command=_export)

    check = commands.add_parser("check", help="review a file's tools, or a config's API")
    check.add_argument("file", type=Path, nargs="?", help="default: only the config's API")
    check.add_argument(
        "--declarations", type=Path, metavar="JSON", help="write the file for data-declarations"
    )
    check.add_argument("--verify", action="store_true", help="only fail if that file is stale")
    check.add_argument("--config", type=Path, help="default: the nearest pagehand.toml")
    check.add_argument("--site", metavar="KEY", help="default: the data-key of the file's page")
    check.set_defaults(command=_check)

    search = commands.add_parser("search", help="show the five best articles for a question")
    search.add_argument("--articles", type=Path, required=True, metavar="DIR")
    search.add_argument("--json", action="store_true", help="print one JSON array a question")
    search.add_argument("question", nargs="?", help="default: one a line from stdin")
    search.set_defaults(command=_search)

    score = commands.add_parser("eval", help="score the assistant on your cases")
    score.add_argument("cases", type=Path, help="a YAML file, a folder of them, or a JSONL file")
    score.add_argument("--config", type=Path, help="default: pagehand.toml")
    score.add_argument("--site", metavar="KEY", help="default: the config's only site")
    score.add_argument("--tools", type=Path, metavar="FILE", help="the page's tools.py")
    score.add_argument("--model", help='default: the config\'s, or "basic" for JSONL')
    score.add_argument("--base-url", help="a Chat Completions endpoint that has the model")
    score.add_argument("--repeat", type=_count, default=1, metavar="N", help="default: 1")
    score.add_argument(
        "--fail-under", type=_share, metavar="SHARE", help="exit with 1 if a smaller share passes"
    )
    score.add_argument("--json", action="store_true", help="print each outcome as a JSON line")
    score.set_defaults(command=_eval)

    users = commands.add_parser("users", help="export or delete all that is stored of a user")
    requests = users.add_subparsers(required=True, metavar="COMMAND")
    give = requests.add_parser("export", help="print it as JSON")
    _user_options(give)
    give.set_defaults(command=_export_user)
    remove = requests.add_parser("delete", help="delete it for good")
    _user_options(remove)
    remove.add_argument("--yes", action="store_true", help="without this, nothing is deleted")
    remove.set_defaults(command=_delete_user)
    return parser


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number of 1 or more; got {text!r}")
    return int(text)


def _share(text: str) -> Fraction:
    """Reads a share exactly, so that 9 of 10 is never under 0.9."""
    if found := re.fullmatch(r"(\d*\.?\d+) ?(%?)", text.strip()):
        share = Fraction(found[1]) / (100 if found[2] else 1)
        if share <= 1:
            return share
    raise argparse.ArgumentTypeError(f"expected 0 to 1, such as 0.9, or 90%; got {text!r}")


def _user_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", help="the user's id, exactly as your site signs it")
    parser.add_argument("--config", default="pagehand.toml", help="default: %(default)s")
    parser.add_argument("--site", metavar="KEY", help="default: all sites")


def _model_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", default="basic", help='"basic" (default), or such as "openai:…"')
    parser.add_argument("--base-url", help="a Chat Completions endpoint that has --model")


def _init(arguments: argparse.Namespace) -> None:
    from .starter import run_init

    run_init(Path())


def _lock(arguments: argparse.Namespace) -> None:
    from .lock import run_lock

    run_lock(arguments.config)


def _export(arguments: argparse.Namespace) -> None:
    from ..static.export import run_export

    run_export(arguments.config, arguments.out)


def _check(arguments: argparse.Namespace) -> int:
    from .check import run_api_check, run_check

    if arguments.file is None or arguments.file.suffix.lower() == ".toml":
        if arguments.declarations or arguments.verify:
            raise SetupError("--declarations and --verify need a Python file, such as tools.py.")
        return run_api_check(arguments.file or arguments.config, arguments.site)
    return run_check(
        arguments.file, arguments.declarations, arguments.verify, arguments.config, arguments.site
    )


def _search(arguments: argparse.Namespace) -> None:
    from .search import run_search

    run_search(arguments.articles, arguments.question, arguments.json)


def _eval(arguments: argparse.Namespace) -> None:
    from .evaluation import Options, run_eval

    given = {field.name: getattr(arguments, field.name) for field in fields(Options)}
    run_eval(arguments.cases, Options(**given))


def _export_user(arguments: argparse.Namespace) -> None:
    from .users import run_export

    run_export(arguments.config, arguments.id, arguments.site)


def _delete_user(arguments: argparse.Namespace) -> None:
    from .users import run_delete

    run_delete(arguments.config, arguments.id, arguments.site, confirmed=arguments.yes)


def _demo(arguments: argparse.Namespace) -> None:
    from .demo import run_demo

    run_demo(
        arguments.port, arguments.model, arguments.base_url, open_browser=not arguments.no_open
    )


def _serve(arguments: argparse.Namespace) -> None:
    from ..app import build_app
    from ..config_file import load_config
    from .listen import address, listen, serve

    config = load_config(arguments.config)
    app = build_app(config, file=Path(arguments.config))
    with listen(arguments.host, arguments.port) as listener:
        agents = all(site.agent for site in config.sites.values())
        answering = "each site's own agent" if agents else f"the model {config.model}"
        print(f"Pagehand is at {address(listener)}, with {answering}.")
        for key, site in config.sites.items():
            print(f"On {', '.join(site.origins)}, add:")
            print(
                f'  <script src="{address(listener)}/pagehand.js" data-key="{key}" defer></script>'
            )
        sys.stdout.flush()
        serve(app, listener)
