"""What the model is told of where the visitor is: the page, and the site's own context."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from .citations import without_markers
from .contract import bare_address, dumps, truncate
from .intake import read_value
from .selection import read_selection
from .text import storable

if TYPE_CHECKING:
    from .config import Limits

_PAGE_CHARS = {"url": 1000, "title": 300, "description": 500, "excerpt": 3000}
_SANDBOX_CHARS = 4000
_ZONE = re.compile(r"[A-Za-z][\w+-]{0,30}(/[\w+-]{1,30}){0,2}", re.ASCII)


@dataclass(frozen=True)
class Context:
    #: The page's address and texts, and what the visitor has selected in it.
    page: dict[str, Any] | None = None
    #: The data that the site passed to `set_context`, as JSON.
    extra: str | None = None
    #: The visitor's time zone. It has the form of an IANA name, but may name no real zone.
    time_zone: str | None = None
    #: The attached files that `run_python` has, and whether it has lost its variables, as JSON.
    sandbox: str | None = None
    #: The ids of the turn's calls that had ended when the page was read. None if the client does
    #: not say when it read the page.
    read_after: Sequence[object] | None = None


def read_context(
    entries: Iterable[Mapping[str, str]], limits: "Limits", *, with_page: bool
) -> Context:
    """Reads a run's context from AG-UI's pairs of description and value.

    The frame sends the descriptions "page", "site", "sandbox", "readAfter" and "timeZone".
    """
    limit = limits.context_chars
    given = {e["description"]: read_value(e["value"], limit, limits) for e in entries}
    page, zone = given.pop("page", None), given.pop("timeZone", None)
    sandbox, read_after = given.pop("sandbox", None), given.pop("readAfter", None)
    extra = given["site"] if given.keys() == {"site"} else given
    return Context(
        _page(page) if with_page and isinstance(page, dict) else None,
        _as_json(extra, limit) if given else None,
        zone if isinstance(zone, str) and _ZONE.fullmatch(zone) else None,
        _as_json(sandbox, _SANDBOX_CHARS) if sandbox else None,
        read_after if isinstance(read_after, list) else None,
    )


def _as_json(value: Any, limit: int) -> str:
    # The value is cut before markers are removed, which is slow in a text full of brackets.
    return storable(dumps(without_markers(json.loads(truncate(value, limit)))))


def _page(given: dict[str, Any]) -> dict[str, Any]:
    # A page that was loaded before an upgrade, or another client, may send the whole address.
    if isinstance(url := given.get("url"), str):
        given = given | {"url": bare_address(url)}
    return {
        field: without_markers(storable(text[:chars]))
        for field, chars in _PAGE_CHARS.items()
        if isinstance(text := given.get(field), str) and text
    } | read_selection(given)
