"""Compares a file of tools with its site's config and its script tag."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from pagehand.testing import FakePage

from ...config_file import load_config
from ...core.config import Config, Site, parse_config
from ...core.errors import SetupError
from ...core.offer import Offer
from ...packages.lock import LOCK_NAME, read_lock
from . import imports
from .report import Place, Problem

_CONFIG = "pagehand.toml"
_DEFAULTS = {"sites": {"site": {"origins": ["https://site.example"]}}}


@dataclass(frozen=True)
class Setup:
    config: Config
    #: The sites that the file may belong to.
    sites: dict[str, Site]
    #: Whether `config` is the user's. Otherwise it only holds the defaults.
    is_known: bool

    @property
    def max_tools(self) -> int:
        return max(site.max_tools for site in self.sites.values())


def read_setup(script: Path, file: Path | None, key: str | None) -> Setup:
    """Reads the config that is named, or else the nearest above the script, or the one here."""
    places = (folder / _CONFIG for folder in (*script.resolve().parents, Path()))
    file = file or next(filter(Path.is_file, places), None)
    if key and not file:
        raise SetupError(f"--site needs a config, but no {_CONFIG} was found. Add --config.")
    config = load_config(file) if file else parse_config(_DEFAULTS)
    if key and key not in config.sites:
        raise SetupError(f"{file} has no site {key!r}. Its sites are {', '.join(config.sites)}.")
    return Setup(config, {key: config.sites[key]} if key else config.sites, file is not None)


def site_problems(
    page: FakePage, setup: Setup, where: Callable[[list[Place]], str]
) -> list[Problem]:
    """Returns what would fail in the real page or on the server, though the file runs here."""
    tag, stacks = page._tag, page._page.stacks
    named = {key: site for key, site in setup.sites.items() if tag and key in tag.sites}
    sites = named or setup.sites
    locks = read_lock(setup.config.folder / LOCK_NAME) if setup.is_known else {}
    listed = [name for site in sites.values() for name in site.packages]
    # The lock adds the dependencies of packages that are not installed on this machine.
    for key in sites.keys() & locks.keys():
        if imports.names_of(locks[key].requirements) <= imports.names_of(listed):
            listed += locks[key].packages
    if tag:
        listed += (p for p in tag.packages if tag.has_own_pyscript or p.endswith(".whl"))
    # With no config to compare with, a package may well be listed somewhere.
    level = "error" if setup.is_known else "warning"
    doubt = "" if setup.is_known else f" No {_CONFIG} was found: name it with --config."

    found = []
    outside, ungiven = _sorted_imports(page)
    for each, text in ungiven:
        found.append(Problem("error", "unlisted-file", where([(str(each.file), each.line)]), text))
    by_tag = tag.packages if tag else []
    by_tools = [name for tool in page.tools.values() for name in tool.packages]
    for each, text in imports.package_problems(outside, listed, by_tag, by_tools):
        place = where([(str(each.file), each.line)])
        found.append(Problem(level, "unlisted-package", place, text + doubt))
    for tool in page.tools.values():
        for name in imports.unlisted(tool, listed):
            text = (
                f'It asks for {name}. Add "{name}" to the site\'s `packages` in {_CONFIG}.{doubt}'
            )
            place = where(stacks[tool.name])
            found.append(Problem(level, "unlisted-package", place, text, tool.name))
    for name, text in _dropped(page, next(iter(sites.values())), setup.config):
        found.append(Problem("error", "left-out", where(stacks.get(name, [])), text, name))
    return list(dict.fromkeys(found))


def _sorted_imports(
    page: FakePage,
) -> tuple[list[imports.Import], list[tuple[imports.Import, str]]]:
    """Returns the imports that need a package, and those of own files that the tag leaves out."""
    tag, beside, home = page._tag, page._path.parent, page._home
    # An archive that was not found here could hold any module.
    absent = [target for target, file in (tag.files if tag else []) if not file]
    if any(t.endswith("*") for t in absent) and not (tag and tag.has_own_pyscript):
        return [], []
    served = {Path(target).parts[0].removesuffix(".py") for target in absent}
    outside, ungiven = [], []
    for each in imports.not_in_python(imports.imports_of(page._path, [beside, home])):
        if imports.is_in(home, each.top) or each.top in served:
            continue
        if tag and imports.is_in(beside, each.top):
            advice = f"Add it to `files` in the script tag of {os.path.relpath(tag.page)}."
            ungiven.append((each, f"The page cannot import your module {each.top}. {advice}"))
        else:
            outside.append(each)
    return outside, ungiven


def _dropped(page: FakePage, site: Site, config: Config) -> Iterator[tuple[str, str]]:
    """Yields each tool that the server would keep from the model, and why."""
    sent = [
        {
            "name": name,
            "description": tool.description,
            "parameters": tool.parameters,
            "metadata": {"pagehand": tool.options()},
        }
        for name, tool in page.tools.items()
    ]
    offer = Offer(sent, site, config.limits, None)
    left_out = [name for name in page.tools if name not in offer.tools]
    for name, warning in zip(left_out, offer.warnings, strict=True):
        yield name, f"{warning} Make the tools smaller, or raise that limit."
