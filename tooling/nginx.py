"""Finding or installing the nginx that a test puts in front of the server."""

import shutil

from tooling.commands import say
from tooling.debian import install_debian

MISSING = "The proxy's test needs nginx. Run `sudo apt-get install nginx` or `brew install nginx`."
#: Debian keeps it off the PATH of all but root.
DEBIAN = "/usr/sbin/nginx"


def find_nginx() -> str | None:
    return shutil.which("nginx") or shutil.which(DEBIAN)


def ensure_nginx() -> None:
    if not find_nginx() and not (install_debian("nginx", "nginx") and find_nginx()):
        say(f"{MISSING} Until then it is skipped.")
