"""Finds a site's home page, which is not the host's root if the site lives in a folder."""

import re
from collections.abc import Iterable
from posixpath import commonpath

_INDEX = re.compile(r"(?<=/)(index|default)\.\w+$", re.IGNORECASE)


def home(current: str, marked: Iterable[str], linked: list[str], files: Iterable[str]) -> str:
    """Returns the path of the home page.

    Args:
        current: The path of this page.
        marked: What the page calls its home, with `rel="home"`.
        linked: Where its links lead, in their order.
        files: Its scripts and styles.
    """
    if said := next(iter(marked), None):
        return said
    here = _bare(current)
    others = [path for path in linked if _bare(path) != here or _is_folder(path)]
    # A logo or a breadcrumb usually links to the home page. So the home is taken to be a linked
    # folder that contains both this page and most of the other links.
    for path in filter(_is_folder, others):
        within = sum(other.startswith(_bare(path)) for other in others)
        if here.startswith(_bare(path)) and within * 2 > len(others):
            return path.partition("#")[0]
    known = [_bare(path) for path in (*others, *files)]
    # With no other clue, a path such as /orders/42 does not show that the site is in a folder.
    if not known and not re.search(r"(/|\.html?)$", here):
        return "/"
    return commonpath(path.rpartition("/")[0] or "/" for path in (here, *known)).rstrip("/") + "/"


def _bare(path: str) -> str:
    return _INDEX.sub("", re.split(r"[?#]", path)[0])


def _is_folder(path: str) -> bool:
    return "?" not in path and _bare(path).endswith("/")
