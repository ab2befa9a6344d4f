"""Lists a folder's articles without reading them, which is quick enough to do again and again."""

import mimetypes
from dataclasses import dataclass, field
from pathlib import Path

from .reader import SUFFIXES

# These kinds of file usually lie beside articles, and are skipped silently. Any other file that is
# not read gets a warning.
_MEDIA = ("image/", "audio/", "video/", "font/")
_ASSETS = {"", ".css", ".js", ".mjs", ".map", ".json", ".yml", ".yaml", ".toml", ".xml", ".py"}
_ASSETS |= {".webp", ".woff", ".woff2", ".ttf", ".eot", ".gz", ".inv"}

#: What the file system says of a file. It changes when the file is saved or replaced.
Stamp = tuple[int, ...]


@dataclass
class Listing:
    #: Of two files with one id, the one that is to be used comes first.
    articles: dict[Path, Stamp] = field(default_factory=dict)
    #: The documents of other kinds, each with advice.
    others: dict[Path, str] = field(default_factory=dict)
    #: The folders that could not be opened, each with the cause.
    closed: dict[Path, str] = field(default_factory=dict)


def list_folder(folder: Path) -> Listing:
    listing = Listing()
    _add(listing, folder, set())
    return listing


def _stamp(path: Path) -> Stamp:
    """Returns a file's stamp, which is empty if the file cannot be reached."""
    try:
        status = path.stat()
    except OSError:
        return ()
    return (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)


def _add(listing: Listing, folder: Path, above: set[Path]) -> None:
    try:
        if (real := folder.resolve()) in above:
            return  # A symbolic link leads back to a folder above.
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
        folders = {path for path in paths if path.is_dir()}
    except OSError as error:
        listing.closed[folder] = str(error.strerror)
        return
    files = {path: path.suffix.lower() for path in paths if path not in folders}
    for suffix in SUFFIXES:
        listing.articles |= {path: _stamp(path) for path in files if files[path] == suffix}
    for path, suffix in files.items():
        if suffix in (".rst", ".rest"):
            listing.others[path] = (
                "build it with Sphinx, and use the HTML or pagehand_server.sphinx"
            )
        elif suffix not in SUFFIXES and suffix not in _ASSETS and not _is_media(path):
            listing.others[path] = "save it as Markdown, HTML or text"
    for path in sorted(folders):
        _add(listing, path, above | {real})


def _is_media(path: Path) -> bool:
    return (mimetypes.guess_type(path.name)[0] or "").startswith(_MEDIA)
