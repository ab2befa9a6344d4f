"""Keeps SQLite's files, which hold what visitors wrote, from the machine's other users."""

import logging
import os
import stat
from contextlib import suppress
from pathlib import Path

logger = logging.getLogger("pagehand")


def create_private(path: Path) -> None:
    """Make a missing database file. SQLite gives its -wal and -shm files the same mode."""
    # The file exists, or else SQLite will say why it cannot be made.
    with suppress(OSError):
        path.resolve().touch(0o600, exist_ok=False)


def make_private(path: Path) -> None:
    """Leave to their owner the files that everyone can open.

    A file that only its group can open stays so: an operator has chosen that, as for backups.
    """
    if os.name == "nt":  # On Windows a file takes its folder's access list, and has no mode.
        return
    for file in (path, Path(f"{path}-wal"), Path(f"{path}-shm")):
        try:
            if (mode := file.stat().st_mode) & stat.S_IRWXO:
                file.chmod(mode & stat.S_IRWXU)
                logger.warning("%s was open to every user. Now only its owner can open it.", file)
        except FileNotFoundError:
            continue
        except OSError as error:
            logger.warning("%s is open to every user: %s. Run chmod 600.", file, error.strerror)
