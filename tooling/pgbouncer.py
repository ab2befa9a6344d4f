"""Finding or installing the PgBouncer that a test puts in front of PostgreSQL."""

import os
import shutil

from tooling.commands import BuildError, say
from tooling.debian import install_debian

MISSING = (
    "The pooler's test needs PgBouncer. "
    "Run `sudo apt-get install pgbouncer` or `brew install pgbouncer`."
)
#: Debian keeps it off the PATH of all but root.
DEBIAN = "/usr/sbin/pgbouncer"


def find_pgbouncer() -> str | None:
    return shutil.which("pgbouncer") or shutil.which(DEBIAN)


def ensure_pgbouncer() -> None:
    """Without one its test skips, except in CI, where nobody would notice."""
    if find_pgbouncer() or (install_debian("PgBouncer", "pgbouncer") and find_pgbouncer()):
        return
    if os.environ.get("CI"):
        raise BuildError(MISSING)
    say(f"{MISSING} Until then it is skipped.")
