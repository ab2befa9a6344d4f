"""Writes and verifies the `data-declarations` file, which `page/python/declarations.js` reads."""

import json
from pathlib import Path
from typing import Any

from pagehand.testing import FakePage

from ...core.contract import FORMAT, upgraded

Declarations = dict[str, Any]

_SWITCHES = "builtInTools"
# This key marks a script that names the user or sets the context. Such a script must run before the
# first message is sent.
_INTRODUCES = "introducesVisitor"


def declarations_of(page: FakePage) -> Declarations:
    """Returns the declarations of a page's own tools.

    For built-in tools only the switches are included, since their declarations come with each
    release.
    """
    tools = [
        {
            "name": name,
            "description": tool.description,
            "parameters": tool.parameters,
            "options": tool.options(),
        }
        for name, tool in page.tools.items()
        if page._page.owner(name)
    ]
    declarations = {"format": FORMAT, _SWITCHES: page._page.switched, "tools": tools}
    if page._page.identity is not None or page._page.context is not None:
        declarations[_INTRODUCES] = True
    return declarations


def written(declarations: Declarations) -> str:
    return json.dumps(declarations, indent=2, ensure_ascii=False) + "\n"


def write(path: Path, declarations: Declarations) -> str | None:
    """Writes the file, and returns what went wrong, or None."""
    try:
        path.write_bytes(written(declarations).encode())
    except OSError as error:
        return f"It cannot be written: {error.strerror}."
    return None


def verify(path: Path, declarations: Declarations) -> str | None:
    """Returns what is wrong with the file, or None.

    Its layout and the order of tools are ignored.
    """
    try:
        old = _parts(json.loads(path.read_bytes()))
    except OSError as error:
        return f"It cannot be read: {error.strerror}."
    except (ValueError, LookupError, TypeError, RecursionError):
        return "It is not a file of declarations."
    new = _parts(declarations)
    changes = [
        f"{name} {'is new' if name not in old else 'has changed' if name in new else 'is gone'}"
        for name in new | old
        if old.get(name) != new.get(name)
    ]
    return f"It is stale: {', '.join(changes)}." if changes else None


def _parts(file: Declarations) -> dict[str, object]:
    if file["format"] == 1:  # The page still reads format 1, so that alone is no fault.
        tools = [tool | {"options": upgraded(dict(tool["options"]))} for tool in file["tools"]]
        file = file | {"format": FORMAT, "tools": tools}
    named = {tool["name"]: tool for tool in file["tools"]}
    return named | {
        "the format": file["format"],
        "the choice of built-in tools": file[_SWITCHES],
        "the use of identify or set_context": file.get(_INTRODUCES, False),
    }
