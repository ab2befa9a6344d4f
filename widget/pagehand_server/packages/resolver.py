"""Chooses one release of each package.

resolvelib does the search, and this module tells it which releases to try.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from resolvelib import (
    AbstractProvider,
    BaseReporter,
    ResolutionImpossible,
    ResolutionTooDeep,
    Resolver,
)
from resolvelib.structs import RequirementInformation

from ..core.errors import SetupError
from .lock import Pin
from .sources import Sources

_MAX_ROUNDS = 2000
#: Pyodide's builds of these packages make their requests through the browser. The index's wheels
#: install too, but need sockets, which a page lacks. No metadata tells the two apart.
PORTED = frozenset({"httpx", "aiohttp"})

#: A package's name, and one of its extras or "". The search treats an extra as a package of its own
#: that depends on the base package.
Key = tuple[str, str]


@dataclass(frozen=True)
class Need:
    key: Key
    specifier: SpecifierSet
    #: Whether a package from Pyodide's distribution has this need. That package was built with the
    #: distribution's own release of the dependency, which therefore always fits.
    built_with: bool = False

    def allows(self, release: "Release") -> bool:
        if self.built_with and release.pin and release.pin.source == "pyodide":
            return True
        return self.specifier.contains(release.version, prereleases=True)


@dataclass(frozen=True)
class Release:
    key: Key
    version: str
    #: None for a package that is bundled with the SDK.
    pin: Pin | None


@dataclass(frozen=True)
class Resolved:
    pin: Pin | None
    #: The names of the package's direct dependencies, including those of the extras in use.
    needs: list[str]


def resolve(
    requirements: list[Requirement], pins: Mapping[str, Pin], sources: Sources
) -> dict[str, Resolved]:
    """Returns the chosen release of each package and dependency, by name.

    `pins` are tried first, and as long as they fit and are cached, the network is not used.
    """
    preferred = dict(pins)
    while True:
        resolved = _search(requirements, _Provider(preferred, pins, sources), sources)
        # The search may have chosen a package before it met the one that was built with it.
        if not (builds := _built_with(resolved, pins, sources).items() - preferred.items()):
            return resolved
        preferred.update(builds)


def _built_with(
    resolved: Mapping[str, Resolved], pins: Mapping[str, Pin], sources: Sources
) -> dict[str, Pin]:
    """Returns Pyodide's builds of what the index gave to a newly chosen package of Pyodide's."""
    chosen = {name: found.pin for name, found in resolved.items() if found.pin}
    needed = {need for name, pin in chosen.items() if pin != pins.get(name) for need in pin.depends}
    from_index = (name for name in needed if name in chosen and chosen[name].source == "index")
    return {name: build for name in from_index if (build := sources.distribution.find(name))}


def _search(
    requirements: list[Requirement], provider: "_Provider", sources: Sources
) -> dict[str, Resolved]:
    needs = [need for r in requirements if sources.target.needs(r) for need in _needs(r)]
    try:
        result = Resolver(provider, BaseReporter[Need, Release, Key]()).resolve(needs, _MAX_ROUNDS)
    except ResolutionImpossible as error:
        raise SetupError(_explain(error.causes, sources)) from None
    except ResolutionTooDeep:
        raise SetupError("Too many versions would have to be tried. Narrow their ranges.") from None
    resolved = {}
    for name in sorted({name for name, _ in result.mapping}):
        keys = [key for key in result.mapping if key[0] == name]
        children = {child[0] for key in keys for child in result.graph.iter_children(key) if child}
        resolved[name] = Resolved(result.mapping[name, ""].pin, sorted(children - {name}))
    return resolved


def _needs(requirement: Requirement, built_with: bool = False) -> list[Need]:
    name = canonicalize_name(requirement.name)
    extras = ["", *sorted(map(canonicalize_name, requirement.extras))]
    return [Need((name, extra), requirement.specifier, built_with) for extra in extras]


class _Provider(AbstractProvider[Need, Release, Key]):
    def __init__(
        self, preferred: Mapping[str, Pin], locked: Mapping[str, Pin], sources: Sources
    ) -> None:
        self._preferred, self._locked, self._sources = preferred, locked, sources
        #: Whether the search has met a release that exists, but has no wheel for the page.
        self._lacking = False

    def identify(self, requirement_or_candidate: Need | Release) -> Key:
        return requirement_or_candidate.key

    def get_preference(self, identifier: Key, *_: Any, **__: Any) -> Key:
        return identifier

    def is_satisfied_by(self, requirement: Need, candidate: Release) -> bool:
        return requirement.allows(candidate)

    def find_matches(
        self,
        identifier: Key,
        requirements: Mapping[Key, Iterator[Need]],
        incompatibilities: Mapping[Key, Iterator[Release]],
    ) -> Callable[[], Iterator[Release]]:
        name = identifier[0]
        needs = [need for key in {identifier, (name, "")} for need in requirements.get(key, ())]
        tried = set(incompatibilities[identifier])

        def matches() -> Iterator[Release]:
            for release in self._releases(identifier, needs):
                if release not in tried and all(need.allows(release) for need in needs):
                    tried.add(release)
                    yield release

        return matches

    def _releases(self, key: Key, needs: list[Need]) -> Iterator[Release]:
        if bundled := self._sources.target.bundled.get(key[0]):
            yield Release(key, bundled["version"], None)
        else:
            yield from (Release(key, pin.version, pin) for pin in self._files(key[0], needs))

    def _files(self, name: str, needs: list[Need]) -> Iterator[Pin]:
        """Yields a package's candidate files, best first.

        It is lazy because each costs a download.
        """
        sources = self._sources
        specifier = SpecifierSet(",".join(str(need.specifier) for need in needs))
        if name in self._preferred:
            yield self._preferred[name]
        prefers_own = name in PORTED or any(need.built_with for need in needs)
        if prefers_own and (own := sources.distribution.find(name)):
            yield own
        current = False
        for pin in sources.current_wheels(name, specifier):
            current = True
            yield pin
        if not current:
            if _conflict(name, needs, sources):
                return
            self._lacking = True
        elif not self._lacking:
            # An older series is tried only to get past a conflict of versions, which pip would meet
            # on any machine, and never to make up for a missing wheel.
            for pin in sources.wheels(name, specifier):
                yield pin
                if self._lacking:
                    break
        if own := sources.distribution.find(name):
            yield own

    def get_dependencies(self, candidate: Release) -> Iterable[Need]:
        (name, extra), pin, target = candidate.key, candidate.pin, self._sources.target
        metadata = self._sources.metadata(name, pin) if pin else target.bundled[name]
        try:
            declared = [Requirement(text) for text in metadata.get("requires_dist", [])]
        except InvalidRequirement as error:
            raise SetupError(f"{name} {candidate.version} has a bad dependency: {error}") from None
        always = [r for r in declared if target.needs(r)]
        if extra:
            added = [r for r in declared if target.needs(r, extra) and r not in always]
            base = Need((name, ""), SpecifierSet(f"=={candidate.version}"))
            return [base, *(need for r in added for need in _needs(r))]
        if pin is None:
            return []
        if pin.source == "index":
            return [need for r in always for need in _needs(r)]
        # Pyodide's list of dependencies is used, because it adds shared libraries and leaves out
        # what Pyodide's build does not need.
        ranges = {str(canonicalize_name(r.name)): r.specifier for r in always}
        # It also omits what a package needs only in a browser, as pandas does tzdata. A locked
        # package gains no need, though, since a start from the lock must not use the network.
        omitted = [str(canonicalize_name(r.name)) for r in always if _is_for_the_browser(r)]
        if pin == self._locked.get(name):
            omitted = [other for other in omitted if other in self._locked]
        return [
            Need((n, ""), ranges.get(n, SpecifierSet()), True) for n in (*pin.depends, *omitted)
        ]


def _is_for_the_browser(requirement: Requirement) -> bool:
    """Returns whether a requirement that holds in the page is one that Linux does without."""
    return requirement.name == "tzdata" or "emscripten" in str(requirement.marker).lower()


def _conflict(name: str, needs: list[Need], sources: Sources) -> bool:
    """Returns whether each need alone could be met, on some platform, but not all together."""
    releases = sources.index.releases(name)
    allowed = [set(need.specifier.filter(releases, prereleases=True)) for need in needs]
    return all(allowed) and not set.intersection(*allowed)


def _explain(causes: Iterable[RequirementInformation[Need, Release]], sources: Sources) -> str:
    asked: dict[str, dict[str, Need]] = {}
    for need, parent in causes:
        by = f"{parent.key[0]} {parent.version}" if parent else "the config"
        asked.setdefault(need.key[0], {})[f"{by} asks for {need.key[0]}{need.specifier}"] = need
    return "\n".join(
        f"The package {name} cannot be had: {'; '.join(wishes)}. "
        + _advice(name, [*wishes.values()], sources)
        for name, wishes in asked.items()
    )


def _advice(name: str, needs: list[Need], sources: Sources) -> str:
    target = sources.target
    if name in target.bundled:
        return (
            f"Pagehand brings {name} {target.bundled[name]['version']} along; allow that version."
        )
    if old := sources.outdated.get(name):
        return (
            f"Its current release has no wheel for the page. {old.version} has one, but is much "
            f'older: to accept it, add "{name}=={old.version}" to `packages`.'
        )
    if name not in sources.index.complaints or _conflict(name, needs, sources):
        return "No choice of versions meets all of that. Loosen a range in `packages`."
    return (
        f"Neither the package index nor Pyodide's distribution has such a wheel, in pure Python "
        f"or for {target.abi}-{target.platform}. Check the name and the range in `packages`, or "
        f"put a wheel on your index. pip said:\n{sources.index.complaints[name]}"
    )
