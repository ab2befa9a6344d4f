"""Imports modules from "parts", the archives that are downloaded only after Python has started.

`page/python/parts.js` downloads them.
"""

import json
import sys
from collections.abc import Callable, Iterable, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from itertools import accumulate
from pathlib import Path
from zipimport import zipimporter

# The number of the part that holds each module. A package's name also stands for those of its
# submodules that the part holds.
_parts: dict[str, int] = {}


def install(modules: str, write: Callable[[int, str], None]) -> None:
    """Makes the parts importable.

    `modules` is a JSON list of each part's module names, and `write` puts a part at a path,
    downloading it first if need be.
    """
    _parts.update({name: part for part, names in enumerate(json.loads(modules)) for name in names})
    sys.meta_path.insert(sys.meta_path.index(PathFinder), _Finder(write))


def needed(modules: Iterable[str]) -> int:
    """Returns how many parts, counting from the first, are needed to import these modules."""
    names = (name for module in modules for name in accumulate(module.split("."), "{}.{}".format))
    return max((_parts[name] + 1 for name in names if name in _parts), default=0)


class _Finder:
    def __init__(self, write: Callable[[int, str], None]) -> None:
        self._write = write

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        if name not in _parts:
            return None
        # A site's own module takes precedence as usual, but a mere folder of that name does not.
        if (own := PathFinder.find_spec(name, path)) and own.loader:
            return own
        *packages, _ = name.split(".")
        archive = f"/lib/part{_parts[name]}.zip"
        if not Path(archive).exists():
            try:
                self._write(_parts[name], archive)
            except Exception as error:
                text = f"{name} could not be downloaded; importing it again tries again. {error}"
                raise ImportError(text, name=name) from None
        return zipimporter("/".join([archive, *packages])).find_spec(name)
