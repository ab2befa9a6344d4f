"""The page's Python libraries, precompiled. Compiling them is most of a stock Pyodide's start."""

import io
import json
import tempfile
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tooling.commands import ROOT, run
from tooling.files import Files, digest, write_whole
from tooling.node import CACHE, PYODIDE

SCRIPTS = [ROOT / "tooling" / name for name in ("bytecode.mjs", "precompile.py")]


class Group(NamedTuple):
    #: Without any, the group has all that is left.
    imports: Sequence[str]
    bytecode: bool


def precompiled(node: str, sources: bytes, archive: str, *groups: Group) -> list[Files]:
    """A zip of sources as `precompile.py` sorts it. The same input is compiled only once."""
    options = json.dumps(groups)
    compiler = (path.read_bytes() for path in [*SCRIPTS, PYODIDE / "package.json"])
    cached = CACHE / f"{digest(sources, archive.encode(), options.encode(), *compiler)}.zip"
    if not cached.exists():
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "sources.zip")
            path.write_bytes(sources)
            run(node, SCRIPTS[0], path, archive, options)
            write_whole(cached, path.read_bytes())
    found: list[Files] = [{} for _ in groups]
    with zipfile.ZipFile(cached) as result:
        for entry in result.namelist():
            number, _, name = entry.partition("/")
            found[int(number)][name] = result.read(entry)
    return found


def stored(files: Files) -> bytes:
    """Not deflated: Brotli does far better on the whole, and is undone off the main thread."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        # Like next to like compresses best.
        for name in sorted(files, key=lambda name: (Path(name).suffix, name)):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, wherever it is built
            archive.writestr(entry, files[name])
    return buffer.getvalue()
