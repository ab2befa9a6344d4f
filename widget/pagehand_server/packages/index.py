"""The user's package index, through pip, so that all of pip's settings and credentials apply."""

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
        #: By package: what pip said when it last found nothing, which may be a network's fault.
        self.complaints: dict[str, str] = {}

    def releases(self, name: str) -> list[Version]:
        """With those that have no wheel for the page."""
        if name not in self._releases:
            answer = self._pip("index", "versions", "--json", "--pre", name)
            # A user's `verbose` or `find-links` puts other lines around it.
            lines = [line for line in answer.stdout.splitlines() if line.startswith("{")]
            self._releases[name] = [
                Version(version) for line in lines for version in json.loads(line)["versions"]
            ]
        return self._releases[name]

    def wheel(self, name: str, specifier: SpecifierSet) -> Pin | None:
        """Puts the best wheel for the page into the cache, if there is one."""
        requirement = f"{name}{specifier}"
        if requirement not in self._wheels:
            self._wheels[requirement] = self._download(name, requirement)
        return self._wheels[requirement]

    def _download(self, name: str, requirement: str) -> Pin | None:
        with tempfile.TemporaryDirectory() as folder:
            # pip would evaluate the dependencies' markers for this machine. Nothing is ever built.
            answer = self._pip(
                *("download", "--no-deps", "--only-binary", ":all:", "--dest", folder),
                *("--implementation", "cp", "--abi", self._target.abi),
                *("--platform", self._target.platform, requirement),
            )
            if answer.returncode:
                self.complaints[name] = "\n".join(answer.stderr.strip().splitlines()[-4:])
                return None
            (path,) = Path(folder).iterdir()
            version = str(parse_wheel_filename(path.name)[1])
            sha256 = self._cache.add(path.read_bytes())
            return Pin(version=version, source="index", file=path.name, sha256=sha256)

    def _pip(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        # -P keeps a pip.py or a packaging/ in the working directory out of it.
        command = [sys.executable, "-P", "-m", "pip", *arguments, "--no-input"]
        command += ["--disable-pip-version-check", "--python-version", self._target.python]
        return subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace"
        )
