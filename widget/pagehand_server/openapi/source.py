"""Gets the bytes of an OpenAPI file, from the disk or from the address that the config names."""

import re
import time
from pathlib import Path

import httpx2

from ..core.contract import bare_address
from ..core.errors import SetupError
from .reading.parsing import MAX_BYTES, check_size

# Django REST framework writes YAML unless it is asked for JSON, which is far quicker to read.
_ACCEPT = "application/vnd.oai.openapi+json, application/json, */*;q=0.5"
_MAX_REDIRECTS = 5


class NotThereYet(SetupError):
    """The address gave no file, as when its site has yet to start."""


def is_address(source: str) -> bool:
    return bool(re.match("https?://", source, re.IGNORECASE))


def shown(source: str) -> str:
    """Returns the source for a message. An address may hold a password or a token."""
    return bare_address(source) if is_address(source) else source


def read_source(source: str, folder: Path, seconds: float) -> bytes:
    """Raises SetupError, or NotThereYet if an address does not give the file within `seconds`."""
    if is_address(source):
        return _fetch(source, seconds)
    try:
        with (folder / source).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise SetupError(
            f"Cannot read the OpenAPI file {folder / source}: {error.strerror}. Give its path from "
            "the config's folder, or a whole address that starts with http:// or https://."
        ) from None
    check_size(len(data), source)
    return data


def _fetch(address: str, seconds: float) -> bytes:
    deadline, data = time.monotonic() + seconds, bytearray()

    def not_there(why: str) -> NotThereYet:
        return NotThereYet(f"The OpenAPI file {shown(address)} could not be fetched: {why}.")

    try:
        with (
            httpx2.Client(
                timeout=seconds, follow_redirects=True, max_redirects=_MAX_REDIRECTS
            ) as c,
            c.stream("GET", address, headers={"Accept": _ACCEPT}) as response,
        ):
            if response.status_code in (401, 403):
                raise not_there(
                    f"it answered {response.status_code}. The assistant has no login there, so "
                    "make the address public, or save the file and give its path"
                )
            if not response.is_success:
                raise not_there(f"it answered {response.status_code}")
            for chunk in response.iter_bytes():
                data += chunk
                check_size(len(data), shown(address))
                if time.monotonic() > deadline:
                    raise not_there(f"it took over {seconds:g} s")
    except httpx2.InvalidURL as error:
        raise SetupError(f"{shown(address)} is not a valid address: {error}") from None
    except httpx2.HTTPError as error:
        raise not_there(str(error).rstrip(".") or type(error).__name__) from None
    return bytes(data)
