"""Writes a file atomically, so that nobody reads half of it.

`tooling/` loads this file by its path before anything is installed, so it may import only the
standard library.
"""

import uuid
from pathlib import Path


def write_whole(path: Path, content: bytes) -> None:
    """Writes a file, and any missing folders. A reader sees the old content or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # The temporary file is not named after the real one, whose name may already be as long as the
    # system allows.
    temporary = path.with_name(f".pagehand-{uuid.uuid4().hex}.part")
    try:
        temporary.write_bytes(content)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
