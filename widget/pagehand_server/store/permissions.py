"""Keeps SQLite's files, which hold what visitors wrote, from the machine's other users."""

import logging
import os
import stat
from contextlib import suppress
from pathlib import Path

logger = logging.getLogger("pagehand")


def create_private(path: Path) -> None:
    """Creates a missing database file that only its owner can open.

    SQLite gives its -wal and -shm files the same mode.
    """
    # Either the file exists already, or SQLite will report why it cannot be made.
    with suppress(OSError):
        path.resolve().touch(0o600, exist_ok=False)


def make_private(path: Path) -> None:
    """Restricts each of the database's files to its owner, if every user can open it.

    A file that is open only to its owner and group stays as it is, since an operator has chosen
    that, for backups for example.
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
