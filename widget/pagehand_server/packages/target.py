"""Describes the page's Python. Packages are resolved for it, not for the server's Python."""

import json
import sys
import sysconfig
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from packaging.metadata import RawMetadata, parse_email
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from ..core.errors import SetupError

_BUILT = Path(__file__).parents[1] / "_built"


@dataclass(frozen=True)
class Target:
    #: The pyodide-lock.json of the Pyodide that is served, with its `version` added.
    pyodide: dict[str, Any]
    #: The packages that are bundled with the SDK, by name. They are never downloaded, since a
    #: second copy would get mixed with the first.
    bundled: dict[str, RawMetadata]

    @property
    def version(self) -> str:
        return str(self.pyodide["version"])

    @property
    def python(self) -> str:
        return str(self.pyodide["info"]["python"])

    @property
    def abi(self) -> str:
        return "cp" + "".join(self.python.split(".")[:2])

    @property
    def platform(self) -> str:
        return "pyemscripten_{abi_version}_{arch}".format_map(self.pyodide["info"])

    def needs(self, requirement: Requirement, extra: str = "") -> bool:
        """Returns whether the requirement's marker holds in the page."""
        info = self.pyodide["info"]
        environment = {
            "extra": extra,
            "implementation_name": "cpython",
            "implementation_version": self.python,
            "os_name": "posix",
            "platform_machine": info["arch"],
            "platform_python_implementation": "CPython",
            "platform_release": info["platform"].removeprefix("emscripten_").replace("_", "."),
            "platform_system": "Emscripten",
            "platform_version": "#1",
            "python_full_version": self.python,
            "python_version": self.python.rpartition(".")[0],
            "sys_platform": "emscripten",
        }
        return requirement.marker is None or requirement.marker.evaluate(environment)


@cache
def page_target() -> Target:
    try:
        pyodide = json.loads((_BUILT / "pyodide-lock.json").read_bytes())
        with ZipFile(_BUILT / "web" / "pagehand.zip") as sdk:
            bundled = distributions_in(sdk)
    except FileNotFoundError:
        raise SetupError(
            "The web files are not built. In a checkout, run: python build.py demo"
        ) from None
    return Target(pyodide, bundled)


@cache
def page_modules() -> frozenset[str]:
    """Returns the top-level modules that every page has, with no package listed."""
    page_target()  # This raises if the web files are not built.
    names = {"js", "pyodide_js", "pyscript", "polyscript"}
    for path in (_BUILT / "web" / "runtime").glob("*/*.zip"):
        with ZipFile(path) as archive:
            names |= {name.split("/")[0].partition(".")[0] for name in archive.namelist()}
    # The standard modules that are written in C are inside the interpreter, and in no archive.
    sources = {path.stem for path in Path(sysconfig.get_path("stdlib")).iterdir()}
    return frozenset(names | (sys.stdlib_module_names - sources))


def distributions_in(archive: ZipFile) -> dict[str, RawMetadata]:
    """Returns the metadata of the packages in an archive, by name.

    A package that another has vendored lies in a subfolder, and does not count.
    """
    paths = (p for p in archive.namelist() if p.endswith(".dist-info/METADATA"))
    found = (parse_email(archive.read(path))[0] for path in paths if path.count("/") == 1)
    return {canonicalize_name(metadata.get("name", "")): metadata for metadata in found}
