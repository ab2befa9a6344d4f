"""Prints the operations that a config offers, and warns of reads that may not be harmless."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ...core.config import Api
from ...core.errors import SetupError
from ...openapi.cache import cached_operations
from ...openapi.listing import Listing, list_operations
from ...openapi.reading.names import spaced
from ...openapi.reading.operations import Operation
from ...openapi.source import NotThereYet, read_source, shown
from .report import Problem
from .site import Setup, read_setup

_FETCH_SECONDS = 180
_SECRET = re.compile(
    r"\b(secrets?|passwords?|passwd|passphrase|credentials?|psk|otp|totp|tokens?|"
    r"(api|private|access|auth|signing|preshared|encryption|license) ?keys?)\b"
)
# These fields page through a list, or only tell about a secret.
_HARMLESS = re.compile(r"\b(next|page|continuation|has|is|count|type|id|url|at|used|total)\b")
_ACTIONS = (
    "activate|add|approve|archive|cancel|clear|create|deactivate|delete|destroy|disable|enable|"
    "execute|invite|kill|login|logout|log out|sign out|signout|purge|reboot|refresh|regenerate|"
    "reject|remove|reset|restart|revoke|rotate|run|send|set|start|stop|subscribe|sync|toggle|"
    "trigger|unsubscribe|update"
)
_LEADING_ACTION = re.compile(rf"({_ACTIONS})s?\b")
_FINAL_ACTION = re.compile(rf"({_ACTIONS})\b")
_ADVICE = 'Leave it out with "!{name}" in reads{otherwise}.'


def run_api_check(config: Path | None, key: str | None) -> int:
    """Checks the API of each site in a config. Returns the exit code."""
    setup = read_setup(Path("tools.py"), config, key)
    if not setup.is_known:
        raise SetupError("No pagehand.toml was found. Name a config, or a file such as tools.py.")
    if not any(site.api for site in setup.sites.values()):
        print("The config is valid, and lists no API. To check a page's tools, name their file.")
        return 0
    levels = Counter(problem.level for problem in report_apis(setup))
    counts = ((levels[noun], noun) for noun in ("error", "warning"))
    print(", ".join(f"{count} {noun}{'s' * (count != 1)}" for count, noun in counts))
    return 1 if levels["error"] else 0


def report_apis(setup: Setup, unreachable: str = "error") -> list[Problem]:
    """Prints each site's operations and all their problems, and returns the problems.

    `unreachable` is the level of the problem that a file's address does not answer.
    """
    problems = []
    for key, site in setup.sites.items():
        if site.api:
            found = _report(f"sites.{key}.api", site.api, setup.config.folder, unreachable)
            problems += found
            # Every one is printed, since each read that leaks needs its own decision.
            for problem in found:
                print(_printable(problem.line()))
    return problems


def _report(where: str, api: Api, folder: Path, unreachable: str) -> list[Problem]:
    try:
        data = read_source(api.openapi, folder, _FETCH_SECONDS)
        operations = cached_operations(data, shown(api.openapi))
        listing = list_operations(operations, api, where)
    except NotThereYet as error:
        return [Problem(unreachable, "api", where, str(error))]
    except SetupError as error:
        return [Problem("error", "api", where, str(error))]
    reads = [o for o in listing.operations if o.name in listing.reads]
    writes = [o for o in listing.operations if o.name not in listing.reads]
    print(f"{where} offers {len(reads) + len(writes):,} of {len(operations):,} operations.\n")
    for heading, listed in (("Reads, which run at once", reads), ("Writes, which ask", writes)):
        print(f"{heading} ({len(listed):,}):")
        for o in listed:
            base = o.base_path if api.base_path is None else api.base_path
            print(_printable(f"  {o.name}  {o.method} {base}{o.path}"))
        print()
    return [Problem("warning", kind, where, text, o.name) for o, kind, text in _doubts(listing)]


def _doubts(listing: Listing) -> Iterator[tuple[Operation, str, str]]:
    for o in listing.left_out:
        yield o, "unusable-operation", f"{o.method} {o.path} is left out: {o.fault}."
    for o in listing.operations:
        if o.headers:
            yield o, "needs-header", f"It needs the header {o.headers}. Give it with api_headers."
        if o.name not in listing.reads:
            continue
        if sign := _sign_of_secrets(o):
            text = (
                f'This read looks as if it returns secrets ("{sign}"), which the model would get.'
            )
            yield o, "secret-read", f"{text} {_ADVICE.format(name=o.name, otherwise='')}"
        if sign := _sign_of_change(o):
            text = f'This read looks as if it changes something ("{sign}"), yet it would not ask.'
            advice = _ADVICE.format(name=o.name, otherwise=", or put its name in writes")
            yield o, "changing-read", f"{text} {advice}"


def _sign_of_secrets(operation: Operation) -> str | None:
    if found := _SECRET.search(spaced(f"{operation.name} {operation.route}")):
        return found[0]
    fields = ((field, spaced(field)) for field in operation.result_fields.split())
    return next(
        (f for f, text in fields if _SECRET.search(text) and not _HARMLESS.search(text)), None
    )


def _sign_of_change(operation: Operation) -> str | None:
    if operation.method in ("PUT", "PATCH", "DELETE"):
        return operation.method
    last = spaced(operation.route.replace("{}", "").rstrip("/").rpartition("/")[2])
    texts = (spaced(operation.name), spaced(operation.label), spaced(operation.description[:40]))
    signs = [_FINAL_ACTION.match(last), *map(_LEADING_ACTION.match, texts)]
    return next((sign[0] for sign in signs if sign), None)


def _printable(line: str) -> str:
    """A file's control characters would be commands to the terminal."""
    return "".join(filter(str.isprintable, line))
