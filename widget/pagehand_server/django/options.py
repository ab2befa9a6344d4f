"""Reads the setting `PAGEHAND`."""

import re
from dataclasses import dataclass

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

_EXAMPLE = 'PAGEHAND = {"url": "https://assistant.example", "site": "app"}'
# Matches an HTTP address, or a path on the site's own origin, that has no query and no fragment.
_ADDRESS = re.compile(r"(https?://[^/?#\s]+|/[^/?#\s]+)(/[^?#\s]*)?")


@dataclass(frozen=True)
class Options:
    #: The assistant's address, with no final slash.
    url: str
    #: The site's key in `pagehand.toml`.
    site: str
    admin: bool


def read_options() -> Options:
    """Returns the setting. Raises ImproperlyConfigured if it is missing or wrong."""
    given = getattr(settings, "PAGEHAND", None)
    if not isinstance(given, dict):
        raise ImproperlyConfigured(
            f"The setting PAGEHAND must be a dict with the assistant's url and the site's key; got "
            f"{given!r}. Write, for example: {_EXAMPLE}"
        )
    if unknown := [key for key in given if key not in ("url", "site", "admin")]:
        raise ImproperlyConfigured(f"PAGEHAND has no key {unknown[0]!r}; use url, site or admin.")
    url, site, admin = given.get("url"), given.get("site"), given.get("admin", False)
    if not (isinstance(url, str) and _ADDRESS.fullmatch(url)) or url.endswith(".js"):
        raise ImproperlyConfigured(
            'PAGEHAND["url"] must be the assistant\'s address, such as "https://assistant.example",'
            f' or the path that it is mounted at, such as "/assistant"; got {url!r}.'
        )
    if not (isinstance(site, str) and site):
        raise ImproperlyConfigured(
            'PAGEHAND["site"] must be the site\'s key in pagehand.toml, such as "app" for '
            f"[sites.app]; got {site!r}."
        )
    if not isinstance(admin, bool):
        raise ImproperlyConfigured(f'PAGEHAND["admin"] must be True or False; got {admin!r}.')
    return Options(url.rstrip("/"), site, admin)
