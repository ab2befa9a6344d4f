"""Encodes what a request sends: a query, JSON, a form, or a form with files."""

import os
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from .._contract.json_data import dumps, plain
from .._runtime.page import Page

# These are the escapes that a browser uses for a name in a part's header.
_ESCAPES = str.maketrans({'"': "%22", "\r": "%0D", "\n": "%0A"})


def pairs(page: Page, keyword: str, fields: Mapping[str, Any] | None) -> list[tuple[str, str]]:
    """Returns fields as pairs of name and text. A list repeats its name, and None is left out."""
    data = plain({} if fields is None else fields, page.foreign)
    if not isinstance(data, dict):
        raise TypeError(f"{keyword} takes a dict of fields; got {type(fields).__name__}.")
    return [
        (name, item if isinstance(item, str) else dumps(item))
        for name, value in data.items()
        for item in (value if isinstance(value, list) else [value])
        if item is not None
    ]


def encode(
    page: Page, json: Any, data: Mapping[str, Any] | None, files: Mapping[str, Any] | None
) -> tuple[str, str | bytes] | None:
    """Returns a request's content type and body, or None if it has no body."""
    if json is not None:
        if data is not None or files is not None:
            raise ValueError("A request has one body: give json=, or else data= and files=.")
        return "application/json", dumps(plain(json, page.foreign))
    if files is not None:
        return multipart(pairs(page, "data", data), files)
    if data is not None:
        return "application/x-www-form-urlencoded", urlencode(pairs(page, "data", data))
    return None


def multipart(fields: list[tuple[str, str]], files: Mapping[str, Any]) -> tuple[str, bytes]:
    from .._contract.displays import File

    boundary = os.urandom(16).hex()

    def part(name: str, content: bytes, more: str = "") -> bytes:
        head = f'Content-Disposition: form-data; name="{name.translate(_ESCAPES)}"{more}'
        return f"--{boundary}\r\n{head}\r\n\r\n".encode() + content + b"\r\n"

    parts = [part(name, value.encode()) for name, value in fields]
    if not isinstance(files, Mapping):
        raise TypeError(f"files takes a dict of pagehand.File; got {type(files).__name__}.")
    for name, given in files.items():
        for each in given if isinstance(given, list) else [given]:
            file = File(*each) if isinstance(each, tuple) else each
            if isinstance(file, File):
                about = f'; filename="{file.name.translate(_ESCAPES)}"\r\nContent-Type: {file.type}'
                parts.append(part(name, file.data, about))
            elif file is not None:
                kind = type(file).__name__
                raise TypeError(f"files[{name!r}] must be pagehand.File(name, data); got {kind}.")
    body = b"".join([*parts, f"--{boundary}--\r\n".encode()])
    return f"multipart/form-data; boundary={boundary}", body
