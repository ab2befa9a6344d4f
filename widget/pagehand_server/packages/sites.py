"""Resolves each site's `packages` to files in the cache, and keeps pagehand.lock up to date."""

import logging
from dataclasses import dataclass
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from ..core.config import Config
from ..core.errors import SetupError
from .cache import Cache
from .lock import LOCK_NAME, Pin, SiteLock, read_lock, write_lock
from .resolver import PORTED, resolve
from .sources import Sources
from .target import page_target

logger = logging.getLogger("pagehand")


@dataclass(frozen=True)
class Package:
    needs: list[str]
    #: `pin` and `path` are None for a package that is bundled with the SDK.
    pin: Pin | None
    path: Path | None


def site_packages(config: Config) -> dict[str, dict[str, Package]]:
    """Returns the packages by site, and then by name.

    If no site lists a package, no file is read or written.
    """
    if not any(site.packages for site in config.sites.values()):
        return {key: {} for key in config.sites}
    cache, path = Cache(), config.folder / LOCK_NAME
    sources = Sources(page_target(), cache, config.packages_url)
    try:
        with cache.locked(config.folder):
            before = read_lock(path)
            # Another config in the same folder may have other sites.
            locks = {key: lock for key, lock in before.items() if key not in config.sites}
            packages = {}
            for key, site in config.sites.items():
                try:
                    packages[key], lock = _resolve_site(site.packages, before.get(key), sources)
                except SetupError as error:
                    raise SetupError(f"sites.{key}.packages: {error}") from None
                if site.packages:
                    locks[key] = lock
            if locks != before:
                _save(path, before, locks)
    except OSError as error:
        raise SetupError(
            f"Cannot keep the packages in {Path(error.filename or path).parent}: {error.strerror}. "
            f"Run `pagehand lock` where the cache and {LOCK_NAME} can be written, and deploy both."
        ) from None
    return packages


def _save(path: Path, before: dict[str, SiteLock], locks: dict[str, SiteLock]) -> None:
    """Writes the lock. One that is read-only may stay behind an upgrade, but not the config."""
    try:
        write_lock(path, locks)
    except OSError as error:
        if any(key not in before or not lock.answers(before[key]) for key, lock in locks.items()):
            raise
        logger.warning(
            "%s is out of date, and cannot be written (%s). Run `pagehand lock` and commit it.",
            path,
            error.strerror,
        )


def _resolve_site(
    listed: list[str], before: SiteLock | None, sources: Sources
) -> tuple[dict[str, Package], SiteLock]:
    requirements = [_requirement(text) for text in listed]
    texts = sorted({str(requirement) for requirement in requirements})
    python = f"{sources.target.abi}-{sources.target.platform}"
    if before is None or before.python != python:
        before = SiteLock(python=python, requirements=[], packages={})
    # A package whose line has changed is chosen anew. The others stay as they are if they can.
    changed = {canonicalize_name(r.name) for r in requirements if str(r) not in before.requirements}
    if changed:
        logger.warning("Resolving %s for the page's Python.", ", ".join(sorted(changed)))
    kept = {name: pin for name, pin in before.packages.items() if name not in changed}
    resolved = resolve(requirements, sources.after_upgrade(kept), sources)
    pins = {name: found.pin for name, found in resolved.items() if found.pin}
    paths = {name: sources.file(name, pin) for name, pin in pins.items()}
    packages = {name: Package(r.needs, r.pin, paths.get(name)) for name, r in resolved.items()}
    for name, pin in pins.items():
        if pin != before.packages.get(name):
            source = "the package index" if pin.source == "index" else "Pyodide's distribution"
            logger.warning("Chose %s %s, from %s.", name, pin.version, source)
        if name in PORTED and pin.source == "index":
            logger.warning(
                "%s %s from the package index cannot make a request in a browser. To get "
                "Pyodide's build, allow its version in `packages`, and delete %s.",
                *(name, pin.version, LOCK_NAME),
            )
    return packages, SiteLock(python=python, requirements=texts, packages=pins)


def _requirement(text: str) -> Requirement:
    try:
        requirement = Requirement(text.strip())
    except InvalidRequirement:
        raise SetupError(
            f'expected one requirement in each string, such as "pydantic>=2"; got {text!r}.'
        ) from None
    if requirement.url:
        raise SetupError(
            f"{requirement.name} is given by its address, which {LOCK_NAME} does not record. "
            "List it by name, and put its wheel on your index or in pip's find-links."
        )
    return requirement
