"""Sets of files held in memory: reading them, and making a folder match one."""

import hashlib
import runpy
from collections.abc import Callable
from pathlib import Path

Files = dict[str, bytes]
"""Contents by relative path, written with forward slashes."""

# The server's own helper. It is loaded by its path, since the server may not be installed yet.
_SHARED = Path(__file__).parents[1] / "widget" / "pagehand_server" / "files.py"
write_whole: Callable[[Path, bytes], None] = runpy.run_path(str(_SHARED))["write_whole"]


def list_tree(folder: Path) -> list[str]:
    """The files in a folder, but for hidden ones and Python's caches."""
    names = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return sorted(
        name.as_posix()
        for name in names
        if not any(part.startswith(".") or part == "__pycache__" for part in name.parts)
    )


def read_tree(folder: Path, prefix: str = "") -> Files:
    return {prefix + name: (folder / name).read_bytes() for name in list_tree(folder)}


def digest(*parts: bytes) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()


def mirror(folder: Path, files: Files) -> int:
    """Make a folder hold just these files, and count those that were written or removed."""
    # Removing comes first: where case is ignored, a renamed file is also its old self.
    stale = [name for name in list_tree(folder) if name not in files]
    for name in stale:
        (folder / name).unlink(missing_ok=True)
    changed = [name for name in files if not _holds(folder / name, files[name])]
    for name in changed:
        write_whole(folder / name, files[name])
    return len(stale) + len(changed)


def _holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.read_bytes() == content
