"""Gets compiled packages that an index lacks from Pyodide's own distribution, or a mirror."""

import hashlib
import json
from typing import Any

import httpx2
from packaging.utils import canonicalize_name

from ..core.errors import SetupError
from .cache import Cache
from .lock import LOCK_NAME, Pin
from .target import Target

_OWN_URL = "https://cdn.jsdelivr.net/pyodide/v{version}/full/"
_ADVICE = (
    "Check the network, or set packages_url to a mirror of Pyodide {version}: "
    "a folder with its pyodide-lock.json and the files that this lists."
)
_TIMEOUT = 60


class Distribution:
    def __init__(self, target: Target, cache: Cache, mirror: str | None) -> None:
        self._target, self._cache = target, cache
        #: The distribution's pyodide-lock.json. A mirror's is fetched only when it is first needed.
        self._listing = target.pyodide if mirror is None else None
        self._advice = _ADVICE.format_map(target.pyodide)
        url = _OWN_URL.format_map(target.pyodide) if mirror is None else mirror.strip()
        try:
            self._url = httpx2.URL(url.removesuffix("pyodide-lock.json").rstrip("/") + "/")
            if self._url.scheme not in ("http", "https") or not self._url.host:
                raise httpx2.InvalidURL(url)
        except httpx2.InvalidURL:
            raise SetupError(
                'packages_url: expected an address such as "https://mirror.example/pyodide/".'
            ) from None

    def find(self, name: str) -> Pin | None:
        try:
            if (entry := self._entries(name).get(name)) is None:
                return None
            return Pin(
                version=entry["version"],
                source="pyodide",
                file=entry["file_name"].rpartition("/")[2],
                sha256=entry["sha256"],
                depends=tuple(sorted(map(canonicalize_name, entry.get("depends", [])))),
                shared_library=entry.get("install_dir") == "dynlib",
                pyodide=self._target.version,
            )
        except (ValueError, LookupError, TypeError, AttributeError):
            raise SetupError(
                f"Cannot look for {name} at packages_url: its pyodide-lock.json is not in "
                f"Pyodide's format. {self._advice}"
            ) from None

    def download(self, name: str, pin: Pin) -> None:
        """Downloads a file into the cache. Raises SetupError if its hash is not the pin's."""
        # The path comes from the mirror's list if possible, since a mirror may keep its files in
        # another folder.
        is_listed = (listed := self.find(name)) and listed.sha256 == pin.sha256
        path = self._entries(name)[name]["file_name"] if is_listed else pin.file
        content = self._get(name, path)
        if hashlib.sha256(content).hexdigest() != pin.sha256:
            raise SetupError(
                f"The package {name} was refused: {pin.file} from {self._url.host} does not have "
                f"the SHA-256 that is on record, {pin.sha256}. Check the mirror. If it has moved "
                f"to other builds that you trust, delete {LOCK_NAME} to resolve the packages again."
            )
        self._cache.add(content)

    def _entries(self, wanted: str) -> dict[str, Any]:
        if self._listing is None:
            self._listing = json.loads(self._get(wanted, "pyodide-lock.json"))
        ours = self._target.pyodide["info"]["abi_version"]
        if (theirs := self._listing.get("info", {}).get("abi_version", ours)) != ours:
            raise SetupError(
                f"Cannot get {wanted} from packages_url: its packages are built for the ABI "
                f"{theirs}, and the page's is {ours}. {self._advice}"
            )
        return {canonicalize_name(name): e for name, e in self._listing["packages"].items()}

    def _get(self, wanted: str, path: str) -> bytes:
        try:
            response = httpx2.get(self._url.join(path), timeout=_TIMEOUT, follow_redirects=True)
            if response.is_success:
                return response.content
            cause = f"it answered {response.status_code}"
        except httpx2.HTTPError as error:
            cause = str(error) or type(error).__name__
        # Only the host is named, since the address may hold a password.
        raise SetupError(
            f"The package {wanted} has no usable wheel on the package index, and {path} could not "
            f"be had from {self._url.host}: {cause}. {self._advice}"
        )
