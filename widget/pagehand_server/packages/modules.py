"""Reads from a wheel which modules it provides, and which its code may import."""

import re
from pathlib import Path
from zipfile import ZipFile

# Matches an import statement, or a name that is passed to a function such as `import_module`.
_USE = re.compile(rb"""\n[ \t]*+(?:import|from)[ \t]+(\w+)|\(\s*+["'](\w+)[."']""")


def modules_of(wheel: Path) -> list[str]:
    """Returns the top-level modules that need a wheel, whose names may differ from its own."""
    with ZipFile(wheel) as archive:
        paths = [path for path in archive.namelist() if path.endswith((".py", ".pyc", ".so"))]
    tops = (path.partition("/") for path in paths)
    names = {top if slash else top.partition(".")[0] for top, slash, _ in tops}
    # The standard library's zoneinfo is of no use in a page without this package's time zones.
    if "tzdata" in names:
        names.add("zoneinfo")
    return sorted(name for name in names if name.isidentifier())


def modules_used_by(wheel: Path) -> set[str]:
    """Returns the top-level modules that a wheel's code may import, and some other names."""
    with ZipFile(wheel) as archive:
        paths = (p for p in archive.namelist() if p.endswith(".py") and "/tests/" not in p)
        uses = (use for path in paths for use in _USE.findall(b"\n" + archive.read(path)))
        return {(imported or named).decode() for imported, named in uses}
