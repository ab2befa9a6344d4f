"""What the model is told of where the visitor is: the page, and the site's own context."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from .citations import without_markers
from .contract import truncate
from .text import parse_json, storable

_PAGE_CHARS = {"url": 1000, "title": 300, "description": 500, "excerpt": 3000}
_ZONE = re.compile(r"[A-Za-z][\w+-]{0,30}(/[\w+-]{1,30}){0,2}", re.ASCII)


@dataclass(frozen=True)
class Context:
    page: dict[str, str] | None = None
    #: What the site gave `set_context`, as JSON.
    extra: str | None = None
    #: In the form of an IANA name. No such zone need exist.
    time_zone: str | None = None


def read_context(entries: Iterable[Mapping[str, str]], *, with_page: bool, limit: int) -> Context:
    """From AG-UI's pairs of description and value. The frame's: "page", "site", "timeZone"."""
    given = {entry["description"]: _parsed(entry["value"]) for entry in entries}
    page, zone = given.pop("page", None), given.pop("timeZone", None)
    extra = without_markers(given["site"] if given.keys() == {"site"} else given)
    return Context(
        _page(page) if with_page and isinstance(page, dict) else None,
        storable(truncate(extra, limit)) if given else None,
        zone if isinstance(zone, str) and _ZONE.fullmatch(zone) else None,
    )


def _page(given: dict[str, Any]) -> dict[str, str]:
    return {
        field: without_markers(storable(text[:chars]))
        for field, chars in _PAGE_CHARS.items()
        if isinstance(text := given.get(field), str) and text
    }


def _parsed(text: str) -> Any:
    try:
        return parse_json(text)
    except ValueError:
        return text
