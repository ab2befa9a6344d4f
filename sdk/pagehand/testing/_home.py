"""The page's working directory: a new folder with copies of the files that the tag gives it."""

import posixpath
import shutil
from pathlib import Path

from ._tag import Tag

# This is the working directory of Python in a real page.
_HOME = "/home/pyodide"


def fill_home(home: Path, tag: Tag) -> None:
    for target, source in tag.files:
        place = posixpath.relpath(posixpath.join(_HOME, target), _HOME)
        # A path outside the working directory would be a real one on this machine.
        if source is None or place.split("/")[0] == "..":
            continue
        path = home / place
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.name == "*":
            shutil.unpack_archive(source, path.parent, "zip" if source.suffix == ".whl" else None)
        else:
            shutil.copyfile(source, path)
