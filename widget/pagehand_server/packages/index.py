"""Reads the user's package index through pip, so that pip's settings and credentials apply."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from packaging.specifiers import SpecifierSet
from packaging.utils import parse_wheel_filename
from packaging.version import Version

from .cache import Cache
from .lock import Pin
from .target import Target


class Index:
    def __init__(self, target: Target, cache: Cache) -> None:
        self._target, self._cache = target, cache
        self._wheels: dict[str, Pin | None] = {}
        self._releases: dict[str, list[Version]] = {}
        #: What pip printed when it last found nothing, by package. It may reveal a network fault.
        self.complaints: dict[str, str] = {}

    def releases(self, name: str) -> list[Version]:
        """Returns all of a package's versions, including those that have no wheel for the page."""
        if name not in self._releases:
            answer = self._pip("index", "versions", "--json", "--pre", name)
            # pip's `verbose` and `find-links` settings put other lines around the JSON.
            lines = [line for line in answer.stdout.splitlines() if line.startswith("{")]
            self._releases[name] = [
                Version(version) for line in lines for version in json.loads(line)["versions"]
            ]
        return self._releases[name]

    def wheel(self, name: str, specifier: SpecifierSet) -> Pin | None:
        """Downloads the best wheel for the page into the cache, and returns its pin or None."""
        requirement = f"{name}{specifier}"
        if requirement not in self._wheels:
            self._wheels[requirement] = self._download(name, requirement)
        return self._wheels[requirement]

    def _download(self, name: str, requirement: str) -> Pin | None:
        with tempfile.TemporaryDirectory() as folder:
            # pip is told to skip dependencies, since it would evaluate their markers for this
            # machine rather than for the page. It never builds from source.
            answer = self._pip(
                *("download", "--no-deps", "--only-binary", ":all:", "--dest", folder),
                *("--implementation", "cp", "--abi", self._target.abi),
                *("--platform", self._target.platform, requirement),
            )
            if answer.returncode:
                self.complaints[name] = _complaint(answer.stderr)
                return None
            (path,) = Path(folder).iterdir()
            version = str(parse_wheel_filename(path.name)[1])
            sha256 = self._cache.add(path.read_bytes())
            return Pin(version=version, source="index", file=path.name, sha256=sha256)

    def _pip(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        # -P keeps Python from importing a pip.py or a packaging/ from the working directory.
        # The option --no-input would turn pip's keyring off, so pip gets an empty stdin instead.
        command = [sys.executable, "-P", "-m", "pip", *arguments]
        command += ["--disable-pip-version-check", "--python-version", self._target.python]
        return subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace"
        )


def _complaint(stderr: str) -> str:
    lines = stderr.strip().splitlines()[-4:]
    if lines and lines[-1].startswith("EOFError"):
        return (
            "The index asks for a login. Put it in a keyring, in .netrc or in the index's address."
        )
    return "\n".join(lines)
