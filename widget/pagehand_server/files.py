"""Writing a file so that nobody reads half of it.

`tooling/` loads this file by its path before anything is installed, so it may import only the
standard library.
"""

import uuid
from pathlib import Path


def write_whole(path: Path, content: bytes) -> None:
    """A reader sees the old content or the new, never a part. Missing folders are made."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # Not named after the file, whose name may already be as long as the system allows.
    draft = path.with_name(f".pagehand-{uuid.uuid4().hex}.part")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
