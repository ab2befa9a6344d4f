"""Gives each operation a name that a tool may have, and that no other operation has."""

import hashlib
import re
from collections.abc import Sequence

from ...core.contract import FIND_TOOLS, RESERVED_NAMES

_MAX_CHARS = 64
_WORD = re.compile(r"[A-Z]{2,}s?(?![a-z])|[A-Z]?[a-z]+|[A-Z]|\d+|[^\W\d_A-Za-z]+")


def tool_names(operations: Sequence[tuple[object, str, str]]) -> list[str]:
    """Returns a name for each `(operationId, method, path)`.

    Of operations with the same name, the first keeps it, and the others get _2, _3 and so on.
    """
    wanted = [_name(*operation) for operation in operations]
    taken = {FIND_TOOLS, *RESERVED_NAMES}
    names, spoken_for = [], set(wanted)
    numbers: dict[str, int] = {}
    for stem in wanted:
        name = stem
        while name in taken or (name != stem and name in spoken_for):
            numbers[stem] = number = numbers.get(stem, 1) + 1
            name = _shortened(f"{stem}_{number}")
        taken.add(name)
        names.append(name)
    return names


def spaced(name: str) -> str:
    """Returns the words of a name or a path, such as "list diaper changes"."""
    return " ".join(_WORD.findall(name)).lower()


def _name(id: object, method: str, path: str) -> str:
    given = str(id).strip() if isinstance(id, str | int) else ""
    if not re.search("[A-Za-z0-9]", given):
        given = "_".join([method.lower(), *re.findall("[A-Za-z0-9]+", path)])
    name = re.sub("[^A-Za-z0-9_]", "_", given)
    return _shortened(f"_{name}" if name[0].isdigit() else name)


def _shortened(name: str) -> str:
    if len(name) <= _MAX_CHARS:
        return name
    return f"{name[: _MAX_CHARS - 7]}_{hashlib.sha256(name.encode()).hexdigest()[:6]}"
