"""`pagehand users`: answers a user's request for their data, or for its deletion."""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager

from ..config_file import load_config
from ..core.errors import Refusal, SetupError
from ..store import Database
from ..store.erasure import erase
from ..store.retention import delete_user
from ..store.users import conversations_of, records


def run_export(config: str, user: str, site: str | None) -> None:
    with _found(config, user, site) as (database, sites):
        stored = {"user": user, "conversations": list(records(database, list(sites)))}
    # The bytes are written directly, since a terminal's encoding may lack some letters. JSON's own
    # escape stands in for half a surrogate pair, which a model's arguments can hold.
    text = json.dumps(stored, indent=2, ensure_ascii=False) + "\n"
    sys.stdout.buffer.write(text.encode(errors="backslashreplace"))
    print(f"Exported {_described(user, sites)}", file=sys.stderr)


def run_delete(config: str, user: str, site: str | None, *, confirmed: bool) -> None:
    with _found(config, user, site) as (database, sites):
        if not confirmed:
            raise SetupError(
                f"Nothing was deleted. Add --yes to delete, for good, {_described(user, sites)}"
            )
        delete_user(database, user, site)
        # No server may be running to finish the erasing of a large SQLite file.
        erase(database)
    print(f"Deleted {_described(user, sites)}")


@contextmanager
def _found(path: str, user: str, site: str | None) -> Iterator[tuple[Database, dict[str, str]]]:
    """Yields the database, and the site of each of the user's conversations by its id."""
    config = load_config(path)
    if site == "":
        raise SetupError("--site is empty. Give a site's key, or leave it out for all sites.")
    try:
        with closing(Database(config.database, config.folder, migrate=False)) as database:
            sites = conversations_of(database, user, site)
            # A site that has been removed from the config may still have conversations.
            if site and site not in config.sites and not sites:
                known = ", ".join(config.sites)
                raise SetupError(f"{path} has no site {site!r}. Its sites are {known}.")
            yield database, sites
    except Refusal:
        raise SetupError("The database failed, as logged above. Run the command again.") from None


def _described(user: str, sites: dict[str, str]) -> str:
    counts = Counter(sites.values())
    text = f"{len(sites)} conversation{'s' * (len(sites) != 1)} of user {user!r}"
    if not counts:
        return f"{text}. An id must match exactly, including its case."
    text += f": {', '.join(f'{count} on {site}' for site, count in counts.items())}."
    if len(counts) > 1:
        text += " If your sites number their users separately, choose one with --site."
    return text
