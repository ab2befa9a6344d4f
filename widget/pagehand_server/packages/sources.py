"""Finds a package's wheels in the index and in Pyodide's distribution, and reads their files."""

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from packaging.metadata import RawMetadata
from packaging.specifiers import SpecifierSet
from packaging.version import Version

from ..core.errors import SetupError
from .cache import Cache
from .distribution import Distribution
from .index import Index
from .lock import LOCK_NAME, Pin
from .target import Target, distributions_in


def series(version: Version) -> tuple[int, ...]:
    """Returns a version's series: its major version, or for 0.x, its minor version.

    Releases of one series can stand in for each other.
    """
    return (version.epoch, version.major, 0 if version.major else version.minor)


class Sources:
    def __init__(self, target: Target, cache: Cache, mirror: str | None) -> None:
        self.target, self._cache = target, cache
        self.index = Index(target, cache)
        self.distribution = Distribution(target, cache, mirror)
        #: The newest wheel of each package for which it was passed over as too old.
        self.outdated: dict[str, Pin] = {}

    def current_wheels(self, name: str, specifier: SpecifierSet) -> Iterator[Pin]:
        """Yields the index's wheels in the newest series that `specifier` allows, newest first."""
        with ThreadPoolExecutor(1) as pool:
            listing = pool.submit(self.index.releases, name)
            pin = self.index.wheel(name, specifier)
        if pin is None:
            return
        newest = max([*specifier.filter(listing.result()), Version(pin.version)])
        if series(Version(pin.version)) < series(newest):
            self.outdated[name] = pin
        for wheel in self.wheels(name, specifier):
            if series(Version(wheel.version)) < series(newest):
                return
            yield wheel

    def wheels(self, name: str, specifier: SpecifierSet) -> Iterator[Pin]:
        """Yields all of the index's wheels that `specifier` allows, newest first."""
        while pin := self.index.wheel(name, specifier):
            yield pin
            specifier &= f"!={pin.version}"

    def after_upgrade(self, pins: Mapping[str, Pin]) -> dict[str, Pin]:
        """Returns the pins, with today's builds in place of an earlier Pyodide's that are gone.

        Each version of Pyodide rebuilds its wheels under the same names. While all the earlier
        builds are in the cache they stay, so that the start needs no network. Otherwise they all
        move together, since they were built against each other.
        """
        earlier = {name: pin for name, pin in pins.items() if pin.predates(self.target.version)}
        if all(self._cache.has(pin.sha256) for pin in earlier.values()):
            return dict(pins)
        moved = dict(pins)
        for name, pin in earlier.items():
            if (build := self.distribution.find(name)) is None:
                del moved[name]
            elif build.sha256 != pin.sha256:
                moved[name] = build
        return moved

    def file(self, name: str, pin: Pin) -> Path:
        """Returns the path of a pin's file in the cache, and downloads it first if need be."""
        if not self._cache.has(pin.sha256):
            if pin.source == "pyodide":
                self.distribution.download(name, pin)
            else:
                self._restore(name, pin)
        return self._cache.path(pin.sha256)

    def metadata(self, name: str, pin: Pin) -> RawMetadata:
        try:
            with ZipFile(self.file(name, pin)) as archive:
                found = distributions_in(archive)
        except BadZipFile:
            raise SetupError(f"The package {name} is broken: {pin.file} is no archive.") from None
        if pin.source == "index" and name not in found:
            raise SetupError(
                f"{pin.file} does not hold the package {name}. "
                f"Restore {LOCK_NAME}, or delete it to resolve the packages again."
            )
        return found.get(name, {})

    def _restore(self, name: str, pin: Pin) -> None:
        found = self.index.wheel(name, SpecifierSet(f"=={pin.version}"))
        if found is None:
            raise SetupError(
                f"The package {name} {pin.version}, which {LOCK_NAME} names, is not in the cache "
                f"and could not be downloaded. Check the network and pip's settings, or delete "
                f"{LOCK_NAME} to resolve the packages again. pip said:\n"
                + self.index.complaints[name]
            )
        if found.sha256 != pin.sha256:
            raise SetupError(
                f"The package {name} was refused: the index's {found.file} has the SHA-256 "
                f"{found.sha256}, but {LOCK_NAME} has {pin.sha256}. If you trust the index, "
                f"delete {LOCK_NAME} to resolve the packages again."
            )
