"""Zeroes the unused middle of SQLite's pages, in the file itself.

With `secure_delete`, SQLite zeroes a deleted row. It does not zero the copy that it left behind
when it moved the row to another page. That copy lies in the gap between a page's cell pointers and
its cells, which SQLite never reads. Only VACUUM clears it, and that needs room for the whole
database again. The layout is at https://www.sqlite.org/fileformat2.html#b_tree_pages.
"""

import os
import struct
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

# The size of a b-tree page's header, by the page's first byte.
_HEADER_BYTES = {2: 12, 5: 12, 10: 8, 13: 8}
# A page that is not a b-tree page starts with a page number. In a file with fewer pages than this,
# that number's first byte cannot be one of the keys above.
_MOST_PAGES = 2**25

# On POSIX, closing any descriptor of a file drops all of the process's locks on it, SQLite's too.
# So a descriptor, kept here by device and inode, stays open until its file has been removed.
_descriptors: dict[tuple[int, int], int] = {}
_lock = threading.Lock()


def zero_gaps(path: Path, first: int, count: int) -> bool:
    """Clears `count` pages, after skipping `first`. Returns whether the file has more to clear.

    The caller holds SQLite's write lock and has seen its log empty, so that nothing else can
    write to the file.
    """
    with _opened(path) as file:
        file.seek(0)
        header = file.read(100)
        size = int.from_bytes(header[16:18])
        size = 65_536 if size == 1 else size
        pages = file.seek(0, os.SEEK_END) // size
        has_checksums, has_auto_vacuum = header[20], any(header[52:56])
        # In such files, which Pagehand does not make, a page's first byte does not identify its
        # kind safely.
        if has_checksums or has_auto_vacuum or pages >= _MOST_PAGES:
            return False
        # The first page holds only the file's header and the schema.
        for number in range(max(first, 1), min(first + count, pages)):
            file.seek(number * size)
            page = file.read(size)
            start, end = _gap(page)
            if page[start:end] != (zeros := bytes(end - start)):
                file.seek(number * size + start)
                file.write(zeros)
        os.fsync(file.fileno())
        return first + count < pages


def _gap(page: bytes) -> tuple[int, int]:
    """Returns where the page's gap starts and ends. Only a b-tree page has one."""
    if len(page) < 8 or page[0] not in _HEADER_BYTES:
        return 0, 0
    cells, content = struct.unpack_from(">HH", page, 3)
    start, end = _HEADER_BYTES[page[0]] + 2 * cells, content or 65_536
    return (start, end) if start <= end <= len(page) else (0, 0)


@contextmanager
def _opened(path: Path) -> Iterator[BinaryIO]:
    if os.name == "nt":  # Windows keeps locks by handle, and cannot remove an open file.
        with path.open("r+b", buffering=0) as file:
            yield file
        return
    with _lock:
        for removed in [key for key, held in _descriptors.items() if not os.fstat(held).st_nlink]:
            os.close(_descriptors.pop(removed))
        found = path.stat()
        if (key := (found.st_dev, found.st_ino)) not in _descriptors:
            _descriptors[key] = os.open(path, os.O_RDWR)
        with open(_descriptors[key], "r+b", buffering=0, closefd=False) as file:
            yield file
