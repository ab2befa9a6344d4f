"""Reads and writes pagehand.lock, which records each site's versions and hashes.

The file holds no URLs, so it works with any mirror.
"""

import json
from pathlib import Path
from typing import Annotated, Literal, Self

from packaging.utils import parse_wheel_filename
from packaging.version import Version
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from ..core.errors import SetupError
from ..files import write_whole

LOCK_NAME = "pagehand.lock"
# A pin that names no version of Pyodide was written by the first release, which served this one.
_FIRST_PYODIDE = "314.0.8"


class _Record(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Pin(_Record):
    """The file that was chosen for a package, and the source that it comes from."""

    version: str
    source: Literal["index", "pyodide"]
    file: Annotated[str, Field(pattern=r"^\w[\w.+!-]*\.(whl|zip)$")]
    sha256: Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
    #: These two come from Pyodide's pyodide-lock.json, since the file itself does not state them.
    depends: tuple[str, ...] = ()
    shared_library: bool = False
    #: The version of Pyodide that was served when a file of its distribution was chosen.
    pyodide: str | None = None

    def predates(self, pyodide: str) -> bool:
        """Returns whether this is a build of Pyodide's that was chosen under another version."""
        return self.source == "pyodide" and (self.pyodide or _FIRST_PYODIDE) != pyodide

    @model_validator(mode="after")
    def _is_that_version(self) -> Self:
        version = Version(self.version)
        if self.source == "index" and parse_wheel_filename(self.file)[1] != version:
            raise ValueError(f"{self.file} is not version {version}")
        return self


class SiteLock(_Record):
    #: The page's Python, as in a wheel's name. If it changes, the packages are resolved again.
    python: str
    requirements: list[str]
    packages: dict[str, Pin]

    def answers(self, other: Self) -> bool:
        """Returns whether both were resolved from the same requirements, for the same Python."""
        return (self.python, self.requirements) == (other.python, other.requirements)


class _Lock(_Record):
    format: Literal[1]
    sites: dict[str, SiteLock]


def read_lock(path: Path) -> dict[str, SiteLock]:
    try:
        return _Lock.model_validate(json.loads(path.read_bytes())).sites
    except FileNotFoundError:
        return {}
    except ValidationError as error:
        problem = error.errors()[0]
        cause = f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}"
    except ValueError as error:
        cause = f"it is not JSON: {error}"
    raise SetupError(
        f"{path} is damaged ({cause}). Restore it, or delete it to resolve the packages again. "
        "To choose a version, change `packages` in the config."
    )


def write_lock(path: Path, sites: dict[str, SiteLock]) -> None:
    lock = _Lock(format=1, sites=dict(sorted(sites.items())))
    write_whole(path, f"{lock.model_dump_json(indent=2, exclude_defaults=True)}\n".encode())
