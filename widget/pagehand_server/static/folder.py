"""Writes an export into a folder that may hold an earlier export and other files."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from ..core.errors import SetupError
from ..files import write_whole

#: This file lists what was written, with hashes, so that the next export knows which files it may
#: replace.
RECORD = ".pagehand-export.json"


def write_folder(out: Path, files: Mapping[str, bytes]) -> None:
    """Writes the files into `out`.

    It replaces or removes only files that an earlier export wrote and that nobody has changed
    since.
    """
    try:
        _write_folder(out, files)
    except OSError as error:
        raise SetupError(f"Cannot write to {error.filename or out}: {error.strerror}.") from None


def _write_folder(out: Path, files: Mapping[str, bytes]) -> None:
    earlier = _read_record(out)
    wanted = {name: _hash(content) for name, content in files.items()}
    found = {name: _found(out / name) for name in {*earlier, *wanted}}
    ours = {name for name, hashes in earlier.items() if found[name] in hashes}
    changed = [name for name in wanted if found[name] != wanted[name]]
    if foreign := sorted(name for name in changed if found[name] and name not in ours):
        more = f" and {len(foreign) - 5} more" if len(foreign) > 5 else ""
        raise SetupError(
            f"Nothing was written. The export would replace files in {out} that it did not write, "
            f"or that were edited since: {', '.join(foreign[:5])}{more}. "
            "Move them away, or choose another folder."
        )
    # Until the end, the record has both the old and the new hashes, so that an interrupted export
    # can be run again.
    both = {n: [h for h in (found[n], wanted.get(n)) if h] for n in ours | wanted.keys()}
    _write_record(out, both)
    # Old files are removed first. On a file system that ignores case, removing one later could
    # delete a new file whose name differs only in case.
    for name in ours - wanted.keys():
        (out / name).unlink()
        with suppress(OSError):
            for parent in Path(name).parents[:-1]:
                (out / parent).rmdir()
    for name in wanted:
        if name in changed or not (out / name).exists():
            write_whole(out / name, files[name])
    _write_record(out, {name: [digest] for name, digest in wanted.items()})


def _read_record(out: Path) -> dict[str, list[str]]:
    try:
        record = json.loads((out / RECORD).read_bytes())
        root = out.resolve()
        return {n: list(h) for n, h in record.items() if (root / n).resolve().is_relative_to(root)}
    except FileNotFoundError:
        return {}
    except (ValueError, AttributeError, TypeError):
        raise SetupError(
            f"{out / RECORD} is damaged. Delete it and the earlier export, or use another folder."
        ) from None


def _write_record(out: Path, record: dict[str, list[str]]) -> None:
    write_whole(out / RECORD, json.dumps(record, indent=1, sort_keys=True).encode())


def _found(path: Path) -> str | None:
    if path.is_symlink() or path.is_dir():
        return "not a file"
    return _hash(path.read_bytes()) if path.exists() else None


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
