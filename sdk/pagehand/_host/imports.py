"""Python's half of loading a site's packages. `page/python/packages.js` calls it, in JSON."""

import ast
import json
import re
import sys
import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from importlib import import_module, invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from types import FrameType

from . import parts

# The SDK bundles a small imitation of each of these modules, which must not be taken for the real
# package.
_stand_ins = {"rpds"}


def missing(sources: str) -> str:
    """Finds what the source files import at their top level that is not installed yet.

    Returns JSON with the missing `modules`, and how many of the runtime's later `parts` are needed.
    """
    names: set[str] = set()
    # zoneinfo imports its data by itself, so no tool would think of naming that package.
    time_zones: set[str] = set()
    for source in json.loads(sources):
        # A syntax error is reported when the file is run, with its name and line.
        with suppress(SyntaxError, ValueError):
            tree = ast.parse(textwrap.dedent(source.replace("\r\n", "\n")))
            names.update(_imported(tree))
            time_zones.update(re.findall(r"\b(?:import|from) .*\b(zoneinfo)\b", source))
    tops = {name.partition(".")[0] for name in names}
    unknown = tops - {*sys.modules, *sys.stdlib_module_names}
    absent = {name for name in unknown if not parts.needed([name]) and not find_spec(name)}
    modules = sorted(absent | (tops & _stand_ins) | time_zones)
    return json.dumps({"modules": modules, "parts": parts.needed(names)})


def _imported(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Import(names):
            yield from (alias.name for alias in names)
        case ast.ImportFrom(str(module), names, level=0):
            yield from (f"{module}.{alias.name}" for alias in names)
        case ast.If(ast.Name("TYPE_CHECKING") | ast.Attribute(attr="TYPE_CHECKING"), _, otherwise):
            for statement in otherwise:
                yield from _imported(statement)
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.expr():
            pass
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _imported(child)


def installed(modules: str) -> None:
    for name in _stand_ins.intersection(json.loads(modules)):
        _stand_ins.remove(name)
        sys.modules.pop(name, None)


def warm(package: str, modules: str) -> None:
    """Imports a tool's package ahead of its first call, so that the time is not the tool's."""
    names = [name for name in json.loads(modules) if not name.startswith("_")]
    own = [name for name in names if name.lower() == package.replace("-", "_")]
    for name in own or names:
        # An error is ignored here, since the handler's own import will raise and report it.
        with suppress(Exception):
            import_module(name)


def install_on_import(install: Callable[[str], bool]) -> None:
    """Lets an import that would fail install one of the site's packages first.

    `install` gets a top-level module's name, and returns whether it installed a package for it.
    """
    sys.meta_path[:] = [finder for finder in sys.meta_path if not isinstance(finder, _Installer)]
    sys.meta_path.insert(sys.meta_path.index(PathFinder) + 1, _Installer(install))


class _Installer:
    def __init__(self, install: Callable[[str], bool]) -> None:
        self._install = install

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        # A package that asks `importlib.util.find_spec` does so to decide whether to import.
        caller = sys._getframe(2)
        by_package = caller.f_back and "/site-packages/" in caller.f_back.f_code.co_filename
        if path is not None or not (_is_import(caller) or by_package):
            return None
        try:
            if not self._install(name):
                return None
        except Exception as error:
            text = f"{name} could not be loaded; importing it again tries again. {error}"
            raise ImportError(text, name=name) from None
        invalidate_caches()
        return PathFinder.find_spec(name)


def _is_import(caller: FrameType) -> bool:
    """Returns whether importlib looks for a module to import it, and not only to tell of it."""
    return caller.f_code.co_name == "_find_and_load_unlocked"


class Advice:
    """An import finder that explains how to get a package when importing it fails."""

    @classmethod
    def find_spec(cls, name: str, path: Sequence[str] | None = None, target: object = None) -> None:
        # Only a real import raises. `importlib.util.find_spec` just asks, and must get None.
        if not _is_import(sys._getframe(2)) or path is not None or name in sys.stdlib_module_names:
            return
        later = sys.meta_path[sys.meta_path.index(cls) + 1 :]
        if any(finder.find_spec(name, None) for finder in later if hasattr(finder, "find_spec")):
            return
        raise ModuleNotFoundError(
            f"No module named {name!r}. A package must be listed in `packages` of this site in "
            "pagehand.toml, and be imported at the top of a script or named in the tool's "
            "packages=[...]",
            name=name,
        )
