"""Decides which operations a site's `reads` and `writes` list. Nothing else can run."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from ..core.config import Api
from ..core.errors import SetupError
from .reading.operations import Operation


@dataclass(frozen=True)
class Listing:
    #: The listed operations that can be used, in the file's order.
    operations: list[Operation]
    #: The names of those that are reads. The others ask first.
    reads: frozenset[str]
    #: The listed operations that cannot be used.
    left_out: list[Operation]


def list_operations(operations: Sequence[Operation], api: Api, where: str) -> Listing:
    """Raises SetupError if an entry matches nothing. `where` names the config's table."""
    reads = _matched(operations, api.reads, f"{where}.reads", gets=True)
    writes = _matched(operations, api.writes, f"{where}.writes", gets=False)
    if both := reads & writes & set(api.reads) & set(api.writes):
        raise SetupError(f"{where} has {min(both)!r} in both reads and writes. Choose one.")
    # Patterns never overlap, so an operation is in both only if one list has its whole name.
    reads -= writes.intersection(api.writes)
    listed = [o for o in operations if o.name in reads or o.name in writes]
    usable = [operation for operation in listed if not operation.fault]
    return Listing(usable, frozenset(reads), [operation for operation in listed if operation.fault])


def _matched(
    operations: Sequence[Operation], entries: Sequence[str], where: str, *, gets: bool
) -> set[str]:
    """Returns the names that the entries list. One with "!" leaves names out, wherever it is."""
    names = [operation.name for operation in operations]
    of_kind = {operation.name for operation in operations if (operation.method == "GET") == gets}
    listed: set[str] = set()
    excluded: set[str] = set()
    for entry in entries:
        pattern = entry.removeprefix("!")
        alike = {name for name in names if fnmatchcase(name, pattern)}
        found = alike if entry != pattern or pattern in alike else alike & of_kind
        if not found:
            advice = _advice(pattern, names, alike, gets)
            raise SetupError(f"{where}: {entry!r} matches no operation. {advice}")
        (listed if entry == pattern else excluded).update(found)
    return listed - excluded


def _advice(pattern: str, names: list[str], alike: set[str], gets: bool) -> str:
    if alike:
        rule = "only GET operations" if gets else "no GET operation"
        return (
            f"A pattern here matches {rule}. To list another, give its whole name, such as "
            f"{min(alike)!r}."
        )
    if not names:
        return "The OpenAPI file has none under `paths`."
    if close := difflib.get_close_matches(pattern.replace("*", ""), names, 3, 0.5):
        return f"The closest names are {', '.join(close)}."
    return f"The file's names are such as {', '.join(names[:3])}."
